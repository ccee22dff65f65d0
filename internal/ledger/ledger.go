// Package ledger decides who holds a path. It is the manager's copy of what Redis should hold,
// and knows neither Redis nor Kubernetes. It is not safe for concurrent use.
//
// Its one rule is that paths of two namespaces may not overlap, whichever comes first, and whether they are
// live or retired. conflict.go has that rule and its exceptions.
package ledger

import (
	"reflect"
	"slices"

	"github.com/tidwall/btree"

	"shortlink.dev/shortlink/internal/link"
)

// Ledger is every link, retired path and domain, indexed by path.
type Ledger struct {
	Contents
	// origin is written into each record that is claimed. Records with formerOrigin are waiting for UpdateOrigin.
	origin, formerOrigin string

	// holders has the index of each domain.
	holders                        map[string]*holderIndex
	retiredByLink, retiredByAge    *btree.BTreeG[*link.Retired]
	linksInDomain, retiredInDomain map[string]int
	// Each retired path is in one of these two, by namespace and age. It starts out as unclicked.
	unclicked, clicked *btree.BTreeG[*link.Retired]
	retiredInNamespace map[string]int
	// liveInNamespace counts paths, and mostLive has the most that each namespace has had at once.
	liveInNamespace, mostLive map[string]int
	limit                     RetiredLimit
	upgrade                   Upgrade
	// queries has the domains that have had an entry with a query.
	queries map[string]*link.QueryShapes
	// formerPatterns keeps the patterns of the routes that Restore has removed, until their links claim again.
	formerPatterns map[link.ID][]link.Pattern
	// heirs has, for a link that has moved or was replaced, the one that took its paths.
	heirs map[link.ID]link.ID
	// replaced has Record.Succeeds for the few records that set it.
	replaced map[link.ID][]link.ID
	// blockedPins has the links that wait for a pinned code that another link holds. It is used to detect links that swap codes.
	blockedPins map[link.ID]Want
	// members has the entries of each set.
	members map[SetKey]*btree.Set[link.ID]
	// changes is nil until TrackChanges.
	changes *Changes
	// recordsHint is where the last record was stored, and scratch is used while a record is indexed.
	recordsHint btree.PathHint
	scratch     link.RecordBuffer
	// lastRead is the last result of Record. Because of it, even reads must not run concurrently.
	lastRead struct {
		id     link.ID
		record *link.Record
	}
}

// New returns an empty ledger that marks the links it is told of with an origin.
func New(origin string) *Ledger {
	return &Ledger{
		Contents:           newContents(),
		origin:             origin,
		formerOrigin:       origin,
		holders:            map[string]*holderIndex{},
		retiredByLink:      newTree(compareByLink),
		retiredByAge:       newTree(compareByAge),
		linksInDomain:      map[string]int{},
		retiredInDomain:    map[string]int{},
		unclicked:          newTree(compareByNamespace),
		clicked:            newTree(compareByNamespace),
		retiredInNamespace: map[string]int{},
		liveInNamespace:    map[string]int{},
		mostLive:           map[string]int{},
		queries:            map[string]*link.QueryShapes{},
		formerPatterns:     map[link.ID][]link.Pattern{},
		upgrade:            noUpgrade,
		heirs:              map[link.ID]link.ID{},
		replaced:           map[link.ID][]link.ID{},
		blockedPins:        map[link.ID]Want{},
		members:            map[SetKey]*btree.Set[link.ID]{},
	}
}

func newTree[T any](compare func(a, b T) int) *btree.BTreeG[T] {
	return btree.NewBTreeGOptions(func(a, b T) bool { return compare(a, b) < 0 }, btree.Options{NoLocks: true})
}

// SetDomain puts a domain, or removes it if nil.
func (l *Ledger) SetDomain(name string, domain *link.Domain) {
	if reflect.DeepEqual(l.Domain(name), domain) {
		return
	}
	l.noteChange(link.DomainKey(name), "")
	if domain == nil {
		l.domains.Delete(name)
		return
	}
	l.domains.Set(name, domain)
}

// DomainUse counts the links and the retired paths in a domain.
func (l *Ledger) DomainUse(name string) (links, retired int) {
	return l.linksInDomain[name], l.retiredInDomain[name]
}

