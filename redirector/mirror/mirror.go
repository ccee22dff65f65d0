// Package mirror keeps a redirector's table in step with Redis. It can start from a snapshot while Redis is away.
package mirror

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"math"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/program"
	"shortlink.dev/shortlink/internal/resolve"
	"shortlink.dev/shortlink/internal/store"
	"shortlink.dev/shortlink/redirector/table"
)

const (
	// pollWait is how long one read of the stream blocks. A lease lasts for two such reads, with time to spare.
	pollWait  = store.Lease / 3
	retryWait = 100 * time.Millisecond
	// catchUpWait is how long a request may wait for the mirror to catch up. It is looked up again every recheckWait.
	catchUpWait = 3 * time.Second
	recheckWait = 10 * time.Millisecond
	// reportInterval is the minimum time between requests for a repair, and between logs of failures.
	reportInterval = 10 * time.Second
)

// Mirror keeps a table in step with Redis. It only ever moves forward, to a sealed table at a later
// position, so an emptied or rewound Redis cannot set it back.
type Mirror struct {
	store       *store.Store
	redisErrors prometheus.Counter
	// name identifies this process among the followers in Redis.
	name string
	// snapshots are the sources besides Redis.
	snapshots []Source
	table     atomic.Pointer[table.Table]
	// trustedUntil is the uptime until which the table is known to contain every link that is Ready.
	trustedUntil atomic.Int64
	// newest is the snapshot that searchForNewer has last found, or nil.
	newest   atomic.Pointer[Offer]
	warnings warnings

	// mu lets other goroutines see the table and its version together. Run's goroutine alone changes them, so it
	// needs no lock to read. Visitors never take it.
	mu      sync.Mutex
	version Version

	// isFromSnapshot is true until the mirror has loaded a table from Redis.
	isFromSnapshot bool
	// acknowledged is the last position that was reported to Redis.
	acknowledged link.Position
	pacer        pacer
	failures     int
	lastReport   time.Time
	loggedCause  string
	loggedAt     time.Time
}

// New returns a mirror with no table yet. It counts its failed exchanges with Redis.
func New(redis *store.Store, redisErrors prometheus.Counter, snapshots ...Source) *Mirror {
	return &Mirror{
		store: redis, redisErrors: redisErrors, name: rand.Text(), snapshots: snapshots,
		version: Version{ConfirmedAt: time.Now()}, warnings: warnings{loggedAt: map[string]time.Time{}},
	}
}

// Version returns the version of the table in use. Its head is zero if there is no table.
func (m *Mirror) Version() Version {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.version
}

// Capture returns the current table, for a snapshot. Call it only if Ready is true.
func (m *Mirror) Capture() (*table.Image, Version) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.table.Load().Capture(), m.version
}

// Ready reports whether there is a table. Once true, it stays true.
func (m *Mirror) Ready() bool { return m.table.Load() != nil }

// Leave tells the manager not to wait for this mirror any more. If that fails, the manager finds out after one wait.
func (m *Mirror) Leave(ctx context.Context) { _ = m.store.Forget(ctx, m.name) }

// Run follows Redis until the context ends.
func (m *Mirror) Run(ctx context.Context) {
	var background sync.WaitGroup
	defer background.Wait()
	background.Go(func() { m.sendHeartbeats(ctx) })
	background.Go(func() { m.searchForNewer(ctx) })
	for ctx.Err() == nil {
		retry := time.After(retryWait) // Start the timer now, so that no further pause follows a timeout.
		m.endHandovers()
		m.takeNewer(ctx)
		err := m.step(ctx)
		if err == nil {
			if m.failures > 0 {
				slog.Info("following Redis again")
			}
			m.failures = 0
			continue
		}
		if ctx.Err() != nil {
			return
		}
		m.redisErrors.Inc()
		m.failures++
		m.logFailure(err)
		if m.failures > 1 {
			// Redis is down, so misses need not wait for the mirror to catch up. A single failure does not prove that: it may be a
			// timeout after this process was paused.
			m.trustedUntil.Store(math.MaxInt64)
		}
		select {
		case <-ctx.Done():
		case <-retry:
		}
	}
}

