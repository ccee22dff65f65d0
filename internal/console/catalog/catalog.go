// Package catalog is the console's copy of every link, cut down to what lists and searches need.
package catalog

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
)

type kept interface {
	[]Item | *v1alpha1.ShortLinkDomain | *corev1.Namespace
}

// shelf has what is kept of the objects of one kind, by namespace and name.
type shelf[T kept] map[string]map[string]T

// Catalog is safe for concurrent use.
type Catalog struct {
	mu          sync.RWMutex
	links, sets shelf[[]Item]
	domains     shelf[*v1alpha1.ShortLinkDomain]
	namespaces  shelf[*corev1.Namespace]
	// impliedBase is the manager's --base-url, as the links of the default domain show it.
	impliedBase string
	// unlisted counts the kinds that have yet to be listed for the first time.
	unlisted int
}

// Complete reports whether the catalog has had every object.
func (c *Catalog) Complete() bool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.unlisted == 0
}

// Inhabited returns the namespaces with links, and those with sets.
func (c *Catalog) Inhabited() (withLinks, withSets []string) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return slices.Collect(maps.Keys(c.links)), slices.Collect(maps.Keys(c.sets))
}

// Namespaces returns all, by name. The caller must not change them.
func (c *Catalog) Namespaces() []*corev1.Namespace {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return slices.SortedFunc(maps.Values(c.namespaces[""]), byName)
}

// Namespace returns one, or nil.
func (c *Catalog) Namespace(name string) *corev1.Namespace {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.namespaces[""][name]
}

// Domains returns the domains that have an object, by name. The caller must not change them.
func (c *Catalog) Domains() []*v1alpha1.ShortLinkDomain {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return slices.SortedFunc(maps.Values(c.domains[""]), byName)
}

// ImpliedBase returns what the short URLs of the default domain start with; empty if it has had no link.
func (c *Catalog) ImpliedBase() string {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.impliedBase
}

func byName[T client.Object](a, b T) int { return strings.Compare(a.GetName(), b.GetName()) }

func (c *Catalog) noteBase(items []Item) {
	if len(items) > 0 && items[0].Home().Domain == link.DefaultDomain && items[0].Home().BaseURL != "" {
		c.impliedBase = items[0].Home().BaseURL
	}
}

// all yields every item. The caller holds the lock.
func (c *Catalog) all() iter.Seq[*Item] {
	return func(yield func(*Item) bool) {
		for _, kind := range [...]shelf[[]Item]{c.links, c.sets} {
			for _, objects := range kind {
				for _, items := range objects {
					for i := range items {
						if !yield(&items[i]) {
							return
						}
					}
				}
			}
		}
	}
}
