package translate

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// Readiness is why an object is Ready.
type Readiness struct{ Reason, Message string }

var phaseReadiness = map[link.Phase]Readiness{
	link.Active:    {v1alpha1.ReasonPublished, "The link is published."},
	link.Scheduled: {v1alpha1.ReasonScheduled, "The link answers 404 until spec.startsAt."},
	link.Expired:   {v1alpha1.ReasonExpired, "The link has expired. Change or remove spec.expiresAt to open it again."},
	link.UsedUp:    {v1alpha1.ReasonUsedUp, "The link has had all its clicks. Raise or remove spec.maxClicks to open it again."},
	link.Disabled:  {v1alpha1.ReasonDisabled, "The link is turned off. Remove spec.disabled to open it again."},
}

// Describe writes an outcome into the link's status. Restore reads it back.
func (o Outcome) Describe(object *v1alpha1.ShortLink, now time.Time) {
	status := &object.Status
	status.ShortURL = o.ShortURL
	status.TargetURL = o.TargetURL
	status.Domain = ""
	status.Paths = nil
	if record := o.Record; record != nil {
		// A code that the link cannot hold for now stays in status, so that it is not given another.
		if record.Code != "" {
			status.Code, status.Paths = record.Code, []string{record.Code}
		}
		status.Domain = record.Domain
		status.Paths = append(status.Paths, record.Slugs...)
	}
	status.WaitingFor = o.awaitedPaths(object.Namespace)
	var ready Readiness
	if o.Problem == nil {
		ready = o.readiness(now)
	}
	SetConditions(&status.Observed, object.Generation, o.Problem, ready)
}

func (o Outcome) readiness(now time.Time) Readiness {
	switch {
	case !o.Ceded:
		return phaseReadiness[o.Record.Route.PhaseAt(now.Unix(), o.Spent)]
	case o.ShortURL == "":
		return Readiness{v1alpha1.ReasonMoved, "The link that spec.movedTo names has all the paths. This one can be deleted."}
	}
	return Readiness{v1alpha1.ReasonMoved, "The link that spec.movedTo names has some of the paths. Deleting this one retires those in status.paths."}
}

// awaitedPaths returns the paths of other namespaces that are in the link's way.
func (o Outcome) awaitedPaths(namespace string) (awaited []v1alpha1.AwaitedPath) {
	for _, conflict := range o.Conflicts {
		holder := conflict.Holder
		if holder == nil || holder.Link.Namespace() == namespace {
			continue
		}
		claim := holder.Claim
		if isSecret(conflict) {
			claim = paths.Claim{Path: conflict.Path, Subpaths: true}
		}
		path := v1alpha1.AwaitedPath{Path: claim.Text, Code: claim.Exact, Subpaths: claim.Subpaths, Link: string(holder.Link.Public())}
		if !slices.Contains(awaited, path) {
			awaited = append(awaited, path)
		}
	}
	return awaited
}

// SetConditions reports a problem or, if that is nil, readiness.
func SetConditions(observed *v1alpha1.Observed, generation int64, problem *Problem, ready Readiness) {
	observed.ObservedGeneration = generation
	condition := metav1.Condition{
		Type:               v1alpha1.ConditionReady,
		Status:             metav1.ConditionTrue,
		ObservedGeneration: generation,
		Reason:             ready.Reason,
		Message:            ready.Message,
	}
	if problem != nil {
		condition.Status = metav1.ConditionFalse
		condition.Reason = problem.Reason
		condition.Message = problem.Message
	}
	meta.SetStatusCondition(&observed.Conditions, condition)
	if problem == nil || !problem.Stalled {
		meta.RemoveStatusCondition(&observed.Conditions, v1alpha1.ConditionStalled)
		return
	}
	condition.Type = v1alpha1.ConditionStalled
	condition.Status = metav1.ConditionTrue
	meta.SetStatusCondition(&observed.Conditions, condition)
}

// isReady reports whether a link's present spec is published in full.
func isReady(object *v1alpha1.ShortLink) bool {
	return object.Status.ObservedGeneration == object.Generation && meta.IsStatusConditionTrue(object.Status.Conditions, v1alpha1.ConditionReady)
}

// HeldPaths returns the code and the slugs that a status says its link holds.
func HeldPaths(status *v1alpha1.ShortLinkStatus) []paths.Path {
	held := make([]paths.Path, len(status.Paths))
	for i, text := range status.Paths {
		held[i] = paths.Path{Text: text, Exact: i == 0 && text == status.Code}
	}
	return held
}

// awaitedClaim returns what a status says that another namespace has.
func awaitedClaim(awaited v1alpha1.AwaitedPath) paths.Claim {
	return paths.Claim{Path: paths.Path{Text: awaited.Path, Exact: awaited.Code}, Subpaths: awaited.Subpaths}
}
