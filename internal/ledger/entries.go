package ledger

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/btree"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// SetKey names a ShortLinkSet.
type SetKey struct{ Namespace, Name string }

// Members returns the records that a set declares, in order. The set with an empty name has a namespace's loose records, which no
// set declares any more. A loose record is served until RetireLoose is called or another link takes its paths.
func (l *Ledger) Members(set link.ID) []link.ID {
	name, _ := set.Set()
	if members := l.members[SetKey{set.Namespace(), name}]; members != nil {
		return members.Keys()
	}
	return nil
}

// MembersToRemove is Members in the order in which to remove them, since redirectors may see the removals one at a time. Longer
// prefixes go first, or a pattern that an earlier, wider one has always hidden would be served for a moment.
func (l *Ledger) MembersToRemove(set link.ID) []link.ID {
	members := l.Members(set)
	slices.SortStableFunc(members, func(a, b link.ID) int { return len(b) - len(a) })
	return members
}

// Sets returns the sets that have members, including the sets with an empty name.
func (l *Ledger) Sets() (sets []link.ID) {
	for set := range l.members {
		sets = append(sets, link.SetID(set.Namespace, set.Name))
	}
	slices.Sort(sets)
	return sets
}

var looseSet = []string{""}

// setsOf returns the names of the sets among whose members a record is.
func setsOf(id link.ID, record *link.Record) []string {
	if isLoose(id, record) {
		return looseSet
	}
	return record.Sets
}

func (l *Ledger) addMember(id link.ID, record *link.Record) {
	for _, name := range setsOf(id, record) {
		members := l.members[SetKey{id.Namespace(), name}]
		if members == nil {
			members = &btree.Set[link.ID]{}
			l.members[SetKey{strings.Clone(id.Namespace()), name}] = members
		}
		members.Load(id) // It is quickest for IDs that come in order, as they do in a load.
	}
}

func (l *Ledger) removeMember(id link.ID, record *link.Record) {
	for _, name := range setsOf(id, record) {
		set := SetKey{id.Namespace(), name}
		if members := l.members[set]; members != nil {
			if members.Delete(id); members.Len() == 0 {
				delete(l.members, set)
			}
		}
	}
}

// LetGo takes a set's part out of a record. If no other set has one, the record stays as it is, but loose.
func (l *Ledger) LetGo(id link.ID, set string) {
	old := l.Record(id)
	if old == nil || !slices.Contains(old.Sets, set) {
		return
	}
	record := *old
	record.Sets = without(old.Sets, set)
	if len(record.Sets) > 0 {
		record.Route = old.Route.WithPatternsOf(set, nil)
	}
	if l.Orphaned(id) {
		l.settleOrigin(&record, old, "")
	}
	l.putRecord(id, &record)
}

// settleOrigin keeps a record an orphan for as long as any of its sets is one. The applied set may be empty.
func (l *Ledger) settleOrigin(record, orphan *link.Record, applied string) {
	record.Origin, record.Reclaimed = orphan.Origin, nil
	for _, set := range record.Sets {
		if set == applied || slices.Contains(orphan.Reclaimed, set) {
			record.Reclaimed = append(record.Reclaimed, set)
		}
	}
	if len(record.Reclaimed) == len(record.Sets) {
		record.Origin, record.Reclaimed = l.origin, nil
	}
}

// OrphanedIn reports whether a set has its part in a record from an earlier cluster, and has not been applied to this one.
func (c *Contents) OrphanedIn(id link.ID, set string) bool {
	return c.Orphaned(id) && !slices.Contains(c.Record(id).Reclaimed, set)
}

// RetireLoose retires an entry, unless a set has taken it up again.
func (l *Ledger) RetireLoose(id link.ID, now time.Time) {
	if record := l.Record(id); record != nil && len(record.Sets) == 0 {
		l.Retire(id, now)
	}
}

func isLoose(id link.ID, record *link.Record) bool { return id.IsEntry() && len(record.Sets) == 0 }

// isUnwanted reports whether a holder is an entry that no set has any more. Any link of its namespace may take its paths.
func (l *Ledger) isUnwanted(holder *Holder) bool {
	return holder.Link.IsEntry() && (holder.Retired() || isLoose(holder.Link, l.Record(holder.Link)))
}

// RestoreEntry rebuilds a missing entry from its set's status. It skips any path that a live link holds.
func (l *Ledger) RestoreEntry(status ReportedPaths, set string, now time.Time) {
	if l.packed(status.ID).exists() {
		return
	}
	record := &link.Record{Origin: l.origin, Domain: status.Domain, Subpaths: status.Subpaths, Sets: []string{set}}
	for _, path := range status.Paths {
		if !l.hasLiveClash(status.Domain, path) {
			record.Add(path)
		}
	}
	for _, path := range status.Paths {
		if joined, exists := l.withoutHyphens(status.Domain, path); exists && !l.hasLiveClash(status.Domain, joined) {
			record.Add(joined)
		}
	}
	l.replace(status.ID, record, now)
}

func (l *Ledger) hasLiveClash(domain string, path paths.Path) bool {
	for holder := range l.holdersAt(domain, path.Text) {
		if !holder.Retired() && holder.Clashes(path) {
			return true
		}
	}
	return false
}

// SetRoute gives a record the route that a front end has read from a status.
func (l *Ledger) SetRoute(id link.ID, route *link.Route) {
	if old := l.Record(id); old != nil {
		record := *old
		record.Route = route
		l.putRecord(id, &record)
	}
}
