package redirector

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

// entry is a link as the table keeps it: a record cut down to one allocation, since there may be millions.
type entry struct {
	// text is the id, the target and the domain, and then the code and the slugs on a line each.
	text                          string
	idEnd, locationEnd, domainEnd uint32
	// clickRow is a hint that the counter keeps, under its own lock. Nothing else in an entry ever changes.
	clickRow uint32
	// digest is of the stored form, so that a new table can reuse the entry.
	digest uint64
	// extras is nil for most links.
	extras *extras
}

type extras struct {
	route    *link.Route
	subpaths bool
	retired  []link.Holding
	// keys has one for each place, unless the lines of the entry's text will do.
	keys []string
}

var plainRoute = &link.Route{}

func digestOf(data string) uint64 { return maphash.String(hashSeed, data) }

func newEntry(id link.ID, record *link.Record, digest uint64) *entry {
	var location string
	more := extras{route: plainRoute, subpaths: record.Subpaths, retired: record.Retired}
	if record.Route != nil {
		location = record.Route.URL
		if !record.Route.Plain() {
			more.route = record.Route
		}
	}
	if len(record.Retired) > 0 || slices.ContainsFunc(record.Slugs, func(slug string) bool { return paths.Fold(slug) != slug }) {
		more.keys = []string{record.Code}
		for _, slug := range record.Slugs {
			more.keys = append(more.keys, paths.Fold(slug))
		}
		for _, retired := range record.Retired {
			more.keys = append(more.keys, retired.Key())
		}
	}
	paths := strings.Join(append([]string{record.Code}, record.Slugs...), "\n")
	e := allocateEntry(string(id) + location + record.Domain + paths)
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
			{Name: "Entry", Type: reflect.TypeFor[entry]()}, {Name: "Room", Type: reflect.ArrayOf(16*i, reflect.TypeFor[byte]())},
		})
	}
	return types
}()

// allocateEntry puts a text of ordinary length right behind its entry, which spares each visit a miss in the processor's cache.
func allocateEntry(text string) *entry {
	size := (len(text) + 15) / 16
	if size >= len(roomyEntries) {
		return &entry{text: text}
	}
	both := reflect.New(roomyEntries[size]).Elem()
	e, room := both.Field(0).Addr().Interface().(*entry), both.Field(1).Bytes()
	e.text = unsafe.String(unsafe.SliceData(room), copy(room, text))
	return e
}

func (e *entry) id() link.ID { return link.ID(e.text[:e.idEnd]) }

// location returns the target; empty if the link is not served.
func (e *entry) location() string { return e.text[e.idEnd:e.locationEnd] }

// route returns the link's options. Its URL is not set for a plain link: use location.
func (e *entry) route() *link.Route {
	if e.extras == nil {
		return plainRoute
	}
	return e.extras.route
}

// door is one way to an entry, in 16 bytes.
type door struct {
	entry *entry
	// hash is the index's.
	hash uint32
	// place is 0 for the code, and counts on through the slugs and the retired paths.
	place             uint16
	retired, subpaths bool
}

// byID is the place of the door that has the link's id for its key.
const byID = math.MaxUint16

// doors yields a door for each of the link's paths.
func (e *entry) doors() iter.Seq2[door, link.Holding] {
	return func(yield func(door, link.Holding) bool) {
		d := door{entry: e, subpaths: e.extras != nil && e.extras.subpaths}
		for text := range strings.SplitSeq(e.text[e.domainEnd:], "\n") {
			if text != "" && !yield(d, link.Holding{Domain: e.text[e.locationEnd:e.domainEnd], Path: paths.Path{Text: text, Exact: d.place == 0}}) {
				return
			}
			d.place++
		}
		if e.extras == nil {
			return
		}
		for _, retired := range e.extras.retired {
			if d.retired, d.subpaths = true, retired.Subpaths; d.place == byID || !yield(d, retired) {
				return
			}
			d.place++
		}
	}
}

// path returns a live path as it was written.
func (d door) path() string {
	line, rest, _ := strings.Cut(d.entry.text[d.entry.domainEnd:], "\n")
	for range d.place {
		line, rest, _ = strings.Cut(rest, "\n")
	}
	return line
}

func (d door) key() string {
	switch extras := d.entry.extras; {
	case d.place == byID:
		return string(d.entry.id())
	case extras != nil && extras.keys != nil:
		return extras.keys[d.place]
	}
	return d.path()
}
