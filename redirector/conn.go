package redirector

import (
	"bytes"
	"errors"
	"io"
	"net"
	"time"

	"github.com/valyala/fasthttp"

	"shortlink.dev/shortlink/internal/program"
)

const (
	// transferLimit is how long a request may take to arrive, and an answer to leave.
	transferLimit = 10 * time.Second
	// loanTime is how long fasthttp keeps a connection, so that a run of requests that wait is not handed to and fro.
	loanTime = time.Second
	// maxHeaders is far above what browsers and proxies send. Each costs time and memory beyond its bytes.
	maxHeaders = 200
)

var errTooManyHeaders = errors.New("the request has too many headers")

// conn is a connection in fasthttp's server. It moves its deadlines at most once a second while requests arrive whole. fasthttp's own timeouts
// would move three for each request.
type conn struct {
	net.Conn
	connUsage
	limiter *connLimiter
	// left is what an event loop has left of its turn.
	left turn
	// giveBack returns the connection to the loops, and reports whether they have it. It is nil if there are none.
	giveBack func() bool
	// dueBack is an uptime.
	dueBack time.Duration

	// readLimit is what the connection's state allows, and setLimit what the read deadline was made from.
	readLimit, setLimit time.Duration
	// renewAt is an uptime.
	renewAt time.Duration
	// betweenRequests is true if the next read brings the start of a request.
	betweenRequests bool
}

func newConn(socket net.Conn, limiter *connLimiter) *conn {
	c := &conn{Conn: socket, limiter: limiter, readLimit: transferLimit, betweenRequests: true, dueBack: program.Uptime() + loanTime}
	limiter.add(c)
	return c
}

func (c *conn) interrupt() { _ = c.Conn.Close() }

// trackState is fasthttp's ConnState hook.
func trackState(tracked net.Conn, state fasthttp.ConnState) {
	c := tracked.(*conn)
	switch state {
	case fasthttp.StateActive:
		c.readLimit, c.betweenRequests = transferLimit, false
		c.idle.Store(false)
	case fasthttp.StateIdle:
		c.readLimit, c.betweenRequests = c.limiter.idleLimit, true
		c.idle.Store(true)
	}
}

func (c *conn) Read(buffer []byte) (int, error) {
	count, err := c.read(buffer)
	if c.betweenRequests && hasTooManyHeaders(buffer[:count]) {
		return 0, errTooManyHeaders
	}
	return count, err
}

// read first finishes what the loop has left.
func (c *conn) read(buffer []byte) (int, error) {
	if unsent := c.left.answers; len(unsent) > 0 {
		c.left.answers = nil
		if _, err := c.Write(unsent); err != nil {
			return 0, io.EOF
		}
	}
	if len(c.left.rest) > 0 {
		count := copy(buffer, c.left.rest)
		c.left.rest = c.left.rest[count:]
		return count, nil
	}
	if c.left.last {
		return 0, io.EOF
	}
	if c.isDueBack() {
		if given := c.giveBack(); given {
			return 0, io.EOF // That has fasthttp close its own copy of the socket.
		}
	}
	if c.setLimit != c.readLimit {
		c.setLimit = c.readLimit
		_ = c.SetReadDeadline(time.Now().Add(c.readLimit)) // It fails only if the read will.
	}
	return c.Conn.Read(buffer)
}

// isDueBack reports whether the connection was lent by a loop, long enough ago, and is between requests.
func (c *conn) isDueBack() bool {
	return c.giveBack != nil && c.idle.Load() && program.Uptime() > c.dueBack
}

// hasTooManyHeaders spares the parser the worst requests. The handler refuses those that come in pieces.
func hasTooManyHeaders(start []byte) bool {
	if len(start) < 8*maxHeaders {
		return false
	}
	head, _, _ := bytes.Cut(start, []byte("\n\r\n"))
	head, _, _ = bytes.Cut(head, []byte("\n\n"))
	return bytes.Count(head, []byte("\n")) > 2*maxHeaders
}

func (c *conn) Write(data []byte) (int, error) {
	now := program.Uptime()
	c.lastUsed.Store(int64(now))
	if now >= c.renewAt {
		c.renewAt, c.setLimit = now+time.Second, 0
		_ = c.SetWriteDeadline(time.Now().Add(transferLimit))
	}
	return c.Conn.Write(data)
}

func (c *conn) Close() error {
	c.limiter.remove(c)
	return c.Conn.Close()
}
