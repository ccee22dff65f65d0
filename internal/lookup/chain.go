package lookup

import (
	"context"
	"errors"
	"slices"
	"time"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/internal/resolve"
	"shortlink.dev/shortlink/internal/translate"
)

// Onward returns the further redirects that a visitor follows when a link's target is on one of this installation's hosts. The
// chain ends at the first URL that does not belong to a link that the caller may read.
func (f Finder) Onward(ctx context.Context, scope Scope, from Located, now time.Time) ([]string, error) {
	s, err := f.newSearch(ctx, Scope{Namespace: scope.Namespace, Widen: true})
	if err != nil {
		return nil, err
	}
	domains := s.domains
	// The link's own domain may have no object, or one that the caller may not read.
	if !slices.ContainsFunc(domains, func(d v1alpha1.ShortLinkDomain) bool { return d.Name == from.Status.Domain }) {
		own := v1alpha1.ShortLinkDomain{Spec: v1alpha1.ShortLinkDomainSpec{BaseURL: from.BaseURL().Location}}
		own.Name = from.Status.Domain
		domains = append(slices.Clone(domains), own)
	}
	hosts := NewIndex(domains)
	onward := link.Onward(from.Destination(now), func(location string) string {
		request, isOurs := hosts.RequestTo(location)
		if !isOurs {
			return ""
		}
		s.Domain, s.path, s.query = request.Domain, request.Path, request.Query
		var match Located
		if match, err = s.find(ctx); err != nil {
			return ""
		}
		return match.Answer(resolve.Plain(request.Path, request.Query), now).Location
	})
	if errors.Is(err, ErrNotFound) {
		err = nil
	}
	return onward, err
}

// RequestTo returns the request that a browser makes when it follows a location, if the location is in one of the index's
// domains.
func (x *Index) RequestTo(location string) (_ translate.Hop, isOurs bool) {
	return x.domains.HopTo(location)
}

// CouldAnswer returns a function that reports whether a footprint holds a path that could match a request. The request's path
// is given as the browser sent it.
func CouldAnswer(path string) func(Footprint) bool {
	isMeant := couldMatch(path)
	return func(footprint Footprint) bool {
		return slices.ContainsFunc(footprint.Paths, func(held paths.Path) bool { return isMeant(held.Text) })
	}
}
