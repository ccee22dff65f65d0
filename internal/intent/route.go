package intent

import (
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
)

// vetter returns what is wrong with the address in a field, or nil.
type vetter func(field string, target link.Target) *Problem

// buildRoute returns the route that a spec declares, or the first problem with its addresses.
func buildRoute(spec *v1alpha1.ShortLinkSpec, vet vetter) (*link.Route, *Problem) {
	target, err := link.ParseTarget(string(spec.URL))
	if err != nil {
		return nil, Stalled(v1alpha1.ReasonInvalidTarget, "No browser would open spec.url: %v. Correct it.", err)
	}
	if problem := vet("spec.url", target); problem != nil {
		return nil, problem
	}
	route := &link.Route{URL: target.Location, ExpiresAt: unixSeconds(spec.ExpiresAt)}
	if spec.RedirectStatus != http.StatusFound {
		route.Status = int(spec.RedirectStatus)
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

func (d *Domains) vet(field string, target link.Target) *Problem {
	switch {
	case !target.Web():
		return Stalled(v1alpha1.ReasonTargetNotAllowed, "%s has the scheme %.40q. Use https or http.", field, target.Scheme)
	case d.ours(target):
		return Stalled(v1alpha1.ReasonRedirectLoop, "%s points at %s, which is one of the shortener's own hosts. Point it at the final address.", field, target.Host)
	}
	return nil
}
