package ledger

import (
	"cmp"
	"strings"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/internal/resolve"
)

// Find returns what a redirector with this ledger would find for a path, which is as sent and may have a query. The holder may be nil.
func (l *Ledger) Find(domain, path string) (*Holder, resolve.Selection) {
	return Preview{ledger: l}.Find(domain, path, paths.Thorough)
}

// Preview is the ledger as it would be after one claim. It is valid until the ledger changes.
type Preview struct {
	ledger *Ledger
	ID     link.ID
	Record *link.Record
}

// Preview tries a claim, and changes nothing. With the zero Want, it is the ledger as it is.
func (l *Ledger) Preview(want Want) Preview {
	record, _ := l.choose(want)
	return Preview{ledger: l, ID: want.ID, Record: record}
}

// Find is that of the ledger, with a bound on the work for patterns.
func (p Preview) Find(domain, path string, effort paths.Effort) (*Holder, resolve.Selection) {
	path, query, _ := strings.Cut(path, "?")
	found, match := resolve.Find(p.ledger.Domain(domain), domainTable{p, domain}, resolve.Address{Path: []byte(path), Query: []byte(query)}, effort)
	if match.Held {
		match.Spent = p.ledger.Spent(found.Link)
	}
	return found.Holder, match
}

// domainTable is one domain of a ledger, as a resolve.Table.
type domainTable struct {
	Preview
	domain string
}

type routedHolder struct {
	*Holder
	route *link.Route
}

func (t domainTable) Lookup(reading paths.Reading) (routedHolder, bool) {
	wanted := paths.Path{Text: string(reading.Key), Exact: reading.Exact}
	answers := func(held link.DomainPath) bool {
		return held.Domain == t.domain && held.Same(wanted) && (reading.View != paths.Subpath || held.Subpaths)
	}
	for held := range t.Record.Holdings() {
		if answers(held) {
			return routedHolder{new(newHolder(t.ID, held, nil)), t.Record.Route}, true
		}
	}
	// The live holder of a path comes before the retired one.
	for holder := range t.ledger.holdersAt(t.domain, wanted.Text) {
		if !answers(holder.DomainPath) || holder.Link == t.ID && !holder.Retired() {
			continue
		}
		if holder.Retired() {
			return routedHolder{Holder: holder}, true
		}
		return routedHolder{holder, t.ledger.Record(holder.Link).Route}, true
	}
	return routedHolder{}, false
}

func (t domainTable) QueryReadings(dialect paths.Dialect, path, query []byte) []paths.Reading {
	var previewed link.QueryShapes
	for held := range t.Record.Holdings() {
		previewed.Count(held.Path, 1)
	}
	return append(previewed.Readings(dialect, path, query), cmp.Or(t.ledger.queries[t.domain], &link.QueryShapes{}).Readings(dialect, path, query)...)
}

func (h routedHolder) Namespace() string { return h.Link.Namespace() }

func (h routedHolder) Served() (string, *link.Route) {
	if h.route == nil {
		return "", nil
	}
	return h.route.URL, h.route
}
