package redirector

import (
	"errors"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"shortlink.dev/shortlink/internal/program"
)

const (
	eventsPerRound  = 128
	acceptsPerRound = 16
	// sweepInterval is how late a connection may be closed for its silence.
	sweepInterval = time.Second
	// acceptPause is how long the loop rests when the process has no descriptor left.
	acceptPause = 5 * time.Millisecond
)

// waiting is a connection that a loop watches for its next request.
type waiting struct {
	usage
	fd int
}

// interrupt has the loop read the connection's end.
func (w *waiting) interrupt() { _ = unix.Shutdown(w.fd, unix.SHUT_RDWR) }

// loop serves connections with one read and one write for each request, and no goroutine or buffer for each connection.
type loop struct {
	*loops
	epoll int
	// parking is the epoll instance as Go's poller knows it. Waiting there leaves the core to other goroutines at once.
	parking  *os.File
	lane     *quickLane
	arrived  []byte
	stopping atomic.Bool
	// now is an uptime, read once for each round.
	now time.Duration

	// mu is for other loops and goroutines, which add connections.
	mu sync.Mutex
	// watched is by descriptor, and nil once the loop has ended.
	watched map[int]*waiting
}

func newLoop(ls *loops, h *handler) (*loop, error) {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(unix.SetNonblock(epoll, true), watch(epoll, ls.socket, unix.EPOLLIN)); err != nil {
		return nil, err
	}
	return &loop{
		loops: ls, epoll: epoll, parking: os.NewFile(uintptr(epoll), "epoll"), lane: newQuickLane(h), arrived: make([]byte, maxHeaderBytes),
		watched: map[int]*waiting{},
	}, nil
}

func watch(epoll, fd int, events uint32) error {
	return unix.EpollCtl(epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: events, Fd: int32(fd)})
}

func (l *loop) run() {
	defer l.closeAll()
	events, count := make([]unix.EpollEvent, eventsPerRound), 0
	poll := func(uintptr) bool {
		count = pollNow(l.epoll, events)
		return count > 0
	}
	parking, _ := l.parking.SyscallConn() // It is open.
	for sweepAt := time.Duration(0); !l.stopping.Load(); runtime.Gosched() {
		if l.now >= sweepAt {
			sweepAt = l.now + sweepInterval
			_ = l.parking.SetReadDeadline(time.Now().Add(sweepInterval))
			l.closeIf(func(w *waiting) bool { return l.all.isOverdue(&w.usage, l.now) })
		}
		count = 0
		_ = parking.Read(poll) // It fails only at the deadline.
		l.now = program.Uptime()
		for _, event := range events[:count] {
			if fd := int(event.Fd); fd == l.socket {
				l.accept()
			} else {
				l.serveWatched(fd, event.Events&unix.EPOLLRDHUP != 0)
			}
		}
	}
}

func (l *loop) stop() {
	l.stopping.Store(true)
	_ = l.parking.SetReadDeadline(time.Now())
}

// accept tries each new connection at once. Its request has arrived, and is often its last.
func (l *loop) accept() {
	for range acceptsPerRound {
		fd, errno := acceptNow(l.socket)
		if errno != 0 {
			if errno == unix.EMFILE || errno == unix.ENFILE {
				time.Sleep(acceptPause)
			}
			return
		}
		switch outcome, left := l.serve(fd); outcome {
		case silent, answered:
			l.loops.keep(fd, outcome == answered)
		case ended:
			closeNow(fd)
		case unfinished:
			l.lend(fd, left)
		}
	}
}

func (l *loop) serveWatched(fd int, hungUp bool) {
	l.mu.Lock()
	w := l.watched[fd]
	l.mu.Unlock()
	outcome, left := l.serve(fd)
	if hungUp && outcome == answered {
		outcome = ended // No further event would say so.
	}
	switch outcome {
	case silent:
	case answered:
		w.idle.Store(true)
		w.lastUsed.Store(int64(l.now))
	case ended:
		l.forget(w)
		closeNow(fd)
	case unfinished:
		l.forget(w)
		l.lend(fd, left)
	}
}

type outcome uint8

const (
	silent outcome = iota
	answered
	ended
	// unfinished has a request that the quick lane cannot take, or answers that the visitor has no room for yet.
	unfinished
)

func (l *loop) serve(fd int) (outcome, turn) {
	count, errno := receiveNow(fd, l.arrived)
	switch {
	case errno == unix.EAGAIN:
		return silent, turn{}
	case errno != 0 || count == 0:
		return ended, turn{}
	case count == len(l.arrived):
		return unfinished, turn{rest: l.arrived} // There may be more, of which no event would tell.
	}
	t := l.lane.answer(l.arrived[:count])
	if len(t.answers) > 0 {
		if count, errno = sendNow(fd, t.answers, t.last); errno == 0 {
			t.answers = t.answers[count:]
		}
	}
	switch {
	case len(t.answers) > 0 || len(t.rest) > 0:
		return unfinished, t
	case t.last:
		return ended, turn{}
	}
	return answered, turn{}
}

// keep has the loop watch a connection. Any goroutine may call it.
func (l *loop) keep(fd int, idle bool) {
	w := &waiting{fd: fd}
	w.idle.Store(idle)
	l.all.add(w)
	l.mu.Lock()
	defer l.mu.Unlock()
	// By edge, so that requests are served in the order in which they arrive.
	if l.watched == nil || watch(l.epoll, fd, unix.EPOLLIN|unix.EPOLLRDHUP|unix.EPOLLET) != nil {
		l.all.remove(w)
		closeNow(fd)
		return
	}
	l.watched[fd] = w
}

// forget must come before a descriptor is closed: a copy of it may live on, and its number is soon another connection's.
func (l *loop) forget(w *waiting) {
	l.all.remove(w)
	_ = unix.EpollCtl(l.epoll, unix.EPOLL_CTL_DEL, w.fd, nil) // It is watched.
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.watched, w.fd)
}

func (l *loop) closeIf(unwanted func(*waiting) bool) {
	var chosen []*waiting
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
		l.all.remove(w)
		closeNow(w.fd)
	}
	l.watched = nil
	_ = l.parking.Close()
}
