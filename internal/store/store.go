// Package store owns every Redis key and script. docs/redis.md describes the layout.
package store

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"shortlink.dev/shortlink/internal/link"
)

const (
	// probeTimeout bounds small calls, so that a silent Redis is noticed soon.
	probeTimeout = time.Second
	// bulkTimeout bounds calls that carry many records.
	bulkTimeout = 3 * time.Second
)

var prefixPattern = regexp.MustCompile(`^[A-Za-z0-9_.:/-]{1,128}$`)

// Store is one installation's part of a Redis.
type Store struct {
	client redis.UniversalClient
	tag    string
}

// Open checks its arguments and connects lazily.
func Open(url, prefix string) (*Store, error) {
	if !prefixPattern.MatchString(prefix) {
		return nil, errors.New("--redis-prefix must be 1 to 128 letters, digits or characters of _ . : / -")
	}
	client, err := connect(url)
	if err != nil {
		return nil, fmt.Errorf("--redis-url: %w", err)
	}
	return &Store{client: client, tag: "{" + prefix + "}:"}, nil
}

// Close ends all connections.
func (s *Store) Close() error { return s.client.Close() }

// key keeps every key in one Cluster slot, so that a script may touch several.
func (s *Store) key(name string) string { return s.tag + name }

func (s *Store) tableKey() string   { return s.key("table") }
func (s *Store) changesKey() string { return s.key("changes") }

// Head describes the table. It is zero for an empty Redis.
type Head struct {
	Position link.Position
	// SealedEpoch is the last epoch whose repair finished; zero while the table is in an earlier format.
	SealedEpoch uint64
	Owner       string
	// Size counts the items.
	Size int
	// Damaged is true once a reader has found fault with the table.
	Damaged bool
}

// Sealed reports whether the present epoch's repair has finished.
func (h Head) Sealed() bool { return h.SealedEpoch != 0 && h.SealedEpoch == h.Position.Epoch }

// ErrNewerFormat means that a later release wrote the table.
var ErrNewerFormat = errors.New("the data in Redis was written by a newer release")

// Head reads the table's metadata.
func (s *Store) Head(ctx context.Context) (Head, error) {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	values, err := s.client.HMGet(ctx, s.tableKey(), "format", "epoch", "revision", "sealed", "size", "damaged", "owner").Result()
	if err != nil {
		return Head{}, s.failed(ctx, err)
	}
	// An absent or garbled number reads as zero, which the manager repairs like any other loss.
	number := func(i int) uint64 {
		text, _ := values[i].(string)
		n, _ := strconv.ParseUint(text, 10, 64)
		return n
	}
	if number(0) > link.FormatVersion {
		return Head{}, ErrNewerFormat
	}
	owner, _ := values[6].(string)
	sealed := number(3)
	if number(0) < link.FormatVersion {
		sealed = 0
	}
	return Head{
		Position:    link.Position{Epoch: number(1), Revision: number(2)},
		SealedEpoch: sealed,
		Size:        int(number(4)),
		Damaged:     number(5) != 0,
		Owner:       owner,
	}, nil
}

// ReportDamage asks the manager for a repair.
func (s *Store) ReportDamage(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	return s.failed(ctx, s.client.HIncrBy(ctx, s.tableKey(), "damaged", 1).Err())
}

// run runs a script that returns a number. A slice of strings that is the only argument stands for its items.
func (s *Store) run(ctx context.Context, timeout time.Duration, script *redis.Script, keys []string, args ...any) (int64, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	result, err := script.Run(ctx, s.client, keys, args...).Int64()
	return result, s.failed(ctx, err)
}

func decimal[N uint64 | int64 | int](n N) string { return strconv.FormatInt(int64(n), 10) }

// WholeAt returns the latest position that the table is known to have every change up to.
func (h Head) WholeAt() link.Position {
	if h.Sealed() {
		return h.Position
	}
	return link.Position{Epoch: h.SealedEpoch}
}
