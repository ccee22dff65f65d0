package translate

import (
	"fmt"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
)

// addresses reads an object's addresses, and keeps the first problem with them.
type addresses struct {
	// vet returns what policy has against the address in a field. It may be nil.
	vet     func(field string, target link.Target) *Problem
	problem *Problem
}

// read returns an address as a Location; empty if it is not set or has a problem.
func (a *addresses) read(field string, raw v1alpha1.URL, parse func(string) (link.Target, error)) string {
	if raw == "" || a.problem != nil {
		return ""
	}
	target, err := parse(string(raw))
	if err != nil {
		a.problem = Stalled(v1alpha1.ReasonInvalidTarget, "%s cannot be used: %v. Correct it.", field, err)
	} else if a.vet != nil {
		a.problem = a.vet(field, target)
	}
	if a.problem != nil {
		a.problem.Field = field
		return ""
	}
	return target.Location
}

// target returns the link's main address as written, and the field that it comes from.
func (l Link) target() (field, url string) {
	if l.Object.Spec.TargetRef != nil {
		return "spec.targetRef", l.Resolved.URL
	}
	return "spec.url", string(l.Object.Spec.URL)
}

// route returns the route that the link declares, or the first problem with its addresses.
func (l Link) route(urls addresses) (*link.Route, *Problem) {
	spec := &l.Object.Spec
	field, target := l.target()
	route := &link.Route{
		URL:         urls.read(field, v1alpha1.URL(target), link.ParseTarget),
		SubpathURL:  urls.read("spec.subpathURL", spec.SubpathURL, link.ParseTemplate),
		FallbackURL: urls.read("spec.fallbackURL", spec.FallbackURL, link.ParseTarget),
		StartsAt:    unixSeconds(spec.StartsAt), ExpiresAt: unixSeconds(spec.ExpiresAt),
		Disabled: spec.Disabled, ForwardQuery: spec.ForwardQuery, Description: spec.Description, MaxClicks: spec.MaxClicks,
	}
	if spec.RedirectStatus != http.StatusFound {
		route.Status = int(spec.RedirectStatus)
	}
	if spec.MaxClicks != 0 {
		route.Spent = l.Clicks
	}
	for i, rule := range spec.Rules {
		match := rule.Match.DeepCopy()
		route.Rules = append(route.Rules, link.Rule{
			URL:      urls.read(fmt.Sprintf("spec.rules[%d].url", i), rule.URL, link.ParseTarget),
			Platform: match.Platform, Language: match.Language, Percent: match.Percent,
			Header: (*link.NameValue)(match.Header), Query: (*link.NameValue)(match.Query),
		})
	}
	switch {
	case urls.problem != nil:
		return nil, urls.problem
	case target == "":
		return nil, l.Resolved.Problem
	}
	return route, nil
}

// unixSeconds keeps zero for "not set".
func unixSeconds(at *metav1.Time) int64 {
	if at == nil {
		return 0
	}
	return max(at.Unix(), 1)
}
