// Package link holds the published form of links and domains, and the pure rules for their targets.
package link

import (
	"errors"
	"iter"

	"shortlink.dev/shortlink/internal/paths"
)

// MaxMovedFrom bounds Record.MovedFrom. A link has at most this many paths.
const MaxMovedFrom = 34

// Record is what is published about a link that exists. Once shared, it is never changed.
type Record struct {
	// Origin is the UID of the manager's Secret under which the link was last seen.
	Origin string   `json:"origin,omitempty"`
	Domain string   `json:"domain"`
	Code   string   `json:"code,omitempty"`
	Slugs  []string `json:"slugs,omitempty"`
	// Subpaths is true if the link also holds all below its paths.
	Subpaths bool `json:"subpaths,omitempty"`
	// Provisional is true while the link has never been Ready or clicked. Its paths are then not worth retiring.
	Provisional bool `json:"provisional,omitempty"`
	// MovedTo may take the link's paths, and MovedFrom are the links whose paths it has taken so.
	MovedTo   ID   `json:"movedTo,omitempty"`
	MovedFrom []ID `json:"movedFrom,omitempty"`
	// Succeeds has the removed links that this one has replaced, and whose clicks it has taken over.
	Succeeds []ID `json:"succeeds,omitempty"`
	// AliasesOnly is true if the first of the slugs is an alias, and not the link's own slug.
	AliasesOnly bool `json:"aliasesOnly,omitempty"`
	// Imported is true if the link had clicks in another shortener.
	Imported bool `json:"imported,omitempty"`
	// Sets declare the record, if it is an entry. Only the patterns below a prefix can have several.
	Sets []string `json:"sets,omitempty"`
	// Reclaimed has those of an orphan's Sets that the present cluster has applied. It is empty once they all are.
	Reclaimed []string `json:"reclaimed,omitempty"`
	// Route is nil when the link holds its paths but is not served.
	Route *Route `json:"route,omitempty"`
}

// DomainPath is a path in a domain.
type DomainPath struct {
	paths.Claim
	Domain string `json:"domain"`
}

// Holdings yields the code and then the slugs. A nil record has none.
func (r *Record) Holdings() iter.Seq[DomainPath] {
	return func(yield func(DomainPath) bool) {
		if r == nil {
			return
		}
		if r.Code != "" && !yield(r.Holding(paths.Code(r.Code))) {
			return
		}
		for _, slug := range r.Slugs {
			if !yield(r.Holding(paths.Slug(slug))) {
				return
			}
		}
	}
}

// Holding returns a path as the link would hold it.
func (r *Record) Holding(path paths.Path) DomainPath {
	return DomainPath{Claim: paths.Claim{Path: path, Subpaths: r.Subpaths}, Domain: r.Domain}
}

// Holds reports whether the link has a path, in any spelling.
func (r *Record) Holds(path paths.Path) bool {
	for held := range r.Holdings() {
		if held.Same(path) {
			return true
		}
	}
	return false
}

// Has reports whether the link has just this holding. The record may be nil.
func (r *Record) Has(wanted DomainPath) bool {
	for held := range r.Holdings() {
		if held == wanted {
			return true
		}
	}
	return false
}

// IsMain reports whether one of the link's paths is its code or its own slug, and not an alias.
func (r *Record) IsMain(path paths.Path) bool {
	return path.Exact || !r.AliasesOnly && len(r.Slugs) > 0 && r.Slugs[0] == path.Text
}

// Add gives a record that is not shared yet a path, unless it has it. A code replaces the one before.
func (r *Record) Add(path paths.Path) {
	if path.Exact {
		r.Code = path.Text
	} else if !r.Holds(path) {
		r.Slugs = append(r.Slugs, path.Text)
	}
}

// Without returns a copy of the record that lacks some paths.
func (r *Record) Without(drop func(DomainPath) bool) *Record {
	kept := *r
	kept.Code, kept.Slugs = "", nil
	for held := range r.Holdings() {
		switch {
		case drop(held):
		case held.Exact:
			kept.Code = held.Text
		default:
			kept.Slugs = append(kept.Slugs, held.Text)
		}
	}
	kept.AliasesOnly = len(kept.Slugs) > 0 && !r.IsMain(paths.Slug(kept.Slugs[0]))
	return &kept
}

type storedRecord struct {
	versioned
	Record
}

// Encode returns the stored form. Equal records give equal text.
func (r *Record) Encode() string { return encode(storedRecord{thisVersion, *r}) }

// DecodeRecord reads the stored form, and rejects what is not safe to serve.
func DecodeRecord(data string) (*Record, error) {
	stored, err := decode[storedRecord](data)
	if err != nil {
		return nil, err
	}
	if stored.Domain == "" {
		return nil, errors.New("it has no domain")
	}
	if stored.Route != nil {
		if err := stored.Route.check(); err != nil {
			return nil, err
		}
	}
	return &stored.Record, nil
}
