package ledger

import (
	"iter"

	"github.com/tidwall/btree"

	"shortlink.dev/shortlink/internal/link"
)

// Contents is all that a ledger publishes. It is kept in copy-on-write trees, so that a snapshot costs
// nothing and can be walked while the ledger changes.
type Contents struct {
	domains *btree.Map[string, *link.Domain]
	records *btree.BTreeG[packedRecord]
	// retired is by the name of the item.
	retired *btree.Map[string, *link.Retired]
	spent   *btree.Map[link.ID, int64]
	orphans *btree.Set[link.ID]
}

func newContents() Contents {
	return Contents{
		domains: &btree.Map[string, *link.Domain]{},
		records: btree.NewBTreeGOptions(func(a, b packedRecord) bool { return a.id() < b.id() }, btree.Options{NoLocks: true}),
		retired: &btree.Map[string, *link.Retired]{},
		spent:   &btree.Map[link.ID, int64]{},
		orphans: &btree.Set[link.ID]{},
	}
}

// Snapshot returns the contents as they are now. Any goroutine may read it.
func (l *Ledger) Snapshot() *Contents {
	return &Contents{
		domains: l.domains.Copy(),
		records: l.records.Copy(),
		retired: l.retired.Copy(),
		spent:   l.spent.Copy(),
		orphans: l.orphans.Copy(),
	}
}

// Domain returns a domain, or nil.
func (c *Contents) Domain(name string) *link.Domain {
	domain, _ := c.domains.Get(name)
	return domain
}

// Domains yields every domain, in the order of their names.
func (c *Contents) Domains() iter.Seq2[string, *link.Domain] { return c.domains.Scan }

// Record returns a link's record, or nil.
func (c *Contents) Record(id link.ID) *link.Record { return c.packed(id).unpack() }

func (c *Contents) packed(id link.ID) packedRecord {
	packed, _ := c.records.Get(packedRecord{text: string(id)})
	return packed
}

// Records yields every record, in the order of the links.
func (c *Contents) Records() iter.Seq2[link.ID, *link.Record] {
	return func(yield func(link.ID, *link.Record) bool) {
		c.records.Scan(func(packed packedRecord) bool { return yield(packed.id(), packed.unpack()) })
	}
}

// ShortLinks is Records without the entries of sets, which it does not have to unpack.
func (c *Contents) ShortLinks() iter.Seq2[link.ID, *link.Record] {
	return func(yield func(link.ID, *link.Record) bool) {
		c.records.Scan(func(packed packedRecord) bool {
			return packed.id().IsEntry() || yield(packed.id(), packed.unpack())
		})
	}
}

// Spent returns how many of a link's MaxClicks are known to be used.
func (c *Contents) Spent(id link.ID) int64 {
	spent, _ := c.spent.Get(id)
	return spent
}

// Orphaned reports whether a link has a record but has not been seen under the present origin.
func (c *Contents) Orphaned(id link.ID) bool { return c.orphans.Contains(id) }

// Orphans returns the orphaned links in order.
func (c *Contents) Orphans() []link.ID { return c.orphans.Keys() }

// OrphanCount counts them.
func (c *Contents) OrphanCount() int { return c.orphans.Len() }

// RetiredCount counts the retired paths.
func (c *Contents) RetiredCount() int { return c.retired.Len() }

// Len counts the items.
func (c *Contents) Len() int {
	return c.domains.Len() + c.records.Len() + c.retired.Len() + c.spent.Len()
}

// Has reports whether there is an item.
func (c *Contents) Has(key link.Key) (found bool) {
	switch key.Kind {
	case link.KindDomain:
		_, found = c.domains.Get(key.Name)
	case link.KindLink:
		found = c.packed(link.ID(key.Name)).exists()
	case link.KindRetired:
		_, found = c.retired.Get(key.Name)
	case link.KindCounter:
		_, found = c.spent.Get(link.ID(key.Name))
	}
	return found
}
