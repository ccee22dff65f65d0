package ledger

import (
	"slices"
	"time"

	"shortlink.dev/shortlink/internal/link"
)

// Want is what a link asks for.
type Want struct {
	ID     link.ID
	Domain string
	// Codes are in order of preference. The link gets the first that it can, and conflicts unless that is the first.
	Codes []string
	Slugs []string
	// Route is nil for a link that must not be served.
	Route *link.Route
}

// Conflict is a path that a link asked for and did not get.
type Conflict struct {
	Path link.Path
	// Holder is the link in the way, and Held the path of its that is.
	Holder link.ID
	Held   link.Holding
}

// Claim gives a link the paths that it may have, retires those it no longer has, and returns the rest.
func (l *Ledger) Claim(want Want, now time.Time) []Conflict {
	var conflicts []Conflict
	record := &link.Record{Origin: l.origin, Domain: want.Domain, Route: want.Route}
	for i, code := range want.Codes {
		conflict := l.Conflict(want, link.Code(code))
		if conflict == nil {
			record.Code = code
			break
		}
		if i == 0 {
			conflicts = append(conflicts, *conflict)
		}
	}
	for _, slug := range want.Slugs {
		if conflict := l.Conflict(want, link.Slug(slug)); conflict != nil {
			conflicts = append(conflicts, *conflict)
		} else if !holdsSlug(record, slug) {
			record.Slugs = append(record.Slugs, slug)
		}
	}
	l.replace(want.ID, record, now)
	return conflicts
}

// Conflict returns what keeps a link from a path, or nil.
func (l *Ledger) Conflict(want Want, path link.Path) *Conflict {
	if own := l.holders[slotOf(want.Domain, path)]; own.id == want.ID && own.Path == path {
		return nil
	}
	for _, rival := range l.rivals(want.ID, want.Domain, path) {
		if !rival.Retired() || rival.id.Namespace() != want.ID.Namespace() {
			return &Conflict{Path: path, Holder: rival.id, Held: rival.Holding}
		}
	}
	return nil
}

// rivals returns the other links that answer for the text of a path: by that code, or by a slug that it folds to.
func (l *Ledger) rivals(id link.ID, domain string, path link.Path) []holder {
	var rivals []holder
	for _, reading := range []link.Path{link.Code(path.Text), link.Slug(path.Text)} {
		if rival, taken := l.holders[slotOf(domain, reading)]; taken && rival.id != id {
			rivals = append(rivals, rival)
		}
	}
	return rivals
}

// Unused reports whether a generated code may go to a link: unlike a chosen one, it never takes a retired path.
func (l *Ledger) Unused(want Want, code string) bool {
	return len(l.rivals(want.ID, want.Domain, link.Code(code))) == 0 && l.Conflict(want, link.Code(code)) == nil
}

// RememberedCode returns the code that a name has, or last had.
func (l *Ledger) RememberedCode(id link.ID) string {
	record := l.records[id]
	if record == nil {
		return ""
	}
	if record.Code == "" {
		for _, retired := range slices.Backward(record.Retired) {
			if retired.Exact {
				return retired.Text
			}
		}
	}
	return record.Code
}

// replace gives a link the live paths of a new record, and retires its others.
func (l *Ledger) replace(id link.ID, record *link.Record, now time.Time) {
	live := map[slot]bool{}
	for held := range record.Holdings() {
		place := slotOf(held.Domain, held.Path)
		live[place] = true
		if l.holders[place] == (holder{id, held}) {
			continue
		}
		for _, rival := range l.rivals(id, held.Domain, held.Path) {
			if rival.Exact == held.Exact || rival.Text == held.Text {
				l.evict(rival)
			}
		}
	}
	if old := l.records[id]; old != nil {
		for _, held := range slices.Concat(old.Retired, liveHoldings(old)) {
			// A retired code would answer 410 in front of the link's own slug.
			if live[slotOf(held.Domain, held.Path)] || live[slotOf(held.Domain, link.Slug(held.Text))] {
				continue
			}
			if !held.Retired() {
				held.RetiredAt = now.Unix()
			}
			record.Retired = append(record.Retired, held)
		}
	}
	l.put(id, record)
}

func liveHoldings(record *link.Record) []link.Holding {
	return slices.DeleteFunc(slices.Collect(record.Holdings()), link.Holding.Retired)
}

func holdsSlug(record *link.Record, slug string) bool {
	folded := link.Fold(slug)
	return slices.ContainsFunc(record.Slugs, func(held string) bool { return link.Fold(held) == folded })
}

// Reroute changes how a live link is served, and leaves its paths alone.
func (l *Ledger) Reroute(id link.ID, route *link.Route) {
	if old := l.records[id]; old != nil && !old.Deleted() {
		record := *old
		record.Origin, record.Route = l.origin, route
		l.put(id, &record)
	}
}
