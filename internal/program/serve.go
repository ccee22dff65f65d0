package program

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// Site is a web server with an admin port beside it.
type Site struct {
	Public      net.Listener
	Handler     http.Handler
	AdminListen string
	// Unready says why the site should get no requests yet. It may be nil.
	Unready func() error
	// DrainDelay is how long to keep serving, unready, before stopping. Grace is how long requests then have to finish.
	DrainDelay, Grace time.Duration
}

// Serve serves until the context ends, and then stops gracefully.
func (s Site) Serve(ctx context.Context) error {
	private, err := new(net.ListenConfig).Listen(ctx, "tcp", s.AdminListen)
	if err != nil {
		return fmt.Errorf("--admin-listen: %w", err)
	}
	server, admin := newServer(s.Handler), newServer(AdminRoutes(func() error {
		if ctx.Err() != nil || s.Unready == nil {
			return ctx.Err()
		}
		return s.Unready()
	}))
	defer func() { _ = admin.Close() }()
	failed := make(chan error, 2)
	go func() { failed <- server.Serve(s.Public) }()
	go func() { failed <- admin.Serve(private) }()
	slog.Info("listening", "public", s.Public.Addr().String(), "admin", private.Addr().String())

	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	time.Sleep(s.DrainDelay)
	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.Grace)
	defer cancel()
	return server.Shutdown(deadline)
}

func newServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		MaxHeaderBytes:    64 << 10,
		IdleTimeout:       IdleTimeout,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
	}
}

// IdleTimeout is longer than Google's load balancer keeps a connection.
const IdleTimeout = 620 * time.Second
