// Package publish holds the leader's ledger, and keeps Redis equal to it.
//
// Reconcilers enter objects through the parts of a Publisher, whose methods never wait. The Syncer copies their
// changes to Redis, rebuilds Redis after a loss, and learns when the redirectors serve a change. Until then a
// method returns ErrPending, and its caller is woken to ask again.
//
// The parts share three things, each with a lock of its own: the guard, the waitlist and the set marks. Code that
// needs several takes their locks in that order.
package publish

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/stats"
	"shortlink.dev/shortlink/internal/translate"
)

// ErrPending means that a change is on its way to the redirectors.
var ErrPending = errors.New("the change is not served yet")

// Options configures a Publisher.
type Options struct {
	// BaseURL defines the default domain; nil if there is none.
	BaseURL *link.Target
	Tallies *stats.Tallies
	// CachedLink returns the copy of a link that is in memory anyway, or nil. It must not be changed.
	CachedLink func(client.ObjectKey) *v1alpha1.ShortLink
	// CachedSets returns the metadata of all sets, which may be slightly out of date.
	CachedSets func(context.Context) ([]metav1.PartialObjectMetadata, error)
	// NoteSize is told from time to time how many items the ledger has, or is about to load.
	NoteSize func(items int)
	Clock    clock.Clock
	// MaxRetiredPaths bounds those of each namespace; zero for no bound. Evicted is told of each that it frees.
	MaxRetiredPaths int
	Evicted         func(id link.ID, path string)
	// Log is told who takes and gives up each path.
	Log logr.Logger
	// WakeLink, WakeSets and WakeDomains ask for a reconcile. They must not block.
	WakeLink    func(link.ID)
	WakeSets    func(namespace string)
	WakeDomains func()
}

// Publisher has one part for each kind of work on the ledger.
type Publisher struct {
	Links   Links
	Sets    Sets
	Domains *Domains
	Paths   Paths
	Clicks  Clicks

	options Options
	guard   *guard
	waiting *waitlist
	marks   *setMarks
	// followers counts the redirectors that serve the last write.
	followers atomic.Int64
}

// New returns a Publisher, which is of no use until a Syncer runs for it.
func New(options Options) *Publisher {
	marks := newSetMarks(options.WakeSets)
	waiting := newWaitlist(options.Clock, options.WakeDomains, func(id link.ID) {
		if _, isSet := id.Set(); isSet {
			marks.wake(id)
		} else {
			options.WakeLink(id)
		}
	})
	guard := newGuard(options, waiting)
	return &Publisher{
		Links:   Links{guard: guard, waiting: waiting, tallies: options.Tallies},
		Sets:    Sets{guard: guard, waiting: waiting, marks: marks, tallies: options.Tallies},
		Domains: &Domains{guard: guard, waiting: waiting, marks: marks, baseURL: options.BaseURL},
		Paths:   Paths{guard: guard},
		Clicks:  Clicks{guard: guard, waiting: waiting, marks: marks},
		options: options,
		guard:   guard,
		waiting: waiting,
		marks:   marks,
	}
}

// Healthy reports whether the ledger is loaded and Redis can be written.
func (p *Publisher) Healthy() bool { return p.waiting.isHealthy() }

// Figures are for the manager's metrics.
type Figures struct{ Followers, Orphans, RetiredPaths int }

// Figures returns zeros until the ledger is loaded.
func (p *Publisher) Figures() Figures {
	contents := p.guard.snapshot()
	if contents == nil {
		return Figures{}
	}
	return Figures{Followers: int(p.followers.Load()), Orphans: contents.OrphanCount(), RetiredPaths: contents.RetiredCount()}
}

// adopt starts the publisher on a loaded ledger.
func (p *Publisher) adopt(loaded *ledger.Ledger, domains *translate.Domains, marks *setMarks) {
	g := p.guard
	g.lock()
	defer g.unlock()
	g.adopt(loaded, domains)
	p.marks.adopt(marks)
	p.Domains.applyEarly()
	p.waiting.noteLoaded(g.version)
	g.wakeAll() // A link deleted just after the loader listed it may bring no event.
}

// setOutage starts an outage or, with nil, ends it. It returns whether the state has changed.
func (p *Publisher) setOutage(outage *v1alpha1.Problem) bool {
	g := p.guard
	g.lock()
	defer g.unlock()
	isNews := p.waiting.setOutage(outage)
	// An outage that needs a person is reported on every object, and not only on those that were edited.
	if isNews && outage != nil && outage.Stalls() && g.ledger != nil {
		g.wakeAll()
		p.marks.wakeWhere(func(SetMark) bool { return true })
	}
	return isNews
}
