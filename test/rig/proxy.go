package rig

import (
	"bytes"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// Proxy stands in front of a Redis, so that a test can act in the middle of one command.
type Proxy struct {
	URL   string
	trap  atomic.Pointer[Trap]
	delay atomic.Int64
}

// Trap catches the next request that holds a text and that Redis carries out.
type Trap struct {
	Text string
	// Before runs before Redis gets the request. It may be nil.
	Before func()
	// After runs once Redis has replied. It may be nil. The client never gets the reply.
	After func()

	before sync.Once
	sprung chan struct{}
}

// StartProxy starts a proxy to a Redis.
func (r *Rig) StartProxy(to *Redis) *Proxy {
	listener := Must(net.Listen("tcp", Loopback(FreePort())))
	r.Defer(func() { _ = listener.Close() })
	p := &Proxy{URL: "redis://" + listener.Addr().String()}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go p.relay(client, to.Addr())
		}
	}()
	return p
}

// Set arms a trap, and returns a channel that is closed once it has sprung.
func (p *Proxy) Set(trap *Trap) <-chan struct{} {
	trap.sprung = make(chan struct{})
	p.trap.Store(trap)
	return trap.sprung
}

// Delay holds back every reply from now on.
func (p *Proxy) Delay(by time.Duration) { p.delay.Store(int64(by)) }

func (p *Proxy) relay(client net.Conn, addr string) {
	defer func() { _ = client.Close() }()
	server, err := net.Dial("tcp", addr)
	if err != nil {
		return
	}
	defer func() { _ = server.Close() }()
	var caught atomic.Pointer[Trap]
	go func() {
		pipe(client, server, func(request []byte) bool {
			if trap := p.trap.Load(); trap != nil && bytes.Contains(request, []byte(trap.Text)) && p.trap.CompareAndSwap(trap, nil) {
				if trap.Before != nil {
					trap.before.Do(trap.Before)
				}
				caught.Store(trap)
			}
			return true
		})
		if caught.Load() == nil {
			_ = server.Close()
		}
	}()
	pipe(server, client, func(reply []byte) bool {
		time.Sleep(time.Duration(p.delay.Load()))
		trap := caught.Swap(nil)
		if trap == nil {
			return true
		}
		if bytes.HasPrefix(reply, []byte("-NOSCRIPT")) {
			p.trap.Store(trap)
			return true
		}
		if trap.After != nil {
			trap.After()
		}
		close(trap.sprung)
		return false
	})
}

// pipe copies for as long as the filter lets each piece pass.
func pipe(from, to net.Conn, pass func([]byte) bool) {
	buffer := make([]byte, 1<<16)
	for {
		n, err := from.Read(buffer)
		if err != nil || !pass(buffer[:n]) {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}
