// Package publish holds the leader's ledger, and keeps Redis equal to it.
//
// Reconcilers decide through the Publisher's methods, which never wait. The Writer copies their changes to
// Redis, rebuilds Redis after a loss, and learns when the redirectors serve a change. Until then a method
// returns ErrPending, and its caller is woken to ask again.
package publish

import (
	"errors"
	"sync"
	"time"

	"k8s.io/utils/clock"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/stats"
	"shortlink.dev/shortlink/internal/store"
	"shortlink.dev/shortlink/internal/translate"
)

// ErrPending means that a change is on its way to the redirectors.
var ErrPending = errors.New("the change is not served yet")

// Options configures a Publisher.
type Options struct {
	// BaseURL defines the default domain; nil if there is none.
	BaseURL *link.Target
	Tallies *stats.Tallies
	Clock   clock.Clock
	// WakeLink and WakeDomains ask for a reconcile. They must not block.
	WakeLink    func(link.ID)
	WakeDomains func()
}

// Publisher guards the ledger. It tracks which changes Redis lacks, and who waits for what.
type Publisher struct {
	options Options
	// changed tells the Writer that there is something to write.
	changed chan struct{}

	mu sync.Mutex
	// ledger and domains are nil until the first repair has loaded them.
	ledger  *ledger.Ledger
	domains *translate.Domains
	// Each change gets the next version. Redirectors serve all up to served.
	version, served uint64
	// domainsVersion is that of the last change to a domain, on which every link depends.
	domainsVersion uint64
	// unwritten has the last version of each item that Redis lacks.
	unwritten map[store.Key]uint64
	// unserved has the version that each changed link needs to be served.
	unserved map[link.ID]uint64
	// outage is why Redis cannot be written now, or nil.
	outage  *translate.Problem
	waiting waitlist
}

// New returns a Publisher, which is of no use until a Writer runs for it.
func New(options Options) *Publisher {
	return &Publisher{
		options: options, changed: make(chan struct{}, 1), waiting: newWaitlist(options.WakeLink),
		unwritten: map[store.Key]uint64{}, unserved: map[link.ID]uint64{},
	}
}

// Apply enters a link. The error is ErrPending or, in an outage, a *translate.Problem; the link is woken
// when that passes. It is also woken when whatever stands in its way changes.
func (p *Publisher) Apply(l translate.Link) (translate.Outcome, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	id := l.ID()
	if p.ledger == nil {
		return translate.Outcome{}, p.linkProgress(id)
	}
	outcome := applyLink(p.ledger, p.domains, p.options.Tallies, l, p.options.Clock.Now())
	p.collect()
	for _, conflict := range outcome.Conflicts {
		p.waiting.forHolder(conflict.Holder, id)
	}
	if outcome.Record == nil && outcome.Problem != nil {
		p.waiting.forDomains.add(id) // With no record, it is not among those that a change wakes.
	}
	return outcome, p.linkProgress(id)
}

// applyLink enters a link with the greater of the clicks that its status and its tally have.
func applyLink(book *ledger.Ledger, domains *translate.Domains, tallies *stats.Tallies, l translate.Link, now time.Time) translate.Outcome {
	l.Clicks = tallies.Observe(l.ID(), &l.Object.Status)
	return domains.Apply(book, l, now)
}

// Retire records that a link was deleted.
func (p *Publisher) Retire(id link.ID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ledger == nil {
		p.waiting.forOutage.add(id)
		return
	}
	p.ledger.Retire(id, p.options.Clock.Now())
	p.collect()
}

// SetDomains enters all the domains, and wakes the links if anything that they depend on has changed.
// Its errors are those of Apply.
func (p *Publisher) SetDomains(objects []v1alpha1.ShortLinkDomain) (*translate.Domains, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ledger != nil {
		domains := translate.ApplyDomains(p.ledger, p.options.BaseURL, objects)
		p.collect()
		if !domains.Equal(p.domains) {
			p.domains = domains
			p.waiting.release(&p.waiting.forDomains)
			p.wakeAll()
		}
	}
	err := p.progress(p.domainsVersion)
	p.waiting.domains = err != nil
	return p.domains, err
}

// AwaitDomains wakes a link at the next change to a domain, or now if the one that it saw is out of date.
func (p *Publisher) AwaitDomains(id link.ID, seen *translate.Domain) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waiting.forDomains.add(id)
	if p.domains.Usable(seen.Name) != seen {
		p.options.WakeLink(id)
	}
}

// Healthy reports whether the ledger is loaded and Redis can be written.
func (p *Publisher) Healthy() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.served > 0 && p.outage == nil
}

// sweep frees the retired paths whose retention has passed.
func (p *Publisher) sweep() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ledger.Sweep(p.options.Clock.Now())
	p.collect()
}

func (p *Publisher) setOrigin(origin string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ledger.SetOrigin(origin)
	p.collect()
}

// adopt starts the publisher on a loaded ledger.
func (p *Publisher) adopt(book *ledger.Ledger, domains *translate.Domains) {
	p.mu.Lock()
	defer p.mu.Unlock()
	book.TakeChanges() // The repair finds them by comparing.
	p.ledger, p.domains = book, domains
	p.version++
	p.domainsVersion = p.version // Nothing counts as served until the repair has finished.
	p.waiting.release(&p.waiting.forOutage)
	p.wakeAll() // A link deleted just after the loader listed it may bring no event.
}

// collect queues what has changed in the ledger.
func (p *Publisher) collect() {
	changes := p.ledger.TakeChanges()
	if len(changes.Links)+len(changes.Domains) == 0 {
		return
	}
	p.version++
	for _, name := range changes.Domains {
		p.unwritten[domainKey(name)], p.domainsVersion = p.version, p.version
	}
	for _, id := range changes.Links {
		p.unwritten[linkKey(id)], p.unserved[id] = p.version, p.version
		p.waiting.holderChanged(id)
	}
	select {
	case p.changed <- struct{}{}:
	default:
	}
}

func (p *Publisher) wakeAll() {
	for id := range p.ledger.Records() {
		p.wakeLive(id)
	}
}

// wakeLive wakes a link only if it should have an object, since waking an orphan would retire it.
func (p *Publisher) wakeLive(id link.ID) {
	if record := p.ledger.Record(id); record != nil && !record.Deleted() && !p.ledger.Orphaned(id) {
		p.options.WakeLink(id)
	}
}

func linkKey(id link.ID) store.Key    { return store.Key{Kind: store.KindLink, Name: string(id)} }
func domainKey(name string) store.Key { return store.Key{Kind: store.KindDomain, Name: name} }
