package ledger

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"shortlink.dev/shortlink/internal/link"
)

// loaded is one source's items, decoded and less what the ledger has a better word on.
type loaded struct {
	domains map[string]*link.Domain
	links   []link.ID
	records map[link.ID]*link.Record
	retired []*link.Retired
	spent   map[link.ID]int64
}

// Load takes in stored items of any released format. Load the newest source first: a later one only fills in
// what the ledger lacks, and never against another namespace's paths. Items that cannot be decoded are left
// out, and named in the error.
func (l *Ledger) Load(items []link.Item, now time.Time) error {
	source := &loaded{domains: map[string]*link.Domain{}, records: map[link.ID]*link.Record{}, spent: map[link.ID]int64{}}
	var failures []error
	for _, item := range items {
		if err := l.sift(source, item, now); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", item.Key, err))
		}
	}
	for name, domain := range source.domains {
		l.SetDomain(name, domain)
	}
	slices.Sort(source.links)
	for _, id := range source.links {
		// An interrupted repair can leave two records with one path. Restore gives it to the one whose status has it.
		l.putRecord(id, source.records[id].Without(func(held link.Holding) bool {
			holder := l.liveHolder(held.Domain, held.Path)
			return holder != nil && holder.Link != id
		}))
	}
	for _, retired := range source.retired {
		l.putRetired(retired)
	}
	for id, spent := range source.spent {
		l.RaiseSpent(id, spent)
	}
	return errors.Join(failures...)
}

func (l *Ledger) sift(source *loaded, item link.Item, now time.Time) error {
	if !item.InFormat1() {
		return l.siftCurrent(source, item, l.contradicts, now)
	}
	migrated, err := link.Migrate(item)
	for _, part := range migrated {
		// Format 1 let paths of two namespaces overlap, so there an overlap is no sign of stale data.
		err = errors.Join(err, l.siftCurrent(source, part, l.isTaken, now))
	}
	return err
}

func (l *Ledger) siftCurrent(source *loaded, item link.Item, outdated func(link.ID, link.Holding) bool, now time.Time) error {
	switch id := link.ID(item.Name); item.Kind {
	case link.KindDomain:
		domain, err := link.DecodeDomain(item.Data)
		if err == nil && l.Domain(item.Name) == nil {
			source.domains[item.Name] = domain
		}
		return err
	case link.KindLink:
		record, err := link.DecodeRecord(item.Data)
		if err == nil {
			l.siftRecord(source, id, record, outdated, now)
		}
		return err
	case link.KindRetired:
		retired, err := link.DecodeRetired(item.Data)
		if err == nil && !outdated(retired.Link, retired.Holding) {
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

func (l *Ledger) siftRecord(source *loaded, id link.ID, stored *link.Record, outdated func(link.ID, link.Holding) bool, now time.Time) {
	known := l.Record(id)
	record := stored.Without(func(held link.Holding) bool { return known.Has(held) || outdated(id, held) })
	if known != nil {
		// The newer record stands. What only the older one has was given up since, or is about to be claimed again.
		for held := range record.Holdings() {
			source.retired = append(source.retired, &link.Retired{Holding: held, Link: id, At: now.Unix()})
		}
		if known.Route != nil || stored.Route == nil {
			return
		}
		record = new(*known)
		record.Route = stored.Route
	} else if record.Code == "" && len(record.Slugs) == 0 && l.Known(id) {
		return // The newer source has it as deleted.
	}
	source.links, source.records[id] = append(source.links, id), record
}

// isTaken reports whether the ledger already says who has all of a holding, or gives its path to another link.
func (l *Ledger) isTaken(id link.ID, held link.Holding) bool {
	for holder := range l.nearby(holdingOf(held.Domain, held.Path)) {
		covered := holder.Includes(held.Path) && (holder.Subpaths || !held.Subpaths)
		if holder.Link == id && covered || holder.Link != id && holder.Clashes(held.Path) && !addsSubpaths(holder, id, held) {
			return true
		}
	}
	return false
}

// contradicts is isTaken, or an overlap with another namespace.
func (l *Ledger) contradicts(id link.ID, held link.Holding) bool {
	for holder := range l.nearby(held) {
		if holder.Link.Namespace() != id.Namespace() && l.standsInTheWay(holder, id, held) {
			return true
		}
	}
	return l.isTaken(id, held)
}

// addsSubpaths reports whether a holding is the holder's path, in its namespace, with subpaths that it lacks.
func addsSubpaths(holder *Holder, id link.ID, held link.Holding) bool {
	return holder.Link.Namespace() == id.Namespace() && holder.Same(held.Path) && held.Subpaths && !holder.Subpaths
}
