package store

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"shortlink.dev/shortlink/internal/link"
)

const (
	// MaxClickBatch is the size in bytes that senders keep a batch near.
	MaxClickBatch = 64 << 10
	// clicksCap is how many batches may wait for the manager before senders are told to keep theirs.
	clicksCap  = 2048
	clicksPage = 64
)

// Errors of the click scripts.
var (
	ErrClicksFull = errors.New("the manager has not collected earlier clicks from Redis")
	ErrNoCounter  = errors.New("the link's counter in Redis is missing or out of date")
)

// go-redis runs a script again when a reply is lost, so each remembers what it has done.
var (
	sendScript = redis.NewScript(`#!lua
local clicks, sender = KEYS[1], KEYS[2]
local number, rows, cap = ARGV[1], ARGV[2], tonumber(ARGV[3])
if (tonumber(redis.call('GET', sender)) or 0) >= tonumber(number) then return 1 end
if cap > 0 and redis.call('XLEN', clicks) >= cap then return 0 end
redis.call('XADD', clicks, '*', 'rows', rows)
redis.call('SET', sender, number, 'EX', 604800)
return 1`)

	spendScript = redis.NewScript(`#!lua
local table, clicks, token = KEYS[1], KEYS[2], KEYS[3]
local counter, limit, known, row = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4]
if redis.call('GET', token) then return 1 end
local spent = tonumber(redis.call('HMGET', table, counter)[1])
if not spent or spent < known then return -1 end
if spent >= limit then return 0 end
redis.call('XADD', clicks, '*', 'rows', row, 'spent', redis.call('HINCRBY', table, counter, 1))
redis.call('SET', token, 1, 'EX', 30)
return 1`)
)

func (s *Store) clicksKey() string { return s.key("clicks") }

// SendClicks queues a batch for the manager, once however often it is sent. A sender numbers its batches
// from 1 and sends them in order. Its last ones, when it stops, are taken even if the queue is full.
func (s *Store) SendClicks(ctx context.Context, sender string, number int64, rows []byte, stopping bool) error {
	limit := clicksCap
	if stopping {
		limit = 0
	}
	taken, err := s.run(ctx, bulkTimeout, sendScript, []string{s.clicksKey(), s.key("clicks:sender:" + sender)}, number, rows, limit)
	if err == nil && taken == 0 {
		return ErrClicksFull
	}
	return err
}

// Spend uses one of a link's MaxClicks and queues the click, or reports that none is left. The token names the request.
// A counter that is below what the caller knows to be spent is refused.
func (s *Store) Spend(ctx context.Context, token string, limit, known int64, click link.Clicks) (admitted bool, err error) {
	result, err := s.run(ctx, bulkTimeout, spendScript, []string{s.tableKey(), s.clicksKey(), s.key("clicks:token:" + token)},
		[]string{click.Link.CounterKey().String(), decimal(limit), decimal(known), string(click.AppendRow(nil))})
	if result < 0 {
		return false, ErrNoCounter
	}
	return result == 1, err
}

// Clicks returns the batches after a cursor, waiting a while for the first.
func (s *Store) Clicks(ctx context.Context, after link.Cursor, wait time.Duration) ([]link.ClickBatch, error) {
	messages, err := s.readStream(ctx, s.clicksKey(), after.String(), clicksPage, wait)
	batches := make([]link.ClickBatch, len(messages))
	for i, message := range messages {
		batches[i].Cursor = link.ParseCursor(message.ID)
		batches[i].Rows, _ = message.Values["rows"].(string)
		if spent, ok := message.Values["spent"].(string); ok {
			batches[i].Spent, _ = strconv.ParseInt(spent, 10, 64)
		}
	}
	return batches, err
}
