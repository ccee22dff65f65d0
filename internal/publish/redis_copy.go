package publish

import (
	"encoding/binary"
	"hash/maphash"

	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
)

// redisCopy is the items in Redis. It keeps only a digest of each, unless they are wanted whole.
type redisCopy struct {
	items map[link.Key]string
	whole bool
}

var digestSeed = maphash.MakeSeed()

// shorten returns a digest of an item's data. A counter stays as it is, since it may rightly be ahead.
func shorten(item link.Item) string {
	if item.Kind == link.KindCounter {
		return item.Data
	}
	return string(binary.LittleEndian.AppendUint64(nil, maphash.String(digestSeed, item.Data)))
}

// Put implements store.Sink.
func (c *redisCopy) Put(item link.Item) {
	switch {
	case item.Data == "":
		delete(c.items, item.Key)
	case c.whole:
		c.items[item.Key] = item.Data
	default:
		c.items[item.Key] = shorten(item)
	}
}

// Len implements store.Sink.
func (c *redisCopy) Len() int { return len(c.items) }

// drain yields the whole items once, and keeps their digests.
func (c *redisCopy) drain(yield func(link.Item) bool) {
	c.whole = false
	wanted := true
	for key, data := range c.items {
		item := link.Item{Key: key, Data: data}
		c.items[key], wanted = shorten(item), wanted && yield(item)
	}
}

// take removes an item, and reports whether it was as the ledger has it.
func (c *redisCopy) take(key link.Key, contents *ledger.Contents) bool {
	stored, found := c.items[key]
	if !found {
		return false
	}
	delete(c.items, key)
	return link.Item{Key: key, Data: shorten(contents.Item(key))}.Satisfies(stored)
}
