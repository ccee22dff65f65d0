package redirector

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"
)

// maxLoops keeps a pod with no CPU limit from starting one for each of a large node's cores.
const maxLoops = 8

// loops is an event loop for each core, and the listener from which fasthttp's server takes the connections that they lend it.
type loops struct {
	addr net.Addr
	// socket listens. The loops have taken it from Go's own poller, which would be woken for each connection too.
	socket  int
	limiter *connLimiter
	each    []*loop
	next    atomic.Uint32

	lent   chan net.Conn
	closed chan struct{}
}

func startLoops(socket *net.TCPListener, limiter *connLimiter, h *handler) (lent net.Listener, stop func(), err error) {
	ls := &loops{addr: socket.Addr(), limiter: limiter, lent: make(chan net.Conn), closed: make(chan struct{})}
	if ls.socket, err = duplicate(socket); err != nil {
		return nil, nil, err
	}
	err = errors.Join(
		socket.Close(),
		unix.SetsockoptInt(ls.socket, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1),      // Each connection inherits it, at no call of its own.
		unix.SetsockoptInt(ls.socket, unix.IPPROTO_TCP, unix.TCP_DEFER_ACCEPT, 1), // One wakeup then brings a connection and its request.
	)
	if err != nil {
		return nil, nil, fmt.Errorf("setting up the socket: %w", err)
	}
	for range min(runtime.GOMAXPROCS(0), maxLoops) {
		l, err := newLoop(ls, h)
		if err != nil {
			return nil, nil, fmt.Errorf("starting an event loop: %w", err)
		}
		ls.each = append(ls.each, l)
	}
	// Only one accepts, or each new connection would wake them all.
	if err := watch(ls.each[0].epoll, ls.socket, unix.EPOLLIN); err != nil {
		return nil, nil, fmt.Errorf("watching the socket: %w", err)
	}
	var running sync.WaitGroup
	for _, l := range ls.each {
		running.Go(l.run)
	}
	return ls, func() {
		for _, l := range ls.each {
			l.stop()
		}
		running.Wait()
		_ = unix.Close(ls.socket)
	}, nil
}

// keep has the loops take turns to get a connection, or one of them would have most.
func (ls *loops) keep(fd int, idle bool) { ls.each[int(ls.next.Add(1))%len(ls.each)].keep(fd, idle) }

// lend hands a connection to fasthttp's server, with what is left of its turn.
func (ls *loops) lend(fd int, left turn) {
	file := os.NewFile(uintptr(fd), "")
	socket, err := net.FileConn(file)
	_ = file.Close()
	if err != nil {
		slog.Debug("cannot take over a connection", "error", err)
		return
	}
	c := newConn(socket, ls.limiter)
	c.left = turn{answers: bytes.Clone(left.answers), rest: bytes.Clone(left.rest), last: left.last}
	c.giveBack = func() bool {
		fd, err := duplicate(socket.(*net.TCPConn))
		if err == nil {
			ls.keep(fd, true)
		}
		return err == nil
	}
	select {
	case ls.lent <- c:
	case <-ls.closed:
		_ = c.Close()
	}
}

// duplicate returns a descriptor for a socket that Go's own poller does not watch.
func duplicate(socket syscall.Conn) (fd int, err error) {
	raw, err := socket.SyscallConn()
	if err != nil {
		return 0, err
	}
	controlErr := raw.Control(func(original uintptr) { fd, err = unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, 0) })
	return fd, errors.Join(controlErr, err)
}

// Accept implements net.Listener.
func (ls *loops) Accept() (net.Conn, error) {
	select {
	case c := <-ls.lent:
		return c, nil
	case <-ls.closed:
		return nil, io.EOF // To fasthttp, that is an end with no fault.
	}
}

// Close implements net.Listener.
func (ls *loops) Close() error {
	close(ls.closed)
	return nil
}

// Addr implements net.Listener.
func (ls *loops) Addr() net.Addr { return ls.addr }
