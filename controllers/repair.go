package controllers

import (
	"context"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/store"
	"shortlink.dev/shortlink/internal/translate"
)

// repair starts a new epoch, makes Redis equal to the ledger, and seals it. It mends:
//   - a Redis that is empty, rewound or damaged, or that may or may not have the last write: from the ledger;
//   - a new leader that has no ledger: from Redis and the objects' statuses, with no write to any link;
//   - a link deleted while no manager ran: it is retired;
//   - a Secret that was replaced: records move to its UID.
func (s *syncer) repair(ctx context.Context) error {
	started := s.clock.Now()
	writer, err := s.begin(ctx)
	if err != nil {
		return err
	}
	stored := snapshot{}
	if _, err := s.store.Snapshot(ctx, store.Head{Position: writer.Position()}, stored); err != nil {
		return err
	}
	origin := s.keeper.state().origin
	if s.origin == "" {
		loaded, err := s.loader.load(ctx, origin, stored)
		if err != nil {
			return err
		}
		s.publisher.adopt(loaded)
	}
	s.origin = origin
	s.publisher.change(func(st *state) { st.book.SetOrigin(origin) })

	missing, _ := s.publisher.difference(stored)
	if err := writer.Write(ctx, missing.items); err != nil {
		return err
	}
	if err := writer.Seal(ctx, missing.size); err != nil {
		return err
	}
	s.writer, s.lastAudit = writer, s.clock.Now()
	s.log.Info("repaired Redis", "epoch", writer.Position().Epoch, "items", missing.size, "written", len(missing.items), "took", s.clock.Since(started).String())
	repairs.Inc()
	s.confirm(ctx, missing)
	return nil
}

// begin takes an epoch and fences the table with it, if the table is ours to write.
func (s *syncer) begin(ctx context.Context) (*store.Writer, error) {
	head, err := s.store.Head(ctx)
	if err != nil {
		return nil, err
	}
	owner, err := s.keeper.owner(ctx)
	if err != nil {
		return nil, err
	}
	if problem := s.ownership(head, owner); problem != nil {
		return nil, problem
	}
	if s.spareEpoch <= head.Position.Epoch {
		// With Redis empty too, nothing shows whether the Secret is from an old backup whose numbers were used.
		newKey := s.origin == "" && head.Position.Epoch == 0
		epoch, err := s.keeper.takeEpoch(ctx, head.Position.Epoch, newKey)
		if err != nil {
			return nil, err
		}
		s.spareEpoch = epoch
	}
	writer, err := s.store.Begin(ctx, s.spareEpoch, owner)
	if err == nil {
		s.spareEpoch = 0
	}
	return writer, err
}

func (s *syncer) ownership(head store.Head, owner string) *translate.Problem {
	// Remembered, so that this manager does not snatch the prefix the moment its owner's Redis is emptied.
	if head.Owner != "" {
		s.seenOwner = head.Owner
	}
	if s.seenOwner != "" && s.seenOwner != owner {
		return translate.Stalled(v1alpha1.ReasonOwnerMismatch,
			"The Redis prefix belongs to another installation, so this manager writes nothing. Give it a --redis-prefix of its own; "+
				"or, if that installation is gone, take over with --owner-id=%s", s.seenOwner)
	}
	if epoch := s.keeper.state().epoch; s.origin != "" && head.Position.Epoch > epoch {
		s.superseded = true
	}
	if s.superseded {
		return translate.Stalled(v1alpha1.ReasonOwnerMismatch,
			"A manager in another cluster has taken over the Redis prefix with --owner-id=%s, so this one writes nothing. "+
				"Remove one of the two, and restart the other.", owner)
	}
	return nil
}
