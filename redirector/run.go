// Package redirector answers visitors from a copy of the table in Redis. It knows nothing of Kubernetes.
package redirector

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"shortlink.dev/shortlink/internal/program"
	"shortlink.dev/shortlink/internal/store"
	"shortlink.dev/shortlink/redirector/clicks"
	"shortlink.dev/shortlink/redirector/mirror"
)

// shutdownTimeout bounds both the wait for open requests and the last flush of clicks.
const shutdownTimeout = 10 * time.Second

// Options configures a redirector.
type Options struct {
	Listen, AdminListen string
	// DrainDelay is how long to keep serving, unready, before stopping.
	DrainDelay time.Duration
	// IdleTimeout is how long a connection is kept between requests.
	IdleTimeout    time.Duration
	MaxConnections int
	// TrustForwardedHost has X-Forwarded-Host choose the domain.
	TrustForwardedHost bool
	// CountryHeader is the one in which a proxy gives the visitor's country; empty for none.
	CountryHeader string
	// AccessLog logs every request.
	AccessLog bool
}

// Run serves until the context ends, and then stops gracefully. Call it once in a process.
func Run(ctx context.Context, redis *store.Store, options Options) error {
	if options.IdleTimeout <= 0 || options.MaxConnections <= 0 {
		return errors.New("--idle-timeout and --max-connections must be above zero")
	}
	// Go would offer Multipath TCP, which costs each new connection a detour in the kernel.
	var plain net.ListenConfig
	plain.SetMultipathTCP(false)
	public, err := plain.Listen(ctx, "tcp", options.Listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	private, err := new(net.ListenConfig).Listen(ctx, "tcp", options.AdminListen)
	if err != nil {
		return fmt.Errorf("--admin-listen: %w", err)
	}

	// The table and the clicks keep flowing while the server drains.
	background, stopBackground := context.WithCancel(context.WithoutCancel(ctx))
	defer stopBackground()
	links := mirror.New(redis, redisErrors)
	links.RegisterMetrics()
	go links.Run(background)
	h := newHandler(links, redis, options)
	flusher := clicks.NewFlusher(redis, h.counter, redisErrors)
	var flushing sync.WaitGroup
	flushing.Go(func() { flusher.Run(background) })
	defer func() {
		stopBackground()
		flushing.Wait()
		deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
		defer cancel()
		flusher.Finish(deadline)
		links.Leave(deadline)
	}()

	server, err := newServer(public.(*net.TCPListener), h)
	if err != nil {
		return err
	}
	admin := &http.Server{Handler: program.AdminRoutes(h.whyUnready), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	defer func() { _ = admin.Close() }()
	failed := make(chan error, 2)
	go func() { failed <- server.serve() }()
	go func() { failed <- admin.Serve(private) }()
	slog.Info("listening", "public", public.Addr().String(), "admin", private.Addr().String())

	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	h.draining.Store(true)
	slog.Info("draining", "delay", options.DrainDelay.String())
	time.Sleep(options.DrainDelay)
	deadline, cancel := context.WithTimeout(background, shutdownTimeout)
	defer cancel()
	if err := server.shutdown(deadline); err != nil {
		slog.Warn("some connections were still open at the deadline", "error", err)
	}
	return nil
}
