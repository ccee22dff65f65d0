package redirector

import (
	"math/rand/v2"
	"testing"
)

func TestTheIndexAgreesWithAMap(t *testing.T) {
	for _, keys := range []int{1, 5, 14, 200} {
		// Two entries have each key.
		random, entries := rand.New(rand.NewPCG(1, 0)), append(someEntries(keys), someEntries(keys)...)
		var x index
		want := map[string]*entry{}
		for step := range 3000 {
			if d := (door{entry: entries[random.IntN(len(entries))]}); random.IntN(2) == 0 {
				x.put(d)
				want[d.key()] = d.entry
			} else if x.remove(d); want[d.key()] == d.entry {
				delete(want, d.key())
			}
			for _, e := range entries[:keys] {
				if key := (door{entry: e}).key(); x.get([]byte(key)).entry != want[key] || x.count != len(want) {
					t.Fatalf("with %d keys, %q is wrong after step %d", keys, key, step)
				}
			}
		}
	}
}

func TestKeysWithOneHashStayApart(t *testing.T) {
	var x index
	entries := someEntries(2)
	x.put(door{entry: entries[0]})
	at, _ := x.seek([]byte("c0"))
	x.slots[at].entry = entries[1] // As if c1 had the hash of c0.
	if x.get([]byte("c0")).entry != nil {
		t.Error("c0 leads to the link of c1")
	}
}
