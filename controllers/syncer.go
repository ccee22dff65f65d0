package controllers

import (
	"context"
	"errors"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/utils/clock"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/store"
	"shortlink.dev/shortlink/internal/translate"
)

const (
	checkInterval = 500 * time.Millisecond
	auditInterval = time.Minute
	// reconnectGrace lets redirectors find Redis again after an outage, before new links are called Ready.
	reconnectGrace = 1500 * time.Millisecond
)

// syncer is the only writer of the table in Redis. It has one write in flight.
type syncer struct {
	store     *store.Store
	keeper    *keeper
	publisher *publisher
	loader    *loader
	clock     clock.Clock
	log       logr.Logger

	// writer is nil when the table needs a repair.
	writer *store.Writer
	// origin is the one in the ledger; empty until it is loaded.
	origin string
	// spareEpoch was taken but Redis has not accepted it, so a retry need not write the Secret again.
	spareEpoch uint64
	// seenOwner is the last owner seen in Redis.
	seenOwner string
	// superseded is true once a manager elsewhere has written with our owner id.
	superseded bool

	// redisWasAway is true from a failure of Redis to the next success.
	redisWasAway bool

	lastCheck, lastAudit time.Time
}

// Start keeps Redis in line with the ledger until the manager stops or is deposed.
func (s *syncer) Start(ctx context.Context) error {
	for ctx.Err() == nil {
		kick := s.publisher.kick
		switch err := s.step(ctx); {
		case errors.Is(err, errDeposed):
			return err
		case ctx.Err() != nil:
		case err != nil:
			kick = nil
			if s.publisher.report(outageFor(err)) {
				s.log.Error(err, "cannot publish links")
			}
			if errors.As(err, new(*store.Error)) {
				s.redisWasAway = true
				redisErrors.Inc()
			}
		case s.publisher.report(nil):
			s.log.Info("publishing links again")
		}
		select {
		case <-ctx.Done():
		case <-kick:
		case <-s.clock.After(checkInterval):
		}
	}
	return nil
}

func (s *syncer) step(ctx context.Context) error {
	if s.writer != nil && s.clock.Since(s.lastCheck) >= checkInterval {
		s.publisher.change(func(st *state) { st.book.Sweep(s.clock.Now()) })
		if err := s.check(ctx); err != nil {
			return err
		}
		s.lastCheck = s.clock.Now()
	}
	if s.writer != nil {
		pending, started := s.publisher.pending(), s.clock.Now()
		err := s.writer.Write(ctx, pending.items)
		if err == nil {
			s.redisWasAway = s.redisWasAway || s.clock.Since(started) > time.Second
			s.confirm(ctx, pending)
			return nil
		}
		s.abandon(err.Error())
	}
	return s.repair(ctx)
}

// confirm lets the links in a batch be called Ready.
func (s *syncer) confirm(ctx context.Context, written batch) {
	if s.redisWasAway {
		s.clock.Sleep(reconnectGrace)
		s.redisWasAway = false
	}
	if len(written.items) > 0 {
		// The batch is in Redis either way, and the next check finds a failure that lasts.
		if err := s.awaitFollowers(ctx); err != nil && ctx.Err() == nil {
			redisErrors.Inc()
			s.log.Error(err, "cannot tell whether redirectors have a change")
		}
	}
	s.publisher.confirm(written)
}

// check looks for a loss that no write has run into yet.
func (s *syncer) check(ctx context.Context) error {
	head, err := s.store.Head(ctx)
	switch {
	case err != nil:
		return err
	case head.Position != s.writer.Position() || !head.Sealed():
		s.abandon("Redis is at " + head.Position.String() + ", not at " + s.writer.Position().String())
	case head.Damaged:
		s.abandon("a redirector found the table damaged")
	case s.keeper.state().origin != s.origin:
		s.abandon("the manager's Secret was replaced")
	case s.clock.Since(s.lastAudit) >= auditInterval:
		stored := snapshot{}
		if err := s.store.Scan(ctx, stored.Put); err != nil {
			return err
		}
		s.lastAudit = s.clock.Now()
		if _, unexplained := s.publisher.difference(stored); unexplained > 0 {
			s.abandon("records in Redis differ from what was written")
		}
	}
	return nil
}

func (s *syncer) abandon(cause string) {
	s.log.Info("Redis needs a repair", "cause", cause)
	s.writer = nil
}

// outageFor says what an error means for a link that waits.
func outageFor(err error) *translate.Problem {
	if problem, ok := errors.AsType[*translate.Problem](err); ok {
		return problem
	}
	if failure, ok := errors.AsType[*store.Error](err); ok {
		return translate.Waiting(v1alpha1.ReasonRedisUnavailable, "Waiting for Redis: %s.", failure.Summary())
	}
	if errors.Is(err, store.ErrNewerFormat) {
		return translate.Waiting(v1alpha1.ReasonRepairPending, "The data in Redis was written by a newer release. Upgrade the manager.")
	}
	return translate.Waiting(v1alpha1.ReasonRepairPending, "Waiting for the manager to bring Redis in line with the cluster. If this lasts, its log names the cause.")
}
