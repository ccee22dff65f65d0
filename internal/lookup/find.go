package lookup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/fields"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/paths"
)

// The errors that a search can return.
var (
	ErrNotFound  = errors.New("no link that you may read has this path")
	ErrAmbiguous = errors.New("several domains have this path")
)

// Finder finds links through the Kubernetes API, with its caller's rights.
type Finder struct{ API *linkclient.Client }

// Scope is where to search.
type Scope struct {
	// Namespace is empty for all.
	Namespace string
	// Widen repeats the search in all namespaces if Namespace has no match and the caller may read them.
	Widen bool
	// Domain is a name or a host; empty for any.
	Domain string
}

// search describes the request whose link is being looked up.
type search struct {
	Scope
	// host is empty for any. path and query are as a browser would send them.
	host, path, query string
	// ownPathOnly ignores links that match only through a subpath or a pattern.
	ownPathOnly bool
	// domains are the ShortLinkDomains. It is empty, and knowsDomains is false, if the caller may not read them.
	domains      []v1alpha1.ShortLinkDomain
	knowsDomains bool
	lists        *linkclient.Search
	// searched is a namespace that is known to have no match, or empty.
	searched string
}

func (f Finder) newSearch(ctx context.Context, scope Scope) (search, error) {
	// Only the ShortLinkDomain lists a domain's additional hosts and reservations. A caller who may not read domains searches
	// without that information.
	var domains v1alpha1.ShortLinkDomainList
	err := f.API.List(ctx, &domains)
	if err != nil && !apierrors.IsForbidden(err) {
		return search{}, err
	}
	return search{Scope: scope, domains: domains.Items, knowsDomains: err == nil, lists: f.API.NewSearch()}, nil
}

// FindHolder returns the link or entry whose own code or slug is the given path. It ignores links that would match the path
// only through a subpath or a pattern.
func (f Finder) FindHolder(ctx context.Context, scope Scope, path string) (Located, error) {
	s, err := f.newSearch(ctx, scope)
	if err != nil {
		return Located{}, err
	}
	s.path, s.ownPathOnly = path, true
	return s.find(ctx)
}

// Find returns the link that a redirector would use for a short URL or a bare path.
func (f Finder) Find(ctx context.Context, scope Scope, text string) (Located, error) {
	s, err := f.newSearch(ctx, scope)
	if err != nil {
		return Located{}, err
	}
	text, _, _ = strings.Cut(text, "#")
	s.path, s.query, _ = strings.Cut(text, "?")
	if strings.Contains(s.path, "://") {
		return s.findURL(ctx)
	}
	match, err := s.find(ctx)
	// The text may be a short URL without a scheme, such as go/docs. Try that reading unless the text matched an ordinary
	// link, because catch-all patterns match such a text too.
	if !errors.Is(err, ErrNotFound) && !errors.Is(err, ErrAmbiguous) && !match.catchAll || !strings.Contains(s.path, "/") {
		return match, err
	}
	s.path = "https://" + s.path
	if byURL, urlErr := s.findURL(ctx); !errors.Is(urlErr, ErrNotFound) {
		return byURL, urlErr
	}
	return match, err
}

func (s search) findURL(ctx context.Context) (Located, error) {
	base, err := link.BaseOf(s.path)
	if err != nil {
		return Located{}, ErrNotFound
	}
	_, address, _ := strings.Cut(s.path, "://")
	_, s.path, _ = strings.Cut(address, "/")
	s.host = base.Host
	return s.find(ctx)
}

// find tries the path as a code first, as a redirector does. That is also cheap, because the API server can select by code.
func (s search) find(ctx context.Context) (Located, error) {
	match, err := s.widening(ctx, matchCode)
	if errors.Is(err, ErrNotFound) {
		return s.widening(ctx, matchAnyPath)
	}
	return match, err
}

func (s search) widening(ctx context.Context, look func(context.Context, search) ([]Located, error)) (Located, error) {
	matches, err := look(ctx, s)
	if (len(matches) == 0 || matches[0].catchAll) && s.Widen && (err == nil || apierrors.IsForbidden(err)) {
		if len(matches) == 0 && err == nil {
			s.searched = s.Namespace
		}
		s.Namespace = ""
		if all, allErr := look(ctx, s); !apierrors.IsForbidden(allErr) {
			matches, err = all, allErr
		}
	}
	switch {
	case err != nil || len(matches) == 0:
		return Located{}, cmp.Or(err, ErrNotFound)
	case len(matches) > 1:
		return Located{}, fmt.Errorf("%w, among them %s and %s: name the domain", ErrAmbiguous, matches[0].Status.Domain, matches[1].Status.Domain)
	}
	return matches[0], nil
}

func matchCode(ctx context.Context, s search) (matches []Located, err error) {
	links, err := s.candidates(ctx, fields.OneTermEqualSelector("status.code", s.path))
	for _, l := range links {
		if l.Holds(paths.Code(s.path)) {
			matches = append(matches, Located{Link: l, Path: s.path, Query: s.query})
		}
	}
	return matches, err
}

func matchAnyPath(ctx context.Context, s search) (matches []Located, err error) {
	index, err := s.indexCandidates(ctx)
	if err != nil {
		return nil, err
	}
	domains := map[string]bool{}
	for _, l := range index.links {
		domains[l.Status.Domain] = true
	}
	for _, domain := range slices.Sorted(maps.Keys(domains)) {
		match, found := index.Find(domain, s.path, s.query)
		// A catch-all matches any text, so a mistyped or deleted slug would otherwise lead to some unrelated domain's catch-all.
		if match.catchAll && s.Domain == "" && s.host == "" && domain != link.DefaultDomain {
			continue
		}
		if found && (!s.ownPathOnly || match.IsOwnPath() && paths.Fold(match.Path) == paths.Fold(s.path)) {
			matches = append(matches, match)
		}
	}
	// An ordinary link wins over a catch-all pattern in another domain, so the result is not ambiguous.
	if slices.ContainsFunc(matches, func(m Located) bool { return !m.catchAll }) {
		matches = slices.DeleteFunc(matches, func(m Located) bool { return m.catchAll })
	}
	return matches, nil
}
