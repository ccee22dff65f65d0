package publish

import (
	"context"
	"hash/maphash"
	"slices"
	"time"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/store"
)

const (
	auditInterval = time.Minute
	// auditRest is how many times its own length an audit is followed by none. It counts for large tables.
	auditRest = 30
)

// audit compares Redis with one version of the ledger, beside the writes.
type audit struct {
	started time.Time
	// changed has the items that may rightly differ from that version.
	changed keySet
	done    chan auditResult
}

type auditResult struct {
	differing []link.Key
	err       error
}

func startAudit(ctx context.Context, redis *store.Store, version backlog, now time.Time) *audit {
	a := &audit{started: now, changed: version.keys, done: make(chan auditResult, 1)}
	go func() {
		var result auditResult
		var seen []uint64 // Keys would take five times the memory.
		seed := maphash.MakeSeed()
		result.err = redis.Scan(ctx, func(item link.Item) {
			seen = append(seen, maphash.Comparable(seed, item.Key))
			if !version.contents.Item(item.Key).Satisfies(item.Data) {
				result.differing = append(result.differing, item.Key)
			}
		})
		slices.Sort(seen)
		for key := range version.contents.Keys() {
			if _, found := slices.BinarySearch(seen, maphash.Comparable(seed, key)); !found && result.err == nil {
				result.differing = append(result.differing, key)
			}
		}
		a.done <- result
	}()
	return a
}

// noteWritten tells an audit, which may be nil, of a write.
func (a *audit) noteWritten(keys []link.Key) {
	if a == nil {
		return
	}
	for _, key := range keys {
		a.changed.add(key)
	}
}

// pursueAudit starts an audit when one is due, and acts on one that has finished.
func (w *Writer) pursueAudit(ctx context.Context) error {
	now := w.clock.Now()
	if w.audit == nil {
		if !now.Before(w.nextAudit) {
			w.audit = startAudit(ctx, w.store, w.publisher.peekBacklog(), now)
		}
		return nil
	}
	select {
	case result := <-w.audit.done:
		finished := w.audit
		w.audit, w.nextAudit = nil, now.Add(max(auditInterval, auditRest*(now.Sub(finished.started)-checkInterval)))
		if slices.ContainsFunc(result.differing, func(key link.Key) bool { _, changed := finished.changed[key]; return !changed }) {
			w.abandon("records in Redis differ from what was written")
		}
		return result.err
	default:
		return nil
	}
}
