package translate

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/labels"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// Link is a ShortLink on its way into a ledger.
type Link struct {
	Object *v1alpha1.ShortLink
	// NamespaceLabels are those of the link's namespace; nil, if they are not known and are taken to match.
	NamespaceLabels labels.Labels
	// Resolved is what spec.targetRef stands for, if it is set.
	Resolved Resolved
	// Clicks is the link's total so far.
	Clicks int64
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
	domain, problem := d.domainOf(spec)
	if problem != nil {
		return keep(book, l, problem)
	}
	if l.NamespaceLabels != nil && !domain.namespaces.Matches(l.NamespaceLabels) {
		book.Reroute(l.ID(), nil)
		return Outcome{Problem: Stalled(v1alpha1.ReasonNamespaceNotAllowed,
			"The domain %q is only for namespaces whose labels match %.300q. Label this namespace, or use another domain.", domain.Name, domain.namespaces.String()).at("spec.domainRef")}
	}
	want := ledger.Want{ID: l.ID(), Domain: domain.Name, Slugs: slugs(spec), Subpaths: spec.SubpathURL != "", Reservations: domain.reservations}
	if want.Codes = codes(book, l, want); len(want.Codes) == 0 {
		return Outcome{NeedsCodeFrom: domain}
	}
	var outcome Outcome
	_, outcome.TargetURL = l.target()
	want.Route, outcome.Problem = l.route(addresses{vet: func(field string, target link.Target) *Problem {
		return cmp.Or(d.loop(field, target), domain.refuses(field, target))
	}})
	refused := outcome.Problem != nil && outcome.Problem.Stalled
	if refused {
		// It takes no new slug, which deleting it would leave reserved.
		want.Slugs = slices.DeleteFunc(want.Slugs, func(slug string) bool { return book.Holder(want.Domain, paths.Slug(slug)) != want.ID })
	}
	if outcome.Conflicts = book.Claim(want, now); len(outcome.Conflicts) > 0 && !refused {
		outcome.Problem = conflictProblem(book, outcome.Conflicts).at(fieldOf(spec, outcome.Conflicts[0].Path))
	}
	return outcome
}

// DomainName returns the name of the domain that a spec asks for.
func DomainName(spec *v1alpha1.ShortLinkSpec) string {
	if spec.DomainRef == nil {
		return link.DefaultDomain
	}
	return spec.DomainRef.Name
}

func (d *Domains) domainOf(spec *v1alpha1.ShortLinkSpec) (*Domain, *Problem) {
	name := DomainName(spec)
	switch {
	case d.usable[name] != nil:
		return d.usable[name], nil
	case d.problems[name] != nil:
		return nil, Waiting(v1alpha1.ReasonDomainNotReady, "The ShortLinkDomain %q must be mended first. %s", name, d.problems[name].Message)
	case name == link.DefaultDomain:
		return nil, Waiting(v1alpha1.ReasonDomainNotFound, "There is no default domain. Start the manager with --base-url, or create a ShortLinkDomain named %q.", name)
	}
	return nil, Waiting(v1alpha1.ReasonDomainNotFound, "There is no ShortLinkDomain %q. Create it, or correct spec.domainRef.", name)
}

// keep leaves a link whose domain is gone or unusable as it was published. It stays Ready until it is edited.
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
			route, _ = l.route(addresses{})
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
	if remembered != "" && book.Conflict(want, paths.Code(remembered)) != nil {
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
