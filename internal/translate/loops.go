package translate

import (
	"cmp"
	"slices"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/internal/problem"
)

// A target may be on one of our own hosts. Only the change that closes a loop is rejected: an address that a link
// has served at the same paths is never tried again, so a change to another object cannot stall it.

func loopProblem(field string, raw v1alpha1.URL) *v1alpha1.Problem {
	return problem.New(v1alpha1.ReasonRedirectLoop, field, string(raw))
}

// templatesOf returns the addresses of a route, which may be nil, with those of its patterns.
func templatesOf(route *link.Route) (templates []string) {
	if route != nil {
		templates = slices.Collect(route.Locations())
		for _, pattern := range route.Patterns {
			templates = append(templates, pattern.Route.URL)
		}
	}
	return templates
}

// mayLoop reports whether a route has an address on a host of ours, other than some that need no search.
func (d *Domains) mayLoop(route *link.Route, known []string) bool {
	return slices.ContainsFunc(templatesOf(route), func(template string) bool {
		if slices.Contains(known, template) {
			return false
		}
		_, isOurs := d.HopTo(template)
		return isOurs
	})
}

// serveWithoutLoops is serve for a link that would have the paths in a want. It leaves out each new address that
// would close a loop. If one that is already served would loop because of a new path, it returns that problem.
func (d *Domains) serveWithoutLoops(claims *ledger.Ledger, domain *Domain, l Link, want ledger.Want) (servedPart, *v1alpha1.Problem) {
	record := claims.Record(l.ID)
	l.lastPatterns = claims.LastPatterns(l.ID)
	served := d.serve(domain, l, record)
	if l.Entry == nil && l.Status.Ready || l.entryHasPassed || served.route == nil {
		return served, nil
	}
	var known []string
	if record != nil {
		known = templatesOf(record.Route)
	}
	if last, err := link.ParseTarget(l.Status.TargetURL); err == nil {
		known = append(known, last.Location)
	}
	exempt := known
	if asksForMore(want, record) {
		exempt = nil
	}
	var passed []link.ID
	for d.mayLoop(served.route, exempt) {
		want.Route = served.route
		search := loopSearch{domains: d, preview: claims.Preview(want), domain: domain.Name}
		addresses := addressesOf(served.route, textsOf(search.preview.Record), nil)
		i := slices.IndexFunc(addresses, func(a address) bool { return !slices.Contains(exempt, a.template) && search.loops(a) })
		if i < 0 {
			break
		}
		passed = append(passed, search.passed...)
		if slices.Contains(known, addresses[i].template) {
			served.awaits = passed
			return served, loopProblem(newPathField(l, want, record), v1alpha1.URL(addresses[i].template))
		}
		l.looping = append(l.looping, addresses[i].template)
		served = d.serve(domain, l, record)
	}
	served.awaits = passed
	return served, nil
}

// asksForMore reports whether a want has a path that its link's record, which may be nil, does not hold.
func asksForMore(want ledger.Want, record *link.Record) bool {
	want.Slugs = slices.Clone(want.Slugs)
	return record == nil || record.Domain != want.Domain || keepToHeld(&want, record)
}

// newPathField returns the field with which a link asks for more than it holds.
func newPathField(l Link, want ledger.Want, record *link.Record) string {
	if record == nil || record.Domain != want.Domain {
		return "spec.domainRef"
	}
	if i := slices.IndexFunc(want.Slugs, func(slug string) bool { return !record.Holds(paths.Slug(slug)) }); i >= 0 {
		return fieldOf(l.Spec, paths.Slug(want.Slugs[i]))
	}
	if l.Spec.Code != "" && string(l.Spec.Code) != record.Code {
		return "spec.code"
	}
	return "spec.subpathURL"
}

func textsOf(record *link.Record) (texts []string) {
	for held := range record.Holdings() {
		texts = append(texts, held.Text)
	}
	return texts
}

// patternLoops returns the new addresses of a set's patterns that would close a loop, by pattern, and the records on
// the way. The want has the patterns, and the old record may be nil.
func (d *Domains) patternLoops(claims *ledger.Ledger, want ledger.Want, own []link.Pattern, old *link.Record) (map[string][]string, []link.ID) {
	var search *loopSearch
	looping := map[string][]string{}
	for _, pattern := range own {
		var known []string
		if before := lastPattern(old, pattern.Pattern.String()); before != nil {
			known = templatesOf(before.Route)
		}
		if !d.mayLoop(pattern.Route, known) {
			continue
		}
		if search == nil {
			search = &loopSearch{domains: d, preview: claims.Preview(want), domain: want.Domain}
		}
		path, captures := pattern.Pattern.Sample()
		for _, a := range addressesOf(pattern.Route, []string{path}, captures) {
			// A pattern may cover a page that it leads to, as /old/{x} does with /old/index. That one request is a miss.
			if a.location == a.template && len(captures) > 0 {
				a.paths = nil
			}
			if !slices.Contains(known, a.template) && search.loops(a) {
				looping[pattern.Pattern.String()] = append(looping[pattern.Pattern.String()], a.template)
			}
		}
	}
	if len(looping) == 0 {
		return nil, nil
	}
	return looping, search.passed
}

// domainLoop returns the problem of a domain's new rootURL or notFoundURL, if that would close a loop.
func (d *Domains) domainLoop(claims *ledger.Ledger, name, field string, raw v1alpha1.URL, target link.Target) *v1alpha1.Problem {
	last := cmp.Or(claims.Domain(name), &link.Domain{})
	start, known := expanded(target.Location, nil, ""), last.RootURL
	if field == "spec.notFoundURL" {
		start, known = expanded(target.Location, subpathCapture(samplePath), samplePath), last.NotFoundURL
	}
	search := loopSearch{domains: d, preview: claims.Preview(ledger.Want{}), domain: name}
	if start.template == known || !search.loops(start) {
		return nil
	}
	return loopProblem(field, raw)
}
