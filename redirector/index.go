package redirector

import "hash/maphash"

var hashSeed = maphash.MakeSeed()

// index finds doors by their keys. It is a hash table with linear probing, and leaves the keys in the entries.
// Beside a Go map it takes half the memory, and a lookup misses the processor's cache half as often.
type index struct {
	slots []door
	count int
}

// get returns the zero door for a key that is not there.
func (x *index) get(key []byte) door {
	if x.count == 0 {
		return door{}
	}
	at, _ := x.seek(key)
	return x.slots[at]
}

// put replaces any door with the same key.
func (x *index) put(d door) {
	if x.count >= len(x.slots)*3/4 {
		x.grow()
	}
	at, hash := x.seek([]byte(d.key()))
	if x.slots[at].entry == nil {
		x.count++
	}
	d.hash = hash
	x.slots[at] = d
}

// remove does nothing if the door's key now leads to another entry.
func (x *index) remove(d door) {
	if x.count == 0 {
		return
	}
	gap, _ := x.seek([]byte(d.key()))
	if x.slots[gap].entry != d.entry {
		return
	}
	x.slots[gap] = door{}
	x.count--
	// A search stops at a gap, so the doors that follow it are placed again.
	for at := x.next(gap); x.slots[at].entry != nil; at = x.next(at) {
		moved := x.slots[at]
		x.slots[at] = door{}
		x.place(moved)
	}
}

// seek returns the slot that has the key, or else the empty one where it belongs.
func (x *index) seek(key []byte) (at int, hash uint32) {
	hash = uint32(maphash.Bytes(hashSeed, key))
	for at = x.home(hash); ; at = x.next(at) {
		if d := &x.slots[at]; d.entry == nil || d.hash == hash && d.key() == string(key) {
			return at, hash
		}
	}
}

func (x *index) grow() {
	old := x.slots
	x.slots = make([]door, len(old)*3/2+8)
	for _, d := range old {
		if d.entry != nil {
			x.place(d)
		}
	}
}

func (x *index) place(d door) {
	at := x.home(d.hash)
	for x.slots[at].entry != nil {
		at = x.next(at)
	}
	x.slots[at] = d
}

// home scales a hash to the number of slots.
func (x *index) home(hash uint32) int { return int(uint64(hash) * uint64(len(x.slots)) >> 32) }

func (x *index) next(at int) int {
	if at+1 == len(x.slots) {
		return 0
	}
	return at + 1
}
