package publish

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/time/rate"
	"k8s.io/utils/clock"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/durable"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/problem"
	"shortlink.dev/shortlink/internal/store"
)

const (
	checkInterval = 500 * time.Millisecond
	// writeRest lets the changes of a burst gather, since each write wakes Redis and every redirector.
	// Without it, creating 5,000 links took 4.2 s of CPU in the manager, Redis and the redirectors, in place of 3.2 s.
	writeRest = 20 * time.Millisecond
	// After a short burst, redirectors can request a repair at most this often, because a repair delays all other writes.
	requestedRepairInterval = 30 * time.Second
	requestedRepairBurst    = 2
)

// Syncer is the only writer of the table in Redis. It has one write in flight at a time, and each write carries all changes
// since the previous one.
type Syncer struct {
	store     *store.Store
	secret    *durable.Secret
	publisher *Publisher
	guard     *guard
	loader    *loader
	archive   *archive
	clock     clock.Clock
	log       logr.Logger

	// table is nil when it needs a repair.
	table *store.Writer
	// origin is the one in the ledger; empty until it is loaded.
	origin string
	// spareEpoch is an epoch that is recorded in the Secret but that Redis has not accepted yet. A retry reuses it.
	spareEpoch uint64
	// seenOwner is the last owner seen in Redis.
	seenOwner string
	// superseded is true once a manager elsewhere has written with our owner id.
	superseded bool

	// redisWasAway is true from a failure of Redis to the next success.
	redisWasAway bool
	graceUntil   time.Time
	milestones   chan milestone
	// emptyCounts belongs to confirmServed.
	emptyCounts int
	// found is where Redis stood before this leader wrote to it; nil until it has looked.
	found *link.Position
	// archived is true once the archive has all that was loaded.
	archived bool

	requestedRepairs     *rate.Limiter
	lastCheck, nextAudit time.Time
	// audit is the one under way, or nil.
	audit *audit
}

// NewSyncer returns the Syncer for a Publisher.
func NewSyncer(
	publisher *Publisher, redis *store.Store, api durable.API, links *linkclient.Client, secret *durable.Secret, log logr.Logger,
) *Syncer {
	pages := durable.NewPages(api, secret)
	return &Syncer{
		store:      redis,
		secret:     secret,
		publisher:  publisher,
		guard:      publisher.guard,
		clock:      publisher.options.Clock,
		log:        log,
		archive:    newArchive(publisher.guard, pages, log),
		milestones: make(chan milestone, 1),
		loader:     &loader{reader: api.Reader, links: links, store: redis, pages: pages, Options: publisher.options},

		requestedRepairs: rate.NewLimiter(rate.Every(requestedRepairInterval), requestedRepairBurst),
	}
}

// Start copies the ledger's changes to Redis until the manager stops or another one takes over.
func (s *Syncer) Start(ctx context.Context) error {
	var background sync.WaitGroup
	defer background.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	background.Go(func() { s.confirmServed(ctx) })
	background.Go(func() { s.archive.run(ctx) })

	for ctx.Err() == nil {
		changed := s.guard.unwrittenSignal
		err := s.step(ctx)
		if errors.Is(err, durable.ErrDeposed) {
			return err
		}
		if ctx.Err() == nil {
			s.report(err)
		}
		if err != nil {
			changed = nil // Only the timer brings another try.
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-s.clock.After(checkInterval):
		}
	}
	return nil
}

// report passes a step's result on to the waiting links, and logs the start and the end of an outage.
func (s *Syncer) report(err error) {
	if err == nil {
		if news := s.publisher.setOutage(nil); news {
			s.log.Info("publishing links again")
		}
		return
	}
	if news := s.publisher.setOutage(OutageFor(err)); news {
		s.log.Error(err, "cannot publish links")
	}
	if errors.As(err, new(*store.Error)) {
		s.redisWasAway = true
		redisErrors.Inc()
	}
}

func (s *Syncer) step(ctx context.Context) error {
	if s.table != nil && s.clock.Since(s.lastCheck) >= checkInterval {
		if err := s.check(ctx); err != nil {
			return err
		}
		if s.table != nil {
			s.doChores(ctx)
		}
		s.lastCheck = s.clock.Now()
	}
	if s.table == nil {
		return s.repair(ctx)
	}
	taken := s.guard.takeBacklog()
	pending := taken.changes()
	if err := s.archive.saveAhead(ctx, pending); err != nil {
		s.guard.returnBacklog(taken) // Redis has not been touched, so the next step can try again.
		return err
	}
	s.audit.noteWritten(pending.keys)
	started := s.clock.Now()
	if err := pending.writeTo(ctx, s.table); err != nil {
		s.requireRepair(err.Error())
		return s.repair(ctx)
	}
	s.redisWasAway = s.redisWasAway || s.clock.Since(started) > time.Second
	if len(pending.keys) > 0 || s.redisWasAway {
		s.announce(pending.version)
		s.clock.Sleep(writeRest - s.clock.Since(started))
	}
	return nil
}

// doChores does the work that is due at intervals.
func (s *Syncer) doChores(ctx context.Context) {
	s.guard.change(func(l *ledger.Ledger) {
		l.Sweep(s.clock.Now())
		s.publisher.options.NoteSize(l.Len())
	})
	s.publisher.waiting.sweep()
	s.publisher.marks.resumePostponed()
	s.saveFingerprints(ctx)
}

// check detects that Redis has lost data even while there is nothing to write.
func (s *Syncer) check(ctx context.Context) error {
	head, err := s.store.Head(ctx)
	switch {
	case err != nil:
		return err
	case head.Position != s.table.Position() || !head.Sealed():
		s.requireRepair("Redis is at " + head.Position.String() + ", not at " + s.table.Position().String())
	case s.takeDamageReport(ctx):
		s.requireRepair("a redirector found the table damaged")
	case s.secret.State().Origin != s.origin:
		s.requireRepair("the manager's Secret was replaced")
	default:
		return s.advanceAudit(ctx)
	}
	return nil
}

// takeDamageReport reports whether to repair Redis now at a redirector's request. A report that cannot be read is
// no reason to stop publishing, and is read again at the next check.
func (s *Syncer) takeDamageReport(ctx context.Context) bool {
	reported, err := s.store.DamageReported(ctx)
	if err != nil {
		redisErrors.Inc()
	}
	return reported && s.requestedRepairs.Allow()
}

func (s *Syncer) requireRepair(cause string) {
	s.log.Info("Redis needs a repair", "cause", cause)
	s.table, s.audit = nil, nil
}

// OutageFor says what an error means for a link that waits.
func OutageFor(err error) *v1alpha1.Problem {
	if problem, ok := errors.AsType[*v1alpha1.Problem](err); ok {
		return problem
	}
	if failure, ok := errors.AsType[*store.Error](err); ok {
		return problem.Outside(v1alpha1.ReasonRedisUnavailable, "Waiting for Redis: %s.", failure.Summary())
	}
	if errors.Is(err, store.ErrNewerFormat) {
		return problem.Outside(v1alpha1.ReasonRepairPending, "The data in Redis was written by a newer release. Upgrade the manager.")
	}
	return problem.Outside(v1alpha1.ReasonRepairPending,
		"Waiting for the manager to bring Redis in line with the cluster. If this lasts, its log names the cause.")
}
