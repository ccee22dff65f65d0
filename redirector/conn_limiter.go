package redirector

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"shortlink.dev/shortlink/internal/program"
)

// evictedShare is how many connections are closed at once when there are too many: one in this many.
// Choosing them means looking at all, which must not happen for each new one.
const evictedShare = 64

// connUsage is what the limiter knows of a connection.
type connUsage struct {
	// idle is true between requests, and false before the first.
	idle atomic.Bool
	// lastUsed is an uptime.
	lastUsed atomic.Int64
}

func (u *connUsage) used() *connUsage { return u }

// limitedConn is a connection in either lane.
type limitedConn interface {
	used() *connUsage
	// interrupt has its owner close it. It is called under the limiter's lock, and so never after remove.
	interrupt()
}

// connLimiter bounds the number of connections. At the bound it closes old ones rather than refuse new ones, or whoever
// held them all would keep every visitor out.
type connLimiter struct {
	maxConnections int
	idleLimit      time.Duration

	mu   sync.Mutex
	open map[limitedConn]struct{}
}

func newConnLimiter(options Options) *connLimiter {
	return &connLimiter{maxConnections: options.MaxConnections, idleLimit: options.IdleTimeout, open: map[limitedConn]struct{}{}}
}

func (r *connLimiter) add(m limitedConn) {
	m.used().lastUsed.Store(int64(program.Uptime()))
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.open) >= r.maxConnections {
		for _, old := range r.leastNeeded() {
			evictedConnections.Inc()
			old.interrupt()
			delete(r.open, old)
		}
	}
	r.open[m] = struct{}{}
}

// leastNeeded returns those that have been idle longest or, if none is idle, those that have been longest in a request.
func (r *connLimiter) leastNeeded() (chosen []limitedConn) {
	type candidate struct {
		limitedConn
		since int64
	}
	var idle, busy []candidate
	for m := range r.open {
		if u := m.used(); u.idle.Load() {
			idle = append(idle, candidate{m, u.lastUsed.Load()})
		} else {
			busy = append(busy, candidate{m, u.lastUsed.Load()})
		}
	}
	if len(idle) == 0 {
		idle = busy
	}
	slices.SortFunc(idle, func(a, b candidate) int { return cmp.Compare(a.since, b.since) })
	for _, c := range idle[:min(len(idle), r.maxConnections/evictedShare+1)] {
		chosen = append(chosen, c.limitedConn)
	}
	return chosen
}

func (r *connLimiter) remove(m limitedConn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.open, m)
}

// isOverdue reports whether a connection has waited too long for a request.
func (r *connLimiter) isOverdue(u *connUsage, now time.Duration) bool {
	limit := transferLimit
	if u.idle.Load() {
		limit = r.idleLimit
	}
	return now-time.Duration(u.lastUsed.Load()) > limit
}
