package redirector

import (
	"cmp"
	"net"
	"slices"
	"sync"
	"time"

	"shortlink.dev/shortlink/internal/program"
)

// evictedShare is how many connections are closed at once when there are too many: one in this many.
// Choosing them means looking at all, which must not happen for each new one.
const evictedShare = 64

// listener gives its connections time limits, and bounds their number. At the bound it closes old ones rather
// than refuse new ones, or whoever held them all would keep every visitor out.
type listener struct {
	net.Listener
	maxConnections int
	idleLimit      time.Duration

	mu   sync.Mutex
	open map[*conn]struct{}
}

func newListener(socket net.Listener, options Options) *listener {
	return &listener{Listener: socket, maxConnections: options.MaxConnections, idleLimit: options.IdleTimeout, open: map[*conn]struct{}{}}
}

// Accept implements net.Listener.
func (l *listener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	c := &conn{Conn: newSocket(accepted), listener: l, readLimit: transferLimit, betweenRequests: true}
	c.lastUsed.Store(int64(program.Uptime()))
	for _, old := range l.add(c) {
		evictedConnections.Inc()
		_ = old.Close()
	}
	return c, nil
}

// add returns the connections that must make way.
func (l *listener) add(c *conn) (evicted []*conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.open) >= l.maxConnections {
		evicted = l.leastNeeded()
	}
	l.open[c] = struct{}{}
	return evicted
}

// leastNeeded returns those that have been idle longest or, if none is idle, those that have been longest in a request.
func (l *listener) leastNeeded() []*conn {
	type candidate struct {
		*conn
		since int64
	}
	var idle, busy []candidate
	for c := range l.open {
		if c.idle.Load() {
			idle = append(idle, candidate{c, c.lastUsed.Load()})
		} else {
			busy = append(busy, candidate{c, c.lastUsed.Load()})
		}
	}
	if len(idle) == 0 {
		idle = busy
	}
	slices.SortFunc(idle, func(a, b candidate) int { return cmp.Compare(a.since, b.since) })
	var chosen []*conn
	for _, c := range idle[:min(len(idle), l.maxConnections/evictedShare+1)] {
		chosen = append(chosen, c.conn)
	}
	return chosen
}

func (l *listener) remove(c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.open, c)
}
