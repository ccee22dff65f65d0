package redirector

import (
	"context"
	"log/slog"
	"net"

	"github.com/valyala/fasthttp"
)

// maxHeaderBytes leaves room for the cookies of a shared parent domain.
const maxHeaderBytes = 32 << 10

// server carries requests in two lanes. Event loops take those that have arrived whole, have no body and can be
// answered at once, which is nearly all. For any other, a loop lends the connection to fasthttp's server, where
// it has a goroutine that may wait. Without the loops, as off Linux, that server takes all.
type server struct {
	blocking *fasthttp.Server
	lent     net.Listener
	// stopLoops closes the socket, and the connections that the loops have.
	stopLoops func()
}

func newServer(socket *net.TCPListener, h *handler) (*server, error) {
	s := &server{blocking: &fasthttp.Server{
		Handler:                      h.serve,
		ReadBufferSize:               maxHeaderBytes,
		ConnState:                    trackState,
		StreamRequestBody:            true,
		MaxRequestBodySize:           4 << 10,
		DisablePreParseMultipartForm: true,
		NoDefaultServerHeader:        true,
		NoDefaultContentType:         true,
		SecureErrorLogMessage:        true,
		CloseOnShutdown:              true,
		LazyRequestTime:              true,
		Logger:                       slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
	}}
	var err error
	s.lent, s.stopLoops, err = startLoops(socket, newConnLimiter(h.options), h)
	return s, err
}

func (s *server) serve() error { return s.blocking.Serve(s.lent) }

// shutdown waits for the requests that are under way.
func (s *server) shutdown(ctx context.Context) error {
	s.stopLoops()
	return s.blocking.ShutdownWithContext(ctx)
}
