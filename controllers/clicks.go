package controllers

import (
	"context"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/log"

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
)

// collector adds the redirectors' batches of clicks to the tallies, and passes those on to Redis and to statuses.
// Every copy of a tally names its last batch, so reading a batch again after any failure changes nothing.
type collector struct {
	store     *store.Store
	keeper    *keeper
	publisher *publisher
	clock     clock.PassiveClock

	cursor link.Cursor
	// sinceCheckpoint counts batches.
	sinceCheckpoint int
	lastCheckpoint  time.Time
	// savedEpoch is the one in which Redis last had every tally.
	savedEpoch uint64
}

// Start collects and reports clicks until the manager stops.
func (c *collector) Start(ctx context.Context) error {
	var reporting sync.WaitGroup
	defer reporting.Wait()
	reporting.Go(func() { wait.Until(c.report, reportInterval, ctx.Done()) })
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		for c.publisher.healthy() {
			if err := c.collect(ctx); err != nil {
				log.FromContext(ctx).V(1).Info("cannot collect clicks", "error", err.Error())
				return
			}
		}
	}, checkInterval/2)
	return nil
}

func (c *collector) collect(ctx context.Context) error {
	batches, err := c.store.Clicks(ctx, c.cursor, checkInterval)
	if err != nil {
		return err
	}
	for _, batch := range batches {
		c.publisher.change(func(st *state) {
			for _, id := range st.tallies.Count(batch, st.known) {
				c.updateLimit(st, id)
			}
		})
		c.cursor = batch.Cursor
		c.sinceCheckpoint++
	}
	due := c.sinceCheckpoint > 0 && c.clock.Since(c.lastCheckpoint) >= checkpointInterval
	if epoch := c.keeper.state().epoch; due || c.sinceCheckpoint >= checkpointBatches || epoch != c.savedEpoch {
		return c.checkpoint(ctx, epoch)
	}
	return nil
}

// updateLimit publishes how much of a link's maxClicks is spent. That moves the position, so a Redis that
// forgets these clicks is noticed and repaired.
func (c *collector) updateLimit(st *state, id link.ID) {
	route := st.book.Record(id).Route
	if route == nil || route.MaxClicks == 0 {
		return
	}
	spent := st.tallies.Clicks(id)
	st.book.SetSpent(id, spent)
	if route.Spent < route.MaxClicks && spent >= route.MaxClicks {
		st.tallies.Report(id)
		c.publisher.wakeLive(id)
	}
}

func (c *collector) checkpoint(ctx context.Context, epoch uint64) error {
	var unsaved map[link.ID]string
	c.publisher.change(func(st *state) { unsaved = st.tallies.TakeUnsaved(epoch != c.savedEpoch, st.known) })
	c.savedEpoch = 0
	if err := c.store.Checkpoint(ctx, epoch, unsaved, c.cursor); err != nil {
		return err
	}
	c.savedEpoch, c.sinceCheckpoint, c.lastCheckpoint = epoch, 0, c.clock.Now()
	return nil
}

func (c *collector) report() {
	if !c.publisher.healthy() {
		return // The links would pile up, and all be written at its end.
	}
	c.publisher.change(func(st *state) {
		for _, id := range st.tallies.ReportNext(reportsPerRound) {
			c.publisher.wakeLive(id)
		}
	})
}
