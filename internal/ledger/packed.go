package ledger

import (
	"math"
	"reflect"
	"strings"
	"unique"

	"shortlink.dev/shortlink/internal/link"
)

// packedRecord is a link's ID and record as the ledger keeps them in memory. The zero value stands for no record.
//
// A link.SimpleEntry is one string, and shares its options with other entries. A Record and its Route would take 500 bytes
// more, and the garbage collector would have to follow six more pointers for each of a million entries.
type packedRecord struct {
	// text starts with the ID. For a simple entry, it continues with the path, unless the ID ends with it, and then with the URL
	// and the description.
	text string
	// whole is nil for a simple entry.
	whole   *link.Record
	options unique.Handle[link.EntryOptions]
	// These are lengths in bytes. afterID is that of everything that follows the ID.
	afterID, path, url, description uint16
}

// pack copies the ID, which may point into a much larger text.
func pack(id link.ID, record *link.Record) packedRecord {
	if entry, isSimple := record.Simple(); isSimple {
		return packEntry(id, entry)
	}
	return packedRecord{text: strings.Clone(string(id)), whole: record}
}

// packEntry copies the ID and the entry's strings.
func packEntry(id link.ID, entry link.SimpleEntry) packedRecord {
	path := entry.Path
	if strings.HasSuffix(string(id), path) {
		path = ""
	}
	if len(entry.Path)+len(entry.URL)+len(entry.Description) > math.MaxUint16 {
		return packedRecord{text: strings.Clone(string(id)), whole: entry.Record()}
	}
	var text strings.Builder
	text.Grow(len(id) + len(path) + len(entry.URL) + len(entry.Description))
	for _, part := range [...]string{string(id), path, entry.URL, entry.Description} {
		text.WriteString(part)
	}
	return packedRecord{
		text:        text.String(),
		options:     unique.Make(entry.EntryOptions),
		afterID:     uint16(text.Len() - len(id)),
		path:        uint16(len(entry.Path)),
		url:         uint16(len(entry.URL)),
		description: uint16(len(entry.Description)),
	}
}

func (p packedRecord) id() link.ID { return link.ID(p.text[:len(p.text)-int(p.afterID)]) }

func (p packedRecord) exists() bool { return p.text != "" || p.whole != nil }

func (p packedRecord) simple() (_ link.SimpleEntry, isSimple bool) {
	if p.text == "" || p.whole != nil {
		return link.SimpleEntry{}, false
	}
	urlEnd := len(p.text) - int(p.description)
	pathEnd := urlEnd - int(p.url)
	return link.SimpleEntry{
		EntryOptions: p.options.Value(),
		Path:         p.text[pathEnd-int(p.path) : pathEnd],
		URL:          p.text[pathEnd:urlEnd],
		Description:  p.text[urlEnd:],
	}, true
}

// unpack returns nil if there is no record.
func (p packedRecord) unpack() *link.Record {
	if entry, isSimple := p.simple(); isSimple {
		return entry.Record()
	}
	return p.whole
}

// unpackPaths is unpack for a caller that neither keeps the record nor reads its route, which may then be missing.
func (p packedRecord) unpackPaths(buffer *link.RecordBuffer) *link.Record {
	if entry, isSimple := p.simple(); isSimple {
		return entry.WithoutRoute().RecordIn(buffer)
	}
	return p.whole
}

// withoutRoute returns the record as the archive stores it.
func (p packedRecord) withoutRoute() *link.Record {
	bare := *p.whole
	bare.Route = nil
	return &bare
}

// encode returns the stored form, or "" if there is no record.
func (p packedRecord) encode(storage Storage) string {
	entry, isSimple := p.simple()
	switch {
	case isSimple:
		return storage.of(entry).Encode()
	case p.whole == nil:
		return ""
	case storage == Archived:
		return p.withoutRoute().Encode()
	}
	return p.whole.Encode()
}

func (p packedRecord) digest(storage Storage) link.Digest {
	if entry, isSimple := p.simple(); isSimple {
		return storage.of(entry).Digest()
	}
	return link.Item{Data: p.encode(storage)}.Digest()
}

// sameRecord reports whether two records are equal. Either may be nil.
func sameRecord(a, b *link.Record) bool {
	if first, isSimple := a.Simple(); isSimple {
		second, isSimple := b.Simple()
		return isSimple && first == second
	}
	return reflect.DeepEqual(a, b)
}

// Record returns a link's record, or nil. It remembers its last result, because one claim reads the same record about
// ten times, and each read would search the tree and unpack the record.
func (l *Ledger) Record(id link.ID) *link.Record {
	if l.lastRead.id != id {
		l.lastRead.id, l.lastRead.record = id, l.Contents.Record(id)
	}
	return l.lastRead.record
}

// storeRecord adds or replaces a record. It does not update the indexes.
func (l *Ledger) storeRecord(packed packedRecord) {
	l.lastRead.id, l.lastRead.record = "", nil
	l.records.SetHint(packed, &l.recordsHint)
}

// deleteRecord does not update the indexes.
func (l *Ledger) deleteRecord(id link.ID) {
	l.lastRead.id, l.lastRead.record = "", nil
	l.records.Delete(packedRecord{text: string(id)})
}
