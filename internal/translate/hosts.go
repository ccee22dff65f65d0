package translate

import (
	"cmp"
	"maps"
)

// hostOwners has the domain that holds each host.
type hostOwners map[string]string

// claim gives a domain those of the hosts that are free, and returns those that it then holds.
func (h hostOwners) claim(name string, hosts []string) []string {
	var held []string
	for _, host := range hosts {
		h[host] = cmp.Or(h[host], name)
		if h[host] == name {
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
