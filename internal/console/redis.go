package console

import (
	"cmp"
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"shortlink.dev/shortlink/internal/author"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/internal/stats"
	"shortlink.dev/shortlink/internal/store"
)

const redisProbeInterval = 2 * time.Second

// redisReader reads the data that only Redis has. While Redis is down, pages do not wait for it.
type redisReader struct {
	store *store.Store
	down  atomic.Bool
	// defaultDomain is as the manager last published it, or nil.
	defaultDomain atomic.Pointer[link.Domain]
	// lastAuthorKey is used for edits while Redis is down.
	lastAuthorKey atomic.Pointer[author.SigningKey]
}

func followRedis(ctx context.Context, redis *store.Store) *redisReader {
	r := &redisReader{store: redis}
	go wait.UntilWithContext(ctx, r.probe, redisProbeInterval)
	return r
}

func (r *redisReader) probe(ctx context.Context) {
	items, err := r.store.Items(ctx, link.DomainKey(link.DefaultDomain))
	if wasDown := r.down.Swap(err != nil); err != nil && !wasDown && ctx.Err() == nil {
		slog.Error("cannot read Redis; showing only the clicks in statuses", "error", err)
	}
	r.authorKey(ctx)
	for _, item := range items {
		if domain, err := link.DecodeDomain(item.Data); err == nil {
			r.defaultDomain.Store(domain)
		}
	}
}

// authorKey returns the key with which to sign an edit. It is empty if no manager has been heard from.
func (r *redisReader) authorKey(ctx context.Context) author.SigningKey {
	if !r.down.Load() {
		if key, _ := r.store.AuthorKey(ctx); key != "" { // The probe reports a failure.
			r.lastAuthorKey.Store(new(author.SigningKey(key)))
		}
	}
	return *cmp.Or(r.lastAuthorKey.Load(), new(author.SigningKey))
}

// tallies calls visit for each link that has a tally, with the link's index in ids. It returns false if Redis did not respond.
func (r *redisReader) tallies(ctx context.Context, ids []link.ID, visit func(place int, tally *stats.Tally)) bool {
	return !r.down.Load() && r.store.TalliesOf(ctx, ids, func(place int, data string) {
		if tally, err := stats.Decode(data); err == nil {
			visit(place, tally)
		}
	}) == nil
}

// retiredAbove returns the retired paths at and above the given slugs. It may return too few, which is safe because the
// manager makes the final decision.
func (r *redisReader) retiredAbove(ctx context.Context, domain string, slugs []string) []link.Item {
	var keys []link.Key
	for _, slug := range slugs {
		for end := 1; end <= len(slug); end++ {
			if end < len(slug) && slug[end] != '/' {
				continue
			}
			for _, path := range [...]paths.Path{paths.Slug(slug[:end]), paths.Code(slug[:end]), paths.Slug(slug[:end] + "/")} {
				keys = append(keys, link.DomainPath{Domain: domain, Claim: paths.Claim{Path: path}}.RetiredKey())
			}
		}
	}
	if len(keys) == 0 || r.down.Load() {
		return nil
	}
	items, _ := r.store.Items(ctx, keys...)
	return items
}
