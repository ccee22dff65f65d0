package store

import (
	"context"
	"time"

	"shortlink.dev/shortlink/internal/link"
)

// Lease is how long after a look at Redis a redirector takes its table to be current, and so the longest
// that the manager need wait for one.
const Lease = 1500 * time.Millisecond

func (s *Store) followersKey() string { return s.key("followers") }

// Acknowledge records that a redirector serves the table up to a position.
func (s *Store) Acknowledge(ctx context.Context, follower string, served link.Position) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	return s.failed(ctx, s.client.HSet(ctx, s.followersKey(), follower, served.String()).Err())
}

// Followers counts the redirectors that have acknowledged a position, and names those that have yet to.
func (s *Store) Followers(ctx context.Context, position link.Position) (current int, behind []string, err error) {
	err = s.scanHash(ctx, s.followersKey(), func(follower, served string) {
		if position.After(link.ParsePosition(served)) {
			behind = append(behind, follower)
		} else {
			current++
		}
	})
	return current, behind, err
}

// Forget drops redirectors until their next acknowledgement.
func (s *Store) Forget(ctx context.Context, followers ...string) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	return s.failed(ctx, s.client.HDel(ctx, s.followersKey(), followers...).Err())
}
