package translate

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
)

// Domains is the domains in force. It never changes.
type Domains struct {
	// usable are those that links can be published in. A domain may be usable and have a problem too.
	usable   map[string]*Domain
	problems map[string]*Problem
	hosts    map[string][]string
	// ports has, for each of our hosts, the port of its domain's base URL.
	ports map[string]int
	// leftovers are the domains that remain only for the sake of their links.
	leftovers []string
}

// ApplyDomains enters the domains in the ledger: the objects, and the default at base unless an object
// replaces it or base is nil. A domain that is deleted or unusable stays as it was while links have paths in it.
func ApplyDomains(book *ledger.Ledger, base *link.Target, objects []v1alpha1.ShortLinkDomain) *Domains {
	d := &Domains{usable: map[string]*Domain{}, problems: map[string]*Problem{}, hosts: map[string][]string{}, ports: map[string]int{}}
	objects = withDefault(objects, base)
	var candidates []*Domain
	hosts := hostOwners{}
	for _, object := range objects {
		domain, problem := parseDomain(object.Name, &object.Spec)
		if d.problems[object.Name] = problem; problem != nil {
			continue
		}
		candidates = append(candidates, domain)
		if object.Status.ObservedGeneration == object.Generation {
			hosts.claim(object.Name, object.Status.Hosts)
		}
	}

	published, use := maps.Collect(book.Domains()), book.DomainUse()
	names := slices.Sorted(maps.Keys(published))
	for _, name := range names {
		if _, declared := d.problems[name]; declared || use[name] == ledger.InUse {
			hosts.claim(name, published[name].Hosts)
		}
	}
	// Twice, since a later domain may give up a host that an earlier one asks for.
	for _, domain := range slices.Concat(candidates, candidates) {
		if hosts.move(domain) {
			d.usable[domain.Name] = domain
		}
	}
	for _, domain := range candidates {
		d.problems[domain.Name] = d.hostConflict(domain, hosts)
	}
	for _, name := range names {
		if _, declared := d.problems[name]; !declared {
			d.leftovers = append(d.leftovers, name)
			published[name] = leftover(*published[name], use[name])
		}
	}
	for name, domain := range d.usable {
		published[name] = &domain.published
	}
	d.publish(book, published, hosts)
	return d
}

// withDefault returns the objects, oldest first, after one that stands for the default domain if none does.
func withDefault(objects []v1alpha1.ShortLinkDomain, base *link.Target) []v1alpha1.ShortLinkDomain {
	objects = slices.SortedStableFunc(slices.Values(objects), func(a, b v1alpha1.ShortLinkDomain) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), strings.Compare(a.Name, b.Name))
	})
	if base == nil || slices.ContainsFunc(objects, func(o v1alpha1.ShortLinkDomain) bool { return o.Name == link.DefaultDomain }) {
		return objects
	}
	var implied v1alpha1.ShortLinkDomain
	implied.Name, implied.Spec.BaseURL = link.DefaultDomain, base.Location
	return slices.Insert(objects, 0, implied)
}

func leftover(domain link.Domain, use ledger.Use) *link.Domain {
	if use == ledger.Unused {
		return nil
	}
	domain.RootURL, domain.NotFoundURL = "", ""
	return &domain
}

// publish enters each domain with the hosts that it holds, and without addresses that lead back to us.
func (d *Domains) publish(book *ledger.Ledger, published map[string]*link.Domain, hosts hostOwners) {
	names := slices.Sorted(maps.Keys(published))
	for _, name := range names {
		if domain := published[name]; domain != nil {
			d.hosts[name] = hosts.claim(name, domain.Hosts)
			base, _ := link.ParseBaseURL(domain.BaseURL) // It was checked on its way in.
			for _, host := range d.hosts[name] {
				d.ports[host] = base.Port
			}
		}
	}
	for _, name := range names {
		if published[name] == nil {
			book.SetDomain(name, nil)
			continue
		}
		domain := *published[name]
		domain.Hosts = d.hosts[name]
		urls := addresses{vet: d.loop}
		domain.RootURL = urls.read("spec.rootURL", v1alpha1.URL(domain.RootURL), link.ParseTarget)
		domain.NotFoundURL = urls.read("spec.notFoundURL", v1alpha1.URL(domain.NotFoundURL), link.ParseTemplate)
		if urls.problem != nil && d.problems[name] == nil {
			d.problems[name] = urls.problem
		}
		book.SetDomain(name, &domain)
	}
}

func (d *Domains) hostConflict(domain *Domain, hosts hostOwners) *Problem {
	for _, host := range domain.published.Hosts {
		owner := hosts[host]
		if owner == "" || owner == domain.Name {
			continue
		}
		if _, declared := d.problems[owner]; !declared {
			return Stalled(v1alpha1.ReasonHostConflict, "The host %s still serves links of the deleted domain %q. Delete those links, or create %[2]q again with another host.", host, owner)
		}
		return Stalled(v1alpha1.ReasonHostConflict, "The host %s belongs to the domain %q. Remove it from one of the two.", host, owner)
	}
	return nil
}

// Usable returns a domain that links can be published in, or nil.
func (d *Domains) Usable(name string) *Domain { return d.usable[name] }

// Standing returns the hosts that a domain holds, and its problem if it has one.
func (d *Domains) Standing(name string) ([]string, *Problem) { return d.hosts[name], d.problems[name] }

// HasLeftovers reports whether a deleted domain remains. It goes once no link has a path in it.
func (d *Domains) HasLeftovers() bool { return len(d.leftovers) > 0 }

// Equal reports whether links fare the same under both.
func (d *Domains) Equal(other *Domains) bool { return reflect.DeepEqual(d, other) }

// loop returns a problem if a visit to the target would come back to a redirector.
func (d *Domains) loop(field string, target link.Target) *Problem {
	if port, ours := d.ports[target.Host]; ours && (target.Port == port || target.Port == 0 || target.Port == 80 || target.Port == 443) {
		return Stalled(v1alpha1.ReasonRedirectLoop, "%s points at %s, which is one of the shortener's own hosts. Point it at the final address.", field, target.Host)
	}
	return nil
}

// hostOwners has the domain that holds each host.
type hostOwners map[string]string

// claim gives a domain those of the hosts that are free, and returns those that it then holds.
func (h hostOwners) claim(name string, hosts []string) []string {
	var held []string
	for _, host := range hosts {
		if h[host] = cmp.Or(h[host], name); h[host] == name {
			held = append(held, host)
		}
	}
	return held
}

// move has a domain trade its hosts for those that it asks for, unless that of its base URL is taken.
func (h hostOwners) move(domain *Domain) bool {
	if owner := h[domain.published.Hosts[0]]; owner != "" && owner != domain.Name {
		return false
	}
	maps.DeleteFunc(h, func(_, owner string) bool { return owner == domain.Name })
	h.claim(domain.Name, domain.published.Hosts)
	return true
}
