package store

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"
)

func (s *Store) fingerprintsKey() string { return s.key("fingerprints") }

// SaveFingerprints replaces the fingerprints of the sets, which let the next leader start sooner. It is safe to lose them.
func (s *Store) SaveFingerprints(ctx context.Context, encoded []byte) error {
	ctx, cancel := context.WithTimeout(ctx, bulkTimeout)
	defer cancel()
	return s.failed(ctx, s.client.Set(ctx, s.fingerprintsKey(), encoded, 0).Err())
}

// Fingerprints returns what SaveFingerprints stored last, or nothing.
func (s *Store) Fingerprints(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, bulkTimeout)
	defer cancel()
	encoded, err := s.client.Get(ctx, s.fingerprintsKey()).Bytes()
	if errors.Is(err, redis.Nil) {
		return nil, nil
	}
	return encoded, s.deleteIfWrongType(ctx, s.fingerprintsKey(), s.failed(ctx, err))
}
