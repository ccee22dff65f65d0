package durable

import (
	"cmp"
	"hash/maphash"
	"slices"

	"shortlink.dev/shortlink/internal/link"
)

// keyHash stands for a key, whose text would take five times the memory. The seed is random, and among a million items a
// collision happens in about one process out of thirty million.
type keyHash uint64

var keySeed = maphash.MakeSeed()

func hashOf(key link.Key) keyHash { return keyHash(maphash.Comparable(keySeed, key)) }

// itemPlace is where an item is, and what it was put as.
type itemPlace struct {
	page *page
	data link.Digest
}

// page is what one ConfigMap should hold. It is unpacked only from a change until it is written.
type page struct {
	name string
	// resourceVersion is empty if the ConfigMap does not exist.
	resourceVersion string
	packed          []byte
	unpacked        map[link.Key]string
	count, bytes    int
	// dirty is true if the ConfigMap is out of date. grown is true if the page has an item that the ConfigMap does not.
	dirty, grown bool
}

func (p *page) items() []link.Item {
	if p.unpacked == nil {
		items, _ := unpack(p.packed) // It was packed here, or has been unpacked before.
		return items
	}
	items := make([]link.Item, 0, len(p.unpacked))
	for key, data := range p.unpacked {
		items = append(items, link.Item{Key: key, Data: data})
	}
	slices.SortFunc(items, func(a, b link.Item) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name)) })
	return items
}

func (p *page) unpack() {
	if p.unpacked != nil {
		return
	}
	items := p.items()
	p.packed = nil
	p.unpacked = make(map[link.Key]string, len(items))
	for _, item := range items {
		p.unpacked[item.Key] = item.Data
	}
}

func (p *page) pack() {
	if p.unpacked != nil {
		p.packed = pack(p.items())
		p.unpacked = nil
	}
}

func (p *page) remove(key link.Key) {
	p.unpack()
	p.bytes -= len(key.Name) + len(p.unpacked[key])
	p.count--
	delete(p.unpacked, key)
	p.dirty = true
}

func (p *page) add(item link.Item) {
	p.unpack()
	p.bytes += len(item.Name) + len(item.Data)
	p.count++
	p.unpacked[item.Key] = item.Data
}
