package importer

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// maxSetBytes leaves room below the 256 KiB of the annotation in which kubectl apply keeps a copy.
const maxSetBytes = 250 << 10

// packedEntry is an entry on its way into a set.
type packedEntry struct {
	v1alpha1.Entry
	name string
	// hash chooses the set.
	hash  uint64
	bytes int
}

// pack hashes a plain entry by its case-folded path and its query. A pattern is hashed by its first segment, so that patterns
// whose order matters stay in one set.
func pack(entry v1alpha1.Entry) *packedEntry {
	key := cmp.Or(entry.Code, entry.Slug)
	if entry.Pattern != "" {
		key, _, _ = strings.Cut(paths.PrefixOf(entry.Pattern).Text, "/")
	}
	key = paths.Fold(key)
	if len(entry.Query) > 0 {
		key += "?" + link.EncodeQuery(entry.Query)
	}
	digest := sha256.Sum256([]byte(key))
	encoded, _ := json.Marshal(entry) // Its times were checked.
	return &packedEntry{Entry: entry, name: entry.Name(), hash: binary.BigEndian.Uint64(digest[:]), bytes: len(encoded) + len(",")}
}

// Sets yields the sets for the entries that Convert has gathered. Their names follow from the options and the format.
//
// A set that is too large is split by the next bit of its entries' hashes. One half keeps its name, and the other
// is printed before it. So when a grown export is applied, an entry that moves is declared in its new set first.
func (e *Export) Sets() iter.Seq[*v1alpha1.ShortLinkSet] {
	options := e.options
	source, _, _ := strings.Cut(e.Format, " ")
	name := options.Name
	if name == "" {
		name = readableName(strings.Join([]string{source, options.OnlyHost, options.Domain}, " "), 200)
	}
	slices.SortStableFunc(e.entries, func(a, b *packedEntry) int { return strings.Compare(a.name, b.name) })
	return func(yield func(*v1alpha1.ShortLinkSet) bool) {
		if yieldSets(e.entries, name, options, yield) {
			yieldSets(e.patterns, name+"-patterns", options, yield)
		}
	}
}

func yieldSets(entries []*packedEntry, name string, options Options, yield func(*v1alpha1.ShortLinkSet) bool) bool {
	buckets := map[uint64][]*packedEntry{}
	split(buckets, entries, 0, 1)
	for _, number := range slices.Backward(slices.Sorted(maps.Keys(buckets))) {
		set := &v1alpha1.ShortLinkSet{Spec: v1alpha1.ShortLinkSetSpec{DomainRef: options.domainRef()}}
		set.Namespace = options.Namespace
		set.Name = fmt.Sprintf("%s-%d", name, number)
		set.Spec.Links = make([]v1alpha1.Entry, len(buckets[number]))
		for i, entry := range buckets[number] {
			set.Spec.Links[i] = entry.Entry
		}
		if !yield(set) {
			return false
		}
	}
	return true
}

// split puts entries in the bucket with a number or, if they do not fit, divides them by a bit of their hashes.
func split(buckets map[uint64][]*packedEntry, entries []*packedEntry, number, bit uint64) {
	bytes, divisible := 0, false
	for _, entry := range entries {
		bytes += entry.bytes
		divisible = divisible || entry.hash != entries[0].hash
	}
	if !divisible || bytes <= maxSetBytes && len(entries) <= v1alpha1.MaxSetEntries {
		if len(entries) > 0 {
			buckets[number] = entries
		}
		return
	}
	var staying, moving []*packedEntry
	for _, entry := range entries {
		if entry.hash&bit == 0 {
			staying = append(staying, entry)
		} else {
			moving = append(moving, entry)
		}
	}
	split(buckets, staying, number, bit<<1)
	split(buckets, moving, number|bit, bit<<1)
}
