package controllers

import (
	"context"
	"time"

	"shortlink.dev/shortlink/internal/store"
)

// awaitFollowers waits until the redirectors serve all that is written, since a status write could otherwise
// overtake the change. One that takes longer than its lease is dead, or knows that it is behind and holds its misses.
func (s *syncer) awaitFollowers(ctx context.Context) error {
	deadline := s.clock.Now().Add(store.Lease)
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		behind, err := s.store.FollowersBehind(ctx, s.writer.Position())
		if err != nil || len(behind) == 0 {
			return err
		}
		if s.clock.Now().After(deadline) {
			s.log.Info("no longer waiting for redirectors that do not follow", "count", len(behind))
			return s.store.Forget(ctx, behind...)
		}
		s.clock.Sleep(pause)
	}
}
