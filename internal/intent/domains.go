package intent

import (
	"time"

	"shortlink.dev/shortlink/internal/code"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
)

const defaultRetention = 720 * time.Hour

// Domain is a domain that links can use.
type Domain struct {
	Name  string
	Codes code.Scheme
}

// Domains is the domains in force.
type Domains struct {
	usable map[string]*Domain
	// ports has the base URL's port for each of our hosts.
	ports map[string]int
}

// ApplyDomains enters the domain that --base-url defines, if there is one, in the ledger.
func ApplyDomains(book *ledger.Ledger, base *link.Target) *Domains {
	domains := &Domains{usable: map[string]*Domain{}, ports: map[string]int{}}
	if base != nil {
		domains.usable[link.DefaultDomain] = &Domain{Name: link.DefaultDomain, Codes: code.Default}
		domains.ports[base.Host] = base.Port
		book.SetDomain(link.DefaultDomain, &link.Domain{
			BaseURL: base.Location, Hosts: []string{base.Host}, Retention: int64(defaultRetention.Seconds()),
		})
	}
	return domains
}

// ours reports whether a visit to the target would come back to a redirector.
func (d *Domains) ours(target link.Target) bool {
	port, known := d.ports[target.Host]
	return known && (target.Port == port || target.Port == 0 || target.Port == 80 || target.Port == 443)
}
