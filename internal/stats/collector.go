package stats

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/clock"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/store"
)

const (
	// Clicks cause at most reportsPerRound status writes in each reportInterval, and one for each link or set.
	reportInterval  = 2 * time.Second
	reportsPerRound = 20
	// A checkpoint saves the tallies, so that Redis can drop the counted batches and the console can show the clicks. After a
	// checkpoint, wait checkpointShare times its duration before the next one, within these bounds.
	minCheckpointInterval = 3 * time.Second
	maxCheckpointInterval = 30 * time.Second
	checkpointShare       = 50
	checkpointBatches     = 512
	// readWait is how long one read of a stream blocks.
	readWait = 500 * time.Millisecond
	// These pauses let clicks accumulate. Each round of batches causes a write to Kubernetes, and each round of spent clicks
	// causes a change for every redirector.
	batchPause = 250 * time.Millisecond
	spentPause = 20 * time.Millisecond
)

// LinkSource is what the collector needs of the ledger.
type LinkSource interface {
	// Healthy reports whether the ledger is loaded and Redis can be written. The other methods need a loaded ledger.
	Healthy() bool
	// KeepsClicks reports whether a link has a record, a retired path or a successor.
	KeepsClicks(link.ID) bool
	// Creditor returns the link that should be credited with a click on a link's path, and its time zone. The ID is empty if there
	// is no such link.
	Creditor(id link.ID, path string) (link.ID, *time.Location)
	// Clicked passes on a link's new total, and reports whether that has just used the link up.
	Clicked(id link.ID, total int64) (usedUp bool)
	// Wake schedules a status write for a link or a set.
	Wake(link.ID)
	// TakeClickedSets returns the sets that have had clicks since it was last called.
	TakeClickedSets() []link.ID
	// StoredBytes returns about how large a link or a set is in etcd.
	StoredBytes(link.ID) int
}

// Collector adds the redirectors' clicks to the tallies, and passes those on to Redis and to statuses.
type Collector struct {
	Store   *store.Store
	Senders Senders
	Tallies *Tallies
	Links   LinkSource
	// Epoch returns the leader's current epoch.
	Epoch func() uint64
	Clock clock.PassiveClock

	reports *reportQueue
	backlog atomic.Int64
	// journal is nil until the batches that an earlier leader left in the journal have been counted.
	journal *journal
	// counted is the position of the last batch in the tallies.
	counted link.Position
	// sinceCheckpoint counts batches.
	sinceCheckpoint int
	nextCheckpoint  time.Time
	// savedEpoch is the epoch in which Redis last had every tally.
	savedEpoch uint64
}

// Start collects and reports clicks until the manager stops.
func (c *Collector) Start(ctx context.Context) error {
	c.reports = newReportQueue(c.Links.StoredBytes)
	var loops sync.WaitGroup
	loops.Go(func() { c.repeat(ctx, reportInterval, c.report) })
	loops.Go(func() { c.repeat(ctx, spentPause, c.collectSpent) })
	c.repeat(ctx, batchPause, c.collectBatches)
	loops.Wait()
	return nil
}

// repeat runs a step repeatedly, but skips it while Redis cannot be written. Otherwise status writes would pile up during an
// outage, and all happen at its end.
func (c *Collector) repeat(ctx context.Context, pause time.Duration, step func(context.Context) error) {
	failing := false
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if !c.Links.Healthy() {
			return
		}
		err := step(ctx)
		if err != nil && !failing && ctx.Err() == nil {
			logr.FromContextOrDiscard(ctx).Error(err, "cannot collect clicks; trying again")
		}
		failing = err != nil
	}, pause)
}

