// Package ledger decides who holds a path. It is the manager's copy of what Redis should hold,
// and knows neither Redis nor Kubernetes. It is not safe for concurrent use.
package ledger

import (
	"iter"
	"maps"
	"reflect"
	"slices"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// slot is a place that only one link can hold.
type slot struct {
	domain, key string
	exact       bool
}

func slotOf(domain string, path paths.Path) slot { return slot{domain, path.Key(), path.Exact} }

type holder struct {
	id link.ID
	link.Holding
}

// Changes names the records and domains that were put or removed.
type Changes struct {
	Links   []link.ID
	Domains []string
}

// Ledger is every link's record, indexed by path, and every domain.
type Ledger struct {
	origin   string
	records  map[link.ID]*link.Record
	domains  map[string]*link.Domain
	holders  map[slot]holder
	retiring map[link.ID]struct{}
	changes  Changes
}

// New returns an empty ledger that marks the links it is told of with an origin.
func New(origin string) *Ledger {
	return &Ledger{
		origin:   origin,
		records:  map[link.ID]*link.Record{},
		domains:  map[string]*link.Domain{},
		holders:  map[slot]holder{},
		retiring: map[link.ID]struct{}{},
	}
}

// Record returns a link's record, or nil.
func (l *Ledger) Record(id link.ID) *link.Record { return l.records[id] }

// Records yields every record, deleted links' too.
func (l *Ledger) Records() iter.Seq2[link.ID, *link.Record] { return maps.All(l.records) }

// Holder returns the link that holds a live path, or the empty ID.
func (l *Ledger) Holder(domain string, path paths.Path) link.ID {
	if held := l.holders[slotOf(domain, path)]; !held.Retired() {
		return held.id
	}
	return ""
}

// Domain returns a domain, or nil.
func (l *Ledger) Domain(name string) *link.Domain { return l.domains[name] }

// Domains yields every domain.
func (l *Ledger) Domains() iter.Seq2[string, *link.Domain] { return maps.All(l.domains) }

// Use is how much a domain is needed.
type Use uint8

// The degrees of use.
const (
	Unused Use = iota
	// Reserved is a domain with only retired paths.
	Reserved
	InUse
)

// DomainUse returns the use of each domain that has any.
func (l *Ledger) DomainUse() map[string]Use {
	use := map[string]Use{}
	for _, record := range l.records {
		if !record.Deleted() {
			use[record.Domain] = InUse
		}
		for _, retired := range record.Retired {
			use[retired.Domain] = max(use[retired.Domain], Reserved)
		}
	}
	return use
}

// Len counts the records and the domains.
func (l *Ledger) Len() int { return len(l.records) + len(l.domains) }

// TakeChanges returns what has changed since it was last called.
func (l *Ledger) TakeChanges() Changes {
	changes := l.changes
	l.changes = Changes{}
	return changes
}

// SetDomain puts a domain, or removes it if nil.
func (l *Ledger) SetDomain(name string, domain *link.Domain) {
	if reflect.DeepEqual(l.domains[name], domain) {
		return
	}
	l.changes.Domains = append(l.changes.Domains, name)
	if l.domains[name] = domain; domain == nil {
		delete(l.domains, name)
	}
}

// Load takes in a stored record. An interrupted repair can leave two records with one path; the
// first keeps it here, and Restore then gives it to the link whose status has it.
func (l *Ledger) Load(id link.ID, record *link.Record) {
	l.put(id, without(record, func(held link.Holding) bool {
		rival, taken := l.holders[slotOf(held.Domain, held.Path)]
		return taken && rival.id != id
	}))
}

// SetOrigin moves the links of the present origin to another.
func (l *Ledger) SetOrigin(origin string) {
	for id, record := range l.records {
		if record.Origin == l.origin && origin != l.origin {
			moved := *record
			moved.Origin = origin
			l.put(id, &moved)
		}
	}
	l.origin = origin
}

// Orphaned reports whether a link is live but has not been seen under the present origin.
func (l *Ledger) Orphaned(id link.ID) bool {
	record := l.records[id]
	return record != nil && !record.Deleted() && record.Origin != l.origin
}

// Orphans returns the orphaned links in order.
func (l *Ledger) Orphans() []link.ID {
	var orphans []link.ID
	for id := range l.records {
		if l.Orphaned(id) {
			orphans = append(orphans, id)
		}
	}
	slices.Sort(orphans)
	return orphans
}

// put replaces a record, and forgets one that has nothing left to say.
func (l *Ledger) put(id link.ID, record *link.Record) {
	old := l.records[id]
	if reflect.DeepEqual(old, record) {
		return
	}
	l.changes.Links = append(l.changes.Links, id)
	if old != nil {
		for held := range old.Holdings() {
			delete(l.holders, slotOf(held.Domain, held.Path))
		}
	}
	delete(l.retiring, id)
	if len(record.Retired) > 0 {
		l.retiring[id] = struct{}{}
	} else if record.Deleted() {
		delete(l.records, id)
		return
	}
	l.records[id] = record
	for held := range record.Holdings() {
		l.holders[slotOf(held.Domain, held.Path)] = holder{id, held}
	}
}

// evict takes one path from its holder.
func (l *Ledger) evict(rival holder) {
	l.put(rival.id, without(l.records[rival.id], func(held link.Holding) bool { return held == rival.Holding }))
}

// without returns a copy of the record that lacks some paths.
func without(record *link.Record, drop func(link.Holding) bool) *link.Record {
	kept := *record
	kept.Code, kept.Slugs, kept.Retired = "", nil, nil
	for _, held := range slices.DeleteFunc(slices.Collect(record.Holdings()), drop) {
		switch {
		case held.Retired():
			kept.Retired = append(kept.Retired, held)
		case held.Exact:
			kept.Code = held.Text
		default:
			kept.Slugs = append(kept.Slugs, held.Text)
		}
	}
	return &kept
}
