package ledger

import (
	"time"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// Status is what a link's status says that it holds.
type Status struct {
	ID     link.ID
	Domain string
	Paths  []paths.Path
	// Subpaths is true if the status shows that the link holds them.
	Subpaths bool
}

// backing has the paths that a status vouches for, by the key of each.
type backing map[link.Key]link.ID

// Restore gives links back what their statuses hold, after a load from sources that may be empty or old.
// A status beats a record that no status backs. Between two statuses, the one that a record backs wins,
// and then the one that comes first. The links are left with no route, since a stored one may be old.
func (l *Ledger) Restore(statuses []Status, now time.Time) {
	backed := backing{}
	for _, status := range statuses {
		for _, path := range status.Paths {
			if holder := l.liveHolder(status.Domain, path); holder != nil && holder.Link == status.ID {
				backed[holder.RetiredKey()] = status.ID
			}
		}
	}
	for _, status := range statuses {
		record := &link.Record{Domain: status.Domain}
		if old := l.Record(status.ID); old != nil && old.Domain == status.Domain {
			record = old.Without(func(link.Holding) bool { return false })
		}
		record.Origin, record.Route, record.Subpaths = l.origin, nil, record.Subpaths || status.Subpaths
		for _, path := range status.Paths {
			if held := record.Holding(path); !l.isBeaten(backed, status.ID, record.MovedTo, held) {
				backed[held.RetiredKey()] = status.ID
				record.Add(path)
			}
		}
		l.replace(status.ID, record, now)
	}
}

// isBeaten reports whether a path in a link's status belongs to another link: one whose status has it too,
// or the one that the link has moved to.
func (l *Ledger) isBeaten(backed backing, id, movedTo link.ID, held link.Holding) bool {
	for holder := range l.holdersAt(held.Domain, held.Text) {
		vouchedFor := !holder.Retired() && backed[holder.RetiredKey()] == holder.Link
		if holder.Link != id && holder.Clashes(held.Path) && (vouchedFor || holder.Link == movedTo) {
			return true
		}
	}
	return false
}

// Remind retires a path in a link's name, unless the ledger knows who has it. A link that waits for the path
// brings the reminder, so that it does not get the path just because all memory of its holder was lost.
func (l *Ledger) Remind(id link.ID, held link.Holding, now time.Time) {
	for holder := range l.nearby(held) {
		if holder.Includes(held.Path) && (holder.Subpaths || !held.Subpaths) {
			return
		}
		if holder.Link.Public() == id && paths.Depth(holder.Text) > paths.Depth(held.Text) {
			return // The waiter was only told that the path lies below its own.
		}
	}
	l.retireUncovered(id, held, nil, now)
}
