package ledger

import (
	"iter"

	"github.com/tidwall/btree"

	"shortlink.dev/shortlink/internal/link"
)

// Storage selects one of the two places where items are stored.
type Storage int

const (
	// Published is the table in Redis.
	Published Storage = iota
	// Archived is the archive. It has no routes and no counters, because those can be rebuilt from the objects.
	Archived
)

func (s Storage) of(entry link.SimpleEntry) link.SimpleEntry {
	if s == Archived {
		return entry.WithoutRoute()
	}
	return entry
}

// Item returns an item as it is stored. Its data is empty if there is no such item.
func (c *Contents) Item(key link.Key, storage Storage) link.Item {
	item := link.Item{Key: key}
	switch key.Kind {
	case link.KindDomain:
		if domain := c.Domain(key.Name); domain != nil {
			item.Data = domain.Encode()
		}
	case link.KindLink:
		item.Data = c.packed(link.ID(key.Name)).encode(storage)
	case link.KindRetired:
		if retired, found := c.retired.Get(key.Name); found {
			item.Data = retired.Encode()
		}
	case link.KindCounter:
		if spent, found := c.spent.Get(link.ID(key.Name)); found && storage == Published {
			item.Data = link.EncodeCounter(spent)
		}
	}
	return item
}

// Digests yields the key and the digest of every item that a storage holds.
func (c *Contents) Digests(storage Storage) iter.Seq2[link.Key, link.Digest] {
	return func(yield func(link.Key, link.Digest) bool) {
		for key := range concat([]iter.Seq[link.Key]{
			keysOf(link.KindDomain, c.domains), keysOf(link.KindCounter, c.spent), keysOf(link.KindRetired, c.retired),
		}) {
			if item := c.Item(key, storage); item.Data != "" && !yield(key, item.Digest()) {
				return
			}
		}
		c.records.Scan(func(packed packedRecord) bool { return yield(packed.id().Key(), packed.digest(storage)) })
	}
}

// DigestOfRecords returns one digest for some records in their published form. Their order does not matter.
func (c *Contents) DigestOfRecords(ids []link.ID) (sum link.Digest) {
	for _, id := range ids {
		sum += c.packed(id).digest(Published)
	}
	return sum
}

// DigestsOfSets returns DigestOfRecords for the members of each set. It reads the records in order, which for all sets is
// several times as fast as looking each one up.
func (c *Contents) DigestsOfSets() map[SetKey]link.Digest {
	sums := map[SetKey]link.Digest{}
	var buffer link.RecordBuffer
	for packed := range c.records.Scan {
		for _, set := range packed.unpackPaths(&buffer).Sets {
			sums[SetKey{packed.id().Namespace(), set}] += packed.digest(Published)
		}
	}
	return sums
}

func keysOf[Name ~string, Value any](kind link.Kind, items *btree.Map[Name, Value]) iter.Seq[link.Key] {
	return func(yield func(link.Key) bool) {
		items.Scan(func(name Name, _ Value) bool { return yield(link.Key{Kind: kind, Name: string(name)}) })
	}
}

// concat yields the values of each sequence in turn.
func concat[T any](sequences []iter.Seq[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, sequence := range sequences {
			for value := range sequence {
				if !yield(value) {
					return
				}
			}
		}
	}
}
