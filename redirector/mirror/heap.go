package mirror

import (
	"runtime/metrics"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/program"
	"shortlink.dev/shortlink/redirector/table"
)

const (
	// gcPercent is low since the heap is nearly all table and redirects allocate nothing: Go's default would double it for no gain.
	gcPercent = 30
	// heapPerLink is about what the heap reaches with a plain link in it.
	heapPerLink = 200
)

// pacedLoad is a table that is being loaded. Decoding makes much garbage, and at gcPercent alone, collecting it would take
// half the time. So the collector waits until the heap is as large as the whole table will make it anyway.
type pacedLoad struct {
	*table.Table
	expected, puts int
}

// Put implements store.Sink.
func (l *pacedLoad) Put(item link.Item) {
	if l.puts++; l.puts%1024 == 0 {
		collectFrom(uint64(l.expected) * heapPerLink)
	}
	l.Table.Put(item)
}

// collectFrom has the collector leave a smaller heap alone, as far as it can tell from the last collection.
func collectFrom(bytes uint64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	program.SetGCPercent(max(gcPercent, int(100*bytes/max(live[0].Value.Uint64(), 4<<20))-100))
}
