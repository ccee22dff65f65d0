package publish

import (
	"cmp"
	"maps"
	"slices"

	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
)

// keySet numbers keys in the order in which they first changed.
type keySet map[link.Key]int

func (s keySet) add(key link.Key) {
	if _, found := s[key]; !found {
		s[key] = len(s)
	}
}

// batch brings Redis up to one version of the ledger.
type batch struct {
	items   []link.Item
	version uint64
	// size counts the ledger's items at that version.
	size int
}

// backlog is what Redis lacks of one version of the ledger.
type backlog struct {
	keys     keySet
	contents *ledger.Contents
	version  uint64
}

// takeBacklog returns what has changed since it was last called. If writing that fails, a repair makes up for it.
func (p *Publisher) takeBacklog() backlog {
	p.mu.Lock()
	defer p.unlock()
	keys := p.unwritten
	p.unwritten = keySet{}
	return backlog{keys: keys, contents: p.ledger.Snapshot(), version: p.version}
}

// peekBacklog is takeBacklog that leaves the changes for the next write.
func (p *Publisher) peekBacklog() backlog {
	p.mu.Lock()
	defer p.unlock()
	return backlog{keys: maps.Clone(p.unwritten), contents: p.ledger.Snapshot(), version: p.version}
}

// takeUnsaved returns the keys that the archive lacks, the contents if they are loaded, and where Redis stands.
func (p *Publisher) takeUnsaved() (keySet, *ledger.Contents, link.Position) {
	p.mu.Lock()
	defer p.unlock()
	if p.ledger == nil {
		return nil, nil, link.Position{}
	}
	keys := p.unsaved
	p.unsaved = keySet{}
	return keys, p.ledger.Snapshot(), p.position
}

// setPosition notes where the last write left Redis.
func (p *Publisher) setPosition(position link.Position) {
	p.mu.Lock()
	defer p.unlock()
	p.position = position
}

// changes returns the items that have changed.
func (b backlog) changes() batch {
	items := make([]link.Item, 0, len(b.keys))
	for key := range b.keys {
		items = append(items, b.contents.Item(key))
	}
	return b.batchOf(items)
}

// difference returns what turns a copy of Redis into the ledger. It empties the copy.
func (b backlog) difference(stored redisCopy) batch {
	var items []link.Item
	compare := func(key link.Key) {
		if item := b.contents.Item(key); !item.Satisfies(stored[key]) {
			items = append(items, item)
		}
		delete(stored, key)
	}
	for key := range b.contents.Keys() {
		compare(key)
	}
	for key := range stored {
		compare(key)
	}
	return b.batchOf(items)
}

// batchOf orders the items so that a reader sees no gap if the batch is split.
func (b backlog) batchOf(items []link.Item) batch {
	slices.SortFunc(items, func(x, y link.Item) int {
		return cmp.Or(cmp.Compare(stage(x), stage(y)), cmp.Compare(b.keys[x.Key], b.keys[y.Key]))
	})
	return batch{items: items, version: b.version, size: b.contents.Len()}
}

// stage puts first what links depend on, then the links, and last what is removed.
func stage(item link.Item) int {
	switch {
	case item.Data == "":
		return 2
	case item.Kind == link.KindLink:
		return 1
	}
	return 0
}

// redisCopy is the items in Redis.
type redisCopy map[link.Key]string

func (c redisCopy) Put(item link.Item) {
	if item.Data == "" {
		delete(c, item.Key)
		return
	}
	c[item.Key] = item.Data
}

func (c redisCopy) Len() int { return len(c) }

func (c redisCopy) items() []link.Item {
	items := make([]link.Item, 0, len(c))
	for key, data := range c {
		items = append(items, link.Item{Key: key, Data: data})
	}
	return items
}
