package store

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"shortlink.dev/shortlink/internal/link"
)

// ChangesPage is the most changes that one call returns.
const ChangesPage = 256

// Change is one atomic write.
type Change struct {
	Position link.Position
	Items    []link.Item
	// Previous is set only in a seal. It is the position in an earlier epoch from which the items lead to the sealed table, whose
	// item count is Size. It is zero if the table must be loaded.
	Previous link.Position
	Size     int
}

// Changes returns the changes after a position, and blocks for up to wait if there are none. Redis does not report trimmed
// changes, so the caller must check that the positions are consecutive, and compare with Head if the result is empty.
func (s *Store) Changes(ctx context.Context, after link.Position, wait time.Duration) ([]Change, error) {
	messages, err := s.readStream(ctx, s.changesKey(), after.String(), ChangesPage, wait)
	changes := make([]Change, len(messages))
	for i, message := range messages {
		change := &changes[i]
		change.Position = link.ParsePosition(message.ID)
		if previous := text(message, "previous"); previous != "" {
			change.Previous = link.ParsePosition(previous)
			change.Size, _ = strconv.Atoi(text(message, "size")) // If it is garbled, it matches no table.
		}
		for field, value := range message.Values {
			data, _ := value.(string)
			if key, isItem := link.ParseKey(field); isItem {
				change.Items = append(change.Items, link.Item{Key: key, Data: data})
			}
		}
	}
	return changes, err
}

func (s *Store) readStream(ctx context.Context, key, after string, count int64, wait time.Duration) ([]redis.XMessage, error) {
	ctx, cancel := context.WithTimeout(ctx, wait+s.probeTimeout())
	defer cancel()
	if wait == 0 {
		wait = -1 // To go-redis, zero means for ever.
	}
	streams, err := s.client.XRead(ctx, &redis.XReadArgs{Streams: []string{key, after}, Count: count, Block: wait}).Result()
	if errors.Is(err, redis.Nil) {
		return nil, nil
	}
	if err != nil {
		return nil, s.failed(ctx, err)
	}
	return streams[0].Messages, nil
}

// Items returns the items with the given keys. It omits those that the table lacks.
func (s *Store) Items(ctx context.Context, keys ...link.Key) (items []link.Item, err error) {
	var fields []string
	for _, key := range keys {
		fields = append(fields, key.String())
	}
	values, err := s.fields(ctx, s.tableKey(), fields)
	for i, data := range values {
		if data != "" {
			items = append(items, link.Item{Key: keys[i], Data: data})
		}
	}
	return items, err
}

// fields reads some fields of a hash. A missing field is returned as "".
func (s *Store) fields(ctx context.Context, key string, names []string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, s.probeTimeout())
	defer cancel()
	replies, err := s.client.HMGet(ctx, key, names...).Result()
	values := make([]string, len(replies))
	for i, reply := range replies {
		values[i], _ = reply.(string)
	}
	return values, s.failed(ctx, err)
}
