package translate

import (
	"cmp"
	"fmt"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
)

// addresses reads an object's addresses, and keeps the first problem with them.
type addresses struct {
	// vet returns what policy has against the address in a field. It may be nil.
	vet func(field string, target link.Target) *Problem
	// allowance is nil if there is no bound.
	allowance *allowance
	problem   *Problem
}

// read returns an address as a Location; empty if it is not set or has a problem.
func (a *addresses) read(field string, raw v1alpha1.URL, parse func(string) (link.Target, error)) string {
	return a.readWith(field, raw, parse, 0)
}

// readWith is read for an address that comes with some further bytes.
func (a *addresses) readWith(field string, raw v1alpha1.URL, parse func(string) (link.Target, error), bytes int) string {
	if raw == "" {
		return ""
	}
	var problem *Problem
	target, err := parse(string(raw))
	if err != nil {
		problem = Stalled(v1alpha1.ReasonInvalidTarget, "%s cannot be used: %v. Correct it.", field, err)
	} else if a.vet != nil {
		problem = a.vet(field, target)
	}
	if problem == nil && a.allowance != nil {
		problem = a.allowance.spend(field, len(target.Location)+bytes)
	}
	if problem == nil {
		return target.Location
	}
	a.problem = cmp.Or(a.problem, problem.at(field))
	return ""
}

// readQuery returns addQuery encoded; empty if it does not fit.
func (a *addresses) readQuery(values map[string]string) string {
	query := link.EncodeQuery(values)
	if a.allowance == nil {
		return query
	}
	if problem := a.allowance.spend("spec.addQuery", len(query)); problem != nil {
		a.problem = cmp.Or(a.problem, problem.at("spec.addQuery"))
		return ""
	}
	return query
}

// service is how much of a link is served.
type service struct {
	// route is nil if the link is not served.
	route     *link.Route
	targetURL string
	problem   *Problem
	// refused is true if the problem is with an address.
	refused bool
}

// serve returns a link's route under a domain's policy. A mistake in an edit must not take a working link
// down: one that was served keeps its last target in place of a refused one, and goes without any other
// address that is refused. The rest of the edit applies.
func (d *Domains) serve(domain *Domain, l Link, record *link.Record) service {
	last := lastTarget(&l.Object.Status, record)
	urls := addresses{allowance: new(allowanceOf(l.Object, record)), vet: func(field string, target link.Target) *Problem {
		if domain.policyLost {
			return domain.refusesUnproven(l.Object, last, target)
		}
		return cmp.Or(d.loop(field, target), domain.refuses(field, target))
	}}
	field, target := l.target()
	route := l.route(&urls, urls.read(field, v1alpha1.URL(target), link.ParseTarget))
	switch {
	case urls.problem == nil && target == "":
		return service{problem: l.Resolved.Problem}
	case urls.problem == nil:
		return service{route: route, targetURL: target}
	case target == "" || last == "":
		return service{problem: urls.problem, refused: true}
	}
	if route.URL == "" {
		urls.allowance = nil // It has been published before.
		target, route.URL = last, urls.read(field, v1alpha1.URL(last), link.ParseTarget)
	}
	if route.URL == "" {
		return service{problem: urls.problem, refused: true}
	}
	urls.problem.Message += " Meanwhile the link still leads to status.targetURL."
	return service{route: route, targetURL: target, problem: urls.problem, refused: true}
}

// lastTarget returns where a link has led so far; empty if it is not served. The status has it as it was
// written, but may lag behind the record.
func lastTarget(status *v1alpha1.ShortLinkStatus, record *link.Record) string {
	if record == nil || record.Route == nil || status.TargetURL == record.Route.URL {
		return status.TargetURL
	}
	if written, err := link.ParseTarget(status.TargetURL); err == nil && written.Location == record.Route.URL {
		return status.TargetURL
	}
	return record.Route.URL
}

// target returns the link's main address as written, and the field that it comes from.
func (l Link) target() (field, url string) {
	if l.Object.Spec.TargetRef != nil {
		return "spec.targetRef", l.Resolved.URL
	}
	return "spec.url", string(l.Object.Spec.URL)
}

// route returns the route that the link declares, less the addresses that are refused.
func (l Link) route(urls *addresses, location string) *link.Route {
	spec := &l.Object.Spec
	route := &link.Route{
		URL:         location,
		SubpathURL:  urls.read("spec.subpathURL", spec.SubpathURL, link.ParseTemplate),
		FallbackURL: urls.read("spec.fallbackURL", spec.FallbackURL, link.ParseTarget),
		StartsAt:    unixSeconds(spec.StartsAt), ExpiresAt: unixSeconds(spec.ExpiresAt),
		Disabled: spec.Disabled, ForwardQuery: spec.ForwardQuery, Description: spec.Description, MaxClicks: spec.MaxClicks,
		SkipConfirmation: spec.SkipConfirmation, PasswordHash: spec.PasswordHash, QueryConflict: link.QueryConflict(spec.QueryConflict),
		AddQuery: urls.readQuery(spec.AddQuery),
	}
	if route.PasswordHash != "" {
		route.Needs = append(route.Needs, link.FeaturePassword)
	}
	if spec.RedirectStatus != http.StatusFound {
		route.Status = int(spec.RedirectStatus)
	}
	for i, declared := range spec.Rules {
		match := declared.Match.DeepCopy()
		rule := link.Rule{
			Platform: match.Platform, Language: match.Language, Percent: match.Percent,
			Header: (*link.NameValue)(match.Header), Query: (*link.NameValue)(match.Query),
		}
		rule.URL = urls.readWith(fmt.Sprintf("spec.rules[%d].url", i), declared.URL, link.ParseTarget, conditionBytes(&rule))
		if rule.URL != "" {
			route.Rules = append(route.Rules, rule)
		}
	}
	return route
}

// unixSeconds keeps zero for "not set".
func unixSeconds(at *metav1.Time) int64 {
	if at == nil {
		return 0
	}
	return max(at.Unix(), 1)
}
