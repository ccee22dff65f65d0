package link

import (
	"strings"

	"shortlink.dev/shortlink/internal/paths"
)

// ID identifies a link. A ShortLink's ID is namespace/name. Other IDs have a kind and a colon before the name, as in
// web/set:legacy. An object's name cannot contain a colon, so the two forms never collide.
type ID string

const (
	setKind = "set:"
	// An entry is identified by its domain and path, so that it can move between sets.
	entryKind = "entry:"
	// Each pattern has its own ID for clicks, but shares one record with the other patterns that have its prefix.
	patternKind = "pattern:"
	// A domain's missed paths are counted like the clicks of a link that has no namespace.
	missesKind = "/misses:"
)

// NewID joins a namespace and the name of a ShortLink.
func NewID(namespace, name string) ID { return ID(namespace + "/" + name) }

// SetID returns the identity of a ShortLinkSet. It has no record.
func SetID(namespace, name string) ID { return ID(namespace + "/" + setKind + name) }

// EntryID returns the ID of an entry. The path is the entry's code if it has one, or else its slug. For patterns, it is their
// prefix.
func EntryID(namespace, domain string, path paths.Path) ID {
	kind := "/slug/"
	if path.Exact {
		kind = "/code/"
	}
	return ID(namespace + "/" + entryKind + domain + kind + path.Key())
}

// EntryPath returns the path that EntryID was given, with a slug in its folded form. It is zero if the ID is not an entry's.
func (id ID) EntryPath() paths.Path {
	if !id.IsEntry() {
		return paths.Path{}
	}
	_, name := id.Split()
	_, path, _ := strings.Cut(name, "/")
	kind, text, _ := strings.Cut(path, "/")
	return paths.Path{Text: text, Exact: kind == "code"}
}

// PatternID returns the ID under which the clicks of a set's pattern are counted.
func PatternID(namespace, domain, pattern string) ID {
	return ID(namespace + "/" + patternKind + domain + pattern)
}

// MissesID returns the ID under which a domain's missed paths are counted.
func MissesID(domain string) ID { return ID(missesKind + domain) }

// MissedIn returns the domain of an ID that came from MissesID. isMisses is false for any other ID.
func (id ID) MissedIn() (domain string, isMisses bool) {
	return strings.CutPrefix(string(id), missesKind)
}

// Split returns the namespace and the name.
func (id ID) Split() (namespace, name string) {
	namespace, name, _ = strings.Cut(string(id), "/")
	return namespace, name
}

// Namespace returns the link's namespace.
func (id ID) Namespace() string {
	namespace, _ := id.Split()
	return namespace
}

// IsShortLink reports whether the ID belongs to a ShortLink.
func (id ID) IsShortLink() bool { return !strings.Contains(string(id), ":") }

// IsEntry reports whether a record belongs to sets, and not to a ShortLink.
func (id ID) IsEntry() bool {
	_, name := id.Split()
	return strings.HasPrefix(name, entryKind)
}

// IsPrefix reports whether the ID belongs to the record that the patterns of one prefix share.
func (id ID) IsPrefix() bool { return strings.HasSuffix(string(id), "/") && id.IsEntry() }

// Set returns the name in an ID that came from SetID. isSet is false for any other ID.
func (id ID) Set() (name string, isSet bool) {
	_, name = id.Split()
	return strings.CutPrefix(name, setKind)
}

// Pattern returns the pattern in an ID that came from PatternID, and the ID of the record that contains the pattern. For any other
// ID, it returns "" and the ID itself.
func (id ID) Pattern() (pattern string, record ID) {
	namespace, name := id.Split()
	name, isPattern := strings.CutPrefix(name, patternKind)
	if !isPattern {
		return "", id
	}
	domain, pattern, _ := strings.Cut(name, "/")
	return "/" + pattern, EntryID(namespace, domain, paths.PrefixOf("/"+pattern))
}

// Domain returns the domain of an entry or a pattern.
func (id ID) Domain() string {
	_, rest, _ := strings.Cut(string(id), ":")
	domain, _, _ := strings.Cut(rest, "/")
	return domain
}

// Public returns a form of the ID that may be shown to another namespace. It hides an entry's path, which may be a secret.
func (id ID) Public() ID {
	if id.IsEntry() {
		return NewID(id.Namespace(), entryKind+"*")
	}
	return id
}
