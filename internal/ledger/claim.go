package ledger

import (
	"slices"
	"time"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// Want is what a link asks for.
type Want struct {
	ID     link.ID
	Domain string
	// Codes are in order of preference. The link gets the first that it can, and conflicts unless that is the first.
	Codes []string
	Slugs []string
	// Subpaths is true if the link answers for all below its paths.
	Subpaths bool
	// Reservations are the domain's.
	Reservations []Reservation
	// Route is nil for a link that must not be served.
	Route *link.Route
}

// Claim gives a link the paths that it may have, retires those it no longer has, and returns the rest.
func (l *Ledger) Claim(want Want, now time.Time) []Conflict {
	var conflicts []Conflict
	record := &link.Record{Origin: l.origin, Domain: want.Domain, Subpaths: want.Subpaths, Route: want.Route}
	for i, code := range want.Codes {
		conflict := l.Conflict(want, paths.Code(code))
		if conflict == nil {
			record.Code = code
			break
		}
		if i == 0 {
			conflicts = append(conflicts, *conflict)
		}
	}
	for _, slug := range want.Slugs {
		if conflict := l.Conflict(want, paths.Slug(slug)); conflict != nil {
			conflicts = append(conflicts, *conflict)
		} else if !holdsSlug(record, slug) {
			record.Slugs = append(record.Slugs, slug)
		}
	}
	l.replace(want.ID, record, now)
	return conflicts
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
		if own := l.holders[place]; own.id == id && own.Path == held.Path && !own.Retired() {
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
			if live[slotOf(held.Domain, held.Path)] || live[slotOf(held.Domain, paths.Slug(held.Text))] {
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
	folded := paths.Fold(slug)
	return slices.ContainsFunc(record.Slugs, func(held string) bool { return paths.Fold(held) == folded })
}

// Reroute changes how a live link is served, and leaves its paths alone.
func (l *Ledger) Reroute(id link.ID, route *link.Route) {
	if old := l.records[id]; old != nil && !old.Deleted() {
		record := *old
		record.Origin, record.Route = l.origin, route
		record.Subpaths = record.Subpaths || route != nil && route.SubpathURL != ""
		l.put(id, &record)
	}
}

// SetSpent records how many of a served link's MaxClicks are used.
func (l *Ledger) SetSpent(id link.ID, spent int64) {
	record := *l.records[id]
	record.Route = new(*record.Route)
	record.Route.Spent = spent
	l.put(id, &record)
}
