// Package lookup is the read model of the plugin, the REST API and the console. It uses the links' statuses to find the link
// that a redirector would use for a path. Package model describes the state of that link.
package lookup

import (
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/model"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/internal/translate"
)

// Index finds links by the paths that they hold. It knows only the links and retired paths that were added to it.
type Index struct {
	ledger  *ledger.Ledger
	domains *translate.Domains
	links   map[link.ID]*model.Link
}

// NewIndex returns an empty index. The list of domains may be incomplete.
func NewIndex(domains []v1alpha1.ShortLinkDomain) *Index {
	index := &Index{ledger: ledger.New(""), links: map[link.ID]*model.Link{}}
	index.domains = translate.ApplyDomains(index.ledger, nil, domains)
	return index
}

// Footprint describes the paths that a link holds, without the rest of the link.
type Footprint struct {
	ledger.ReportedPaths
	// Set is the name of the ShortLinkSet if the link is an entry, and empty otherwise.
	Set string
}

// AddFootprints adds links that can conflict with other links, but that Find never returns.
func (x *Index) AddFootprints(footprints []Footprint) {
	var statuses []ledger.ReportedPaths
	for _, footprint := range footprints {
		if footprint.Set == "" {
			statuses = append(statuses, footprint.ReportedPaths)
		} else {
			x.ledger.RestoreEntry(footprint.ReportedPaths, footprint.Set, time.Time{})
		}
	}
	x.ledger.Restore(statuses, time.Time{})
}

// AddDraft adds a link that is about to be created, as a footprint of every path that it asks for.
func (x *Index) AddDraft(draft *model.Link) {
	status := ledger.ReportedPaths{ID: draft.ID, Domain: draft.AskedDomain(), Paths: draft.AskedPaths(), Subpaths: draft.Spec.AsksForSubpaths()}
	x.AddFootprints([]Footprint{{ReportedPaths: status}})
}

// AddShortLinks adds links that are not entries.
func (x *Index) AddShortLinks(links ...*model.Link) {
	footprints := make([]Footprint, len(links))
	for i, l := range links {
		footprints[i].ReportedPaths = translate.HeldBy(l)
		x.links[l.ID] = l
	}
	x.AddFootprints(footprints)
}

// AddSet adds the entries of a set that could match any of the given paths. The paths are given as a browser sends them.
func (x *Index) AddSet(object *v1alpha1.ShortLinkSet, sent ...string) {
	isMeant := couldMatch(sent...)
	for _, l := range translate.EnterPublishedSet(x.ledger, model.FromSet(object), func(held paths.Path) bool { return isMeant(held.Text) }) {
		x.links[l.ID] = l
	}
}

// AddRetired adds retired paths in their stored form. It skips any that it cannot decode.
func (x *Index) AddRetired(items []link.Item) { _ = x.ledger.Load(slices.Values(items), time.Time{}) }

// couldMatch returns a function that reports whether a code or slug could match any of the requested paths.
func couldMatch(sent ...string) func(held string) bool {
	// Hyphens are left out in case the domain ignores them.
	loosely := func(text string) string { return strings.ReplaceAll(paths.Fold(paths.Bare(text)), "-", "") }
	meant := map[string]bool{}
	for _, path := range sent {
		for reading := range (paths.Dialect{}).Readings([]byte(path)) {
			meant[loosely(string(reading.Key))] = true
		}
	}
	return func(held string) bool { return meant[loosely(held)] }
}

// Find returns the link that matches a path and a query in a domain. found is false if no link matches, or if the match is
// only a Footprint.
func (x *Index) Find(domain, path, query string) (match Located, found bool) {
	holder, resolved := x.ledger.Find(domain, path+"?"+query)
	if !resolved.Held || resolved.Retired || resolved.GivenUp || resolved.View == paths.Patterned && resolved.Route == nil {
		return Located{}, false
	}
	match = Located{Link: x.links[holder.Link], Path: paths.Bare(holder.Text), Subpath: string(resolved.Subpath)}
	if resolved.View == paths.Patterned {
		pattern := x.ledger.Record(holder.Link).Route.Patterns[resolved.Pattern].Pattern
		id := link.PatternID(holder.Link.Namespace(), domain, pattern.String())
		match = Located{Link: x.links[id], Path: path, captures: resolved.Captures, catchAll: holder.IsRoot()}
	}
	match.Query = query
	return match, match.Link != nil
}

// Answers reports whether any link or Footprint matches a path.
func (x *Index) Answers(domain, path string) bool {
	_, resolved := x.ledger.Find(domain, path)
	return resolved.Held && !resolved.Retired
}

// Contested returns the conflicts that a ShortLink would have if it had to claim its paths again.
func (x *Index) Contested(l *model.Link) (problems []v1alpha1.Problem) {
	for held := range x.ledger.Record(l.ID).Holdings() {
		if conflict := x.ledger.Contested(l.ID, held); conflict != nil {
			problems = append(problems, translate.ConflictProblem(x.ledger, held.Domain, l.Spec, *conflict))
		}
	}
	return problems
}

// Rehearse returns the problems that the manager would report for a new or edited link, as far as the index can tell.
func (x *Index) Rehearse(draft *model.Link, namespace labels.Labels) (problems []v1alpha1.Problem) {
	// Check the paths separately from the URLs. The manager assigns no path to a link with an invalid URL, which would hide
	// the conflicts.
	want := ledger.Want{ID: draft.ID, Domain: draft.AskedDomain(), Owned: draft.Owners() != "", Subpaths: draft.Spec.AsksForSubpaths()}
	for _, path := range draft.AskedPaths() {
		if conflict := x.ledger.Conflict(want, path); conflict != nil {
			problems = append(problems, translate.ConflictProblem(x.ledger, want.Domain, draft.Spec, *conflict))
		}
	}
	return append(problems, x.domains.Judge(translate.Link{Link: draft, NamespaceLabels: namespace})...)
}
