package table

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"
)

func TestTheIndexAgreesWithAMap(t *testing.T) {
	for _, keys := range []int{1, 5, 14, 200} {
		// Two entries have each key.
		random, entries := rand.New(rand.NewPCG(1, 0)), append(someEntries(keys), someEntries(keys)...)
		var x index
		want := map[string]*Entry{}
		for step := range 3000 {
			h := Holding{Entry: entries[random.IntN(len(entries))]}
			if random.IntN(2) == 0 {
				x.put(h)
				want[h.key()] = h.Entry
			} else {
				x.remove(h)
				maps.DeleteFunc(want, func(_ string, e *Entry) bool { return e == h.Entry })
			}
			for _, e := range entries[:keys] {
				if key := (Holding{Entry: e}).key(); x.get([]byte(key)).Entry != want[key] || x.count != len(want) {
					t.Fatalf("with %d keys, %q is wrong after step %d", keys, key, step)
				}
			}
		}
	}
}

func TestKeysWithOneHashStayApart(t *testing.T) {
	var x index
	entries := someEntries(2)
	x.put(Holding{Entry: entries[0]})
	at, _ := x.seek([]byte("c0"))
	x.slots[at].Entry = entries[1] // As if c1 had the hash of c0.
	if x.get([]byte("c0")).Entry != nil {
		t.Error("c0 leads to the link of c1")
	}
}

func someEntries(count int) (entries []*Entry) {
	for i := range count {
		entries = append(entries, newEntry(fmt.Sprint("a/", i), fmt.Sprint("c", i), nil, "", &options{}))
	}
	return entries
}
