package translate

import (
	"cmp"
	"slices"
	"time"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
)

// Restore brings a loaded ledger in line with the statuses of all links, and retires the links that are gone.
// It sorts the objects so that those with the better claim come first.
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
			statuses = append(statuses, ledger.Status{
				ID: id, Domain: homeOf(object), Paths: HeldPaths(&object.Status), Subpaths: isReady(object) && object.Spec.SubpathURL != "",
			})
			restoreDomain(book, homeOf(object), object.Status.ShortURL)
		}
	}
	book.Restore(statuses, now)
	for id := range book.Snapshot().Records() {
		if !exists[id] && !book.Orphaned(id) {
			book.Retire(id, now)
		}
	}
	for _, object := range objects {
		for _, awaited := range object.Status.WaitingFor {
			book.Remind(link.ID(awaited.Link), link.Holding{Domain: homeOf(object), Claim: awaitedClaim(awaited)}, now)
		}
	}
}

// homeOf returns the domain in which a link has its paths.
func homeOf(object *v1alpha1.ShortLink) string {
	return cmp.Or(object.Status.Domain, DomainName(&object.Spec))
}

// staleness puts last a status that predates an edit, since it may list paths that were given up.
func staleness(object *v1alpha1.ShortLink) int {
	if object.Status.ObservedGeneration == object.Generation {
		return 0
	}
	return 1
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
