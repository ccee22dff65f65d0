package translate

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// PublishedSet is a set as its status says that it is served, for clients that cannot ask the manager.
type PublishedSet struct {
	*v1alpha1.ShortLinkSet
	// States is nil if the last edit is not published yet.
	States []EntryState
}

// ReadSet unpacks a set's status.
func ReadSet(object *v1alpha1.ShortLinkSet) PublishedSet {
	return PublishedSet{ShortLinkSet: object, States: EntryStates(object)}
}

// Held returns the paths that an entry is known to hold.
func (s PublishedSet) Held(i int) []paths.Path {
	if s.States == nil {
		return nil
	}
	return s.States[i].held(&s.Spec.Links[i])
}

// ID returns the identity under which an entry has its clicks; empty if it has no usable path.
func (s PublishedSet) ID(i int) link.ID {
	id, _, _ := identify(s.Namespace, s.Status.Domain, &s.Spec.Links[i])
	return id
}

// Link returns an entry as a ShortLink in its place would look, under the name of the set. An entry with a problem
// has no status.targetURL, since only the manager knows where it still leads. Without States it has no status.
func (s PublishedSet) Link(i int) *v1alpha1.ShortLink {
	entry := &s.Spec.Links[i]
	l := &v1alpha1.ShortLink{Spec: s.Spec.SpecOf(entry)}
	l.Namespace, l.Name, l.Generation = s.Namespace, s.Name, s.Generation
	if s.States == nil {
		return l
	}
	state := s.States[i]
	l.Status = v1alpha1.ShortLinkStatus{Domain: s.Status.Domain, Clicks: state.Clicks + entry.PriorClicks}
	l.Status.Traffic = v1alpha1.Traffic{Prior: entry.PriorClicks, LastClick: state.LastDay.String()}
	for _, path := range s.Held(i) {
		l.Status.Paths = append(l.Status.Paths, path.Text)
		if path.Exact {
			l.Status.Code = path.Text
		}
		if l.Status.ShortURL == "" || path == paths.Slug(entry.Slug) {
			l.Status.ShortURL = s.Status.BaseURL + cmp.Or(entry.Pattern, "/"+path.Text)
		}
	}
	if state.Flawed {
		reason := v1alpha1.ReasonInvalidEntry
		if ready := meta.FindStatusCondition(s.Status.Conditions, v1alpha1.ConditionReady); ready != nil {
			reason = ready.Reason
		}
		SetConditions(&l.Status.Observed, l.Generation, Stalled(reason,
			"The entry is not published as written: see kubectl describe sls %s.", s.Name), Readiness{})
		return l
	}
	l.Status.TargetURL = entry.URL
	var ready Readiness
	if route := PublishedRoute(l); route != nil {
		ready = phaseReadiness[route.PhaseAt(time.Now().Unix(), 0)]
	}
	SetConditions(&l.Status.Observed, l.Generation, nil, ready)
	return l
}

// Enter puts in a ledger from Published the entries that hold a wanted path, and returns the place of each by its identity.
func (s PublishedSet) Enter(book *ledger.Ledger, wanted func(paths.Path) bool) map[link.ID]int {
	entered := map[link.ID]int{}
	var plan *setPlan
	for i := range s.States {
		held := s.Held(i)
		if !slices.ContainsFunc(held, wanted) {
			continue
		}
		if plan == nil {
			plan = planSet(s.ShortLinkSet, s.Status.Domain)
		}
		entered[plan.entries[i].ID] = i
		status := ledger.Status{
			ID:       plan.entries[i].ID,
			Domain:   s.Status.Domain,
			Paths:    held,
			Subpaths: new(s.Spec.SpecOf(&s.Spec.Links[i])).AsksForSubpaths(),
		}
		if prefix := plan.prefixOf[i]; prefix == nil {
			book.RestoreEntry(status, s.Name, time.Time{})
		} else if prefix.members[0].index == i {
			s.enterPrefix(book, prefix)
		}
	}
	return entered
}

func (s PublishedSet) enterPrefix(book *ledger.Ledger, prefix *prefixPlan) {
	var own []link.Pattern
	for _, member := range prefix.members {
		l := s.Link(member.index)
		l.Status.TargetURL = string(l.Spec.URL)
		pattern, err := paths.ParsePattern(s.Spec.Links[member.index].Pattern)
		if err == nil && s.States[member.index].Served {
			own = append(own, link.Pattern{
				Pattern: pattern,
				Route:   cmp.Or(PublishedRoute(l), &link.Route{}),
				Set:     s.Name,
				Tier:    member.tier,
			})
		}
	}
	domain := s.Status.Domain
	if prefix.path.IsRoot() && book.Domain(domain) == nil {
		book.SetDomain(domain, &link.Domain{CatchAllNamespace: s.Namespace}) // The client may not read the domain.
	}
	book.RestoreEntry(ledger.Status{
		ID:       prefix.id,
		Domain:   domain,
		Paths:    []paths.Path{paths.Slug(prefix.path.Key())},
		Subpaths: true,
	}, s.Name, time.Time{})
	want := prefix.shared(book, domain, s.Name)
	want.Route = want.Route.WithPatternsOf(s.Name, own)
	book.Claim(want, time.Time{})
}