// sendHeartbeats lets the manager tell an idle redirector from one that was killed. Failures are only counted,
// since Run logs an outage.
func (m *Mirror) sendHeartbeats(ctx context.Context) {
	for ticks := time.Tick(store.HeartbeatInterval); ctx.Err() == nil; {
		if err := m.store.Heartbeat(ctx, m.name); err != nil && ctx.Err() == nil {
			m.redisErrors.Inc()
		}
		select {
		case <-ctx.Done():
		case <-ticks:
		}
	}
}

// logFailure logs the first failure. It also logs a later one with a different cause, because a timeout may have hidden the real
// cause.
func (m *Mirror) logFailure(err error) {
	if m.failures == 1 || err.Error() != m.loggedCause && time.Since(m.loggedAt) > reportInterval {
		slog.Error("cannot follow Redis; serving from memory", "error", err)
		m.loggedCause = err.Error()
		m.loggedAt = time.Now()
	}
}

// step compares the table with Redis, and then loads, follows or waits.
func (m *Mirror) step(ctx context.Context) error {
	if !m.Ready() {
		return m.start(ctx)
	}
	looked := time.Now()
	head, err := m.store.Head(ctx)
	if err != nil {
		return err
	}
	ahead := head.Position.After(m.version.Head.Position)
	switch {
	case m.mustReplaceSnapshot(head):
		return m.load(ctx, head)
	case m.version.Head.Sealed() && head.Position.Epoch == m.version.Head.Position.Epoch && (ahead || head.Position == m.version.Head.Position):
		if ahead {
			m.trustedUntil.Store(0)
		} else {
			m.confirm(looked)
		}
		return m.follow(ctx, head)
	case ahead && head.Sealed():
		return m.enterEpoch(ctx, head)
	}
	// Redis is empty, old or under repair, so no newer link is Ready. A new epoch ends this wait at once.
	m.trust(looked)
	_, err = m.store.Changes(ctx, head.Position, pollWait)
	return err
}

// mustReplaceSnapshot reports whether a table that came from a snapshot must be reloaded from Redis. That is so if it belongs to
// another installation, or if another release made it and Redis is at least as new.
func (m *Mirror) mustReplaceSnapshot(head store.Head) bool {
	own := m.version
	return m.isFromSnapshot && head.Sealed() &&
		(head.Owner != own.Head.Owner || own.Release != program.Version() && !own.Head.Position.After(head.Position))
}

// follow applies changes from the stream until a read returns none.
func (m *Mirror) follow(ctx context.Context, head store.Head) error {
	m.acknowledge(ctx)
	for {
		looked := time.Now()
		changes, err := m.store.Changes(ctx, m.version.Head.Position, pollWait)
		if err != nil {
			return err
		}
		for _, change := range changes {
			if change.Position.Epoch != m.version.Head.Position.Epoch {
				return nil
			}
			if change.Position != m.version.Head.Position.Next() {
				return m.reload(ctx)
			}
			m.apply(change)
		}
		m.endHandovers()
		m.reportDamage(ctx)
		m.pacer.pace(0, servingGCPercent)
		if len(changes) == 0 {
			if head.Position.After(m.version.Head.Position) {
				return m.reload(ctx)
			}
			return nil
		}
		m.acknowledge(ctx)
		if len(changes) < store.ChangesPage {
			m.confirm(looked)
		}
	}
}

// enterEpoch moves to a later epoch. A new leader usually finds little to repair, and then the seal has all that has changed.
// With 1,000,000 links, that saves every redirector a load of several seconds, during which its misses would have to wait.
func (m *Mirror) enterEpoch(ctx context.Context, head store.Head) error {
	m.trustedUntil.Store(0)
	changes, err := m.store.Changes(ctx, m.version.Head.Position, 0)
	if err != nil {
		return err
	}
	if len(changes) == 0 || changes[0].Position.Epoch != head.Position.Epoch || changes[0].Previous != m.version.Head.Position ||
		!m.version.Head.Sealed() {
		return m.load(ctx, head)
	}
	m.apply(changes[0])
	if m.table.Load().Len() != changes[0].Size {
		m.table.Load().Damaged = true
		return m.load(ctx, head)
	}
	return nil
}

