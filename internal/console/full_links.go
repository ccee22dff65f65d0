package console

import (
	"context"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"shortlink.dev/shortlink/internal/console/catalog"
	"shortlink.dev/shortlink/internal/model"
)

// maxListedNamespaces is the number of namespaces beyond which one list of the whole cluster is quicker than one for each.
const maxListedNamespaces = 8

// linkKey names a ShortLink or an entry. The name of an entry is SET/ENTRY.
type linkKey struct{ namespace, name string }

func keyOf(namespace, name, entry string) linkKey {
	if entry != "" {
		name += "/" + entry
	}
	return linkKey{namespace, name}
}

func keyOfHit(hit catalog.Hit) linkKey { return keyOf(hit.Home().Namespace, hit.Name, hit.Entry) }

// fullLink is a hit together with the data that the catalog does not keep.
type fullLink struct {
	hit catalog.Hit
	// whole is nil for a link that the person sees only in a directory.
	whole *model.Link
	// target is the full target. The catalog truncates long ones.
	target string
}

// shortURL is empty for a pattern, and for a link that holds no path.
func (l fullLink) shortURL() string {
	if l.whole != nil {
		return l.whole.Address()
	}
	if path := l.hit.ShownPath(); !strings.Contains(path, "{") {
		return l.hit.Home().BaseURL + "/" + path
	}
	return ""
}

// page is empty for a link that the person sees only in a directory.
func (l fullLink) page() string {
	if l.whole == nil {
		return ""
	}
	return pageOf(l.whole.Namespace, l.whole.Name, l.whole.EntryName())
}

// readInFull fetches the objects behind some hits. It calls visit, with the hit's index, for each one that still exists.
func (s *sources) readInFull(ctx context.Context, hits []catalog.Hit, visit func(place int, l fullLink)) error {
	places := make(map[linkKey]int, len(hits))
	withLinks, withSets := sets.New[string](), sets.New[string]()
	for i, hit := range hits {
		places[keyOfHit(hit)] = i
		if hit.Entry == "" {
			withLinks.Insert(hit.Home().Namespace)
		} else {
			withSets.Insert(hit.Home().Namespace)
		}
	}
	offer := func(l *model.Link) {
		place, isWanted := places[keyOf(l.Namespace, l.Name, l.EntryName())]
		if !isWanted {
			return
		}
		switch hit := hits[place]; {
		case hit.Whole:
			visit(place, fullLink{hit: hit, whole: l, target: servedTarget(l)})
		case strings.HasPrefix(l.Target(), strings.TrimSuffix(hit.Target, "…")):
			// A link whose target has just changed may also have left the directory.
			visit(place, fullLink{hit: hit, target: l.Target()})
		}
	}
	if err := s.listLinks(ctx, withLinks, offer); err != nil {
		return err
	}
	return s.listEntries(ctx, withSets, offer)
}

// servedTarget returns a link's spec.url if the link is Ready, and otherwise the target that is actually served.
func servedTarget(l *model.Link) string {
	if l.Spec.URL != "" && l.Status.Ready {
		return string(l.Spec.URL)
	}
	return l.Target()
}

func scopesOf(namespaces sets.Set[string]) []string {
	if len(namespaces) > maxListedNamespaces {
		return []string{metav1.NamespaceAll}
	}
	return namespaces.UnsortedList()
}

func (s *sources) listLinks(ctx context.Context, namespaces sets.Set[string], visit func(*model.Link)) error {
	for _, scope := range scopesOf(namespaces) {
		for object, err := range s.api.RecentLinks(ctx, scope) {
			if err != nil {
				return err
			}
			visit(model.FromShortLink(object))
		}
	}
	return nil
}

func (s *sources) listEntries(ctx context.Context, namespaces sets.Set[string], visit func(*model.Link)) error {
	for _, scope := range scopesOf(namespaces) {
		for object, err := range s.api.RecentSets(ctx, scope) {
			if err != nil {
				return err
			}
			set := model.FromSet(object)
			for i := range object.Spec.Links {
				visit(set.Link(i))
			}
		}
	}
	return nil
}
