package controllers

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/intent"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/store"
)

const listPage = 2000

// loader builds a new leader's state from Redis and the cluster.
type loader struct {
	// reader is uncached: a link missing from a stale list would be retired.
	reader client.Reader
	base   *link.Target
	clock  clock.PassiveClock
}

func (l *loader) load(ctx context.Context, origin string, stored snapshot) (*state, error) {
	book := ledger.New(origin)
	for _, key := range slices.SortedFunc(maps.Keys(stored), func(a, b store.Key) int { return strings.Compare(a.Name, b.Name) }) {
		if err := loadItem(book, key, stored[key]); err != nil {
			log.FromContext(ctx).Error(err, "cannot decode a record in Redis; rebuilding it from the cluster", "record", key.String())
		}
	}
	objects, err := l.listLinks(ctx)
	if err != nil {
		return nil, err
	}
	now := l.clock.Now()
	intent.Restore(book, objects, now)
	loaded := &state{book: book, domains: intent.ApplyDomains(book, l.base)}
	for _, object := range objects {
		loaded.domains.Apply(book, intent.Link{Object: object}, now)
	}
	return loaded, nil
}

func loadItem(book *ledger.Ledger, key store.Key, data string) error {
	if key.Kind == store.KindDomain {
		domain, err := link.DecodeDomain(data)
		if err == nil {
			book.SetDomain(key.Name, domain)
		}
		return err
	}
	record, err := link.DecodeRecord(data)
	if err == nil {
		book.Load(link.ID(key.Name), record)
	}
	return err
}

func (l *loader) listLinks(ctx context.Context) ([]*v1alpha1.ShortLink, error) {
	var objects []*v1alpha1.ShortLink
	for next := ""; ; {
		var page v1alpha1.ShortLinkList
		if err := l.reader.List(ctx, &page, client.Limit(listPage), client.Continue(next)); err != nil {
			return nil, fmt.Errorf("listing ShortLinks: %w", err)
		}
		for i := range page.Items {
			slim(&page.Items[i])
			objects = append(objects, &page.Items[i])
		}
		if next = page.Continue; next == "" {
			return objects, nil
		}
	}
}
