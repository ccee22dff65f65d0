package controllers

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/intent"
	"shortlink.dev/shortlink/internal/link"
)

var phaseReadiness = map[link.Phase]readiness{
	link.Active:  {v1alpha1.ReasonPublished, "The link is published."},
	link.Expired: {v1alpha1.ReasonExpired, "The link has expired. Change or remove spec.expiresAt to open it again."},
}

var outageReasons = []string{v1alpha1.ReasonRedisUnavailable, v1alpha1.ReasonRepairPending, v1alpha1.ReasonOwnerMismatch}

// publishedStatus describes a link as Redis has it.
func publishedStatus(object *v1alpha1.ShortLink, outcome intent.Outcome, now time.Time) v1alpha1.ShortLinkStatus {
	status := *object.Status.DeepCopy()
	status.ObservedGeneration = object.Generation
	status.ShortURL, status.TargetURL, status.Paths = outcome.ShortURL, outcome.TargetURL, nil
	if record := outcome.Record; record != nil {
		// A code that the link cannot hold for now stays in status, so that it is not given another.
		if record.Code != "" {
			status.Code, status.Paths = record.Code, []string{record.Code}
		}
		status.Paths = append(status.Paths, record.Slugs...)
	}
	if outcome.Problem != nil {
		setProblem(&status.Conditions, object.Generation, outcome.Problem)
	} else {
		setReady(&status.Conditions, object.Generation, phaseReadiness[outcome.Record.Route.PhaseAt(now.Unix())])
	}
	return status
}

// waitingStatus describes a link while Redis cannot be written. A settled status stays as it is, unless a person is needed.
func waitingStatus(object *v1alpha1.ShortLink, outage *intent.Problem) v1alpha1.ShortLinkStatus {
	status := *object.Status.DeepCopy()
	ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
	settled := ready != nil && status.ObservedGeneration == object.Generation && !slices.Contains(outageReasons, ready.Reason)
	if !settled || outage.Stalled {
		status.ObservedGeneration = object.Generation
		setProblem(&status.Conditions, object.Generation, outage)
	}
	return status
}
