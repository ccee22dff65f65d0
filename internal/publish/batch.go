package publish

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/store"
)

// keySet numbers keys in the order in which they first changed.
type keySet map[link.Key]int

func (s keySet) add(key link.Key) {
	if _, found := s[key]; !found {
		s[key] = len(s)
	}
}

func (s keySet) compare(a, b link.Key) int { return cmp.Compare(s[a], s[b]) }

const itemsAtOnce = 2000

// batch brings Redis up to one version of the ledger.
type batch struct {
	keys     []link.Key
	contents *ledger.Contents
	version  uint64
}

// backlog holds the changes in one version of the ledger that are not in Redis yet.
type backlog struct {
	keys     keySet
	contents *ledger.Contents
	version  uint64
}

// takeBacklog returns the changes since its last call. If they cannot be written, the next repair finds them again.
func (g *guard) takeBacklog() backlog {
	g.lock()
	defer g.unlock()
	keys := g.unwritten
	g.unwritten = keySet{}
	return backlog{keys: keys, contents: g.ledger.Snapshot(), version: g.version}
}

// returnBacklog undoes takeBacklog. The changes keep their place ahead of any that were made since.
func (g *guard) returnBacklog(taken backlog) {
	g.lock()
	defer g.unlock()
	later := g.unwritten
	g.unwritten = taken.keys
	for _, key := range slices.SortedFunc(maps.Keys(later), later.compare) {
		g.unwritten.add(key)
	}
}

// peekBacklog is takeBacklog that leaves the changes for the next write.
func (g *guard) peekBacklog() backlog {
	g.lock()
	defer g.unlock()
	return backlog{keys: maps.Clone(g.unwritten), contents: g.ledger.Snapshot(), version: g.version}
}

// takeUnsaved returns the keys that are not in the archive yet, a snapshot of the ledger, and the position of the last write to
// Redis. The snapshot is nil until the ledger is loaded.
func (g *guard) takeUnsaved() (keySet, *ledger.Contents, link.Position) {
	g.lock()
	defer g.unlock()
	if g.ledger == nil {
		return nil, nil, link.Position{}
	}
	keys := g.unsaved
	g.unsaved = keySet{}
	return keys, g.ledger.Snapshot(), g.position
}

// setPosition notes where the last write left Redis.
func (g *guard) setPosition(position link.Position) {
	g.lock()
	defer g.unlock()
	g.position = position
}

// changes returns the items that have changed.
func (b backlog) changes() batch { return b.batchOf(maps.Keys(b.keys)) }

// batchOf orders items so that a reader sees no gap if the batch is split: first what links depend on, then the
// links, and last what is removed. Each of the three is in the order of its changes.
func (b backlog) batchOf(keys iter.Seq[link.Key]) batch {
	var dependencies, links, removals []link.Key
	for key := range keys {
		switch {
		case !b.contents.Has(key):
			removals = append(removals, key)
		case key.Kind == link.KindLink:
			links = append(links, key)
		default:
			dependencies = append(dependencies, key)
		}
	}
	for _, part := range [][]link.Key{dependencies, links, removals} {
		slices.SortFunc(part, b.keys.compare)
	}
	return batch{keys: slices.Concat(dependencies, links, removals), contents: b.contents, version: b.version}
}

// writeTo encodes the items as it goes, since there may be millions.
func (b batch) writeTo(ctx context.Context, table *store.Writer) error {
	for keys := range slices.Chunk(b.keys, itemsAtOnce) {
		items := make([]link.Item, len(keys))
		for i, key := range keys {
			items[i] = b.contents.Item(key, ledger.Published)
		}
		if err := table.Write(ctx, items); err != nil {
			return err
		}
	}
	return nil
}

// loadRestoredItems adds items from restored archive pages to the ledger, unless the ledger has newer data.
func (g *guard) loadRestoredItems(items []link.Item) error {
	g.lock()
	defer g.unlock()
	for _, item := range items {
		g.unsaved.add(item.Key)
	}
	g.deferred = append(g.deferred, g.options.WakeDomains)
	return g.ledger.Load(slices.Values(items), g.now())
}
