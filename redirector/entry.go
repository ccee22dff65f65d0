package redirector

import (
	"hash/maphash"
	"iter"
	"strings"

	"shortlink.dev/shortlink/internal/link"
)

var digestSeed = maphash.MakeSeed()

// entry is a link as the table keeps it: a record cut down to two allocations, since there may be
// millions. It never changes.
type entry struct {
	id link.ID
	// location is the target; empty if the link is not served.
	location string
	// paths is the domain, the code and the slugs, on a line each.
	paths string
	// digest is of the stored form, so that a new table can reuse the entry.
	digest uint64
	// extras is nil for most links.
	extras *extras
}

type extras struct {
	route    *link.Route
	subpaths bool
	retired  []link.Holding
}

var plainRoute = &link.Route{}

func digestOf(data string) uint64 { return maphash.String(digestSeed, data) }

func newEntry(id link.ID, data string) (*entry, error) {
	record, err := link.DecodeRecord(data)
	if err != nil {
		return nil, err
	}
	e := &entry{digest: digestOf(data)}
	var location string
	more := extras{route: plainRoute, subpaths: record.Subpaths, retired: record.Retired}
	if record.Route != nil {
		location = record.Route.URL
		if !record.Route.Plain() {
			more.route = record.Route
		}
	}
	if more.route != plainRoute || more.subpaths || len(more.retired) > 0 {
		e.extras = new(more)
	}
	text := string(id) + location + record.Domain + "\n" + record.Code + "\n" + strings.Join(record.Slugs, "\n")
	e.id, e.location, e.paths = link.ID(text[:len(id)]), text[len(id):len(id)+len(location)], text[len(id)+len(location):]
	return e, nil
}

// route returns the link's options. Its URL is not set for a plain link: use location.
func (e *entry) route() *link.Route {
	if e.extras == nil {
		return plainRoute
	}
	return e.extras.route
}

// holdings yields the code, the slugs and then the retired paths.
func (e *entry) holdings() iter.Seq[link.Holding] {
	return func(yield func(link.Holding) bool) {
		domain, paths, _ := strings.Cut(e.paths, "\n")
		exact, subpaths := true, e.extras != nil && e.extras.subpaths
		for text := range strings.SplitSeq(paths, "\n") {
			if text != "" && !yield(link.Holding{Domain: domain, Subpaths: subpaths, Path: link.Path{Text: text, Exact: exact}}) {
				return
			}
			exact = false
		}
		if e.extras != nil {
			for _, retired := range e.extras.retired {
				if !yield(retired) {
					return
				}
			}
		}
	}
}

// path returns the text of a live path, by its place among the holdings.
func (e *entry) path(place uint8) string {
	for held := range e.holdings() {
		if place == 0 {
			return held.Text
		}
		place--
	}
	return ""
}
