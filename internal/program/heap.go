package program

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// SetGCPercent sets how far the heap grows between collections, unless the user has set GOGC.
func SetGCPercent(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}

// LiveHeap returns the bytes that the last collection found in use, but at least Go's minimum heap size of 4 MiB.
func LiveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return max(sample[0].Value.Uint64(), 4<<20)
}

// GCHeadroom lets the heap grow between collections by a percentage plus a number of bytes. With only the percentage, a small
// heap would be collected constantly.
type GCHeadroom struct {
	percent int
	bytes   atomic.Uint64
}

// NewGCHeadroom starts to pace the garbage collector. Call it once in a process.
func NewGCHeadroom(percent int, bytes uint64) *GCHeadroom {
	h := &GCHeadroom{percent: percent}
	h.bytes.Store(bytes)
	h.adjust()
	return h
}

// SetBytes changes the number of bytes, from the next collection on.
func (h *GCHeadroom) SetBytes(bytes uint64) { h.bytes.Store(bytes) }

func (h *GCHeadroom) adjust() {
	SetGCPercent(h.percent + int(100*h.bytes.Load()/LiveHeap()))
	// Nothing refers to this object, so its cleanup runs after the next collection.
	runtime.AddCleanup(new(*int), (*GCHeadroom).adjust, h)
}
