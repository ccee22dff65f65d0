package controllers

import (
	"slices"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/translate"
)

var outageReasons = []string{v1alpha1.ReasonRedisUnavailable, v1alpha1.ReasonRepairPending, v1alpha1.ReasonOwnerMismatch}

// setOutage reports that Redis cannot be written. A settled status stays as it is, unless a person is needed.
func setOutage(observed *v1alpha1.Observed, generation int64, outage *translate.Problem) {
	ready := observed.Condition(v1alpha1.ConditionReady)
	settled := ready != nil && observed.ObservedGeneration == generation && !slices.Contains(outageReasons, ready.Reason)
	if !settled || outage.Stalled {
		translate.SetConditions(observed, generation, outage, translate.Readiness{})
	}
}
