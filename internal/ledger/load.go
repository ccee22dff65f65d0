package ledger

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/btree"

	"shortlink.dev/shortlink/internal/link"
)

// decodedSource holds the decoded items of one source. It omits items for which the ledger already has newer data.
type decodedSource struct {
	// first is true if the ledger was empty, so that nothing can be outdated.
	first   bool
	domains map[string]*link.Domain
	records []packedRecord
	retired []*link.Retired
	spent   map[link.ID]int64
}

// Upgrade converts an item that is stored in an earlier format. It returns false for any other.
type Upgrade func(link.Item) (items []link.Item, upgraded bool, err error)

func noUpgrade(link.Item) ([]link.Item, bool, error) { return nil, false, nil }

// SetUpgrade lets Load read an earlier format too.
func (l *Ledger) SetUpgrade(upgrade Upgrade) { l.upgrade = upgrade }

// Load adds stored items to the ledger. Load the newest source first: a later source only adds what is missing, and never a path
// that overlaps a path of another namespace. Items that cannot be decoded are skipped and named in the error.
func (l *Ledger) Load(items iter.Seq[link.Item], now time.Time) error {
	source := &decodedSource{first: l.Len() == 0, domains: map[string]*link.Domain{}, spent: map[link.ID]int64{}}
	var failures []error
	for item := range items {
		if err := l.decodeItem(source, item, now); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", item.Key, err))
		}
	}
	for name, domain := range source.domains {
		l.SetDomain(name, domain)
	}
	slices.SortFunc(source.records, func(a, b packedRecord) int { return strings.Compare(string(a.id()), string(b.id())) })
	var previous link.ID
	for _, packed := range source.records {
		l.putLoaded(packed, source.first && packed.id() != previous)
		previous = packed.id()
	}
	for _, retired := range source.retired {
		l.putRetired(retired)
	}
	for id, spent := range source.spent {
		l.RaiseSpent(id, spent)
	}
	l.recallMostLive()
	if source.first {
		source.records = nil
		compact(l.records)
		for _, index := range l.holders {
			compact(index.BTreeG)
		}
	}
	return errors.Join(failures...)
}

// compact frees the unused room in a tree's nodes. When items are added in order, each node is left half full, and copying it frees
// the other half. For 1,000,000 entries that is 65 MiB.
func compact[T any](tree *btree.BTreeG[T]) {
	tree.Copy() // The tree now copies each node before it lets anyone change it.
	tree.ScanMut(func(T) bool { return true })
}

// putLoaded stores a record without the paths that another link holds. An interrupted repair can leave two records with
// the same path. Restore later gives the path to the link whose status lists it. isNew is true if the link is known to have no record yet.
func (l *Ledger) putLoaded(packed packedRecord, isNew bool) {
	id := packed.id()
	isHeldByAnother := func(held link.DomainPath) bool {
		holder := l.liveHolderFor(id, held.Domain, held.Path)
		return holder != nil && holder.Link != id
	}
	if entry, isSimple := packed.simple(); isSimple && (isNew || !l.packed(id).exists()) && !isHeldByAnother(entry.Holding()) {
		l.noteChange(id.Key(), id)
		l.insert(packed)
		return
	}
	l.putRecord(id, packed.unpack().Without(isHeldByAnother))
}

func (l *Ledger) decodeItem(source *decodedSource, item link.Item, now time.Time) error {
	parts, upgraded, err := l.upgrade(item)
	if !upgraded {
		return l.decodeCurrentItem(source, item, l.contradicts, now)
	}
	for _, part := range parts {
		// Earlier formats let paths of two namespaces overlap, so there an overlap is no sign of stale data.
		err = errors.Join(err, l.decodeCurrentItem(source, part, l.isTaken, now))
	}
	return err
}

