package linkclient

import (
	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/internal/translate"
)

// Lookup finds which of some links answers for one path, as a redirector would.
type Lookup struct {
	book *ledger.Ledger
	// path is as sent, and meant has every code and slug that it could stand for, folded.
	path  string
	meant map[string]bool
	byID  map[link.ID]Match
}

// NewLookup takes a ledger that has the paths of the links, and perhaps of others.
func NewLookup(book *ledger.Ledger, links []*v1alpha1.ShortLink, path string) *Lookup {
	lookup := &Lookup{book: book, path: path, meant: meantBy(path), byID: map[link.ID]Match{}}
	for _, l := range links {
		lookup.byID[link.NewID(l.Namespace, l.Name)] = Match{ShortLink: l}
	}
	return lookup
}

func meantBy(path string) map[string]bool {
	meant := map[string]bool{}
	for reading := range (paths.Dialect{}).Readings([]byte(path)) {
		meant[paths.Fold(string(reading.Key))] = true
	}
	return meant
}

// AddSet enters those of a set's entries that the path could mean.
func (l *Lookup) AddSet(object *v1alpha1.ShortLinkSet) {
	set := translate.ReadSet(object)
	for id, i := range set.Enter(l.book, func(path paths.Path) bool { return l.meant[paths.Fold(path.Text)] }) {
		l.byID[id] = Match{ShortLink: set.Link(i), Set: object, Entry: i}
	}
}

// In reports whether a link answers for the path in a domain. The match has no link if it is one that only the ledger has.
func (l *Lookup) In(domain string) (match Match, answers bool) {
	holder, found := l.book.Find(domain, l.path)
	if !found.Held || found.Retired || found.GivenUp || found.View == paths.Patterned && found.Route == nil {
		return Match{}, false
	}
	match = l.byID[holder.Link]
	match.Path, match.Subpath = holder.Text, string(found.Subpath)
	if found.View == paths.Patterned {
		pattern := l.book.Record(holder.Link).Route.Patterns[found.Pattern].Pattern
		match = l.byID[link.PatternID(holder.Link.Namespace(), domain, pattern.String())]
		match.Path = l.path
		match.captures = found.Captures
		match.catchAll = holder.IsRoot()
	}
	return match, true
}
