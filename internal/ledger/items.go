package ledger

import (
	"iter"

	"github.com/tidwall/btree"

	"shortlink.dev/shortlink/internal/link"
)

// Form selects one of the two ways in which items are stored.
type Form int

const (
	// Published is the form in Redis.
	Published Form = iota
	// Archived is the form in the archive. It has no routes and no counters, because those can be rebuilt from the objects.
	Archived
)

func (f Form) of(entry link.SimpleEntry) link.SimpleEntry {
	if f == Archived {
		return entry.WithoutRoute()
	}
	return entry
}

// Item returns an item as it is stored. Its data is empty if there is no such item.
func (c *Contents) Item(key link.Key, form Form) link.Item {
	item := link.Item{Key: key}
	switch key.Kind {
	case link.KindDomain:
		if domain := c.Domain(key.Name); domain != nil {
			item.Data = domain.Encode()
		}
	case link.KindLink:
		item.Data = c.packed(link.ID(key.Name)).encode(form)
	case link.KindRetired:
		if retired, found := c.retired.Get(key.Name); found {
			item.Data = retired.Encode()
		}
	case link.KindCounter:
		if spent, found := c.spent.Get(link.ID(key.Name)); found && form == Published {
			item.Data = link.EncodeCounter(spent)
		}
	}
	return item
}

// Digests yields the key and the digest of every item that is stored in a form.
func (c *Contents) Digests(form Form) iter.Seq2[link.Key, link.Digest] {
	return func(yield func(link.Key, link.Digest) bool) {
		for key := range concat([]iter.Seq[link.Key]{
			keysOf(link.KindDomain, c.domains), keysOf(link.KindCounter, c.spent), keysOf(link.KindRetired, c.retired),
		}) {
			if item := c.Item(key, form); item.Data != "" && !yield(key, item.Digest()) {
				return
			}
		}
		c.records.Scan(func(packed packedRecord) bool { return yield(packed.id().Key(), packed.digest(form)) })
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
