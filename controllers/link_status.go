package controllers

import (
	"time"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/translate"
)

// describe writes a served outcome, and the clicks that are due, into a link's status.
func (r *linkReconciler) describe(object *v1alpha1.ShortLink, outcome translate.Outcome, now time.Time) {
	outcome.Describe(object, now)
	status := &object.Status
	counted := status.CountedClicks()
	if clicks := r.tallies.Reported(translate.Link{Object: object}.ID()); clicks != nil {
		counted, status.Traffic = clicks.Clicks, *clicks.Traffic.DeepCopy() //nolint:staticcheck // Named, since only the traffic is copied.
	}
	status.Clicks, status.Traffic.Prior = counted+object.Spec.PriorClicks, object.Spec.PriorClicks
}

// nextReconcile returns how long an outcome holds if no event comes; zero, for ever.
func nextReconcile(outcome translate.Outcome, now time.Time) time.Duration {
	if outcome.Problem != nil && outcome.Problem.Reason == v1alpha1.ReasonGatewayAPIMissing {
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
