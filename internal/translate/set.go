package translate

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/model"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/internal/problem"
)

// maxSetBytes bounds a set's addresses as they are published, where its defaults count for each entry.
const maxSetBytes = 8 << 20

// Set is a ShortLinkSet on its way into a ledger.
type Set struct {
	Object *v1alpha1.ShortLinkSet
	// NamespaceLabels are as in a Link.
	NamespaceLabels labels.Labels
}

// ID returns the set's identity.
func (s Set) ID() link.ID { return link.SetID(s.Object.Namespace, s.Object.Name) }

// DomainName returns the name of the domain that the set asks for.
func (s Set) DomainName() string { return model.DomainName(s.Object.Spec.DomainRef) }

// setRun is one pass over a set.
type setRun struct {
	Set
	domains *Domains
	claims  *ledger.Ledger
	now     time.Time
	outcome *SetOutcome
	// reported is what the set's status says of its present entries, or nil.
	reported []model.EntryState
	// bytes is what is left of maxSetBytes.
	bytes int
}

// ApplySet enters a set's entries in the ledger, and lets go of those that it no longer has. After each step, which is
// usually one record, it calls entered with the records that the step waits for. The ledger may be used by others during that call.
func (d *Domains) ApplySet(claims *ledger.Ledger, s Set, now time.Time, entered func(awaited []link.ID)) *SetOutcome {
	run := &setRun{Set: s, domains: d, claims: claims, now: now, bytes: maxSetBytes}
	members := claims.Members(s.ID())
	run.outcome = run.settle(members)
	if s.Object.Status.Domain == run.outcome.Domain {
		run.reported = model.EntryStates(s.Object)
	}
	plan := planSet(s.Object, run.outcome.Domain)
	typos := run.undoTypos(members, plan)
	if len(typos) > 0 {
		plan = planSet(run.Object, run.outcome.Domain)
	}
	run.outcome.Entries = plan.entries
	// First, so that another entry can take their paths.
	for _, id := range members {
		if _, stays := plan.first[id]; !stays {
			claims.LetGo(id, s.Object.Name)
		}
	}
	run.enter(plan, entered)
	for i, typo := range typos {
		entry := &plan.entries[i]
		_, record := entry.ID.Pattern()
		entry.Problem, entry.Lacks = typo, lacking(claims.Record(record), &s.Object.Spec.Links[i])
	}
	if domain := claims.Domain(run.outcome.Domain); domain != nil {
		run.outcome.BaseURL = domain.BaseURL
	}
	return run.outcome
}

// enter applies each record of a plan. One that is rejected as a loop gets a second try, since the loop may have
// gone through a later entry as it was before this edit.
func (r *setRun) enter(plan *setPlan, entered func(awaited []link.ID)) {
	apply := func(i int) Outcome {
		if prefix := plan.prefixOf[i]; prefix != nil {
			return r.applyPrefix(prefix)
		}
		return r.applyEntry(i)
	}
	var looping []int
	var awaited []link.ID
	first, last := r.takeoverSpan(plan)
	for i := range plan.entries {
		if prefix := plan.prefixOf[i]; plan.entries[i].ID == "" || prefix != nil && prefix.members[0].index != i {
			continue
		}
		outcome := apply(i)
		if len(outcome.inLoop) > 0 {
			looping = append(looping, i)
		}
		r.outcome.await(outcome, r.Object.Namespace)
		if awaited = append(awaited, outcome.Awaits()...); i < first || i >= last {
			entered(awaited)
			awaited = nil
		}
	}
	for _, i := range looping {
		entered(apply(i).Awaits())
	}
}

// takeoverSpan returns the first and the last of the entries at which the set takes over a prefix from a deleted set. These must be
// entered in one step: order applies only within a set, so with some prefixes in each set, a pattern that an earlier one hides
// would be served. The span is empty if no pattern of the set comes after a wider one.
func (r *setRun) takeoverSpan(plan *setPlan) (first, last int) {
	first, isOrdered := len(plan.entries), false
	for _, prefix := range plan.prefixes {
		isOrdered = isOrdered || prefix.members[len(prefix.members)-1].tier > 0
		if record := r.claims.Record(prefix.id); record != nil && len(record.Sets) == 0 {
			first, last = min(first, prefix.members[0].index), max(last, prefix.members[0].index)
		}
	}
	if !isOrdered {
		return 0, 0
	}
	return first, last
}

// lacking returns EntryState.Lacks for an entry whose record may be nil.
func lacking(record *link.Record, entry *v1alpha1.Entry) (bits uint64) {
	for place, path := range model.AskedPaths(entry) {
		if !record.Holds(path) {
			bits |= 1 << place
		}
	}
	return bits
}

// settle chooses the domain. A set that may not enter the one that it asks for stays where its entries are.
func (r *setRun) settle(members []link.ID) *SetOutcome {
	name := r.DomainName()
	outcome := &SetOutcome{Domain: name}
	home := ""
	if len(members) > 0 {
		home = r.claims.Record(members[0]).Domain
	}
	switch domain := r.domains.inForce[name]; {
	case domain == nil:
		outcome.Barred = r.domains.absence(name)
	case domain.closed != nil && home != name:
		outcome.Barred = domain.closed
	default:
		outcome.Barred = domain.rejectsNamespace(r.NamespaceLabels)
		if outcome.Barred == nil && home != "" && home != name {
			outcome.Barred = r.rejectsServedEntry(domain, home)
		}
	}
	if outcome.Barred != nil {
		outcome.Domain = cmp.Or(home, name)
	}
	return outcome
}