func (c *Collector) collectBatches(ctx context.Context) error {
	if c.journal == nil {
		replayed, err := openJournal(ctx, c.Store, c.Senders, func(batch link.ClickBatch) { c.count(batch, true) })
		if err != nil {
			return err
		}
		c.journal = replayed
	}
	for backlog := true; backlog; {
		epoch := c.Epoch()
		batches, err := c.journal.take(ctx, epoch)
		if err != nil {
			return err
		}
		for _, batch := range batches {
			c.count(batch, false)
		}
		if err := c.checkpointIfDue(ctx, epoch); err != nil {
			return err
		}
		backlog = len(batches) == store.ClicksPage
	}
	return nil
}

func (c *Collector) checkpointIfDue(ctx context.Context, epoch uint64) error {
	due := (c.sinceCheckpoint > 0 || c.Tallies.hasMoved.Load()) && c.Clock.Now().After(c.nextCheckpoint)
	if due || c.sinceCheckpoint >= checkpointBatches || epoch != c.savedEpoch {
		return c.checkpoint(ctx, epoch)
	}
	return nil
}

func (c *Collector) count(batch link.ClickBatch, replayed bool) {
	// A day far ahead, from a redirector's wrong clock, would push all real days out of a tally.
	today := link.DayOf(c.Clock.Now())
	var rows []link.Clicks
	for row := range link.ClickRows(batch.Rows) {
		if row.Day > today+1 {
			row.Day, row.At = today, 0
		}
		var zone *time.Location
		if row.Link, zone = c.Links.Creditor(row.Link, row.Path); row.Link != "" {
			rows = append(rows, row.In(zone))
		}
	}
	for id, total := range c.Tallies.Count(batch, rows, replayed) {
		if _, isMisses := id.MissedIn(); !isMisses {
			c.passOn(id, total)
		}
	}
	c.counted = batch.Position
	c.sinceCheckpoint++
}

// collectSpent reads the counters of links with MaxClicks without delay. If Redis lost a counter that the manager had not read,
// those clicks could be spent again.
func (c *Collector) collectSpent(ctx context.Context) error {
	noticed, noticesErr := c.Store.TakeSpent(ctx, readWait)
	c.raise(noticed)
	counters, err := c.Store.Counters(ctx)
	c.raise(counters)
	return errors.Join(noticesErr, err, c.Store.PruneCounters(ctx, slices.Collect(maps.Keys(counters))))
}

func (c *Collector) raise(counters map[link.ID]int64) {
	for id, spent := range counters {
		if creditor, _ := c.Links.Creditor(id, ""); creditor != "" && spent > 0 {
			c.passOn(creditor, c.Tallies.Raise(creditor, spent))
		}
	}
}

func (c *Collector) passOn(id link.ID, total int64) {
	if usedUp := c.Links.Clicked(id, total); usedUp {
		c.Tallies.Report(id)
		c.Links.Wake(id)
	}
}

func (c *Collector) checkpoint(ctx context.Context, epoch uint64) error {
	started := c.Clock.Now()
	gone := c.Tallies.Gone(c.Links.KeepsClicks)
	unsaved := c.Tallies.TakeUnsaved(epoch != c.savedEpoch, gone)
	c.savedEpoch = 0
	if err := c.Store.Checkpoint(ctx, epoch, unsaved, c.counted); err != nil {
		return err
	}
	pause := min(max(checkpointShare*c.Clock.Since(started), minCheckpointInterval), maxCheckpointInterval)
	c.savedEpoch = epoch
	c.sinceCheckpoint = 0
	c.nextCheckpoint = started.Add(pause)
	return nil
}

func (c *Collector) report(context.Context) error {
	for _, id := range slices.Concat(c.Tallies.TakeBehind(), c.Links.TakeClickedSets()) {
		c.reports.add(id)
	}
	for _, id := range c.reports.take(c.Clock.Now(), reportsPerRound) {
		c.Tallies.Report(id)
		c.Links.Wake(id)
	}
	c.backlog.Store(int64(len(c.reports.queued)))
	return nil
}

// Backlog counts the links and sets whose clicks wait to be written to their statuses.
func (c *Collector) Backlog() int { return int(c.backlog.Load()) }
