package translate

import (
	"cmp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/code"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

const defaultRetention = 720 * time.Hour

// Domain is a domain's spec, checked and with its defaults filled in.
type Domain struct {
	Name  string
	Codes code.Scheme

	// published has every host that the domain asks for; that of its base URL is first.
	published    link.Domain
	namespaces   labels.Selector
	reservations []ledger.Reservation
	schemes      []string
	// targetHosts is empty if any host is allowed.
	targetHosts []string
}

func parseDomain(name string, spec *v1alpha1.ShortLinkDomainSpec) (*Domain, *Problem) {
	invalid := func(field string, err error) (*Domain, *Problem) {
		return nil, Stalled(v1alpha1.ReasonInvalidDomain, "%s cannot be used: %v. Correct it.", field, err).at(field)
	}
	base, err := link.ParseBaseURL(spec.BaseURL)
	if err != nil {
		return invalid("spec.baseURL", err)
	}
	d := &Domain{Name: name, published: bareDomain(base), namespaces: labels.Everything(), schemes: spec.AllowedSchemes}
	for _, written := range spec.AdditionalHosts {
		host, err := link.ParseHost(written)
		if err != nil {
			return invalid("spec.additionalHosts", err)
		}
		if !slices.Contains(d.published.Hosts, host) {
			d.published.Hosts = append(d.published.Hosts, host)
		}
	}
	for _, pattern := range spec.AllowedTargetHosts {
		written := strings.TrimPrefix(pattern, "*.")
		host, err := link.ParseHost(written)
		if err != nil {
			return invalid("spec.allowedTargetHosts", err)
		}
		d.targetHosts = append(d.targetHosts, strings.TrimSuffix(pattern, written)+host)
	}
	if spec.NamespaceSelector != nil {
		if d.namespaces, err = metav1.LabelSelectorAsSelector(spec.NamespaceSelector); err != nil {
			return invalid("spec.namespaceSelector", err)
		}
	}
	if d.Codes, err = parseCodes(spec.Codes); err != nil {
		return invalid("spec.codes.characters", err)
	}
	for _, reservation := range spec.Reservations {
		d.reservations = append(d.reservations, ledger.Reservation{Path: paths.Fold(string(reservation.Path)), Namespace: reservation.Namespace})
	}
	if len(d.schemes) == 0 {
		d.schemes = []string{"https", "http"}
	}
	if spec.Retention != nil {
		d.published.Retention = int64(spec.Retention.Seconds())
	}
	urls := addresses{}
	d.published.RootURL = urls.read("spec.rootURL", spec.RootURL, link.ParseTarget)
	d.published.NotFoundURL = urls.read("spec.notFoundURL", spec.NotFoundURL, link.ParseTemplate)
	if urls.problem != nil {
		return nil, urls.problem
	}
	return d, nil
}

func bareDomain(base link.Target) link.Domain {
	return link.Domain{BaseURL: base.Location, Hosts: []string{base.Host}, Retention: int64(defaultRetention.Seconds())}
}

func parseCodes(codes v1alpha1.Codes) (code.Scheme, error) {
	generator := cmp.Or(code.Generator(codes.Generator), code.Scrambled)
	alphabet, err := code.NewAlphabet(codes.Alphabet, codes.Characters)
	return code.Scheme{Generator: generator, Alphabet: alphabet, Length: cmp.Or(int(codes.Length), generator.DefaultLength())}, err
}

// refuses returns what the domain's policy has against an address, or nil.
func (d *Domain) refuses(field string, target link.Target) *Problem {
	if !slices.Contains(d.schemes, target.Scheme) {
		return Stalled(v1alpha1.ReasonTargetNotAllowed, "%s has the scheme %.40q, and the domain %q allows %s. Correct it, or add it to the domain's allowedSchemes.",
			field, target.Scheme, d.Name, strings.Join(d.schemes, ", "))
	}
	covers := func(pattern string) bool {
		suffix, wildcard := strings.CutPrefix(pattern, "*")
		return pattern == target.Host || wildcard && strings.HasSuffix(target.Host, suffix)
	}
	if target.Web() && len(d.targetHosts) > 0 && !slices.ContainsFunc(d.targetHosts, covers) {
		return Stalled(v1alpha1.ReasonTargetNotAllowed, "%s leads to %s, which the domain %q does not allow. Correct it, or add it to the domain's allowedTargetHosts.",
			field, target.Host, d.Name)
	}
	return nil
}
