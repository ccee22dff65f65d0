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
	return Draft{ledger: l}.Find(domain, path, paths.Thorough)
}

// Draft is the ledger as it would be after one claim. It is valid until the ledger changes.
type Draft struct {
	ledger *Ledger
	ID     link.ID
	Record *link.Record
}

// Draft tries a claim, and changes nothing. With the zero Want, it is the ledger as it is.
func (l *Ledger) Draft(want Want) Draft {
	record, _ := l.choose(want)
	return Draft{ledger: l, ID: want.ID, Record: record}
}

// Find is that of the ledger, with a bound on the work for patterns.
func (d Draft) Find(domain, path string, effort paths.Effort) (*Holder, resolve.Selection) {
	path, query, _ := strings.Cut(path, "?")
	found, match := resolve.Find(d.ledger.Domain(domain), domainTable{d, domain}, resolve.Address{Path: []byte(path), Query: []byte(query)}, effort)
	if match.Held {
		match.Spent = d.ledger.Spent(found.Link)
	}
	return found.Holder, match
}

// domainTable is one domain of a ledger, as a resolve.Table.
type domainTable struct {
	Draft
	domain string
}

type routedHolder struct {
	*Holder
	route *link.Route
}

func (t domainTable) Lookup(reading paths.Reading) (routedHolder, bool) {
	wanted := paths.Path{Text: string(reading.Key), Exact: reading.Exact}
	answers := func(held link.Holding) bool {
		return held.Domain == t.domain && held.Same(wanted) && (reading.View != paths.Subpath || held.Subpaths)
	}
	for held := range t.Record.Holdings() {
		if answers(held) {
			return routedHolder{new(newHolder(t.ID, held, nil)), t.Record.Route}, true
		}
	}
	// The live holder of a path comes before the retired one.
	for holder := range t.ledger.holdersAt(t.domain, wanted.Text) {
		if !answers(holder.Holding) || holder.Link == t.ID && !holder.Retired() {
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
	var drafted link.QueryShapes
	for held := range t.Record.Holdings() {
		drafted.Count(held.Path, 1)
	}
	return append(drafted.Readings(dialect, path, query), cmp.Or(t.ledger.queries[t.domain], &link.QueryShapes{}).Readings(dialect, path, query)...)
}

func (h routedHolder) Namespace() string { return h.Link.Namespace() }

func (h routedHolder) Served() (string, *link.Route) {
	if h.route == nil {
		return "", nil
	}
	return h.route.URL, h.route
}
