package redirector

import (
	"bytes"
	"errors"
	"net"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"

	"shortlink.dev/shortlink/internal/program"
)

const (
	// transferLimit is how long a request may take to arrive, and an answer to leave.
	transferLimit = 10 * time.Second
	// maxHeaders is far above what browsers and proxies send. Each costs time and memory beyond its bytes.
	maxHeaders = 200
)

var errTooManyHeaders = errors.New("the request has too many headers")

// conn moves its deadlines at most once a second while requests arrive whole. fasthttp's own timeouts
// would move three for each request.
type conn struct {
	net.Conn
	listener *listener
	// These two are for the listener. lastUsed is an uptime.
	idle     atomic.Bool
	lastUsed atomic.Int64

	// readLimit is what the connection's state allows, and setLimit what the read deadline was made from.
	readLimit, setLimit time.Duration
	// renewAt is an uptime.
	renewAt time.Duration
	// betweenRequests is true if the next read brings the start of a request.
	betweenRequests bool
}

// trackState is fasthttp's ConnState hook.
func trackState(tracked net.Conn, state fasthttp.ConnState) {
	c := tracked.(*conn)
	switch state {
	case fasthttp.StateActive:
		c.readLimit, c.betweenRequests = transferLimit, false
		c.idle.Store(false)
	case fasthttp.StateIdle:
		c.readLimit, c.betweenRequests = c.listener.idleLimit, true
		c.idle.Store(true)
	}
}

func (c *conn) Read(buffer []byte) (int, error) {
	if c.setLimit != c.readLimit {
		c.setLimit = c.readLimit
		_ = c.SetReadDeadline(time.Now().Add(c.readLimit)) // It fails only if the read will.
	}
	count, err := c.Conn.Read(buffer)
	if c.betweenRequests && hasTooManyHeaders(buffer[:count]) {
		return 0, errTooManyHeaders
	}
	return count, err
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
	c.listener.remove(c)
	return c.Conn.Close()
}
