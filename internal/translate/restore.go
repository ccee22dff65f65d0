package translate

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/model"
)

// Restore brings a loaded ledger in line with the statuses of all links, and retires the links that are gone.
// It sorts the objects so that those with the better claim come first.
func Restore(claims *ledger.Ledger, objects []*v1alpha1.ShortLink, now time.Time) {
	slices.SortStableFunc(objects, func(a, b *v1alpha1.ShortLink) int {
		return cmp.Or(cmp.Compare(staleness(a), staleness(b)), a.CreationTimestamp.Compare(b.CreationTimestamp.Time))
	})
	statuses := make([]ledger.ReportedPaths, 0, len(objects))
	for _, object := range objects {
		if l := model.FromShortLink(object); len(l.Status.Paths) > 0 {
			statuses = append(statuses, HeldBy(l))
			restoreDomain(claims, l.HomeDomain(), l.Status.ShortURL)
		}
	}
	claims.Restore(statuses, now)
	retireDeleted(claims, objects, now)
}

// SortForApply puts first the links that were Ready. A link that is Stalled for closing a loop can then find the rest of that loop.
func SortForApply(objects []*v1alpha1.ShortLink) {
	lateness := func(object *v1alpha1.ShortLink) int {
		if meta.IsStatusConditionTrue(object.Status.Conditions, v1alpha1.ConditionReady) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(objects, func(a, b *v1alpha1.ShortLink) int { return cmp.Compare(lateness(a), lateness(b)) })
}

// HeldBy returns what a link's status says that it holds, under the identity of its record.
func HeldBy(l *model.Link) ledger.ReportedPaths {
	_, record := l.ID.Pattern()
	return ledger.ReportedPaths{ID: record, Domain: l.HomeDomain(), Paths: l.Status.Paths, Subpaths: l.Status.Subpaths}
}

// retireDeleted retires each ShortLink of this cluster that has a record and no object.
func retireDeleted(claims *ledger.Ledger, objects []*v1alpha1.ShortLink, now time.Time) {
	exists := make(map[link.ID]bool, len(objects))
	for _, object := range objects {
		exists[link.NewID(object.Namespace, object.Name)] = true
	}
	for id := range claims.Snapshot().ShortLinks() {
		if !exists[id] && !claims.Orphaned(id) {
			claims.Retire(id, now)
		}
	}
}

// RestoreSet gives a set's entries what its status says that they hold. It reports whether that is all that they
// ask for, so that applying the set takes nothing from anyone.
func RestoreSet(claims *ledger.Ledger, object *v1alpha1.ShortLinkSet, now time.Time) (settled bool) {
	set := model.FromSet(object)
	domain := object.Status.Domain
	for i := range set.States {
		held := set.HeldPaths(i)
		if len(held) == 0 {
			continue
		}
		if id, _, unusable := model.Identify(object.Namespace, domain, &object.Spec.Links[i]); unusable == nil {
			_, record := id.Pattern()
			claims.RestoreEntry(ledger.ReportedPaths{ID: record, Domain: domain, Paths: held, Subpaths: set.HoldsSubpaths(i)}, object.Name, now)
		}
	}
	if object.Status.Served > 0 && domain != "" {
		restoreDomain(claims, domain, object.Status.BaseURL)
	}
	return set.States != nil && !slices.ContainsFunc(set.States, func(state model.EntryState) bool { return state.Flawed })
}

// Remind keeps from waiting links and sets the paths that their statuses say are another's. It comes after all
// that restores, and before any of them is applied.
func Remind(claims *ledger.Ledger, links []*v1alpha1.ShortLink, sets []*v1alpha1.ShortLinkSet, now time.Time) {
	remind := func(domain string, waitingFor []v1alpha1.AwaitedPath) {
		for _, awaited := range waitingFor {
			if claim := awaitedClaim(awaited); !claim.IsRoot() {
				claims.Remind(link.ID(awaited.Link), link.DomainPath{Domain: domain, Claim: claim}, now)
			}
		}
	}
	for _, object := range links {
		if len(object.Status.WaitingFor) > 0 {
			remind(model.FromShortLink(object).HomeDomain(), object.Status.WaitingFor)
		}
	}
	for _, object := range sets {
		remind(model.Set{ShortLinkSet: object}.HomeDomain(), object.Status.WaitingFor)
	}
}

// staleness puts last a status that predates an edit, since it may list paths that were given up.
func staleness(object *v1alpha1.ShortLink) int {
	if object.Status.ObservedGeneration == object.Generation {
		return 0
	}
	return 1
}

// restoreDomain rebuilds a lost domain from a short URL, in case its definition is gone too.
func restoreDomain(claims *ledger.Ledger, name, shortURL string) {
	if claims.Domain(name) != nil {
		return
	}
	if base, err := link.BaseOf(shortURL); err == nil {
		claims.SetDomain(name, new(bareDomain(base)))
	}
}
