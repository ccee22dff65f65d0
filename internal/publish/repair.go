package publish

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/author"
	"shortlink.dev/shortlink/internal/durable"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/problem"
	"shortlink.dev/shortlink/internal/store"
)

// repair starts a new epoch, makes Redis equal to the ledger, and seals it. It fixes:
//   - a Redis that is empty, rewound or damaged, or that may or may not have the last write: from the ledger;
//   - a new leader that has no ledger: from Redis, the archive and the objects' statuses, with no write to any link;
//   - data in an earlier format: the ledger reads it, and differs from it in every item;
//   - a link deleted while no manager ran: it is retired;
//   - a Secret that was replaced: records move to its UID.
func (s *Syncer) repair(ctx context.Context) error {
	started := s.clock.Now()
	table, err := s.begin(ctx)
	if err != nil {
		return err
	}
	fenced, err := s.store.Head(ctx)
	if err != nil {
		return err
	}
	fenced.Position = table.Position()
	inRedis, err := s.prepareLedger(ctx, fenced)
	if err != nil {
		return err
	}
	latest := s.guard.takeBacklog()
	differing, err := s.compare(ctx, fenced, inRedis, latest.contents)
	if err != nil {
		return fmt.Errorf("comparing Redis with the ledger: %w", err)
	}
	missing := latest.batchOf(slices.Values(differing))
	if err := s.archive.saveAhead(ctx, missing); err != nil {
		return err
	}
	if err := missing.writeTo(ctx, table); err != nil {
		return fmt.Errorf("writing missing and outdated items to Redis: %w", err)
	}
	if err := s.store.SetAuthorKey(ctx, string(author.NewSigningKey(s.secret.State().Key))); err != nil {
		return fmt.Errorf("storing the console's key: %w", err)
	}
	if err := table.Seal(ctx, missing.contents.Len()); err != nil {
		return fmt.Errorf("sealing the table: %w", err)
	}
	s.table = table
	s.publisher.marks.noteUnsaved() // Redis may have lost the fingerprints too.
	s.nextAudit = s.clock.Now().Add(auditInterval)
	s.log.Info("repaired Redis", "epoch", table.Position().Epoch,
		"items", missing.contents.Len(), "written", len(missing.keys), "postponedSets", s.publisher.marks.countPostponed(),
		"took", s.clock.Since(started).String())
	repairs.Inc()
	s.announce(missing.version)
	return nil
}

// compare returns the items that are wrong in Redis, missing from it, or not in the ledger. inRedis is nil unless Redis has been
// scanned since it was fenced.
func (s *Syncer) compare(ctx context.Context, fenced store.Head, inRedis *inventory, contents *ledger.Contents) ([]link.Key, error) {
	if inRedis == nil {
		inRedis = newInventory(fenced.Size)
		if _, err := s.store.Load(ctx, fenced, inRedis); err != nil {
			return nil, err
		}
	}
	differing := inRedis.checkOff(contents)
	if inRedis.Len() == 0 {
		return differing, nil
	}
	// The inventory has only hashes, so another scan has to find the names of the strays.
	err := s.store.Scan(ctx, func(item link.Item) {
		if inRedis.has(item.Key) {
			inRedis.remove(item.Key)
			differing = append(differing, item.Key)
		}
	})
	if err == nil && inRedis.Len() > 0 {
		err = store.ErrInterrupted
	}
	return differing, err
}

// prepareLedger loads the ledger if this leader is new, and then returns what it found in Redis. Otherwise it updates the ledger's
// origin if the Secret was replaced.
func (s *Syncer) prepareLedger(ctx context.Context, fenced store.Head) (inRedis *inventory, err error) {
	switch origin := s.secret.State().Origin; s.origin {
	case origin:
	case "":
		s.publisher.options.NoteSize(fenced.Size)
		loaded, err := s.loader.load(ctx, origin, fenced, *s.found)
		if err != nil {
			return nil, fmt.Errorf("loading the ledger: %w", err)
		}
		s.publisher.adopt(loaded.claims, loaded.domains, loaded.sets)
		s.origin, inRedis = origin, loaded.inRedis
	default:
		s.moveToOrigin(origin)
		s.origin = origin
	}
	if !s.archived {
		// Before Redis is written: a migration rewrites the records that hold the only copy of retired paths.
		err = s.archive.saveAll(ctx)
		s.archived = err == nil
	}
	return inRedis, err
}

// moveToOrigin gives every link but the orphans a new origin, one at a time.
func (s *Syncer) moveToOrigin(origin string) {
	s.guard.change(func(l *ledger.Ledger) { l.SetOrigin(origin) })
	for id := range s.guard.snapshot().Records() {
		s.guard.change(func(l *ledger.Ledger) { l.UpdateOrigin(id) })
	}
}

// begin takes an epoch and fences the table with it, if the table is ours to write.
func (s *Syncer) begin(ctx context.Context) (*store.Writer, error) {
	head, err := s.store.Head(ctx)
	if err != nil {
		return nil, err
	}
	owner, err := s.secret.Owner(ctx)
	if errors.Is(err, durable.ErrRestoring) {
		return nil, problem.Outside(v1alpha1.ReasonRepairPending,
			"A restore from a backup has not finished, so the manager publishes nothing yet. If it was interrupted, run kubectl shortlink restore again.")
	}
	if err != nil {
		return nil, err
	}
	if problem := s.ownership(head, owner); problem != nil {
		return nil, problem
	}
	if s.found == nil {
		s.found = new(head.WholeAt())
	}
	if s.spareEpoch <= head.Position.Epoch {
		// If Redis is empty too, the Secret may come from an old backup, and codes may have been generated from its key since.
		newKey := s.origin == "" && head.Position.Epoch == 0
		epoch, err := s.secret.TakeEpoch(ctx, head.Position.Epoch, newKey)
		if err != nil {
			return nil, err
		}
		s.spareEpoch = epoch
	}
	table, err := s.store.Begin(ctx, s.spareEpoch, owner)
	if err == nil {
		s.spareEpoch = 0
	}
	return table, err
}

func (s *Syncer) ownership(head store.Head, owner string) *v1alpha1.Problem {
	// Remembered, so that this manager does not snatch the prefix the moment its owner's Redis is emptied.
	if head.Owner != "" {
		s.seenOwner = head.Owner
	}
	if s.seenOwner != "" && s.seenOwner != owner {
		return problem.Outside(v1alpha1.ReasonOwnerMismatch,
			"The Redis prefix belongs to another installation, so this manager writes nothing. Give it a --redis-prefix of its own; "+
				"or, if that installation is gone, take over with --owner-id=%s", s.seenOwner)
	}
	if epoch := s.secret.Epoch(); s.origin != "" && head.Position.Epoch > epoch {
		s.superseded = true
	}
	if s.superseded {
		return problem.Outside(v1alpha1.ReasonOwnerMismatch,
			"A manager in another cluster has taken over the Redis prefix with --owner-id=%s, so this one writes nothing. "+
				"Remove one of the two, and restart the other.", owner)
	}
	return nil
}
