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
	statuses := make([]ledger.Status, 0, len(objects))
	for _, object := range objects {
		if len(object.Status.Paths) == 0 {
			continue
		}
		statuses = append(statuses, ledger.Status{
			ID:       Link{Object: object}.ID(),
			Domain:   HomeDomain(object),
			Paths:    HeldPaths(&object.Status),
			Subpaths: isReady(object) && object.Spec.AsksForSubpaths(),
		})
		restoreDomain(book, HomeDomain(object), object.Status.ShortURL)
	}
	book.Restore(statuses, now)
	retireDeleted(book, objects, now)
}

// retireDeleted retires each ShortLink of this cluster that has a record and no object.
func retireDeleted(book *ledger.Ledger, objects []*v1alpha1.ShortLink, now time.Time) {
	exists := make(map[link.ID]bool, len(objects))
	for _, object := range objects {
		exists[Link{Object: object}.ID()] = true
	}
	for id := range book.Snapshot().Records() {
		if !exists[id] && !id.IsEntry() && !book.Orphaned(id) {
			book.Retire(id, now)
		}
	}
}

// RestoreSet gives a set's entries what its status says that they hold. It reports whether that is all that they
// ask for, so that applying the set takes nothing from anyone.
func RestoreSet(book *ledger.Ledger, object *v1alpha1.ShortLinkSet, now time.Time) (settled bool) {
	states := EntryStates(object)
	domain := object.Status.Domain
	for i, state := range states {
		entry := &object.Spec.Links[i]
		held := state.held(entry)
		if len(held) == 0 {
			continue
		}
		if _, path, problem := identify(object.Namespace, domain, entry); problem == nil {
			subpaths := path.IsPrefix() || !state.Flawed && (entry.SubpathURL != "" || len(entry.Patterns) > 0)
			book.RestoreEntry(ledger.Status{
				ID:       link.EntryID(object.Namespace, domain, path),
				Domain:   domain,
				Paths:    held,
				Subpaths: subpaths,
			}, object.Name, now)
		}
	}
	if object.Status.Served > 0 && domain != "" {
		restoreDomain(book, domain, object.Status.BaseURL)
	}
	return states != nil && !slices.ContainsFunc(states, func(state EntryState) bool { return state.Flawed })
}

// Remind keeps from waiting links and sets the paths that their statuses say are another's. It comes after all
// that restores, and before any of them is applied.
func Remind(book *ledger.Ledger, links []*v1alpha1.ShortLink, sets []*v1alpha1.ShortLinkSet, now time.Time) {
	remind := func(domain string, waitingFor []v1alpha1.AwaitedPath) {
		for _, awaited := range waitingFor {
			if claim := awaitedClaim(awaited); !claim.IsRoot() {
				book.Remind(link.ID(awaited.Link), link.Holding{Domain: domain, Claim: claim}, now)
			}
		}
	}
	for _, object := range links {
		remind(HomeDomain(object), object.Status.WaitingFor)
	}
	for _, object := range sets {
		remind(cmp.Or(object.Status.Domain, Set{Object: object}.DomainName()), object.Status.WaitingFor)
	}
}

// HomeDomain returns the domain in which a link has its paths or, if it has none, the one that it asks for.
func HomeDomain(object *v1alpha1.ShortLink) string {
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
