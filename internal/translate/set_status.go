package translate

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
)

// These are the bounds of a set's status.
const (
	maxProblemsNamed = 10
	maxAwaitedPaths  = 34
)

// SetOutcome is how a set stands in the ledger.
type SetOutcome struct {
	// Domain is the one that the entries are in.
	Domain, BaseURL string
	Entries         []EntryOutcome
	// Cursor is that of the entries' clicks. ApplySet leaves both to its caller.
	Cursor string

	// Barred is why the set may not enter the domain that it asks for, or nil.
	Barred  *Problem
	awaited []v1alpha1.AwaitedPath
}

// EntryOutcome is how one entry stands.
type EntryOutcome struct {
	// ID has the entry's clicks. It is empty if the entry has no usable path.
	ID      link.ID
	Problem *Problem
	// MovedFrom are the entries whose paths it has taken over.
	MovedFrom []link.ID
	EntryState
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
	states := make([]EntryState, len(o.Entries))
	flawed := 0
	var first *Problem
	for i, entry := range o.Entries {
		states[i] = entry.EntryState
		status.Clicks += entry.Clicks + object.Spec.Links[i].PriorClicks
		if entry.Served {
			status.Served++
		}
		if entry.Problem == nil {
			continue
		}
		states[i].Flawed = true
		flawed++
		first = cmp.Or(first, entry.Problem)
		if flawed <= maxProblemsNamed {
			path := cmp.Or(fmt.Sprintf("%.256s", object.Spec.Links[i].Name()), fmt.Sprintf("spec.links[%d]", i))
			status.Problems = append(status.Problems, v1alpha1.EntryProblem{
				Path:    path,
				Reason:  entry.Problem.Reason,
				Message: entry.Problem.InEntry(i).Message,
			})
		}
	}
	status.Entries = packEntries(states)
	problem := o.Barred
	if problem == nil && first != nil {
		named := status.Problems[0]
		problem = &Problem{
			Reason:  first.Reason,
			Stalled: first.Stalled,
			Message: fmt.Sprintf(
				"%d of %d entries are not published as written; see status.problems. The first is %q: %s",
				flawed, len(o.Entries), named.Path, named.Message),
		}
	}
	SetConditions(&status.Observed, object.Generation, problem, Readiness{v1alpha1.ReasonPublished, "Every entry is published."})
}

// entryField finds the fields that a message names as a ShortLink has them, and that an entry has too.
var entryField = regexp.MustCompile(`\bspec\.(url|code|slug|aliases|pattern|subpathURL|fallbackURL|rules|addQuery|goImport|startsAt|expiresAt)`)

// InEntry returns a problem in the words of the set that has the entry.
func (p *Problem) InEntry(index int) *Problem {
	entry := fmt.Sprintf("spec.links[%d]", index)
	reworded := *p
	reworded.Message = entryField.ReplaceAllString(strings.Replace(p.Message, stillLeads, " Meanwhile it keeps its last target.", 1), entry+".$1")
	reworded.Field = cmp.Or(entryField.ReplaceAllString(p.Field, entry+".$1"), entry)
	return &reworded
}
