package redirector

import (
	"log/slog"
	"strings"
	"sync"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/store"
)

// door is one path to a link.
type door struct {
	entry *entry
	// path is the place of a live path among the entry's holdings.
	path              uint8
	retired, subpaths bool
}

// site is one domain's paths.
type site struct {
	name string
	// domain is nil until its item arrives.
	domain       *link.Domain
	codes, slugs map[string]door
	counters     *answerCounters
}

func (s *site) index(path link.Path) map[string]door {
	if path.Exact {
		return s.codes
	}
	return s.slugs
}

// table is every link, indexed for lookup. Only the mirror writes to it.
type table struct {
	mu      sync.RWMutex
	entries map[link.ID]*entry
	sites   map[string]*site
	// domains has nil for one that could not be decoded.
	domains map[string]*link.Domain
	hosts   map[string]*site
	// fallback answers the hosts that no domain has. It may be nil.
	fallback *site

	// previous is the table to take unchanged and undecodable items from.
	previous *table
	// damaged is set when an item could not be decoded.
	damaged bool
}

func newTable(previous *table) *table {
	t := &table{entries: map[link.ID]*entry{}, sites: map[string]*site{}, domains: map[string]*link.Domain{}, previous: previous}
	if previous == nil {
		t.previous = t
	}
	return t
}

// Len implements store.Sink.
func (t *table) Len() int { return len(t.entries) + len(t.domains) }

// Put implements store.Sink. An item that cannot be decoded keeps its last good value.
func (t *table) Put(item store.Item) {
	var err error
	if item.Kind == store.KindDomain {
		err = t.putDomain(item.Name, item.Data)
	} else {
		err = t.putLink(link.ID(item.Name), item.Data)
	}
	if err != nil {
		t.damaged = true
		slog.Error("cannot decode a record in Redis; asking the manager to repair it", "record", item.String(), "error", err)
	}
}

// apply makes one change visible at once.
func (t *table) apply(change store.Change) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, item := range change.Items {
		t.Put(item)
	}
}

func (t *table) putLink(id link.ID, data string) error {
	known := t.previous.entries[id]
	t.remove(id)
	if data == "" {
		return nil
	}
	if known != nil && known.digest == digestOf(data) {
		t.add(known)
		return nil
	}
	decoded, err := newEntry(id, data)
	switch {
	case err == nil:
		t.add(decoded)
	case known != nil:
		t.add(known)
	default:
		t.add(&entry{id: id})
	}
	return err
}

func (t *table) add(e *entry) {
	t.entries[e.id] = e
	var place uint8
	for held := range e.holdings() {
		t.site(held.Domain).index(held.Path)[held.Key()] = door{entry: e, path: place, retired: held.Retired(), subpaths: held.Subpaths}
		place++
	}
}

func (t *table) remove(id link.ID) {
	old := t.entries[id]
	if old == nil {
		return
	}
	delete(t.entries, id)
	for held := range old.holdings() {
		// The path's next holder may have arrived first.
		if index := t.site(held.Domain).index(held.Path); index[held.Key()].entry == old {
			delete(index, held.Key())
		}
	}
}

func (t *table) site(name string) *site {
	if t.sites[name] == nil {
		name = strings.Clone(name)
		t.sites[name] = &site{name: name, codes: map[string]door{}, slugs: map[string]door{}, counters: countersFor(name)}
	}
	return t.sites[name]
}

func (t *table) putDomain(name, data string) (err error) {
	defer t.indexHosts()
	if data == "" {
		delete(t.domains, name)
		return nil
	}
	domain, err := link.DecodeDomain(data)
	if err != nil {
		domain = t.previous.domains[name]
	}
	t.domains[name] = domain
	return err
}

func (t *table) indexHosts() {
	t.hosts, t.fallback = map[string]*site{}, nil
	allKnown := true
	for name, domain := range t.domains {
		if domain == nil {
			allKnown = false
			continue
		}
		t.site(name).domain = domain
		for _, host := range domain.Hosts {
			t.hosts[host] = t.site(name)
		}
	}
	// A host that is missing only through damage must not get another domain's links.
	if allKnown && t.domains[link.DefaultDomain] != nil {
		t.fallback = t.site(link.DefaultDomain)
	}
}
