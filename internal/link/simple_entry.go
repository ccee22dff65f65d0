package link

import (
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"shortlink.dev/shortlink/internal/paths"
)

// SimpleEntry is a second form of the most common record: an entry of one set, with one path and few options.
// A large installation has a million of them. Unlike a Record, it can be compared with == and needs no allocation.
type SimpleEntry struct {
	EntryOptions
	// Path is the code or the slug.
	Path string
	// URL is empty if the record has no route.
	URL         string
	Description string
}

// EntryOptions is the part of a SimpleEntry that most entries of a set have in common.
type EntryOptions struct {
	Origin, Domain, Set            string
	Status                         int
	IsCode, Imported, ForwardQuery bool
}

// Simple returns the record as a SimpleEntry, if that loses nothing. The record may be nil.
func (r *Record) Simple() (entry SimpleEntry, isSimple bool) {
	if r == nil || len(r.Sets) != 1 || r.Subpaths || r.Provisional || r.AliasesOnly || r.MovedTo != "" ||
		len(r.MovedFrom)+len(r.Succeeds)+len(r.Reclaimed) > 0 {
		return SimpleEntry{}, false
	}
	entry.EntryOptions = EntryOptions{Origin: r.Origin, Domain: r.Domain, Set: r.Sets[0], Imported: r.Imported}
	switch {
	case r.Code != "" && len(r.Slugs) == 0:
		entry.Path, entry.IsCode = r.Code, true
	case r.Code == "" && len(r.Slugs) == 1:
		entry.Path = r.Slugs[0]
	default:
		return SimpleEntry{}, false
	}
	if r.Route == nil {
		return entry, true
	}
	entry.URL, entry.Description, entry.Status, entry.ForwardQuery = r.Route.URL, r.Route.Description, r.Route.Status, r.Route.ForwardQuery
	return entry, r.Route.isSimple()
}

// isSimple reports whether the route sets only fields that a SimpleEntry has.
func (r *Route) isSimple() bool {
	return r.URL != "" && r.Unconditional() && r.StartsAt == 0 && !r.Disabled && !r.SkipConfirmation && r.GoImport == nil &&
		r.SubpathURL == "" && r.FallbackURL == "" && r.AddQuery == "" && r.QueryConflict == "" &&
		len(r.Patterns)+len(r.Tags)+len(r.Needs) == 0
}

// RecordBuffer is the memory for one SimpleEntry's Record and both of its lists.
type RecordBuffer struct {
	record     Record
	slug, sets [1]string
}

// Record returns the entry as a new Record.
func (e SimpleEntry) Record() *Record { return e.RecordIn(&RecordBuffer{}) }

// RecordIn is like Record, but the result is valid only until the buffer is used again.
func (e SimpleEntry) RecordIn(buffer *RecordBuffer) *Record {
	*buffer = RecordBuffer{slug: [1]string{e.Path}, sets: [1]string{e.Set}}
	record := &buffer.record
	record.Origin, record.Domain, record.Imported, record.Sets = e.Origin, e.Domain, e.Imported, buffer.sets[:]
	if e.IsCode {
		record.Code = e.Path
	} else {
		record.Slugs = buffer.slug[:]
	}
	if e.URL != "" {
		record.Route = &Route{URL: e.URL, Status: e.Status, ForwardQuery: e.ForwardQuery, Description: e.Description}
	}
	return record
}

// Holding returns the entry's path in its domain.
func (e SimpleEntry) Holding() DomainPath {
	return DomainPath{Domain: e.Domain, Claim: paths.Claim{Path: paths.Path{Text: e.Path, Exact: e.IsCode}}}
}

// WithoutRoute returns the entry as the archive stores it.
func (e SimpleEntry) WithoutRoute() SimpleEntry {
	e.URL, e.Description, e.Status, e.ForwardQuery = "", "", 0, false
	return e
}

var simpleEntryStart = `{"v":` + strconv.Itoa(FormatVersion) + `,"origin":"`

// Encode returns the same text as Record.Encode.
func (e SimpleEntry) Encode() string { return string(e.appendJSON(make([]byte, 0, 512))) }

