package ledger

import (
	"slices"
	"time"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// Status is what a link's status says that it holds.
type Status struct {
	ID     link.ID
	Domain string
	Paths  []paths.Path
}

// Restore gives links back what their statuses hold, after a load from a Redis that may be empty or old.
// A status beats a record that no status backs. Between two statuses, the one that a record backs wins,
// and then the one that comes first.
func (l *Ledger) Restore(statuses []Status, now time.Time) {
	backed := map[slot]link.ID{}
	for _, status := range statuses {
		for _, path := range status.Paths {
			place := slotOf(status.Domain, path)
			if own := l.holders[place]; own.id == status.ID && !own.Retired() {
				backed[place] = status.ID
			}
		}
	}
	for _, status := range statuses {
		record := &link.Record{Origin: l.origin, Domain: status.Domain}
		if old := l.records[status.ID]; old != nil && old.Domain == status.Domain {
			record = without(old, link.Holding.Retired)
			record.Origin = l.origin
		}
		for _, path := range status.Paths {
			beaten := slices.ContainsFunc(l.rivals(status.ID, status.Domain, path), func(rival holder) bool {
				clashes := rival.Exact == path.Exact || rival.Text == path.Text
				return clashes && backed[slotOf(rival.Domain, rival.Path)] == rival.id
			})
			if beaten {
				continue
			}
			backed[slotOf(status.Domain, path)] = status.ID
			if path.Exact {
				record.Code = path.Text
			} else if !holdsSlug(record, path.Text) {
				record.Slugs = append(record.Slugs, path.Text)
			}
		}
		l.replace(status.ID, record, now)
	}
}
