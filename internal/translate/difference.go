package translate

import (
	"reflect"
	"slices"

	"shortlink.dev/shortlink/internal/link"
)

// Difference is what has changed from one set of domains to another.
type Difference struct {
	domains map[string]bool
	// hosts have become ours, or have stopped being so.
	hosts map[string]bool
}

// Since returns how the domains differ from earlier ones.
func (d *Domains) Since(earlier *Domains) Difference {
	difference := Difference{domains: map[string]bool{}, hosts: map[string]bool{}}
	noteChanged(difference.domains, d.inForce, earlier.inForce)
	noteChanged(difference.domains, d.problems, earlier.problems)
	noteChanged(difference.hosts, d.ports, earlier.ports)
	return difference
}

func noteChanged[V any](changed map[string]bool, a, b map[string]V) {
	for _, side := range []map[string]V{a, b} {
		for key := range side {
			first, inA := a[key]
			second, inB := b[key]
			if inA != inB || !reflect.DeepEqual(first, second) {
				changed[key] = true
			}
		}
	}
}

// IsEmpty reports whether every link fares as before.
func (d Difference) IsEmpty() bool { return len(d.domains)+len(d.hosts) == 0 }

// Changed reports whether a domain is among those that differ.
func (d Difference) Changed(name string) bool { return d.domains[name] }

// Affects reports whether a link is in a domain that differs, or leads to a host that does.
func (d Difference) Affects(record *link.Record) bool {
	if d.domains[record.Domain] || len(d.hosts) == 0 || record.Route == nil {
		return d.domains[record.Domain]
	}
	for location := range record.Route.Locations() {
		if target, err := link.ParseTarget(location); err == nil && d.hosts[target.Host] {
			return true
		}
	}
	return slices.ContainsFunc(record.Route.Patterns, func(pattern link.Pattern) bool { return d.Affects(&link.Record{Route: pattern.Route}) })
}

// AffectsSet is Affects for a set that asks for one domain, and is in that or another. Its hosts are not looked at.
func (d Difference) AffectsSet(asked, home string) bool {
	return d.domains[asked] || d.domains[home] || len(d.hosts) > 0
}
