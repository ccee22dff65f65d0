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

// usage is what the roster knows of a connection.
type usage struct {
	// idle is true between requests, and false before the first.
	idle atomic.Bool
	// lastUsed is an uptime.
	lastUsed atomic.Int64
}

func (u *usage) used() *usage { return u }

// member is a connection in either lane.
type member interface {
	used() *usage
	// interrupt has its owner close it. It is called under the roster's lock, and so never after remove.
	interrupt()
}

// roster bounds the number of connections. At the bound it closes old ones rather than refuse new ones, or whoever
// held them all would keep every visitor out.
type roster struct {
	maxConnections int
	idleLimit      time.Duration

	mu   sync.Mutex
	open map[member]struct{}
}

func newRoster(options Options) *roster {
	return &roster{maxConnections: options.MaxConnections, idleLimit: options.IdleTimeout, open: map[member]struct{}{}}
}

func (r *roster) add(m member) {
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
func (r *roster) leastNeeded() (chosen []member) {
	type candidate struct {
		member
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
		chosen = append(chosen, c.member)
	}
	return chosen
}

func (r *roster) remove(m member) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.open, m)
}

// isOverdue reports whether a connection has waited too long for a request.
func (r *roster) isOverdue(u *usage, now time.Duration) bool {
	limit := transferLimit
	if u.idle.Load() {
		limit = r.idleLimit
	}
	return now-time.Duration(u.lastUsed.Load()) > limit
}
