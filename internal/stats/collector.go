package stats

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/clock"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/store"
)

const (
	// Clicks cause at most reportsPerRound status writes in each reportInterval, and one for each link.
	reportInterval  = 2 * time.Second
	reportsPerRound = 20
	// A checkpoint lets Redis drop the batches that are counted.
	checkpointInterval = 30 * time.Second
	checkpointBatches  = 512
	// readWait is how long one read of the stream blocks.
	readWait = 500 * time.Millisecond
)

// Links is what the collector needs of the ledger.
type Links interface {
	// Healthy reports whether the ledger is loaded and Redis can be written. The rest need it loaded.
	Healthy() bool
	// Known reports whether a link holds a path or has retired one.
	Known(link.ID) bool
	// Creditor returns the link that a click on a link's path counts for; empty if there is none.
	Creditor(id link.ID, path string) link.ID
	// Clicked passes on a link's new total, and reports whether that has just used the link up.
	Clicked(id link.ID, total int64) (usedUp bool)
	// Wake has a link's status written.
	Wake(link.ID)
}

// Collector adds the redirectors' batches of clicks to the tallies, and passes those on to Redis and to statuses.
// Every copy of a tally names its last batch, so reading a batch again after any failure changes nothing.
type Collector struct {
	Store   *store.Store
	Tallies *Tallies
	Links   Links
	// Epoch returns the leader's.
	Epoch func() uint64
	Clock clock.PassiveClock

	cursor link.Cursor
	// sinceCheckpoint counts batches.
	sinceCheckpoint int
	lastCheckpoint  time.Time
	// savedEpoch is the one in which Redis last had every tally.
	savedEpoch uint64
}

// Start collects and reports clicks until the manager stops.
func (c *Collector) Start(ctx context.Context) error {
	var reporting sync.WaitGroup
	defer reporting.Wait()
	reporting.Go(func() { wait.Until(c.report, reportInterval, ctx.Done()) })
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		for c.Links.Healthy() {
			if err := c.collect(ctx); err != nil {
				logr.FromContextOrDiscard(ctx).V(1).Info("cannot collect clicks", "error", err.Error())
				return
			}
		}
	}, readWait/2)
	return nil
}

func (c *Collector) collect(ctx context.Context) error {
	batches, err := c.Store.Clicks(ctx, c.cursor, readWait)
	if err != nil {
		return err
	}
	for _, batch := range batches {
		c.count(batch)
		c.cursor = batch.Cursor
		c.sinceCheckpoint++
	}
	due := c.sinceCheckpoint > 0 && c.Clock.Since(c.lastCheckpoint) >= checkpointInterval
	if epoch := c.Epoch(); due || c.sinceCheckpoint >= checkpointBatches || epoch != c.savedEpoch {
		return c.checkpoint(ctx, epoch)
	}
	return nil
}

func (c *Collector) count(batch link.ClickBatch) {
	var rows []link.Clicks
	for row := range link.ClickRows(batch.Rows) {
		row.Link = c.Links.Creditor(row.Link, row.Path)
		if row.Link != "" {
			rows = append(rows, row)
		}
	}
	for id, total := range c.Tallies.Count(batch, rows) {
		if usedUp := c.Links.Clicked(id, total); usedUp {
			c.Tallies.Report(id)
			c.Links.Wake(id)
		}
	}
}

func (c *Collector) checkpoint(ctx context.Context, epoch uint64) error {
	gone := slices.DeleteFunc(c.Tallies.Links(), c.Links.Known)
	unsaved := c.Tallies.TakeUnsaved(epoch != c.savedEpoch, gone)
	c.savedEpoch = 0
	if err := c.Store.Checkpoint(ctx, epoch, unsaved, c.cursor); err != nil {
		return err
	}
	c.savedEpoch, c.sinceCheckpoint, c.lastCheckpoint = epoch, 0, c.Clock.Now()
	return nil
}

func (c *Collector) report() {
	if !c.Links.Healthy() {
		return // The links would pile up, and all be written at the outage's end.
	}
	for _, id := range c.Tallies.ReportNext(reportsPerRound) {
		c.Links.Wake(id)
	}
}
