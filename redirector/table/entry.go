package table

import (
	"hash/maphash"
	"iter"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// Entry is a link or a retired path as the table keeps it: a record cut down to one allocation, since there may be millions.
type Entry struct {
	// text is the id, the target and the domain, and then the code and the slugs on a line each.
	text                          string
	idEnd, locationEnd, domainEnd uint32
	// ClickRow is a hint that the click counter keeps, under its own lock. Nothing else in an entry ever changes.
	ClickRow uint32
	// digest is of the stored form, so that a new table can reuse the entry.
	digest uint64
	// extras is nil for most links.
	extras *extras
}

type extras struct {
	route    *link.Route
	subpaths bool
	// retiredIn is the namespace that retired the path; empty for a link.
	retiredIn string
	// keys has one for each place, unless the lines of the entry's text will do.
	keys []string
}

var plainRoute = &link.Route{}

func digestOf(data string) uint64 { return maphash.String(hashSeed, data) }

// newRetiredEntry returns an entry for one retired path. Its id is the name of its item.
func newRetiredEntry(name string, retired *link.Retired, digest uint64) *Entry {
	record := &link.Record{Domain: retired.Domain, Subpaths: retired.Subpaths}
	record.Add(retired.Path)
	e := newEntry(link.ID(name), record, digest)
	if e.extras == nil {
		e.extras = &extras{route: plainRoute}
	}
	e.extras.retiredIn = strings.Clone(retired.Link.Namespace())
	return e
}

func newEntry(id link.ID, record *link.Record, digest uint64) *Entry {
	var location string
	more := extras{route: plainRoute, subpaths: record.Subpaths}
	if record.Route != nil {
		location = record.Route.URL
		if !record.Route.Plain() {
			more.route = record.Route
		}
	}
	if slices.ContainsFunc(record.Slugs, func(slug string) bool { return paths.Fold(slug) != slug }) {
		more.keys = []string{record.Code}
		for _, slug := range record.Slugs {
			more.keys = append(more.keys, paths.Fold(slug))
		}
	}
	lines := strings.Join(append([]string{record.Code}, record.Slugs...), "\n")
	e := allocateEntry(string(id) + location + record.Domain + lines)
	e.digest, e.idEnd = digest, uint32(len(id))
	e.locationEnd = e.idEnd + uint32(len(location))
	e.domainEnd = e.locationEnd + uint32(len(record.Domain))
	if more.route != plainRoute || more.subpaths || more.keys != nil {
		e.extras = new(more)
	}
	return e
}

// roomyEntries has the types of an entry that is followed by room for 0, 16, 32 and so on bytes.
var roomyEntries = func() (types [29]reflect.Type) {
	for i := range types {
		types[i] = reflect.StructOf([]reflect.StructField{
			{Name: "Entry", Type: reflect.TypeFor[Entry]()}, {Name: "Room", Type: reflect.ArrayOf(16*i, reflect.TypeFor[byte]())},
		})
	}
	return types
}()

// allocateEntry puts a text of ordinary length right behind its entry, which spares each visit a miss in the processor's cache.
func allocateEntry(text string) *Entry {
	size := (len(text) + 15) / 16
	if size >= len(roomyEntries) {
		return &Entry{text: text}
	}
	both := reflect.New(roomyEntries[size]).Elem()
	e, room := both.Field(0).Addr().Interface().(*Entry), both.Field(1).Bytes()
	e.text = unsafe.String(unsafe.SliceData(room), copy(room, text))
	return e
}

// ID returns the link's identity.
func (e *Entry) ID() link.ID { return link.ID(e.text[:e.idEnd]) }

// location returns the target; empty if the link is not served.
func (e *Entry) location() string { return e.text[e.idEnd:e.locationEnd] }

// route returns the link's options. Its URL is not set for a plain link: use location.
func (e *Entry) route() *link.Route {
	if e.extras == nil {
		return plainRoute
	}
	return e.extras.route
}

// Holding is one path of an entry, in 16 bytes.
type Holding struct {
	Entry *Entry
	// hash is the index's.
	hash uint32
	// place is 0 for the code, and counts on through the slugs.
	place             uint16
	retired, subpaths bool
}

// byID is the place of the holding that has the link's id for its key.
const byID = math.MaxUint16

// firstPattern is the place of a prefix's first pattern. It is past any slug's.
const firstPattern = 1 << 8

// holdings yields each of the entry's paths.
func (e *Entry) holdings() iter.Seq[Holding] {
	return func(yield func(Holding) bool) {
		h := Holding{Entry: e}
		if e.extras != nil {
			h.subpaths, h.retired = e.extras.subpaths, e.extras.retiredIn != ""
		}
		for text := range strings.SplitSeq(e.text[e.domainEnd:], "\n") {
			if text != "" && !yield(h) {
				return
			}
			h.place++
		}
	}
}

func (e *Entry) domain() string { return e.text[e.locationEnd:e.domainEnd] }

// Namespace implements resolve.Holder.
func (h Holding) Namespace() string {
	if h.retired {
		return h.Entry.extras.retiredIn
	}
	return h.Entry.ID().Namespace()
}

// Retired implements resolve.Holder.
func (h Holding) Retired() bool { return h.retired }

// Served implements resolve.Holder.
func (h Holding) Served() (string, *link.Route) { return h.Entry.location(), h.Entry.route() }

// IsPattern reports whether the holding is one of a prefix's patterns.
func (h Holding) IsPattern() bool { return h.place >= firstPattern }

// Place tells apart the paths of one entry.
func (h Holding) Place() uint16 { return h.place }

// Path returns the path as it was written.
func (h Holding) Path() string { return h.Entry.pathAt(h.place) }

// ClickedAt returns the link that a click at a place counts for, and its path unless that is a pattern.
func (e *Entry) ClickedAt(place uint16) (link.ID, string) {
	if place < firstPattern {
		return e.ID(), e.pathAt(place)
	}
	return link.PatternID(e.ID().Namespace(), e.domain(), e.route().Patterns[place-firstPattern].Pattern.String()), ""
}

func (e *Entry) pathAt(place uint16) string {
	line, rest, _ := strings.Cut(e.text[e.domainEnd:], "\n")
	for range place {
		line, rest, _ = strings.Cut(rest, "\n")
	}
	return line
}

func (h Holding) key() string {
	switch extras := h.Entry.extras; {
	case h.place == byID:
		return string(h.Entry.ID())
	case extras != nil && extras.keys != nil:
		return extras.keys[h.place]
	}
	return h.Path()
}
