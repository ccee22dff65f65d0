package redirector

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"
	"time"

	"shortlink.dev/shortlink/internal/link"
)

func someEntries(count int) (entries []*entry) {
	for i := range count {
		entries = append(entries, newEntry(link.ID(fmt.Sprint("a/", i)), &link.Record{Code: fmt.Sprint("c", i), Slugs: []string{fmt.Sprint("s", i)}}, 0))
	}
	return entries
}

func TestEachFlushHasItsClicksInOneRowForEachKind(t *testing.T) {
	random, entries := rand.New(rand.NewPCG(1, 0)), someEntries(20)
	c, spare := newCounter(), newClickSet()
	for round := range 50 {
		want, got := map[link.Clicks]int64{}, map[link.Clicks]int64{}
		for range random.IntN(200) {
			d := door{entry: entries[random.IntN(len(entries))], place: uint16(random.IntN(2))}
			platform, site := link.Platform(random.IntN(2)), []string{"", "a.example", "b.example"}[random.IntN(3)]
			c.add(d, platform, []byte("https://"+site))
			want[link.Clicks{Link: d.entry.id(), Day: int64(c.today), Path: d.path(), Platform: platform.String(), Referrer: site}]++
		}
		spare = c.swap(spare)
		for row := range spare.drain(time.Now()) {
			count := row.Count
			row.Count = 0
			got[row] = count
		}
		if !maps.Equal(got, want) {
			t.Fatalf("flush %d has %v; want %v", round, got, want)
		}
	}
}

func TestTheCounterKeepsEveryClickInBoundedMemory(t *testing.T) {
	c, entries := newCounter(), someEntries(100)
	const clicks = 2 * maxClickKinds
	for i := range clicks {
		c.add(door{entry: entries[i%len(entries)]}, link.IOS, fmt.Appendf(nil, "https://site-%d.example/private", i/len(entries)))
	}
	if len(c.set.rows) > maxClickKinds+len(entries) || len(c.set.referrers) > maxReferrers {
		t.Errorf("it keeps %d kinds and %d sites", len(c.set.rows), len(c.set.referrers))
	}
	total := int64(0)
	for _, row := range c.set.rows {
		total += row.count
	}
	if total != clicks {
		t.Errorf("it has %d of %d clicks", total, clicks)
	}
}