func (l *Ledger) decodeCurrentItem(source *decodedSource, item link.Item, outdated func(link.ID, link.DomainPath) bool, now time.Time) error {
	switch id := link.ID(item.Name); item.Kind {
	case link.KindDomain:
		domain, err := link.DecodeDomain(item.Data)
		if err == nil && l.Domain(item.Name) == nil {
			source.domains[strings.Clone(item.Name)] = domain
		}
		return err
	case link.KindLink:
		if entry, isSimple := link.ParseSimpleEntry(item.Data); isSimple && l.addSimpleEntry(source, id, entry) {
			return nil
		}
		record, err := link.DecodeRecord(item.Data)
		if err == nil {
			l.addRecord(source, id, record, outdated, now)
		}
		return err
	case link.KindRetired:
		retired, err := link.DecodeRetired(item.Data)
		if err == nil && !outdated(retired.Link, retired.DomainPath) {
			source.retired = append(source.retired, retired)
		}
		return err
	case link.KindCounter:
		spent, err := link.DecodeCounter(item.Data)
		source.spent[id] = max(source.spent[id], spent)
		return err
	}
	return nil
}

// addSimpleEntry is a shortcut for addRecord in the two usual cases: the entry is from the first source, or both sources
// agree on everything except that one has no route. In any other case it returns false and changes nothing.
func (l *Ledger) addSimpleEntry(source *decodedSource, id link.ID, stored link.SimpleEntry) bool {
	if source.first {
		source.records = append(source.records, packEntry(id, stored))
		return true
	}
	known, isSimple := l.packed(id).simple()
	if !isSimple || known.WithoutRoute() != stored.WithoutRoute() {
		return false
	}
	if known.URL == "" && stored.URL != "" {
		l.storeRecord(packEntry(id, stored))
	}
	return true
}

func (l *Ledger) addRecord(source *decodedSource, id link.ID, stored *link.Record, outdated func(link.ID, link.DomainPath) bool, now time.Time) {
	known := l.Record(id)
	record := stored.Without(func(held link.DomainPath) bool { return !source.first && (known.Has(held) || outdated(id, held)) })
	if known != nil {
		// The newer record wins. A path that only the older record has was given up since, or is about to be claimed again.
		for held := range record.Holdings() {
			source.retired = append(source.retired, &link.Retired{DomainPath: held, Link: link.ID(strings.Clone(string(id))), At: now.Unix()})
		}
		if known.Route != nil || stored.Route == nil {
			return
		}
		routed := *known
		routed.Route = stored.Route
		l.storeRecord(pack(id, &routed)) // The paths are the same, so the indexes stay as they are.
		return
	}
	// If the newer source has retired all of a record's paths, the link was deleted.
	if record.Code != "" || len(record.Slugs) > 0 || !l.Known(id) {
		source.records = append(source.records, pack(id, record))
	}
}

// isTaken reports whether the ledger already says who has all of a holding, or gives its path to another link.
func (l *Ledger) isTaken(id link.ID, held link.DomainPath) bool {
	for holder := range l.nearby(holdingOf(held.Domain, held.Path)) {
		covered := holder.Includes(held.Path) && (holder.Subpaths || !held.Subpaths)
		if holder.Link == id && covered || holder.Link != id && holder.Clashes(held.Path) && !addsSubpaths(holder, id, held) {
			return true
		}
	}
	return false
}

// contradicts is isTaken, or an overlap with another namespace.
func (l *Ledger) contradicts(id link.ID, held link.DomainPath) bool {
	for holder := range l.nearby(held) {
		if holder.Link.Namespace() != id.Namespace() && l.standsInTheWay(holder, id, held) {
			return true
		}
	}
	return l.isTaken(id, held)
}

// addsSubpaths reports whether a holding is the holder's path, in its namespace, with subpaths that it lacks.
func addsSubpaths(holder *Holder, id link.ID, held link.DomainPath) bool {
	return holder.Link.Namespace() == id.Namespace() && holder.Same(held.Path) && held.Subpaths && !holder.Subpaths
}
