package redirector

import (
	"net"
	"time"

	"github.com/valyala/fasthttp"

	"shortlink.dev/shortlink/internal/program"
)

const (
	// transferLimit is how long a request may take to arrive, and an answer to leave.
	transferLimit = 10 * time.Second
	// idleLimit is longer than proxies keep their connections, so that they close first.
	idleLimit = 120 * time.Second
)

// listener gives its connections time limits.
type listener struct{ net.Listener }

// Accept implements net.Listener.
func (l listener) Accept() (net.Conn, error) {
	accepted, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &conn{Conn: newSocket(accepted), readLimit: transferLimit}, nil
}

// conn moves its deadlines at most once a second while requests arrive whole. fasthttp's own timeouts
// would move three for each request.
type conn struct {
	net.Conn
	// readLimit is what the connection's state allows, and setLimit what the read deadline was made from.
	readLimit, setLimit time.Duration
	// renewAt is an uptime.
	renewAt time.Duration
}

// trackState is fasthttp's ConnState hook.
func trackState(tracked net.Conn, state fasthttp.ConnState) {
	switch state {
	case fasthttp.StateActive:
		tracked.(*conn).readLimit = transferLimit
	case fasthttp.StateIdle:
		tracked.(*conn).readLimit = idleLimit
	}
}

func (c *conn) Read(buffer []byte) (int, error) {
	if c.setLimit != c.readLimit {
		c.setLimit = c.readLimit
		_ = c.SetReadDeadline(time.Now().Add(c.readLimit)) // It fails only if the read will.
	}
	return c.Conn.Read(buffer)
}

func (c *conn) Write(data []byte) (int, error) {
	if now := program.Uptime(); now >= c.renewAt {
		c.renewAt, c.setLimit = now+time.Second, 0
		_ = c.SetWriteDeadline(time.Now().Add(transferLimit))
	}
	return c.Conn.Write(data)
}
