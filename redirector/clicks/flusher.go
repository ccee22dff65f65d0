package clicks

import (
	"context"
	"crypto/rand"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/store"
)

const (
	flushInterval = 5 * time.Second
	retryWait     = 100 * time.Millisecond
)

// Flusher sends the counter's clicks to Redis, in numbered batches.
type Flusher struct {
	store       *store.Store
	counter     *Counter
	redisErrors prometheus.Counter
	// sender names this process to the manager, which remembers the number of its last batch.
	sender string
	sent   int64
	// unsent holds batches that must be retried unchanged. Meanwhile, new clicks stay in the counter, whose size is limited.
	unsent [][]byte
	// spare and batch are reused, so that counting clicks produces no garbage.
	spare *clickSet
	batch []byte
}

// NewFlusher returns a flusher that counts its failed exchanges with Redis.
func NewFlusher(redis *store.Store, c *Counter, redisErrors prometheus.Counter) *Flusher {
	return &Flusher{store: redis, redisErrors: redisErrors, counter: c, sender: rand.Text(), spare: newClickSet()}
}

// Run flushes until the context ends.
func (f *Flusher) Run(ctx context.Context) {
	seconds := time.NewTicker(time.Second)
	defer seconds.Stop()
	filling := f.counter.filling
	for due := time.Now().Add(flushInterval); ; {
		select {
		case <-ctx.Done():
			return
		case now := <-seconds.C:
			f.counter.setTime(now)
			if now.Before(due) {
				continue
			}
		case <-filling:
		}
		if err := f.flush(ctx, false); err == nil {
			due = time.Now().Add(flushInterval - time.Second/2)
			filling = f.counter.filling
		} else if filling != nil && ctx.Err() == nil {
			filling = nil // Stop flushing early until a flush succeeds.
			slog.Error("cannot send clicks; keeping them in memory", "error", err)
		}
	}
}

// Finish sends all that is left, and keeps trying until the context ends.
func (f *Flusher) Finish(ctx context.Context) {
	for err := f.flush(ctx, true); err != nil; err = f.flush(ctx, true) {
		select {
		case <-ctx.Done():
			slog.Error("stopping with clicks that could not be sent", "error", err)
			return
		case <-time.After(retryWait):
		}
	}
}

func (f *Flusher) flush(ctx context.Context, stopping bool) error {
	err := f.send(ctx, stopping)
	if err != nil {
		return err
	}
	// Send each batch as soon as it is full. Waiting for Redis also frees the core for requests.
	finishBatch := func() {
		f.unsent = append(f.unsent, f.batch)
		if err == nil {
			err = f.send(ctx, stopping)
		}
		f.batch = f.batch[:0]
		if err != nil {
			f.batch = nil // It is still among the unsent.
		}
	}
	addRow := func(row link.Clicks) {
		f.batch = row.AppendRow(f.batch)
		if len(f.batch) >= store.MaxClickBatch {
			finishBatch()
		}
	}
	f.spare = f.counter.swap(f.spare)
	f.spare.drain(time.Now(), addRow)
	for _, row := range f.counter.misses.drain(link.DayOf(time.Now())) {
		addRow(row)
	}
	if len(f.batch) > 0 {
		finishBatch()
	}
	return err
}

func (f *Flusher) send(ctx context.Context, stopping bool) error {
	for ; len(f.unsent) > 0; f.unsent = f.unsent[1:] {
		if err := f.store.SendClicks(ctx, f.sender, f.sent+1, f.unsent[0], stopping); err != nil {
			f.redisErrors.Inc()
			return err
		}
		f.sent++
	}
	f.unsent = nil
	return nil
}
