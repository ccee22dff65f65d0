package redirector

import (
	"sync"
	"time"
)

// restTime is a pause after each long piece of work. On one core, Go would otherwise run some sixty in a row before other visitors.
const restTime = 500 * time.Microsecond

// budget keeps costly work that any visitor can ask for to a share of one core. It runs one piece at a time.
type budget struct {
	// Work may take one part in this many of the time, after a burst.
	parts int
	burst time.Duration
	// patience is how long a piece may be kept waiting for the budget, and queue has a place for each that waits.
	patience time.Duration
	queue    chan struct{}

	mu sync.Mutex
	// paidAt is when the work so far will have been earned.
	paidAt time.Time
	// restUntil ends the pause after a long piece.
	restUntil time.Time
}

func newBudget(parts int, burst, patience time.Duration, waiting int) *budget {
	return &budget{parts: parts, burst: burst, patience: patience, queue: make(chan struct{}, waiting)}
}

// spend runs the work, or reports at little cost that there is no time for it.
func (b *budget) spend(work func()) bool {
	select {
	case b.queue <- struct{}{}:
		defer func() { <-b.queue }()
	default:
		return false
	}
	deadline := time.Now().Add(b.patience)
	b.mu.Lock()
	defer b.mu.Unlock()
	earliest := b.paidAt.Add(-b.burst * time.Duration(b.parts))
	if earliest.After(deadline) {
		return false
	}
	time.Sleep(max(time.Until(earliest), time.Until(b.restUntil)))
	started := time.Now()
	work()
	if b.paidAt.Before(started) {
		b.paidAt = started
	}
	took := time.Since(started)
	b.paidAt = b.paidAt.Add(took * time.Duration(b.parts))
	if took > restTime/2 {
		b.restUntil = time.Now().Add(restTime)
	}
	return true
}
