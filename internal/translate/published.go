package translate

import (
	"slices"
	"time"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// Published returns a ledger of what the statuses say is held, for clients that cannot ask the manager.
// It has no routes and no retired paths. The domains may be incomplete, and add only their reservations.
func Published(objects []*v1alpha1.ShortLink, domains []v1alpha1.ShortLinkDomain) *ledger.Ledger {
	book := ledger.New("")
	ApplyDomains(book, nil, domains)
	var statuses []ledger.Status
	for _, object := range objects {
		statuses = append(statuses, ledger.Status{
			ID:       Link{Object: object}.ID(),
			Domain:   HomeDomain(object),
			Paths:    HeldPaths(&object.Status),
			Subpaths: HoldsSubpaths(object),
		})
	}
	book.Restore(statuses, time.Time{})
	return book
}

// HoldsSubpaths reports whether a link asks for its subpaths, and is not waiting for them.
func HoldsSubpaths(object *v1alpha1.ShortLink) bool {
	if !object.Spec.AsksForSubpaths() {
		return false
	}
	return !slices.ContainsFunc(object.Status.WaitingFor, func(awaited v1alpha1.AwaitedPath) bool {
		return slices.ContainsFunc(HeldPaths(&object.Status), func(held paths.Path) bool {
			return paths.Dialect{}.Overlap(awaitedClaim(awaited), paths.Claim{Path: held, Subpaths: true})
		})
	})
}

// PublishedRoute returns a link's route with the target that its status gives, or nil if it is not served.
func PublishedRoute(object *v1alpha1.ShortLink) *link.Route {
	urls := &addressReader{}
	location := urls.read("status.targetURL", v1alpha1.URL(object.Status.TargetURL), link.ParseTarget)
	if location == "" {
		return nil
	}
	return Link{Object: object}.route(urls, location, nil)
}
