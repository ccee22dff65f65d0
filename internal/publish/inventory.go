package publish

import (
	"hash/maphash"

	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
)

var keySeed = maphash.MakeSeed()

// inventory is a store.Sink that remembers what a scan of Redis returned. It keeps hashes of the keys and the data, because a copy
// would take ten times the memory.
type inventory struct {
	digests map[uint64]link.Digest
	// counters has the data of the counters, because a counter in Redis may be ahead of the ledger's.
	counters map[link.Key]string
}

func newInventory(size int) *inventory {
	return &inventory{digests: make(map[uint64]link.Digest, size), counters: map[link.Key]string{}}
}

func hashOf(key link.Key) uint64 { return maphash.Comparable(keySeed, key) }

// Put implements store.Sink.
func (v *inventory) Put(item link.Item) {
	if item.Data == "" {
		v.remove(item.Key)
		return
	}
	v.digests[hashOf(item.Key)] = item.Digest()
	if item.Kind == link.KindCounter {
		v.counters[item.Key] = item.Data
	}
}

// Len implements store.Sink.
func (v *inventory) Len() int { return len(v.digests) }

func (v *inventory) has(key link.Key) bool {
	_, found := v.digests[hashOf(key)]
	return found
}

func (v *inventory) remove(key link.Key) { delete(v.digests, hashOf(key)) }

// checkOff returns the ledger's items that are wrong in Redis or missing from it. It removes all of the ledger's items from the
// inventory, which is then left with the strays: the items that Redis should not have.
func (v *inventory) checkOff(contents *ledger.Contents) (differing []link.Key) {
	for key, digest := range contents.Digests(ledger.Published) {
		hash := hashOf(key)
		stored, found := v.digests[hash]
		delete(v.digests, hash)
		isAhead := key.Kind == link.KindCounter && contents.Item(key, ledger.Published).Satisfies(v.counters[key])
		if !found || stored != digest && !isAhead {
			differing = append(differing, key)
		}
	}
	return differing
}
