package publish

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/time/rate"

	"shortlink.dev/shortlink/internal/durable"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
)

const (
	archiveAuditInterval = 5 * time.Second
	lastSaveTimeout      = 5 * time.Second
)

// archive keeps the ledger's paths and domains in Kubernetes, so that Redis can be thrown away.
//
// A retired path or a domain has no object to be rebuilt from, so it is saved before Redis gets it. A live
// link is saved a moment after. That copy matters only if the link is deleted while no manager runs.
type archive struct {
	guard *guard
	log   logr.Logger
	// ahead limits the rate of saves before a write to Redis, and behind that of all other saves. The limits are needed because etcd
	// keeps every version of a ConfigMap for some minutes.
	ahead, behind *rate.Limiter

	mu    sync.Mutex
	pages *durable.Pages
}

func newArchive(guard *guard, pages *durable.Pages, log logr.Logger) *archive {
	return &archive{guard: guard, pages: pages, log: log, ahead: rate.NewLimiter(10, 50), behind: rate.NewLimiter(1, 10)}
}

// saveAhead saves what must be in Kubernetes before a batch goes to Redis.
func (a *archive) saveAhead(ctx context.Context, b batch) error {
	goesAhead := func(key link.Key) bool {
		return (key.Kind == link.KindRetired || key.Kind == link.KindDomain) && b.contents.Has(key)
	}
	if !slices.ContainsFunc(b.keys, goesAhead) {
		return nil
	}
	if err := a.ahead.Wait(ctx); err != nil {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	// Not the batch's own data: a later version may have been saved meanwhile.
	contents := a.guard.snapshot()
	for _, key := range b.keys {
		// A deleted link's record goes together with its retired paths. If it stayed, a backup would restore the link as an orphan.
		if goesAhead(key) || key.Kind == link.KindLink && !b.contents.Has(key) {
			a.pages.Put(contents.Item(key, ledger.Archived))
		}
	}
	return a.pages.Flush(ctx)
}

// saveAll makes the pages equal to a ledger that was just loaded.
func (a *archive) saveAll(ctx context.Context) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	contents := a.guard.snapshot()
	kept := 0
	for key, digest := range contents.Digests(ledger.Archived) {
		kept++
		if !a.pages.Has(key, digest) {
			a.pages.Put(contents.Item(key, ledger.Archived))
		}
	}
	if a.pages.Len() > kept {
		for item := range a.pages.Beyond(contents.Digests(ledger.Archived)) {
			if !contents.Has(item.Key) {
				a.pages.Put(link.Item{Key: item.Key})
			}
		}
	}
	return a.pages.Flush(ctx)
}

// saveChanges saves all that has changed since it was last called.
func (a *archive) saveChanges(ctx context.Context) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	keys, contents, position := a.guard.takeUnsaved()
	if contents == nil {
		return nil
	}
	for key := range keys {
		a.pages.Put(contents.Item(key, ledger.Archived))
	}
	a.pages.Advance(position)
	return a.pages.Flush(ctx)
}

// audit detects pages that someone else has deleted, changed or restored.
func (a *archive) audit(ctx context.Context) error {
	if a.guard.snapshot() == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	found, err := a.pages.Audit(ctx)
	if len(found) > 0 {
		a.log.Info("loading paths from newly found ConfigMaps", "items", len(found))
		err = errors.Join(err, a.guard.loadRestoredItems(found))
	}
	return err
}

// run saves changes until the context ends, and then once more.
func (a *archive) run(ctx context.Context) {
	audits := time.NewTicker(archiveAuditInterval)
	defer audits.Stop()
	for ctx.Err() == nil {
		var err error
		select {
		case <-ctx.Done():
		case <-audits.C:
			err = a.audit(ctx)
		case <-a.guard.unsavedSignal:
			err = a.behind.Wait(ctx)
		}
		err = errors.Join(err, a.saveChanges(ctx))
		if err != nil && ctx.Err() == nil {
			a.log.Error(err, "cannot save the paths to the manager's ConfigMaps")
		}
	}
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), lastSaveTimeout)
	defer cancel()
	if err := a.saveChanges(last); err != nil {
		a.log.Error(err, "cannot save the latest paths before stopping; they are only in Redis and the links' statuses")
	}
}
