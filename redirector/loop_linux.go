package redirector

import (
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"shortlink.dev/shortlink/internal/program"
)

const (
	eventsPerRound = 128
	batchSize      = 16
	// sweepInterval is how late a connection may be closed for its silence.
	sweepInterval = time.Second
	// acceptPause is how long the loop rests when the process has no descriptor left.
	acceptPause = 5 * time.Millisecond
)

// watchedConn is a connection that a loop watches for its next request.
type watchedConn struct {
	connUsage
	fd int
}

// interrupt has the loop read the connection's end.
func (w *watchedConn) interrupt() { _ = unix.Shutdown(w.fd, unix.SHUT_RDWR) }

// loop serves connections with one read and one write for each request, and no goroutine or buffer for each connection.
type loop struct {
	*loops
	epoll int
	// parking is the epoll instance as Go's poller knows it. Waiting there leaves the core to other goroutines at once.
	parking *os.File
	lane    *quickLane
	// A batch has as many new connections as old ones at most. Little of the room for their requests is ever touched.
	batch    [2 * batchSize]exchange
	arrived  []byte
	stopping atomic.Bool
	// now is an uptime, read once for each round.
	now time.Duration

	// mu is for other loops and goroutines, which add connections.
	mu sync.Mutex
	// watched is by descriptor, and nil once the loop has ended.
	watched map[int]*watchedConn
}

func newLoop(ls *loops, h *handler) (*loop, error) {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	if err := unix.SetNonblock(epoll, true); err != nil {
		return nil, err
	}
	return &loop{
		loops:   ls,
		epoll:   epoll,
		parking: os.NewFile(uintptr(epoll), "epoll"),
		lane:    newQuickLane(h),
		arrived: make([]byte, 2*batchSize*maxHeaderBytes),
		watched: map[int]*watchedConn{},
	}, nil
}

func watch(epoll, fd int, events uint32) error {
	return unix.EpollCtl(epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: events, Fd: int32(fd)})
}

func (l *loop) run() {
	defer l.closeAll()
	events := make([]unix.EpollEvent, eventsPerRound)
	count := 0
	poll := func(uintptr) bool {
		count = pollNow(l.epoll, events)
		return count > 0
	}
	parking, _ := l.parking.SyscallConn() // It is open.
	var sweepAt time.Duration
	for !l.stopping.Load() {
		if l.now >= sweepAt {
			sweepAt = l.now + sweepInterval
			_ = l.parking.SetReadDeadline(time.Now().Add(sweepInterval))
			l.closeIf(func(w *watchedConn) bool { return l.limiter.isOverdue(&w.connUsage, l.now) })
		}
		count = 0
		_ = parking.Read(poll) // It fails only at the deadline.
		l.now = program.Uptime()
		for batch := range slices.Chunk(events[:count], batchSize) {
			l.serveBatch(batch)
		}
		runtime.Gosched() // A busy loop never waits, and would keep its core from the table's updates.
	}
}

func (l *loop) stop() {
	l.stopping.Store(true)
	_ = l.parking.SetReadDeadline(time.Now())
}

// exchange is one connection's part in a batch.
type exchange struct {
	fd int
	// watched is nil for a connection that was just accepted.
	watched *watchedConn
	// hungUp is true if the visitor will send no more. No further event would say so.
	hungUp bool
	// silent is true if nothing had arrived.
	silent bool
	turn
}

// serveBatch reads from all, answers all and writes to all, so that each step finds its code in the processor's caches.
func (l *loop) serveBatch(events []unix.EpollEvent) {
	batch, arrivals := l.batch[:0], false
	l.mu.Lock()
	for _, event := range events {
		if fd := int(event.Fd); fd == l.socket {
			arrivals = true
		} else {
			batch = append(batch, exchange{fd: fd, watched: l.watched[fd], hungUp: event.Events&unix.EPOLLRDHUP != 0})
		}
	}
	l.mu.Unlock()
	if arrivals {
		batch = l.accept(batch)
	}
	room := l.arrived
	for i := range batch {
		batch[i].receive(room[:maxHeaderBytes])
		room = room[len(batch[i].rest):]
	}
	l.lane.reset()
	for i := range batch {
		// After a full buffer there may be more, of which no event would tell.
		if x := &batch[i]; len(x.rest) > 0 && len(x.rest) < maxHeaderBytes {
			x.turn = l.lane.answer(x.rest)
		}
	}
	for i := range batch {
		batch[i].send()
		l.settle(&batch[i])
	}
}

// accept adds new connections to a batch. Their requests have arrived, and are often their last.
func (l *loop) accept(batch []exchange) []exchange {
	for range batchSize {
		fd, errno := acceptNow(l.socket)
		if errno == unix.EMFILE || errno == unix.ENFILE {
			time.Sleep(acceptPause)
		}
		if errno != 0 {
			break
		}
		batch = append(batch, exchange{fd: fd})
	}
	return batch
}

func (x *exchange) receive(buffer []byte) {
	switch count, errno := receiveNow(x.fd, buffer); {
	case errno == unix.EAGAIN:
		x.silent = true
	case errno != 0 || count == 0:
		x.last = true
	default:
		x.rest = buffer[:count]
	}
}

func (x *exchange) send() {
	if len(x.answers) == 0 {
		return
	}
	switch count, errno := sendNow(x.fd, x.answers, x.last); errno {
	case 0:
		x.answers = x.answers[count:]
	case unix.EAGAIN:
	default:
		x.turn = turn{last: true}
	}
}

// settle has a connection watched, closed or lent.
func (l *loop) settle(x *exchange) {
	// It has a request that the quick lane cannot take, or answers that the visitor has no room for yet.
	unfinished := len(x.answers) > 0 || len(x.rest) > 0
	stays := !unfinished && !x.last && !x.hungUp
	if x.watched != nil && !stays {
		l.forget(x.watched)
	}
	switch {
	case unfinished:
		l.lend(x.fd, x.turn)
	case !stays:
		closeNow(x.fd)
	case x.watched == nil:
		l.loops.keep(x.fd, !x.silent)
	case !x.silent:
		x.watched.idle.Store(true)
		x.watched.lastUsed.Store(int64(l.now))
	}
}

// keep has the loop watch a connection. Any goroutine may call it.
func (l *loop) keep(fd int, idle bool) {
	w := &watchedConn{fd: fd}
	w.idle.Store(idle)
	l.limiter.add(w)
	l.mu.Lock()
	defer l.mu.Unlock()
	// By edge, so that requests are served in the order in which they arrive.
	if l.watched == nil || watch(l.epoll, fd, unix.EPOLLIN|unix.EPOLLRDHUP|unix.EPOLLET) != nil {
		l.limiter.remove(w)
		closeNow(fd)
		return
	}
	l.watched[fd] = w
}

// forget must come before a descriptor is closed: a copy of it may live on, and its number is soon another connection's.
func (l *loop) forget(w *watchedConn) {
	l.limiter.remove(w)
	_ = unix.EpollCtl(l.epoll, unix.EPOLL_CTL_DEL, w.fd, nil) // It is watched.
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.watched, w.fd)
}

func (l *loop) closeIf(unwanted func(*watchedConn) bool) {
	var chosen []*watchedConn
	l.mu.Lock()
	for _, w := range l.watched {
		if unwanted(w) {
			chosen = append(chosen, w)
		}
	}
	l.mu.Unlock()
	for _, w := range chosen {
		l.forget(w)
		closeNow(w.fd)
	}
}

func (l *loop) closeAll() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, w := range l.watched {
		l.limiter.remove(w)
		closeNow(w.fd)
	}
	l.watched = nil
	_ = l.parking.Close()
}
