package translate

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
)

// refusesNamespace returns what the domain's policy has against a namespace, or nil. Nil labels match.
func (d *Domain) refusesNamespace(namespace labels.Labels) *Problem {
	if namespace == nil || d.namespaces.Matches(namespace) {
		return nil
	}
	return Stalled(v1alpha1.ReasonNamespaceNotAllowed,
		"The domain %q is only for namespaces whose labels match %.300q. Label this namespace, or use another domain.",
		d.Name, d.namespaces.String()).at("spec.domainRef")
}

// refusesWithoutPolicy stands in for a policy that is lost. It allows only what is known to have passed that
// policy: a spec that is Ready in this domain, and the link's last target.
func (d *Domain) refusesWithoutPolicy(object *v1alpha1.ShortLink, lastTarget string, target link.Target) *Problem {
	if isReady(object) && object.Status.Domain == d.Name {
		return nil
	}
	if last, err := link.ParseTarget(lastTarget); err == nil && last == target {
		return nil
	}
	return new(*d.closed)
}

// refuses returns what the domain's policy has against an address, or nil.
func (d *Domain) refuses(field string, target link.Target) *Problem {
	if !slices.Contains(d.schemes, target.Scheme) {
		return Stalled(v1alpha1.ReasonTargetNotAllowed,
			"%s has the scheme %.40q, and the domain %q allows %s. Correct it, or add it to the domain's allowedSchemes.",
			field, target.Scheme, d.Name, strings.Join(d.schemes, ", "))
	}
	covers := func(pattern string) bool {
		suffix, wildcard := strings.CutPrefix(pattern, "*")
		return pattern == target.Host || wildcard && strings.HasSuffix(target.Host, suffix)
	}
	if target.Web() && len(d.targetHosts) > 0 && !slices.ContainsFunc(d.targetHosts, covers) {
		return Stalled(v1alpha1.ReasonTargetNotAllowed,
			"%s leads to %s, which the domain %q does not allow. Correct it, or add it to the domain's allowedTargetHosts.",
			field, target.Host, d.Name)
	}
	return nil
}