// reload loads the whole table, because the stream no longer has the changes that this mirror needs.
func (m *Mirror) reload(ctx context.Context) error {
	head, err := m.store.Head(ctx)
	if err != nil || !head.Sealed() || !head.Position.After(m.version.Head.Position) {
		return err
	}
	return m.load(ctx, head)
}

func (m *Mirror) apply(change store.Change) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.table.Load().Apply(change)
	m.version.Head.Position, m.version.Head.SealedEpoch = change.Position, change.Position.Epoch
}

func (m *Mirror) redisSource() redisSource {
	return redisSource{store: m.store, pacer: &m.pacer, previous: m.table.Load()}
}

// load replaces the table with the one in Redis.
func (m *Mirror) load(ctx context.Context, start store.Head) error {
	m.trustedUntil.Store(0)
	err := m.take(ctx, m.redisSource().offerAt(start))
	m.isFromSnapshot = m.isFromSnapshot && err != nil
	m.reportDamage(ctx)
	return err
}

// take loads an offer's table and starts serving it.
func (m *Mirror) take(ctx context.Context, offer Offer) error {
	started := time.Now()
	loaded, version, err := offer.Load(ctx)
	m.pacer.pace(0, servingGCPercent)
	if err != nil {
		return err
	}
	if offer.Head.WholeAt().After(version.Head.WholeAt()) || version.Head.Owner != offer.Head.Owner {
		return errors.New("it is not the table that was offered")
	}
	m.mu.Lock()
	m.version = version
	m.table.Store(loaded)
	m.mu.Unlock()
	tableLoads.Inc()
	slog.Info("loaded the table", "from", offer.From, "position", version.Head.Position.String(), "items", loaded.Len(),
		"age", time.Since(version.ConfirmedAt).Round(time.Second).String(), "took", time.Since(started).String())
	go debug.FreeOSMemory() // Redirects allocate nothing, so the old table would otherwise linger.
	return nil
}

func (m *Mirror) endHandovers() {
	if t := m.table.Load(); t != nil {
		t.EndHandovers(program.Uptime())
	}
}

// acknowledge tells the manager that a new position is served. If that fails, the manager waits out the lease.
func (m *Mirror) acknowledge(ctx context.Context) {
	position := m.version.Head.Position
	if position == m.acknowledged {
		return
	}
	if err := m.store.Acknowledge(ctx, m.name, position); err == nil {
		m.acknowledged = position
	} else if ctx.Err() == nil {
		m.redisErrors.Inc()
		slog.Warn("cannot acknowledge a change", "error", err)
	}
}

func (m *Mirror) reportDamage(ctx context.Context) {
	if t := m.table.Load(); t.Damaged && time.Since(m.lastReport) > reportInterval && m.store.ReportDamage(ctx) == nil {
		damageReports.Inc()
		t.Damaged = false
		m.lastReport = time.Now()
	}
}

func (m *Mirror) trust(looked time.Time) {
	m.trustedUntil.Store(int64(program.Uptime() - time.Since(looked) + store.Lease))
}

func (m *Mirror) confirm(looked time.Time) {
	m.trust(looked)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.version.ConfirmedAt = looked
}

func (m *Mirror) trusted() bool {
	return program.Uptime() < time.Duration(m.trustedUntil.Load())
}

// FindNow looks up a request without waiting. ok is false if:
//
//   - there is no table;
//   - the path is in a handover; or
//   - no link matches and the table may be behind, so that it could lack a link that is already Ready.
//
// The last case does not apply to requests for a live site, which are nearly all misses.
func (m *Mirror) FindNow(address resolve.Address) (f table.Found, ok bool) {
	t := m.table.Load()
	if t == nil {
		return f, false
	}
	f = t.Find(address)
	return f, !f.InHandover && (f.Held || f.Blocked || address.ForSite || m.trusted() && m.table.Load() == t)
}

// Find is like FindNow, but waits up to catchUpWait for the mirror to catch up and for a handover to end.
func (m *Mirror) Find(address resolve.Address) (f table.Found, ok bool) {
	for deadline := time.Now().Add(catchUpWait); ; time.Sleep(recheckWait) {
		if f, ok = m.FindNow(address); ok || !m.Ready() {
			return f, ok
		}
		if time.Now().After(deadline) {
			return f, f.Held || m.trusted()
		}
	}
}
