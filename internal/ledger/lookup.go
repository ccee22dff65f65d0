package ledger

import (
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/internal/resolve"
)

// Find returns what a redirector with this ledger would find for a path, as sent. The holder may be nil.
func (l *Ledger) Find(domain, path string) (*Holder, resolve.Match) {
	found, match := resolve.Find(l.Domain(domain), domainTable{l, domain}, []byte(path), paths.Thorough)
	if match.Held {
		match.Spent = l.Spent(found.Link)
	}
	return found.Holder, match
}

// domainTable is one domain of a ledger, as a resolve.Table.
type domainTable struct {
	ledger *Ledger
	domain string
}

type routedHolder struct {
	*Holder
	route *link.Route
}

func (t domainTable) Lookup(reading paths.Reading) (routedHolder, bool) {
	wanted := paths.Path{Text: string(reading.Key), Exact: reading.Exact}
	// The live holder of a path comes before the retired one.
	for holder := range t.ledger.holdersAt(t.domain, wanted.Text) {
		if !holder.Same(wanted) || reading.View == paths.Subpath && !holder.Subpaths {
			continue
		}
		if holder.Retired() {
			return routedHolder{Holder: holder}, true
		}
		return routedHolder{holder, t.ledger.Record(holder.Link).Route}, true
	}
	return routedHolder{}, false
}

func (h routedHolder) Namespace() string { return h.Link.Namespace() }

func (h routedHolder) Served() (string, *link.Route) {
	if h.route == nil {
		return "", nil
	}
	return h.route.URL, h.route
}
