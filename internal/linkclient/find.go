package linkclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/internal/translate"
)

// The ways in which a search fails.
var (
	ErrNotFound  = errors.New("no link that you may read has this path")
	ErrAmbiguous = errors.New("several domains have this path")
)

// Scope is where to search.
type Scope struct {
	// Namespace is empty for all.
	Namespace string
	// Widen goes on to all namespaces, if the caller may read them.
	Widen bool
	// Domain is empty for any.
	Domain string
}

// Match is a link, and the path of its that was asked for.
type Match struct {
	*v1alpha1.ShortLink
	Path string
}

// ShortURL returns the address by that path or, with none, the link's own.
func (m Match) ShortURL() string {
	if m.Path == "" {
		return m.Status.ShortURL
	}
	return baseOf(m.ShortLink).Location + "/" + m.Path
}

func baseOf(l *v1alpha1.ShortLink) link.Target {
	base, _ := link.BaseOf(l.Status.ShortURL) // A link with none matches no host.
	return base
}

// FindCode returns the link that holds a code.
func (c *Client) FindCode(ctx context.Context, scope Scope, code string) (Match, error) {
	return c.find(ctx, scope, paths.Code(code), nil)
}

// Find returns the link for a short URL, or for a code or slug alone.
func (c *Client) Find(ctx context.Context, scope Scope, text string) (Match, error) {
	if strings.Contains(text, "://") {
		return c.findURL(ctx, scope, text)
	}
	match, err := c.findPath(ctx, scope, text, nil)
	if errors.Is(err, ErrNotFound) && strings.Contains(text, "/") {
		return c.findURL(ctx, scope, "https://"+text)
	}
	return match, err
}

func (c *Client) findURL(ctx context.Context, scope Scope, shortURL string) (Match, error) {
	parsed, err := url.Parse(shortURL)
	if err != nil {
		return Match{}, ErrNotFound
	}
	base, err := link.ParseBaseURL(parsed.Scheme + "://" + parsed.Host)
	if err != nil {
		return Match{}, ErrNotFound
	}
	// Only the domain knows its additional hosts, and not everyone may read it.
	var domains v1alpha1.ShortLinkDomainList
	if err := c.List(ctx, &domains); err != nil && !apierrors.IsForbidden(err) {
		return Match{}, err
	}
	onHost := func(l *v1alpha1.ShortLink) bool {
		return baseOf(l).Host == base.Host || slices.ContainsFunc(domains.Items, func(d v1alpha1.ShortLinkDomain) bool {
			return d.Name == l.Status.Domain && slices.Contains(d.Status.Hosts, base.Host)
		})
	}
	return c.findPath(ctx, scope, strings.TrimRight(strings.TrimPrefix(parsed.Path, "/"), paths.TrailingPunctuation+"/+"), onHost)
}

type filter func(*v1alpha1.ShortLink) bool

func (c *Client) findPath(ctx context.Context, scope Scope, text string, only filter) (Match, error) {
	match, err := c.find(ctx, scope, paths.Code(text), only)
	if errors.Is(err, ErrNotFound) {
		return c.find(ctx, scope, paths.Slug(text), only)
	}
	return match, err
}

func (c *Client) find(ctx context.Context, scope Scope, path paths.Path, only filter) (Match, error) {
	matches, err := c.matches(ctx, scope, path, only)
	if len(matches) == 0 && scope.Widen && (err == nil || apierrors.IsForbidden(err)) {
		scope.Namespace = ""
		if all, allErr := c.matches(ctx, scope, path, only); !apierrors.IsForbidden(allErr) {
			matches, err = all, allErr
		}
	}
	switch {
	case err != nil || len(matches) == 0:
		return Match{}, cmp.Or(err, ErrNotFound)
	case len(matches) > 1:
		return Match{}, fmt.Errorf("%w, among them %s and %s: name the domain", ErrAmbiguous, matches[0].Status.Domain, matches[1].Status.Domain)
	}
	return matches[0], nil
}

func (c *Client) matches(ctx context.Context, scope Scope, path paths.Path, only filter) ([]Match, error) {
	options := []client.ListOption{client.InNamespace(scope.Namespace)}
	if path.Exact {
		options = append(options, client.MatchingFields{"status.code": path.Text})
	}
	var matches []Match
	for l, err := range c.Links(ctx, options...) {
		if err != nil {
			return nil, err
		}
		if scope.Domain != "" && scope.Domain != l.Status.Domain || only != nil && !only(l) {
			continue
		}
		for _, held := range translate.HeldPaths(&l.Status) {
			if held.Same(path) {
				matches = append(matches, Match{l, held.Text})
			}
		}
	}
	return matches, nil
}
