package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"

	"github.com/redis/go-redis/v9"
)

func init() { redis.SetLogger(debugLogger{}) }

// debugLogger quiets go-redis: every error that matters reaches a caller, which logs it once.
type debugLogger struct{}

func (debugLogger) Printf(ctx context.Context, format string, args ...any) {
	slog.DebugContext(ctx, fmt.Sprintf(format, args...))
}

func connect(rawURL string) (redis.UniversalClient, error) {
	// The parsers' own errors quote the URL, password and all.
	if _, err := url.Parse(rawURL); err != nil {
		return nil, errors.New("it is not a URL; percent-encode any special characters in the password")
	}
	options, err := redis.ParseURL(rawURL)
	if err != nil {
		return nil, errors.New("it must be of the form redis://[user:password@]host:port[/db]")
	}
	options.ContextTimeoutEnabled = true
	return redis.NewClient(options), nil
}
