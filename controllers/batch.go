package controllers

import (
	"cmp"
	"maps"
	"slices"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/store"
)

// batch brings Redis up to one version of the ledger.
type batch struct {
	items   []store.Item
	version uint64
	// size counts the ledger's items at that version.
	size int
}

// adopt starts the publisher on a loaded state.
func (p *publisher) adopt(loaded *state) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.state = loaded
	p.version++ // Nothing counts as written until the repair has finished.
	p.collect()
	p.announce()
	p.wakeAll() // A link deleted just after the loader listed it may bring no event.
}

// pending returns what has changed since the last write.
func (p *publisher) pending() batch {
	p.mu.Lock()
	defer p.mu.Unlock()
	var items []store.Item
	for key := range p.unwritten {
		items = append(items, p.item(key))
	}
	return p.batchOf(items)
}

// difference returns what turns a copy of Redis into the ledger, and how many of those items no change explains.
func (p *publisher) difference(stored snapshot) (b batch, unexplained int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var items []store.Item
	compare := func(key store.Key) {
		if item := p.item(key); item.Data != stored[key] {
			items = append(items, item)
			if p.unwritten[key] == 0 {
				unexplained++
			}
		}
		delete(stored, key)
	}
	for name := range p.state.book.Domains() {
		compare(domainKey(name))
	}
	for id := range p.state.book.Records() {
		compare(linkKey(id))
	}
	for key := range stored {
		compare(key)
	}
	return p.batchOf(items), unexplained
}

// batchOf puts domains before their links, and otherwise keeps the order of the changes, in case it is split.
func (p *publisher) batchOf(items []store.Item) batch {
	slices.SortFunc(items, func(a, b store.Item) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(p.unwritten[a.Key], p.unwritten[b.Key]))
	})
	return batch{items: items, version: p.version, size: p.state.book.Len()}
}

func (p *publisher) item(key store.Key) store.Item {
	item := store.Item{Key: key}
	if key.Kind == store.KindDomain {
		if domain := p.state.book.Domain(key.Name); domain != nil {
			item.Data = domain.Encode()
		}
	} else if record := p.state.book.Record(link.ID(key.Name)); record != nil {
		item.Data = record.Encode()
		if route := record.Route; route != nil && route.MaxClicks != 0 {
			item.Spent = &route.Spent
		}
	}
	return item
}

// confirm notes that Redis has a batch.
func (p *publisher) confirm(b batch) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.unwritten, func(_ store.Key, version uint64) bool { return version <= b.version })
	if len(p.unwritten) == 0 {
		p.unwritten = map[store.Key]uint64{} // An emptied map stays as slow to walk as it was when full.
	}
	p.written = b.version
	p.announce()
}

// snapshot is a copy of the items in Redis.
type snapshot map[store.Key]string

func (s snapshot) Put(item store.Item) {
	if s[item.Key] = item.Data; item.Data == "" {
		delete(s, item.Key)
	}
}

func (s snapshot) Len() int { return len(s) }
