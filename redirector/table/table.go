// Package table keeps every link in memory, indexed for lookup.
package table

import (
	"log/slog"
	"strings"
	"sync"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/resolve"
	"shortlink.dev/shortlink/internal/store"
)

// Table is every link and domain. One goroutine writes to it, and any may call Find.
type Table struct {
	mu      sync.RWMutex
	entries index
	sites   map[string]*site
	// domains has nil for one that could not be decoded.
	domains map[string]*link.Domain
	hosts   resolve.Hosts[*site]

	// previous is the table to take unchanged and undecodable items from.
	previous *Table
	// Damaged is set when an item could not be decoded.
	Damaged bool
}

// New returns an empty table. Until Detach, it takes unchanged and undecodable items from the previous one, if any.
func New(previous *Table) *Table {
	t := &Table{sites: map[string]*site{}, domains: map[string]*link.Domain{}, previous: previous}
	if previous == nil {
		t.previous = t
	}
	return t
}

// Detach lets go of the previous table.
func (t *Table) Detach() { t.previous = t }

// Links counts the links.
func (t *Table) Links() int {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.entries.count
}

// Len implements store.Sink.
func (t *Table) Len() int { return t.entries.count + len(t.domains) }

// Put implements store.Sink. An item that cannot be decoded keeps its last good value.
func (t *Table) Put(item store.Item) {
	var err error
	if item.Kind == store.KindDomain {
		err = t.putDomain(item.Name, item.Data)
	} else {
		err = t.putLink(link.ID(item.Name), item.Data)
	}
	if err != nil {
		t.Damaged = true
		slog.Error("cannot decode a record in Redis; asking the manager to repair it", "record", item.String(), "error", err)
	}
}

// Apply makes one change visible at once.
func (t *Table) Apply(change store.Change) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, item := range change.Items {
		t.Put(item)
	}
}

func (t *Table) putLink(id link.ID, data string) error {
	known := t.previous.entries.get([]byte(id)).Entry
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

func (t *Table) add(e *Entry) {
	t.entries.put(Holding{Entry: e, place: byID})
	for h, held := range e.holdings() {
		t.indexOf(held).put(h)
	}
}

func (t *Table) remove(id link.ID) {
	old := t.entries.get([]byte(id))
	if old.Entry == nil {
		return
	}
	t.entries.remove(old)
	for h, held := range old.Entry.holdings() {
		t.indexOf(held).remove(h) // The path's next holder may have arrived first, and then stays.
	}
}

func (t *Table) indexOf(held link.Holding) *index {
	if held.Exact {
		return &t.site(held.Domain).codes
	}
	return &t.site(held.Domain).slugs
}

func (t *Table) site(name string) *site {
	if t.sites[name] == nil {
		name = strings.Clone(name)
		t.sites[name] = &site{answers: countersFor(name)}
	}
	return t.sites[name]
}

func (t *Table) putDomain(name, data string) (err error) {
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

func (t *Table) indexHosts() {
	t.hosts = resolve.NewHosts(t.domains, func(name string) *site {
		s := t.site(name)
		s.domain = t.domains[name]
		return s
	})
}
