package ledger

import (
	"slices"
	"sync"
	"time"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// ReportedPaths is what a link's status says that it holds.
type ReportedPaths struct {
	ID     link.ID
	Domain string
	Paths  []paths.Path
	// Subpaths is true if the status shows that the link holds them.
	Subpaths bool
}

// Restore gives links back what their statuses hold, after a load from sources that may be empty or old.
// A status beats a record that no status backs. Between two statuses, the one that a record backs wins,
// and then the one that comes first. The links are left with no route, since a stored one may be old.
func (l *Ledger) Restore(statuses []ReportedPaths, now time.Time) {
	// Two links seldom claim one path, so the statuses are indexed only if they do.
	statusOf := sync.OnceValue(func() map[link.ID]*ReportedPaths {
		index := make(map[link.ID]*ReportedPaths, len(statuses))
		for i := range statuses {
			index[statuses[i].ID] = &statuses[i]
		}
		return index
	})
	isBacked := func(holder *Holder) bool {
		status := statusOf()[holder.Link]
		return !holder.Retired() && status != nil && status.Domain == holder.Domain && slices.ContainsFunc(status.Paths, holder.Same)
	}
	for _, status := range statuses {
		record := &link.Record{Domain: status.Domain}
		if old := l.Record(status.ID); old != nil && old.Domain == status.Domain {
			record = old.Without(func(link.DomainPath) bool { return false })
			if old.Route != nil && len(old.Route.Patterns) > 0 {
				l.formerPatterns[status.ID] = old.Route.Patterns
			}
		}
		record.Origin = l.origin
		record.Route = nil
		record.Subpaths = record.Subpaths || status.Subpaths
		for _, path := range status.Paths {
			if !l.belongsElsewhere(status.ID, record.MovedTo, record.Holding(path), isBacked) {
				record.Add(path)
			}
		}
		l.replace(status.ID, record, now)
	}
}

// belongsElsewhere reports whether a path in a link's status belongs to another link: one whose status has it too,
// or the one that the link has moved to.
func (l *Ledger) belongsElsewhere(id, movedTo link.ID, held link.DomainPath, isBacked func(*Holder) bool) bool {
	for holder := range l.holdersAt(held.Domain, held.Text) {
		if holder.Link != id && holder.Clashes(held.Path) && (holder.Link == movedTo || isBacked(holder)) {
			return true
		}
	}
	return false
}

// Remind retires a path in a link's name, unless the ledger knows who has it. A link that waits for the path
// brings the reminder, so that it does not get the path just because all memory of its holder was lost.
func (l *Ledger) Remind(id link.ID, held link.DomainPath, now time.Time) {
	for holder := range l.nearby(held) {
		if holder.Includes(held.Path) && (holder.Subpaths || !held.Subpaths) {
			return
		}
		if holder.Link.Public() == id && paths.Depth(holder.Text) > paths.Depth(held.Text) {
			return // The waiter was only told that the path lies below its own.
		}
	}
	l.retireUncovered(link.Retired{DomainPath: held, Link: id}, nil, now)
}

// LastPatterns returns the patterns that a link has published, even if Restore has taken its route.
func (l *Ledger) LastPatterns(id link.ID) []link.Pattern {
	if record := l.Record(id); record != nil && record.Route != nil {
		return record.Route.Patterns
	}
	return l.formerPatterns[id]
}
