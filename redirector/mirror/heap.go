package mirror

import (
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/program"
	"shortlink.dev/shortlink/redirector/table"
)

// The table makes up nearly all of the heap and produces little garbage. Go's default would still let the heap double between
// collections, so the mirror paces the garbage collector itself.
//
// Measured gain: a build without the pacing, run beside this one, used 25% more memory.
const (
	// These are how far the heap may grow between collections. Only a load makes much garbage. While serving, 12 instead of 20
	// saves only 3% to 7% of the memory, and costs 2% to 4% more CPU for subpaths and forwarded queries.
	servingGCPercent = 20
	loadingGCPercent = 5
	// maxGCPercent bounds the error of an estimate from a heap that is still small.
	maxGCPercent = 300
	// minHeap keeps a small table from being collected all the time.
	minHeap = 16 << 20
	// heapPerLink is about what a plain link takes.
	heapPerLink = 170
	// The table's indexes are grown to their full size once 1/sampleShare of the items are loaded.
	sampleShare = 32
)

// pacer tells the collector when to run.
type pacer struct {
	percent int
	// garbage is how many bytes the heap may grow by on top of the percentage.
	garbage uint64
}

// AllowGarbage lets the heap grow by some more bytes between collections. Call it before Run.
func (m *Mirror) AllowGarbage(bytes uint64) { m.pacer.garbage = bytes }

// pace sets the GC percentage so that no collection runs until the heap reaches the given size. It estimates this from the live
// heap at the last collection, and never goes below leastPercent.
func (p *pacer) pace(heap uint64, leastPercent int) {
	live := program.LiveHeap()
	growth := int(100*max(heap, minHeap)/live) - 100
	if percent := min(max(leastPercent, growth)+int(100*p.garbage/live), maxGCPercent); percent != p.percent {
		p.percent = percent
		program.SetGCPercent(percent)
	}
}

// pacedLoad is a table that is being loaded. It delays garbage collection until the heap reaches the size that the full table will
// need anyway.
type pacedLoad struct {
	*table.Table
	*pacer
	expected, puts int
	// leastPercent is higher if another table is in memory too, because each collection then has to mark both.
	leastPercent int
}

// Put implements store.Sink.
func (l *pacedLoad) Put(item link.Item) {
	l.puts++
	if l.puts%1024 == 0 {
		l.pace(uint64(l.expected)*heapPerLink, l.leastPercent)
	}
	l.Table.Put(item)
	// Redis returns items in no particular order, so the first ones are a fair sample. Growing the indexes step by step would
	// fragment the heap.
	if l.puts == l.expected/sampleShare {
		l.Scale(sampleShare)
	}
}
