package publish

import (
	"context"
	"slices"
	"time"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/store"
)

const (
	auditInterval = time.Minute
	// After an audit, wait auditRest times its duration before the next one. This only matters for large tables.
	auditRest = 30
)

// audit compares Redis with a snapshot of the ledger while writes continue.
type audit struct {
	started time.Time
	// changed has the items that were written after the snapshot, and so are allowed to differ from it.
	changed keySet
	done    chan auditResult
}

type auditResult struct {
	differing []link.Key
	strays    *inventory
	err       error
}

func startAudit(ctx context.Context, redis *store.Store, version backlog, now time.Time) *audit {
	a := &audit{started: now, changed: version.keys, done: make(chan auditResult, 1)}
	go func() {
		inRedis := newInventory(version.contents.Len())
		if err := redis.Scan(ctx, inRedis.Put); err != nil {
			a.done <- auditResult{err: err}
			return
		}
		a.done <- auditResult{differing: inRedis.checkOff(version.contents), strays: inRedis}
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

// explains reports whether every item that differs was written while the audit ran.
func (a *audit) explains(result auditResult) bool {
	for key := range a.changed {
		result.strays.remove(key)
	}
	return result.strays.Len() == 0 && !slices.ContainsFunc(result.differing, func(key link.Key) bool {
		_, changed := a.changed[key]
		return !changed
	})
}

// advanceAudit starts an audit when one is due, and acts on one that has finished.
func (s *Syncer) advanceAudit(ctx context.Context) error {
	now := s.clock.Now()
	if s.audit == nil {
		if !now.Before(s.nextAudit) {
			s.audit = startAudit(ctx, s.store, s.guard.peekBacklog(), now)
		}
		return nil
	}
	select {
	case result := <-s.audit.done:
		finished := s.audit
		s.audit = nil
		took := now.Sub(finished.started) - checkInterval
		s.nextAudit = now.Add(max(auditInterval, auditRest*took))
		if result.err == nil && !finished.explains(result) {
			s.requireRepair("records in Redis differ from what was written")
		}
		return result.err
	default:
		return nil
	}
}
