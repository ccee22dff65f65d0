package intent

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
)

// Link is a ShortLink on its way into a ledger.
type Link struct {
	Object *v1alpha1.ShortLink
	// NewCode is a generated code to use if the link has none and it is unused.
	NewCode string
}

// ID returns the link's identity.
func (l Link) ID() link.ID { return link.NewID(l.Object.Namespace, l.Object.Name) }

// Outcome is how a link stands in the ledger.
type Outcome struct {
	// NeedsCodeFrom is set when nothing was entered: draw Link.NewCode for that domain and apply again.
	NeedsCodeFrom *Domain
	// Record is nil for a link that holds nothing.
	Record    *link.Record
	ShortURL  string
	TargetURL string
	Problem   *Problem
	// Conflicts are the paths that the link waits for.
	Conflicts []ledger.Conflict
}

// Apply enters a link in the ledger, as far as its domain and other links allow.
func (d *Domains) Apply(book *ledger.Ledger, l Link, now time.Time) Outcome {
	outcome := d.apply(book, l, now)
	if record := book.Record(l.ID()); record != nil && !record.Deleted() {
		outcome.Record = record
		outcome.ShortURL = shortURL(book.Domain(record.Domain), record, &l.Object.Spec)
	}
	if outcome.Record == nil || outcome.Record.Route == nil {
		outcome.TargetURL = ""
	}
	return outcome
}

func (d *Domains) apply(book *ledger.Ledger, l Link, now time.Time) Outcome {
	spec := &l.Object.Spec
	domain := d.usable[link.DefaultDomain]
	if domain == nil {
		return keep(book, l, Waiting(v1alpha1.ReasonDomainNotFound, "There is no domain %q. Start the manager with --base-url.", link.DefaultDomain))
	}
	want := ledger.Want{ID: l.ID(), Domain: domain.Name, Slugs: slugs(spec)}
	if want.Codes = codes(book, l, want); len(want.Codes) == 0 {
		return Outcome{NeedsCodeFrom: domain}
	}
	outcome := Outcome{TargetURL: string(spec.URL)}
	want.Route, outcome.Problem = buildRoute(spec, d.vet)
	outcome.Conflicts = book.Claim(want, now)
	if len(outcome.Conflicts) > 0 && (outcome.Problem == nil || !outcome.Problem.Stalled) {
		outcome.Problem = conflictProblem(book, outcome.Conflicts)
	}
	return outcome
}

// keep leaves a link whose domain is gone as it was published. It stays Ready until it is edited.
func keep(book *ledger.Ledger, l Link, problem *Problem) Outcome {
	outcome := Outcome{TargetURL: l.Object.Status.TargetURL, Problem: problem}
	record := book.Record(l.ID())
	if record == nil || record.Deleted() {
		return outcome
	}
	route := record.Route
	if l.Object.Status.ObservedGeneration == l.Object.Generation && meta.IsStatusConditionTrue(l.Object.Status.Conditions, v1alpha1.ConditionReady) {
		if route == nil {
			// Redis has lost it, but Ready shows that this very spec passed the domain's policy.
			route, _ = buildRoute(&l.Object.Spec, func(string, link.Target) *Problem { return nil })
		}
		if route != nil {
			outcome.Problem = nil
		}
	}
	book.Reroute(l.ID(), route)
	return outcome
}

// codes returns the link's codes in order of preference; none, if it needs a new one.
func codes(book *ledger.Ledger, l Link, want ledger.Want) []string {
	remembered := book.RememberedCode(want.ID)
	if remembered != "" && book.Conflict(want, link.Code(remembered)) != nil {
		remembered = ""
	}
	fresh := l.NewCode
	if fresh != "" && !book.Unused(want, fresh) {
		fresh = ""
	}
	preferred := []string{string(l.Object.Spec.Code), l.Object.Status.Code}
	// A link whose status holds a code never falls back on another.
	if l.Object.Status.Code == "" {
		preferred = append(preferred, remembered, fresh)
	}
	return slices.DeleteFunc(preferred, func(code string) bool { return code == "" })
}

func slugs(spec *v1alpha1.ShortLinkSpec) []string {
	var slugs []string
	for _, slug := range append([]v1alpha1.Path{spec.Slug}, spec.Aliases...) {
		if slug != "" {
			slugs = append(slugs, string(slug))
		}
	}
	return slugs
}

func shortURL(domain *link.Domain, record *link.Record, spec *v1alpha1.ShortLinkSpec) string {
	switch {
	case domain == nil:
		return ""
	case slices.Contains(record.Slugs, string(spec.Slug)):
		return domain.ShortURL(string(spec.Slug))
	case record.Code != "":
		return domain.ShortURL(record.Code)
	case len(record.Slugs) > 0:
		return domain.ShortURL(record.Slugs[0])
	}
	return ""
}
