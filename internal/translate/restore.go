package translate

import (
	"cmp"
	"slices"
	"time"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// Restore brings a ledger loaded from Redis in line with the statuses of all links, and retires the
// links that are gone. It sorts the objects so that those with the better claim come first.
func Restore(book *ledger.Ledger, objects []*v1alpha1.ShortLink, now time.Time) {
	slices.SortStableFunc(objects, func(a, b *v1alpha1.ShortLink) int {
		return cmp.Or(cmp.Compare(staleness(a), staleness(b)), a.CreationTimestamp.Compare(b.CreationTimestamp.Time))
	})
	exists := make(map[link.ID]bool, len(objects))
	var statuses []ledger.Status
	for _, object := range objects {
		id := Link{Object: object}.ID()
		exists[id] = true
		if len(object.Status.Paths) > 0 {
			status := ledger.Status{ID: id, Domain: cmp.Or(object.Status.Domain, DomainName(&object.Spec)), Paths: HeldPaths(&object.Status)}
			statuses = append(statuses, status)
			restoreDomain(book, status.Domain, object.Status.ShortURL)
		}
	}
	book.Restore(statuses, now)
	for id := range book.Records() {
		if !exists[id] && !book.Orphaned(id) {
			book.Retire(id, now)
		}
	}
}

// staleness puts last a status that predates an edit, since it may list paths that were given up.
func staleness(object *v1alpha1.ShortLink) int {
	if object.Status.ObservedGeneration == object.Generation {
		return 0
	}
	return 1
}

// HeldPaths returns the code and the slugs that a status says its link holds.
func HeldPaths(status *v1alpha1.ShortLinkStatus) []paths.Path {
	held := make([]paths.Path, len(status.Paths))
	for i, text := range status.Paths {
		held[i] = paths.Path{Text: text, Exact: i == 0 && text == status.Code}
	}
	return held
}

// restoreDomain rebuilds a lost domain from a short URL, in case its definition is gone too.
func restoreDomain(book *ledger.Ledger, name, shortURL string) {
	if book.Domain(name) != nil {
		return
	}
	if base, err := link.BaseOf(shortURL); err == nil {
		book.SetDomain(name, new(bareDomain(base)))
	}
}
