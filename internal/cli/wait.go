package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/linkclient"
)

const (
	// quietPeriod is how long nothing must change before wait reports a Stalled object. An edit to another object may be
	// about to resolve the conflict.
	quietPeriod      = time.Second
	maxFailuresNamed = 20
)

func waitCommand(c *cluster) *cobra.Command {
	command := &cobra.Command{
		Use:               "wait",
		Short:             "Wait until a namespace's links and sets are published, and list any that fail",
		Long:              "Wait until each link and set is Ready or Stalled. The exit status is 1 unless all are Ready in time.",
		Example:           "  kubectl shortlink wait -n marketing --timeout 10m",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	c.addScopeFlags(command)
	timeout := command.Flags().Duration("timeout", 5*time.Minute, "the total time to wait")
	command.RunE = func(command *cobra.Command, _ []string) error {
		links, scope, err := c.connect()
		if err != nil {
			return err
		}
		ctx, cancel := context.WithCancelCause(command.Context())
		defer cancel(nil)
		var trackers []*standingTracker
		for _, kind := range []client.ObjectList{&v1alpha1.ShortLinkList{}, &v1alpha1.ShortLinkSetList{}} {
			tracker := &standingTracker{domain: scope.Domain}
			trackers = append(trackers, tracker)
			go func() { cancel(linkclient.Follow(ctx, links, kind, scope.Namespace, standingOf, tracker)) }()
		}
		return await(ctx, trackers, time.Now().Add(*timeout))
	}
	return command
}

func await(ctx context.Context, trackers []*standingTracker, deadline time.Time) error {
	status := progress{shown: isTerminal(os.Stderr)}
	for ; ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
		var all standingCounts
		for _, tracker := range trackers {
			tracker.addTo(&all)
		}
		settled := all.unlisted == 0 && all.ready+all.stalled == all.objects
		if settled && (all.stalled == 0 || time.Since(all.changed) > quietPeriod) || all.unlisted == 0 && time.Now().After(deadline) {
			return conclude(&status, trackers, all)
		}
		if time.Now().After(deadline.Add(time.Minute)) {
			return errors.New("timed out: the API server has not listed the links")
		}
		if all.unlisted > 0 {
			status.showOrLog("listing the links and sets")
		} else {
			status.showOrLog("%d of %d ready", all.ready, all.objects)
		}
	}
	return context.Cause(ctx)
}

func conclude(status *progress, trackers []*standingTracker, all standingCounts) error {
	var failures []string
	for _, tracker := range trackers {
		failures = append(failures, tracker.failures()...)
	}
	for _, failure := range failures[:min(len(failures), maxFailuresNamed)] {
		status.say("%s", failure)
	}
	if len(failures) > maxFailuresNamed {
		status.say("and %d more", len(failures)-maxFailuresNamed)
	}
	switch waiting := all.objects - all.ready - all.stalled; {
	case all.objects == 0:
		return errors.New("found no ShortLink or ShortLinkSet: check the namespace")
	case waiting > 0:
		return fmt.Errorf("timed out: of %d links and sets, %d are still waiting and %d are Stalled", all.objects, waiting, all.stalled)
	case all.stalled > 0:
		return fmt.Errorf("%d of %d links and sets are Stalled", all.stalled, all.objects)
	}
	status.clear()
	_, err := fmt.Printf("All are Ready. Objects: %d. Links and entries: %d.\n", all.objects, all.links)
	return err
}
