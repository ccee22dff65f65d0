package publish

import (
	"context"
	"time"

	"shortlink.dev/shortlink/internal/store"
)

// reconnectGrace lets redirectors find Redis again after an outage, before new links are called Ready.
const reconnectGrace = 1500 * time.Millisecond

// milestone says that Redis has a version of the ledger.
type milestone struct {
	version  uint64
	position store.Position
	// notBefore is the earliest that the version may count as served.
	notBefore time.Time
}

// announce hands the latest milestone to confirmServed. It replaces any that was not taken yet.
func (w *Writer) announce(version uint64) {
	if w.redisWasAway {
		w.graceUntil, w.redisWasAway = w.clock.Now().Add(reconnectGrace), false
	}
	select {
	case <-w.milestones:
	default:
	}
	w.milestones <- milestone{version: version, position: w.table.Position(), notBefore: w.graceUntil}
}

// confirmServed lets links be called Ready. It runs beside the writes, so that a slow redirector holds none up.
func (w *Writer) confirmServed(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case reached := <-w.milestones:
			w.clock.Sleep(reached.notBefore.Sub(w.clock.Now()))
			// The version is in Redis either way, and the next check finds a failure that lasts.
			if err := w.awaitFollowers(ctx, reached.position); err != nil && ctx.Err() == nil {
				redisErrors.Inc()
				w.log.Error(err, "cannot tell whether redirectors have a change")
			}
			w.publisher.markServed(reached.version)
		}
	}
}

// awaitFollowers waits until the redirectors serve a position, since a status write could otherwise overtake
// the change. One that takes longer than its lease is dead, or knows that it is behind and holds its misses.
func (w *Writer) awaitFollowers(ctx context.Context, position store.Position) error {
	deadline := w.clock.Now().Add(store.Lease)
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		behind, err := w.store.FollowersBehind(ctx, position)
		if err != nil || len(behind) == 0 {
			return err
		}
		if w.clock.Now().After(deadline) {
			w.log.Info("no longer waiting for redirectors that do not follow", "count", len(behind))
			return w.store.Forget(ctx, behind...)
		}
		w.clock.Sleep(pause)
	}
}