// Known reports whether a link has a record or a retired path. Its code and its clicks last as long.
func (l *Ledger) Known(id link.ID) bool {
	if domain, isMisses := id.MissedIn(); isMisses {
		return l.Domain(domain) != nil
	}
	pattern, id := id.Pattern()
	if record := l.Record(id); record != nil {
		return pattern == "" || record.Route == nil || record.Route.Pattern(pattern) != nil
	}
	for range l.retiredBy(id) {
		return true
	}
	return false
}

// Replaced returns the removed links that a link has replaced. It is cheaper than reading Succeeds from the record.
func (l *Ledger) Replaced(id link.ID) []link.ID { return l.replaced[id] }

// RaiseSpent records how many of a link's MaxClicks are used, unless it knows of more.
func (l *Ledger) RaiseSpent(id link.ID, spent int64) {
	if known, found := l.spent.Get(id); l.Known(id) && (!found || known < spent) {
		l.spent.Set(id, spent)
		l.noteChange(id.CounterKey(), "")
	}
}

// MarkUsed records that a link has had visitors, so that its paths are retired even if it was never Ready.
func (l *Ledger) MarkUsed(id link.ID) {
	_, id = id.Pattern()
	if record := l.Record(id); record != nil && record.Provisional {
		used := *record
		used.Provisional = false
		l.putRecord(id, &used)
	}
}

// dropCounterIfForgotten removes the counter of a link that has nothing else left.
func (l *Ledger) dropCounterIfForgotten(id link.ID) {
	if _, found := l.spent.Get(id); found && !l.Known(id) {
		l.spent.Delete(id)
		l.noteChange(id.CounterKey(), "")
	}
}

// SetOrigin changes the origin. Links that had the one before need a call of UpdateOrigin each.
func (l *Ledger) SetOrigin(origin string) { l.formerOrigin, l.origin = l.origin, origin }

// UpdateOrigin moves a link to the present origin, unless it is an orphan.
func (l *Ledger) UpdateOrigin(id link.ID) {
	if record := l.Record(id); record != nil && !l.Orphaned(id) {
		moved := *record
		moved.Origin = l.origin
		l.putRecord(id, &moved)
	}
}

// putRecord replaces a record, or removes it if nil, and keeps the indexes in step.
func (l *Ledger) putRecord(id link.ID, record *link.Record) {
	old := l.Record(id)
	if sameRecord(old, record) {
		return
	}
	l.noteChange(id.Key(), id)
	if old != nil {
		l.unindex(id, old)
	}
	if record == nil {
		l.deleteRecord(id)
		return
	}
	l.insert(pack(id, record))
	l.lastRead.id, l.lastRead.record = id, record
}

// insert stores and indexes a record whose link has nothing in the indexes.
func (l *Ledger) insert(packed packedRecord) {
	l.storeRecord(packed)
	// The indexes share the packed record's text.
	id, record := packed.id(), packed.unpackPaths(&l.scratch)
	l.linksInDomain[record.Domain]++
	l.addMember(id, record)
	for held := range record.Holdings() {
		l.addHolder(newHolder(id, held, nil))
		l.countQuery(held, 1)
	}
	l.countLive(id.Namespace(), record, 1)
	for _, source := range slices.Concat(record.MovedFrom, record.Succeeds) {
		l.heirs[source] = id
	}
	if len(record.Succeeds) > 0 {
		l.replaced[id] = record.Succeeds
	}
	if record.Origin != l.origin && record.Origin != l.formerOrigin {
		l.orphans.Insert(id)
	}
}

func (l *Ledger) unindex(id link.ID, record *link.Record) {
	l.linksInDomain[record.Domain]--
	l.orphans.Delete(id)
	delete(l.replaced, id)
	l.removeMember(id, record)
	for held := range record.Holdings() {
		l.removeHolder(newHolder(id, held, nil))
		l.countQuery(held, -1)
	}
	l.countLive(id.Namespace(), record, -1)
	for _, source := range slices.Concat(record.MovedFrom, record.Succeeds) {
		if l.heirs[source] == id {
			delete(l.heirs, source)
		}
	}
}
