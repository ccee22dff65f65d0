package publish

import (
	"context"
	"sync"

	"k8s.io/utils/clock"

	"shortlink.dev/shortlink/internal/code"
	"shortlink.dev/shortlink/internal/durable"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/store"
	"shortlink.dev/shortlink/internal/translate"
)

// maxBlock is how far a ceiling is raised at once: one write to the Secret for this many new links.
const maxBlock = 1000

// CodeIssuer generates new codes from each domain's sequence, and never uses a number twice. Redis increments the sequence. A floor
// protects against a Redis that has lost its count, and the ceiling in the Secret protects against a restart on top of that.
type CodeIssuer struct {
	store  *store.Store
	secret *durable.Secret

	clock  clock.PassiveClock
	flakes code.Flakes

	mu   sync.Mutex
	last map[string]uint64
}

// NewCodeIssuer calls no server.
func NewCodeIssuer(redis *store.Store, secret *durable.Secret, clock clock.PassiveClock) *CodeIssuer {
	return &CodeIssuer{store: redis, secret: secret, clock: clock, last: map[string]uint64{}}
}

// Draw returns a candidate code for a link.
func (c *CodeIssuer) Draw(ctx context.Context, domain *translate.Domain, id link.ID, attempt int) (string, error) {
	return domain.Codes.Draw(code.Inputs{
		Domain:  domain.Name,
		Link:    string(id),
		Attempt: attempt,
		Flakes:  &c.flakes,
		Now:     c.clock.Now(),
		Key:     []byte(c.secret.State().Key),
		Next:    func() (uint64, error) { return c.next(ctx, domain) },
	})
}

func (c *CodeIssuer) next(ctx context.Context, domain *translate.Domain) (uint64, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	ceiling := c.secret.State().Ceilings[domain.Name]
	floor, started := c.last[domain.Name]
	if !started {
		floor = ceiling
	}
	number, err := c.store.Next(ctx, domain.Name, floor)
	if err != nil {
		return 0, err
	}
	if number > ceiling {
		// A restart skips the rest of the block, so a small code space gets small blocks.
		spare := min(domain.Codes.Capacity()/1000, maxBlock-1)
		if err := c.secret.RaiseCeiling(ctx, domain.Name, number+spare); err != nil {
			return 0, err
		}
	}
	c.last[domain.Name] = number
	return number, nil
}
