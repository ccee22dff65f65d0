package console

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/console/rights"
	"shortlink.dev/shortlink/internal/link"
)

// unknownBase stands for the manager's --base-url until a link or Redis shows it.
const unknownBase = "https://default.invalid"

// domains returns those that take new links: the objects, and the default that the manager's --base-url defines.
func (s *Server) domains() (domains []v1alpha1.ShortLinkDomain) {
	for _, object := range s.catalog.Domains() {
		domains = append(domains, *object)
	}
	base := s.catalog.ImpliedBase()
	published := s.redis.defaultDomain.Load()
	switch {
	case slices.ContainsFunc(domains, func(d v1alpha1.ShortLinkDomain) bool { return d.Name == link.DefaultDomain }):
		return domains
	case published != nil && published.Spec != "":
		return domains // Its object was deleted.
	case published != nil:
		base = published.BaseURL
	case base == "" && len(domains) > 0:
		return domains
	}
	implied := v1alpha1.ShortLinkDomain{Spec: v1alpha1.ShortLinkDomainSpec{BaseURL: cmp.Or(base, unknownBase)}}
	implied.Name = link.DefaultDomain
	return slices.Insert(domains, 0, implied)
}

// domainOption is a domain as people know it.
type domainOption struct{ Name, Host string }

func optionOf(domain *v1alpha1.ShortLinkDomain) domainOption {
	if domain.Spec.BaseURL == unknownBase {
		return domainOption{domain.Name, domain.Name}
	}
	return domainOption{domain.Name, strings.TrimSuffix(withoutScheme(domain.Spec.BaseURL), "/")}
}

// domainNamed returns the domain with a name or a host. One that is not known has that for both.
func (s *Server) domainNamed(text string) domainOption {
	domains := s.domains()
	i := slices.IndexFunc(domains, func(d v1alpha1.ShortLinkDomain) bool { return d.Name == text })
	if i < 0 {
		i = slices.IndexFunc(domains, func(d v1alpha1.ShortLinkDomain) bool { return answersAt(&d, text) })
	}
	if i < 0 {
		return domainOption{text, text}
	}
	return optionOf(&domains[i])
}

func answersAt(domain *v1alpha1.ShortLinkDomain, host string) bool {
	return strings.EqualFold(optionOf(domain).Host, host) || slices.Contains(domain.Status.Hosts, strings.ToLower(host))
}

// place is somewhere that a person may make links.
type place struct {
	domain    domainOption
	namespace *corev1.Namespace
}

type places []place

func (v *visit) places() (allowed places, err error) {
	namespaces := slices.DeleteFunc(v.catalog.Namespaces(), func(n *corev1.Namespace) bool { return n.DeletionTimestamp != nil })
	var names []string
	for _, namespace := range namespaces {
		names = append(names, namespace.Name)
	}
	creates, err := v.where("create", rights.Links, names)
	for _, domain := range v.domains() {
		selector, invalid := metav1.LabelSelectorAsSelector(cmp.Or(domain.Spec.NamespaceSelector, &metav1.LabelSelector{}))
		option := optionOf(&domain)
		for _, namespace := range namespaces {
			if invalid == nil && creates.In(namespace.Name) && selector.Matches(labels.Set(namespace.Labels)) {
				allowed = append(allowed, place{option, namespace})
			}
		}
	}
	return allowed, err
}

// choose returns the best of the places with a domain and a namespace, of which either may be empty for any.
func (p places) choose(domain, namespace, defaultNamespace string) (best place, found bool) {
	bestScore := -1
	for _, candidate := range p {
		if domain != "" && domain != candidate.domain.Name || namespace != "" && namespace != candidate.namespace.Name {
			continue
		}
		score := 0
		if candidate.namespace.Name == defaultNamespace {
			score += 2
		}
		if candidate.domain.Name == cmp.Or(candidate.namespace.Annotations[v1alpha1.DefaultDomainAnnotation], link.DefaultDomain) {
			score++
		}
		if score > bestScore {
			best, bestScore = candidate, score
		}
	}
	return best, bestScore >= 0
}

func (p places) domains() (options []domainOption) {
	for _, each := range p {
		options = append(options, each.domain)
	}
	return slices.Compact(options)
}

func (p places) namespaces() (names []string) {
	for _, each := range p {
		names = append(names, each.namespace.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
