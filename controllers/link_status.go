package controllers

import (
	"time"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/stats"
	"shortlink.dev/shortlink/internal/translate"
)

var phaseReadiness = map[link.Phase]readiness{
	link.Active:    {v1alpha1.ReasonPublished, "The link is published."},
	link.Scheduled: {v1alpha1.ReasonScheduled, "The link answers 404 until spec.startsAt."},
	link.Expired:   {v1alpha1.ReasonExpired, "The link has expired. Change or remove spec.expiresAt to open it again."},
	link.UsedUp:    {v1alpha1.ReasonUsedUp, "The link has had all its clicks. Raise or remove spec.maxClicks to open it again."},
	link.Disabled:  {v1alpha1.ReasonDisabled, "The link is turned off. Remove spec.disabled to open it again."},
}

// standing is how a link stands once Redis has it.
type standing struct {
	translate.Outcome
	// clicks is nil if the status has nothing to learn about them.
	clicks *stats.Tally
}

// describe writes a link's standing into its status.
func (s standing) describe(object *v1alpha1.ShortLink, now time.Time) {
	status := &object.Status
	status.ShortURL, status.TargetURL, status.Domain, status.Paths = s.ShortURL, s.TargetURL, "", nil
	if record := s.Record; record != nil {
		// A code that the link cannot hold for now stays in status, so that it is not given another.
		if record.Code != "" {
			status.Code, status.Paths = record.Code, []string{record.Code}
		}
		status.Domain, status.Paths = record.Domain, append(status.Paths, record.Slugs...)
	}
	if s.clicks != nil {
		status.Clicks, status.Traffic = s.clicks.Clicks, *s.clicks.DeepCopy()
	}
	var ready readiness
	if s.Problem == nil {
		ready = phaseReadiness[s.Record.Route.PhaseAt(now.Unix())]
	}
	setOutcome(&status.Observed, object.Generation, s.Problem, ready)
}

// lasts returns how long the standing holds if no event comes; zero, for ever.
func (s standing) lasts(now time.Time) time.Duration {
	if s.Problem != nil && s.Problem.Reason == v1alpha1.ReasonGatewayAPIMissing {
		return gatewayAPIInterval
	}
	if s.Record == nil || s.Record.Route == nil {
		return 0
	}
	next := s.Record.Route.NextChange(now.Unix())
	if next == 0 {
		return 0
	}
	// A date centuries away would overflow the queue's clock.
	return min(time.Unix(next, 0).Sub(now), 24*time.Hour)
}
