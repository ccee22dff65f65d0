package lookup

import (
	"context"
	"net/url"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/fields"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/model"
	"shortlink.dev/shortlink/internal/paths"
)

// indexCandidates returns an index of the links and entries that could match the search's path.
//
// It avoids listing everything in the common case that the path is a link's slug. Nothing else in that link's domain can then
// match, except for an entry with a query, so only the other domains have to be searched.
func (s search) indexCandidates(ctx context.Context) (*Index, error) {
	links, err := s.withOwnSlug(ctx)
	if err != nil {
		return nil, err
	}
	var elsewhere []fields.Selector
	for _, l := range links {
		elsewhere = append(elsewhere, fields.OneTermNotEqualSelector("status.domain", l.Status.Domain))
	}
	isOnlyDomain := len(links) > 0 && s.isLimitedTo(links[0])
	if !isOnlyDomain {
		others, err := s.candidates(ctx, elsewhere...)
		if err != nil {
			return nil, err
		}
		links = append(links, others...)
	}

	index := NewIndex(s.domains)
	index.AddShortLinks(links...)
	switch {
	case s.query != "":
		err = s.addSets(ctx, index)
	case !isOnlyDomain:
		// A cluster whose CRDs are older than the plugin cannot select sets by their domain.
		if err = s.addSets(ctx, index, elsewhere...); apierrors.IsBadRequest(err) {
			err = s.addSets(ctx, index)
		}
	}
	return index, err
}

// isLimitedTo reports whether a link's domain is the only one in which the search can find a match.
func (s search) isLimitedTo(l *model.Link) bool {
	isOther := func(d v1alpha1.ShortLinkDomain) bool { return d.Name != link.DefaultDomain }
	hasOneDomain := s.knowsDomains && l.Status.Domain == link.DefaultDomain && !slices.ContainsFunc(s.domains, isOther)
	return hasOneDomain || s.host != "" && s.host == hostOf(l.Status.ShortURL) || s.Domain == l.Status.Domain
}

// withOwnSlug returns the links that have the search's path as their slug, and hold it.
func (s search) withOwnSlug(ctx context.Context) ([]*model.Link, error) {
	slug, _ := url.PathUnescape(s.path) // The slug is empty if the path cannot be unescaped.
	if slug == "" {
		return nil, nil
	}
	links, err := s.candidates(ctx, fields.OneTermEqualSelector("spec.slug", slug))
	if apierrors.IsBadRequest(err) {
		return nil, nil // A cluster whose CRDs are older than the plugin cannot select by slug.
	}
	return slices.DeleteFunc(links, func(l *model.Link) bool { return !l.Holds(paths.Slug(slug)) }), err
}

// addSets adds the sets in the search's scope, if the caller may read them.
func (s search) addSets(ctx context.Context, index *Index, selectors ...fields.Selector) error {
	err := s.lists.Sets(ctx, s.Namespace, s.selecting(selectors...), func(set *v1alpha1.ShortLinkSet) {
		if s.covers(set.Status.Domain, set.Status.BaseURL) {
			index.AddSet(set, s.path)
		}
	})
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}

// candidates lists the links that could match the search's path, within the search's namespace, domain and host.
func (s search) candidates(ctx context.Context, selectors ...fields.Selector) (links []*model.Link, err error) {
	objects, err := s.lists.Holders(ctx, s.Namespace, s.selecting(selectors...), couldMatch(s.path))
	for _, object := range objects {
		if s.covers(object.Status.Domain, object.Status.ShortURL) {
			links = append(links, model.FromShortLink(object))
		}
	}
	return links, err
}

// covers reports whether the search includes a domain. shortURL is any short URL in that domain.
func (s search) covers(domain, shortURL string) bool {
	i := slices.IndexFunc(s.domains, func(d v1alpha1.ShortLinkDomain) bool { return d.Name == domain })
	answersAt := func(host string) bool {
		// If no ShortLinkDomain can be read, assume that a bare host such as "go" is the domain's name.
		return hostOf(shortURL) == host || i >= 0 && link.HasHost(s.domains[i].Status.Hosts, host) || len(s.domains) == 0 && host == domain
	}
	isName := slices.ContainsFunc(s.domains, func(d v1alpha1.ShortLinkDomain) bool { return d.Name == s.Domain })
	inScope := s.Domain == "" || s.Domain == domain || !isName && answersAt(hostOf("https://"+s.Domain))
	return inScope && (s.host == "" || answersAt(s.host))
}

func hostOf(shortURL string) string {
	base, _ := link.BaseOf(shortURL) // An address that cannot be read matches no host.
	return base.Host
}

// selecting returns the field selector for a list, which leaves out the namespace that has been searched.
func (s search) selecting(selectors ...fields.Selector) string {
	if s.searched != "" {
		selectors = append(slices.Clip(selectors), fields.OneTermNotEqualSelector("metadata.namespace", s.searched))
	}
	return fields.AndSelectors(selectors...).String()
}
