package controllers

import (
	"context"
	"errors"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/format1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/publish"
	"shortlink.dev/shortlink/internal/translate"
)

// reportOutcome writes a link's status, once the redirectors serve the outcome.
func (r *linkReconciler) reportOutcome(ctx context.Context, object *v1alpha1.ShortLink, outcome translate.Outcome) (ctrl.Result, error) {
	r.edits.finish(object, object.Status.ObservedGeneration, len(outcome.Problems) == 0)
	updated := withOwnStatus(object)
	now := r.clock.Now()
	r.describe(updated, outcome, now)
	changed, err := r.recordHistory(ctx, object, updated, now)
	if err != nil {
		return ctrl.Result{}, err
	}
	written, err := r.writeStatus(ctx, object, updated)
	if err != nil {
		return ctrl.Result{}, err
	}
	if written && changed {
		r.announceChange(updated)
	}
	return ctrl.Result{RequeueAfter: nextReconcile(outcome, now)}, nil
}

// reportOutage writes the status of a link that cannot be published for now.
func (r *linkReconciler) reportOutage(ctx context.Context, object *v1alpha1.ShortLink, cause error) (ctrl.Result, error) {
	updated := withOwnStatus(object)
	setOutage(&updated.Status.Observed, object.Generation, publish.OutageFor(cause))
	if _, err := r.writeStatus(ctx, object, updated); err != nil {
		return ctrl.Result{}, err
	}
	if errors.As(cause, new(*v1alpha1.Problem)) {
		return ctrl.Result{}, nil // The publisher wakes the link when the outage ends.
	}
	log.FromContext(ctx).Error(cause, "cannot generate a code")
	return ctrl.Result{RequeueAfter: time.Second}, nil
}

// withOwnStatus returns a copy of a cached link in which the status may be changed. The rest is shared with the cache.
func withOwnStatus(object *v1alpha1.ShortLink) *v1alpha1.ShortLink {
	updated := new(*object)
	updated.Status = *object.Status.DeepCopy()
	return updated
}

// writeStatus writes the updated link's status if it has changed. Later reconciles then read the updated link, so the caller must not
// change it afterwards.
func (r *linkReconciler) writeStatus(ctx context.Context, object, updated *v1alpha1.ShortLink) (written bool, err error) {
	version, err := r.statuses.write(ctx, object, &object.Status, &updated.Status)
	if version == "" {
		return false, err
	}
	updated.ResourceVersion = version
	r.latest.Mutation(updated)
	return true, nil
}

// describe fills in a link's status from the outcome, and from the clicks that the collector has released for reporting.
func (r *linkReconciler) describe(object *v1alpha1.ShortLink, outcome translate.Outcome, now time.Time) {
	outcome.Describe(object, now)
	status := &object.Status
	counted := status.CountedClicks()
	if clicks := r.tallies.Reported(link.NewID(object.Namespace, object.Name)); clicks != nil {
		counted = clicks.Clicks
		status.Traffic = *clicks.Traffic.DeepCopy() //nolint:staticcheck // Named, since only the traffic is copied.
	}
	format1.UpgradeTraffic(&status.Traffic)
	status.Clicks = counted + object.Spec.PriorClicks
	status.Traffic.Prior = object.Spec.PriorClicks
}

// nextReconcile returns how long to wait before the link is reconciled again without an event. Zero means never.
func nextReconcile(outcome translate.Outcome, now time.Time) time.Duration {
	if outcome.Has(v1alpha1.ReasonGatewayAPIMissing) {
		return gatewayAPIInterval
	}
	if outcome.Record == nil || outcome.Record.Route == nil {
		return 0
	}
	next := outcome.Record.Route.NextChange(now.Unix())
	if next == 0 {
		return 0
	}
	// A date centuries away would overflow the queue's clock.
	return min(time.Unix(next, 0).Sub(now), 24*time.Hour)
}
