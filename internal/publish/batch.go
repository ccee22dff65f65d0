package publish

import (
	"cmp"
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

// pending returns what has changed since the last write.
func (p *Publisher) pending() batch {
	p.mu.Lock()
	defer p.mu.Unlock()
	var items []store.Item
	for key := range p.unwritten {
		items = append(items, p.item(key))
	}
	return p.batchOf(items)
}

// difference returns what turns a copy of Redis into the ledger, and how many of those items no change explains.
func (p *Publisher) difference(stored snapshot) (b batch, unexplained int) {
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
	for name := range p.ledger.Domains() {
		compare(domainKey(name))
	}
	for id := range p.ledger.Records() {
		compare(linkKey(id))
	}
	for key := range stored {
		compare(key)
	}
	return p.batchOf(items), unexplained
}

// batchOf puts domains before their links, and otherwise keeps the order of the changes, in case it is split.
func (p *Publisher) batchOf(items []store.Item) batch {
	slices.SortFunc(items, func(a, b store.Item) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(p.unwritten[a.Key], p.unwritten[b.Key]))
	})
	return batch{items: items, version: p.version, size: p.ledger.Len()}
}

func (p *Publisher) item(key store.Key) store.Item {
	item := store.Item{Key: key}
	if key.Kind == store.KindDomain {
		if domain := p.ledger.Domain(key.Name); domain != nil {
			item.Data = domain.Encode()
		}
	} else if record := p.ledger.Record(link.ID(key.Name)); record != nil {
		item.Data = record.Encode()
		if route := record.Route; route != nil && route.MaxClicks != 0 {
			item.Spent = &route.Spent
		}
	}
	return item
}

// markWritten notes that Redis has every change up to a version.
func (p *Publisher) markWritten(version uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.unwritten = withoutVersionsUpTo(p.unwritten, version, nil)
}

// snapshot is a copy of the items in Redis.
type snapshot map[store.Key]string

func (s snapshot) Put(item store.Item) {
	if s[item.Key] = item.Data; item.Data == "" {
		delete(s, item.Key)
	}
}

func (s snapshot) Len() int { return len(s) }
