package controllers

import (
	"context"
	"sync"

	"k8s.io/utils/clock"

	"shortlink.dev/shortlink/internal/code"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/store"
	"shortlink.dev/shortlink/internal/translate"
)

// maxBlock is how far a ceiling is raised at once: one write to the Secret for this many new links.
const maxBlock = 1000

// sequence hands out each domain's numbers, never the same one twice. Redis counts; the floor
// covers a Redis that has lost count, and the ceiling in the Secret covers a restart on top of that.
type sequence struct {
	store  *store.Store
	keeper *keeper

	clock  clock.PassiveClock
	flakes code.Flakes

	mu   sync.Mutex
	last map[string]uint64
}

// draw returns a candidate code for a link.
func (s *sequence) draw(ctx context.Context, domain *translate.Domain, id link.ID, attempt int) (string, error) {
	return domain.Codes.Draw(code.Request{
		Domain: domain.Name, Link: string(id), Attempt: attempt, Flakes: &s.flakes, Now: s.clock.Now(),
		Key:  []byte(s.keeper.state().key),
		Next: func() (uint64, error) { return s.next(ctx, domain) },
	})
}

func (s *sequence) next(ctx context.Context, domain *translate.Domain) (uint64, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ceiling := s.keeper.state().ceilings[domain.Name]
	floor, started := s.last[domain.Name]
	if !started {
		floor = ceiling
	}
	number, err := s.store.Next(ctx, domain.Name, floor)
	if err != nil {
		return 0, err
	}
	if number > ceiling {
		// A restart skips the rest of the block, so a small code space gets small blocks.
		spare := min(domain.Codes.Capacity()/1000, maxBlock-1)
		if err := s.keeper.update(ctx, func(next *durable) { next.ceilings[domain.Name] = number + spare }); err != nil {
			return 0, err
		}
	}
	s.last[domain.Name] = number
	return number, nil
}