// rejectsServedEntry returns the first problem that would take down a served entry if the set moved to a domain, or nil.
func (r *setRun) rejectsServedEntry(domain *Domain, home string) *v1alpha1.Problem {
	for i := range r.Object.Spec.Links {
		id, path, _ := model.Identify(r.Object.Namespace, home, &r.Object.Spec.Links[i])
		_, recordID := id.Pattern()
		if r.claims.Record(recordID) == nil {
			continue
		}
		found := problem.First(r.domains.Judge(Link{Link: model.DeclaredEntry(r.Object, i, id)}))
		if (path.IsRoot() || model.IsForRoot(&r.Object.Spec.Links[i])) && !domain.published.GivesCatchAll(r.Object.Namespace) {
			found = domain.rejectsCatchAll()
		}
		if found != nil && r.wasServed(i, r.claims.Record(recordID)) {
			barred := model.ProblemInSet(r.Object, i, *found)
			barred.Path = "" // It holds up the whole set.
			return &barred
		}
	}
	return nil
}

// wasServed reports whether an entry's record has a route for it, or may have lost one together with Redis.
func (r *setRun) wasServed(i int, record *link.Record) bool {
	if pattern := r.Object.Spec.Links[i].Pattern; pattern != "" && record.Route != nil {
		return record.Route.Pattern(pattern) != nil
	}
	return record.Route != nil || !record.Provisional
}

// link returns an entry, and what is wrong with how it is written.
func (r *setRun) link(i int) (Link, []v1alpha1.Problem) {
	l := Link{Link: model.DeclaredEntry(r.Object, i, r.outcome.Entries[i].ID), NamespaceLabels: r.NamespaceLabels}
	l.entryBytes = min(r.bytes, MaxLinkBytes)
	l.entryHasPassed = r.reported != nil && !r.reported[i].Flawed
	if domain := r.domains.inForce[r.outcome.Domain]; domain != nil && domain.policyLost {
		// Only the set's status can tell what has passed that policy.
		l.Status.Ready = model.StandingOf(&r.Object.Status.Observed, r.Object.Generation).Ready
		l.Status.Domain = r.Object.Status.Domain
	}
	return l, dropFaults(l.Spec)
}

func (r *setRun) spend(route *link.Route) {
	if route != nil {
		r.bytes = max(0, r.bytes-sizeOf(route))
	}
}

var (
	errQueryBelow  = errors.New("an entry with a query cannot have subpathURL, patterns or goImport")
	errQueryShapes = fmt.Errorf("the entries of its path already ask for %d different sets of parameter names, which is the limit", link.MaxQueryShapes)
)

// rejectsQuery returns a problem if the domain cannot accept an entry with a query.
func (r *setRun) rejectsQuery(entry *v1alpha1.Entry) *v1alpha1.Problem {
	domain := r.domains.inForce[r.outcome.Domain]
	if model.IsForRoot(entry) && domain != nil && !domain.published.GivesCatchAll(r.Object.Namespace) {
		found := domain.rejectsCatchAll()
		found.Field = "spec.query"
		return found
	}
	for _, path := range model.AskedPaths(entry) {
		if !r.claims.HasRoomForQuery(r.outcome.Domain, path) {
			return problem.Invalid(v1alpha1.ReasonInvalidEntry, "spec.query", path.Text, errQueryShapes)
		}
	}
	return nil
}

func (r *setRun) applyEntry(i int) (outcome Outcome) {
	entry, written := &r.outcome.Entries[i], &r.Object.Spec.Links[i]
	l, faults := r.link(i)
	record := r.claims.Record(entry.ID)
	if record != nil && len(record.Sets) > 0 && record.Sets[0] != r.Object.Name {
		path := model.AskedPaths(written)[0]
		conflict := ledger.Conflict{Path: path, Holder: &ledger.Holder{Link: entry.ID, DomainPath: record.Holding(path)}}
		entry.Problem, entry.Lacks = new(ConflictProblem(r.claims, r.outcome.Domain, l.Spec, conflict)), lacking(nil, written)
		outcome.Conflicts = []ledger.Conflict{conflict}
		return outcome
	}
	if len(written.Query) > 0 {
		if entry.Problem = r.rejectsQuery(written); entry.Problem != nil {
			r.claims.LetGo(entry.ID, r.Object.Name)
			entry.Lacks = lacking(nil, written)
			return outcome
		}
		if l.Spec.AsksForSubpaths() {
			l.Spec.SubpathURL, l.Spec.Patterns = "", nil
			faults = append(faults, *problem.Invalid(v1alpha1.ReasonInvalidEntry, "spec.query", "", errQueryBelow))
		}
	}
	// There is no telling which of its slugs a mistyped one was, so it keeps them all.
	if record != nil && len(l.AskedSlugs()) < len(written.Aliases)+min(1, len(written.Slug)) {
		for _, slug := range record.Slugs {
			l.Spec.Aliases = append(l.Spec.Aliases, v1alpha1.Path(paths.Bare(slug)))
		}
	}
	if r.outcome.Barred != nil {
		outcome = r.domains.keepInHomeDomain(r.claims, l, problem.List(r.outcome.Barred), r.now)
	} else {
		outcome = r.domains.apply(r.claims, l, r.now)
	}
	record = r.claims.Record(entry.ID)
	entry.Problem = cmp.Or(problem.First(faults), problem.First(outcome.Problems))
	entry.Lacks = lacking(record, written)
	if record != nil {
		r.spend(record.Route)
		entry.Served = outcome.TargetURL != "" && (record.Code != "" || len(record.Slugs) > 0)
		entry.KeepsSubpaths = record.Subpaths
	}
	return outcome
}
