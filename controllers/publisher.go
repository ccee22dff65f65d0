package controllers

import (
	"context"
	"sync"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/store"
	"shortlink.dev/shortlink/internal/translate"
)

// publisher is where reconcilers and the syncer meet. It guards the ledger, tracks what Redis has yet to
// get, and wakes links when what they wait for changes.
type publisher struct {
	wake func(link.ID)
	// kick tells the syncer that there is something to write.
	kick chan struct{}

	mu sync.Mutex
	// state is nil until the first repair has loaded it.
	state *state
	// Each change gets the next version. unwritten has the last version of each item that Redis lacks.
	version, written uint64
	unwritten        map[store.Key]uint64
	// outage is why Redis cannot be written now, or nil.
	outage *translate.Problem
	// progress is closed and replaced whenever written or outage changes.
	progress chan struct{}
	// waiting has the links that wait for a change to another link, to theOutage or to theDomains.
	waiting map[link.ID]map[link.ID]struct{}
}

// These stand where a link's ID would, and no link has them.
const (
	nobody     link.ID = ""
	theOutage  link.ID = "outage"
	theDomains link.ID = "domains"
)

func newPublisher(wake func(link.ID)) *publisher {
	return &publisher{
		wake: wake, kick: make(chan struct{}, 1), progress: make(chan struct{}),
		unwritten: map[store.Key]uint64{}, waiting: map[link.ID]map[link.ID]struct{}{},
	}
}

// publish runs a change for one link, and waits until Redis has it. The change returns the links that
// stand in this one's way. On an outage it returns that, and the link is woken when it is over.
func (p *publisher) publish(ctx context.Context, id link.ID, change func(*state) (blockers []link.ID)) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.await(ctx, func() bool { return p.state != nil }); err != nil {
		return p.holdUp(id, err)
	}
	blockers := change(p.state)
	p.collect()
	for _, blocker := range blockers {
		p.watch(blocker, id)
	}
	version := p.version
	return p.holdUp(id, p.await(ctx, func() bool { return p.written >= version && p.outage == nil }))
}

// change runs a change that no one waits for. It does nothing before the first repair.
func (p *publisher) change(change func(*state)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.state != nil {
		change(p.state)
		p.collect()
	}
}

// await waits, with the lock released, until a condition holds or there is an outage.
func (p *publisher) await(ctx context.Context, done func() bool) error {
	for !done() {
		if p.outage != nil {
			return p.outage
		}
		progress := p.progress
		p.mu.Unlock()
		select {
		case <-progress:
		case <-ctx.Done():
		}
		p.mu.Lock()
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

func (p *publisher) holdUp(id link.ID, err error) error {
	if err != nil {
		p.watch(theOutage, id)
	}
	return err
}

// collect queues what has changed in the ledger.
func (p *publisher) collect() {
	changes := p.state.book.TakeChanges()
	if len(changes.Links)+len(changes.Domains) == 0 {
		return
	}
	p.version++
	for _, name := range changes.Domains {
		p.unwritten[domainKey(name)] = p.version
	}
	for _, id := range changes.Links {
		p.unwritten[linkKey(id)] = p.version
		p.release(id)
	}
	select {
	case p.kick <- struct{}{}:
	default:
	}
}

func (p *publisher) watch(blocker, waiter link.ID) {
	if blocker == nobody || waiter == nobody {
		return
	}
	if p.waiting[blocker] == nil {
		p.waiting[blocker] = map[link.ID]struct{}{}
	}
	p.waiting[blocker][waiter] = struct{}{}
}

// awaitDomains wakes a link at the next change to a domain, or now if this one is already out of date.
func (p *publisher) awaitDomains(id link.ID, seen *translate.Domain) {
	p.change(func(st *state) {
		if p.watch(theDomains, id); st.domains.Usable(seen.Name) != seen {
			p.wake(id)
		}
	})
}

func (p *publisher) release(blocker link.ID) {
	for waiter := range p.waiting[blocker] {
		p.wake(waiter)
	}
	delete(p.waiting, blocker)
}

func (p *publisher) wakeAll() {
	for id := range p.state.book.Records() {
		p.wakeLive(id)
	}
}

// wakeLive wakes a link only if it should have an object, since waking an orphan would retire it.
func (p *publisher) wakeLive(id link.ID) {
	if record := p.state.book.Record(id); record != nil && !record.Deleted() && !p.state.book.Orphaned(id) {
		p.wake(id)
	}
}

// healthy reports whether the state is loaded and Redis can be written.
func (p *publisher) healthy() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.written > 0 && p.outage == nil
}

func (p *publisher) announce() {
	close(p.progress)
	p.progress = make(chan struct{})
}

// report sets or, with nil, ends the outage. It returns whether that is news.
func (p *publisher) report(outage *translate.Problem) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if outage == p.outage || outage != nil && p.outage != nil && *outage == *p.outage {
		return false
	}
	p.outage = outage
	p.announce()
	p.release(theOutage)
	if outage != nil && outage.Stalled && p.state != nil {
		p.wakeAll()
	}
	return true
}

func linkKey(id link.ID) store.Key    { return store.Key{Kind: store.KindLink, Name: string(id)} }
func domainKey(name string) store.Key { return store.Key{Kind: store.KindDomain, Name: name} }
