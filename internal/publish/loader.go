package publish

import (
	"context"
	"errors"
	"iter"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shortlink.dev/shortlink/internal/durable"
	"shortlink.dev/shortlink/internal/format1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/store"
	"shortlink.dev/shortlink/internal/translate"
)

// loader builds a new leader's ledger from Redis, the archive and the links' statuses.
type loader struct {
	// These are uncached: a link missing from a stale list would be retired.
	reader client.Reader
	links  *linkclient.Client
	store  *store.Store
	pages  *durable.Pages
	Options
}

// loadedState is what a new leader starts with.
type loadedState struct {
	claims  *ledger.Ledger
	domains *translate.Domains
	sets    *setMarks
	inRedis *inventory
	// isIntact is true if Redis had all its items, and all of them could be decoded.
	isIntact bool
}

// load builds the ledger. fenced is the head at which this leader fenced Redis, and storedAt is the position up to which Redis
// had every change before that.
func (l *loader) load(ctx context.Context, origin string, fenced store.Head, storedAt link.Position) (*loadedState, error) {
	state, err := l.loadStored(ctx, origin, fenced, storedAt)
	if err != nil {
		return nil, err
	}
	counters, err := l.store.Counters(ctx)
	if err != nil {
		return nil, err
	}
	for id, spent := range counters {
		state.claims.RaiseSpent(id, spent)
	}
	err = l.store.Tallies(ctx, func(id link.ID, data string) {
		_ = l.Tallies.Load(id, data) // One that cannot be decoded starts again from the link's status.
	})
	if err != nil {
		return nil, err
	}
	return state, l.restore(ctx, state)
}

// loadStored merges Redis and the archive. Either may be the older: Redis after a rewind, the archive after a crash or a restore
// from a backup. They usually agree, so it reads both at once, and then looks only at what the archive would add.
func (l *loader) loadStored(ctx context.Context, origin string, fenced store.Head, storedAt link.Position) (*loadedState, error) {
	state := &loadedState{claims: l.newLedger(origin), sets: newSetMarks(nil)}
	var archivedAt link.Position
	var reads errgroup.Group
	reads.Go(func() (err error) {
		archivedAt, err = l.pages.Load(ctx)
		return err
	})
	if err := errors.Join(l.loadRedis(ctx, fenced, state), reads.Wait()); err != nil {
		return nil, err
	}
	added := l.pages.Beyond(state.claims.Digests(ledger.Archived))
	switch {
	case added == nil:
	case storedAt.After(archivedAt):
		l.loadItems(ctx, state.claims, added)
	default:
		state.claims = l.newLedger(origin)
		l.loadItems(ctx, state.claims, l.pages.All())
		return state, l.loadRedis(ctx, fenced, state)
	}
	return state, nil
}

func (l *loader) newLedger(origin string) *ledger.Ledger {
	claims := ledger.New(origin)
	claims.SetUpgrade(format1.UpgradeItem)
	claims.SetRetiredLimit(ledger.RetiredLimit{PerNamespace: l.MaxRetiredPaths, Clicked: l.Tallies.MayHaveClicks})
	return claims
}

// loadItems reports whether all the items could be decoded.
func (l *loader) loadItems(ctx context.Context, claims *ledger.Ledger, items iter.Seq[link.Item]) bool {
	err := claims.Load(items, l.Clock.Now())
	if err != nil {
		log.FromContext(ctx).Error(err, "cannot decode some stored items; rebuilding them from the cluster")
	}
	return err == nil
}

// loadRedis adds the table to the state's ledger, and takes its inventory.
func (l *loader) loadRedis(ctx context.Context, fenced store.Head, state *loadedState) (err error) {
	state.inRedis = newInventory(fenced.Size)
	isDecoded := l.loadItems(ctx, state.claims, func(yield func(link.Item) bool) {
		_, err = l.store.Load(ctx, fenced, &itemRelay{inventory: state.inRedis, yield: yield})
	})
	state.isIntact = isDecoded && state.inRedis.Len() >= fenced.Size
	return err
}

// itemRelay is a store.Sink that passes on each item as it comes, since a copy of Redis would be as large as the ledger.
type itemRelay struct {
	*inventory
	yield   func(link.Item) bool
	stopped bool
}

// Put implements store.Sink.
func (r *itemRelay) Put(item link.Item) {
	r.inventory.Put(item)
	r.stopped = r.stopped || !r.yield(item)
}
