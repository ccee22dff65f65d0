package translate

import (
	"fmt"
	"slices"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/model"
	"shortlink.dev/shortlink/internal/problem"
)

// These are the bounds of a set's status.
const (
	maxProblemsNamed = 10
	maxAwaitedPaths  = 34
)

// SetOutcome is the result of applying a set to the ledger.
type SetOutcome struct {
	// Domain is the one that the entries are in.
	Domain, BaseURL string
	Entries         []EntryOutcome
	// Cursor is that of the entries' clicks. ApplySet leaves both to its caller.
	Cursor string

	// Barred is why the set may not enter the domain that it asks for, or nil.
	Barred  *v1alpha1.Problem
	awaited []v1alpha1.AwaitedPath
}

// EntryOutcome is the result for one entry.
type EntryOutcome struct {
	// ID has the entry's clicks. It is empty if the entry has no usable path.
	ID      link.ID
	Problem *v1alpha1.Problem
	model.EntryState
}

// IsFlawless reports whether every entry is published as it is written.
func (o *SetOutcome) IsFlawless() bool {
	return o.Barred == nil && !slices.ContainsFunc(o.Entries, func(entry EntryOutcome) bool { return entry.Problem != nil })
}

func (o *SetOutcome) await(entry Outcome, namespace string) {
	for _, path := range entry.awaitedPaths(namespace) {
		if len(o.awaited) < maxAwaitedPaths && !slices.Contains(o.awaited, path) {
			o.awaited = append(o.awaited, path)
		}
	}
}

// Describe writes an outcome into the set's status. RestoreSet reads it back.
func (o *SetOutcome) Describe(object *v1alpha1.ShortLinkSet) {
	status := &object.Status
	*status = v1alpha1.ShortLinkSetStatus{
		Total:      int32(len(o.Entries)),
		Domain:     o.Domain,
		BaseURL:    o.BaseURL,
		WaitingFor: o.awaited,
		Cursor:     o.Cursor,
		Observed:   *status.Observed.DeepCopy(),
	}
	states := make([]model.EntryState, len(o.Entries))
	problems := problem.List(o.Barred)
	flawed := 0
	for i, entry := range o.Entries {
		states[i] = entry.EntryState
		status.Clicks += entry.Clicks + object.Spec.Links[i].PriorClicks
		if entry.Clicks > 0 {
			key := model.KeyOf(entry.ID)
			status.EntryKeys = append(status.EntryKeys, key[:]...)
		}
		if entry.Served {
			status.Served++
		}
		if entry.Problem == nil {
			continue
		}
		states[i].Flawed = true
		flawed++
		if len(problems) < maxProblemsNamed && (o.Barred == nil || *o.Barred != *entry.Problem) {
			problems = append(problems, model.ProblemInSet(object, i, *entry.Problem))
		}
	}
	status.Entries = model.PackEntryStates(states)
	switch {
	case len(problems) == 0:
		SetReady(&status.Observed, object.Generation, v1alpha1.ReasonPublished, "Every entry is published.")
	case o.Barred != nil:
		SetProblems(&status.Observed, object.Generation, problems, problem.ForManifests.Explain(*o.Barred))
	default:
		SetProblems(&status.Observed, object.Generation, problems, fmt.Sprintf(
			"%d of %d entries are not published as written; see status.problems. The first is %q: %s",
			flawed, len(o.Entries), problems[0].Path, problem.ForManifests.Explain(problems[0])))
	}
}
