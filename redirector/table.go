package redirector

import (
	"log/slog"
	"strings"
	"sync"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/store"
)

// site is one domain's paths.
type site struct {
	name string
	// domain is nil until its item arrives.
	domain       *link.Domain
	codes, slugs index
	counters     *answerCounters
}

// table is every link, indexed for lookup. Only the mirror writes to it.
type table struct {
	mu      sync.RWMutex
	entries index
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
	t := &table{sites: map[string]*site{}, domains: map[string]*link.Domain{}, previous: previous}
	if previous == nil {
		t.previous = t
	}
	return t
}

// Len implements store.Sink.
func (t *table) Len() int { return t.entries.count + len(t.domains) }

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
	known := t.previous.entries.get([]byte(id)).entry
	t.remove(id)
	if data == "" {
		return nil
	}
	digest := digestOf(data)
	if known != nil && known.digest == digest {
		t.add(known)
		return nil
	}
	record, err := link.DecodeRecord(data)
	switch {
	case err == nil:
		t.add(newEntry(id, record, digest))
	case known != nil:
		t.add(known)
	default:
		t.add(newEntry(id, &link.Record{}, 0))
	}
	return err
}

func (t *table) add(e *entry) {
	t.entries.put(door{entry: e, place: byID})
	for d, held := range e.doors() {
		t.indexOf(held).put(d)
	}
}

func (t *table) remove(id link.ID) {
	old := t.entries.get([]byte(id))
	if old.entry == nil {
		return
	}
	t.entries.remove(old)
	for d, held := range old.entry.doors() {
		t.indexOf(held).remove(d) // The path's next holder may have arrived first, and then stays.
	}
}

func (t *table) indexOf(held link.Holding) *index {
	if held.Exact {
		return &t.site(held.Domain).codes
	}
	return &t.site(held.Domain).slugs
}

func (t *table) site(name string) *site {
	if t.sites[name] == nil {
		name = strings.Clone(name)
		t.sites[name] = &site{name: name, counters: countersFor(name)}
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