// Digest returns the digest of Encode's text. For most entries it allocates nothing.
func (e SimpleEntry) Digest() Digest { return Digest(xxhash.Sum64(e.appendJSON(make([]byte, 0, 512)))) }

// appendJSON writes the JSON by hand, unless a string may need escaping.
// That halves the time in which the manager compares Redis with its ledger: 0.2 s in place of 0.4 s for 100,000 entries.
func (e SimpleEntry) appendJSON(text []byte) []byte {
	if e.Origin == "" || !isLiteral(e.Origin, e.Domain, e.Set, e.Path, e.URL, e.Description) {
		return append(text, e.Record().Encode()...)
	}
	add := func(wanted bool, parts ...string) {
		if wanted {
			for _, part := range parts {
				text = append(text, part...)
			}
		}
	}
	add(true, simpleEntryStart, e.Origin, `","domain":"`, e.Domain, `"`)
	add(e.IsCode, `,"code":"`, e.Path, `"`)
	add(!e.IsCode, `,"slugs":["`, e.Path, `"]`)
	add(e.Imported, `,"imported":true`)
	add(true, `,"sets":["`, e.Set, `"]`)
	if e.URL != "" {
		add(true, `,"route":{"url":"`, e.URL, `"`)
		add(e.Status != 0, `,"status":`, strconv.Itoa(e.Status))
		add(e.ForwardQuery, `,"forwardQuery":true`)
		add(e.Description != "", `,"description":"`, e.Description, `"`)
		add(true, `}`)
	}
	add(true, `}`)
	return text
}

var literalBytes = func() (set [256]bool) {
	for b := ' '; b <= '~'; b++ {
		set[b] = b != '"' && b != '\\'
	}
	return set
}()

// isLiteral reports whether all the strings are printable ASCII that JSON writes without escapes.
func isLiteral(texts ...string) bool {
	for _, text := range texts {
		for i := range len(text) {
			if !literalBytes[text[i]] {
				return false
			}
		}
	}
	return true
}

// ParseSimpleEntry reads the text that SimpleEntry.Encode writes by hand. For any other text it returns false, and the
// caller must use DecodeRecord. The strings in the result point into the data.
// A new leader reads 100,000 entries from Redis and the archive in 0.2 s of CPU time, in place of 0.75 s.
func ParseSimpleEntry(data string) (e SimpleEntry, isSimple bool) {
	in := entryParser{rest: data}
	e.Origin = in.text(simpleEntryStart, `"`)
	e.Domain = in.text(`,"domain":"`, `"`)
	e.Path = in.text(`,"code":"`, `"`)
	if e.IsCode = e.Path != ""; !e.IsCode {
		e.Path = in.text(`,"slugs":["`, `"]`)
	}
	e.Imported = in.skip(`,"imported":true`)
	e.Set = in.text(`,"sets":["`, `"]`)
	end := `}`
	if e.URL = in.text(`,"route":{"url":"`, `"`); e.URL != "" {
		e.Status = in.status()
		e.ForwardQuery = in.skip(`,"forwardQuery":true`)
		e.Description = in.text(`,"description":"`, `"`)
		end = `}}`
	}
	return e, in.rest == end && e.Origin != "" && e.Domain != "" && e.Path != "" && e.Set != "" && FitsHeader(e.URL)
}

// entryParser reads optional fields in order. A method that does not find its field consumes nothing.
type entryParser struct{ rest string }

func (p *entryParser) skip(field string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, field)
	return found
}

// text returns the string between two delimiters, or "" if the field is missing, empty or escaped.
func (p *entryParser) text(before, after string) string {
	rest, found := strings.CutPrefix(p.rest, before)
	end := strings.IndexByte(rest, '"')
	if !found || end <= 0 || !strings.HasPrefix(rest[end:], after) || !isLiteral(rest[:end]) {
		return ""
	}
	p.rest = rest[end+len(after):]
	return rest[:end]
}

func (p *entryParser) status() int {
	for _, status := range [...]string{"301", "303", "307", "308"} {
		if p.skip(`,"status":` + status) {
			number, _ := strconv.Atoi(status) // The constants are numbers.
			return number
		}
	}
	return 0
}
