package link

import (
	"errors"
	"slices"
	"strings"

	"shortlink.dev/shortlink/internal/paths"
)

// MaxPatternsPerPrefix bounds the patterns of a namespace's sets that have the same leading literal segments.
const MaxPatternsPerPrefix = 100

// Pattern is a route for the paths that a pattern matches. Its URLs may contain placeholders for captures.
type Pattern struct {
	Pattern *paths.Pattern `json:"pattern"`
	// For a pattern below a link, Route has only a URL, and the link's own options apply.
	Route *Route `json:"route"`
	// Set is the name of the set that declares the pattern. It is empty for a pattern below a link.
	Set string `json:"set,omitempty"`
	// Tier keeps a set's order among patterns of different prefixes: a longer prefix wins, unless a shorter one has a lower tier.
	Tier int `json:"tier,omitempty"`
}

// GoImport holds the parts of a go-import meta tag. Each part may contain placeholders for captures.
type GoImport struct {
	Prefix       string `json:"prefix"`
	Repo         string `json:"repo"`
	Subdirectory string `json:"subdirectory,omitempty"`
}

// FirstMatch returns the index and the captures of the first pattern that matches, or -1.
func (r *Route) FirstMatch(subject *paths.Subject) (int, []paths.Capture) {
	return r.FirstMatchAhead(subject, nil)
}

// FirstMatchAhead is FirstMatch among the patterns that come before a rival with a longer prefix. Those are the patterns of the
// rival's own set that have a lower tier. If rival is nil, all patterns are tried.
func (r *Route) FirstMatchAhead(subject *paths.Subject, rival *Pattern) (int, []paths.Capture) {
	for i := range r.Patterns {
		if rival != nil && (r.Patterns[i].Set != rival.Set || r.Patterns[i].Tier >= rival.Tier) {
			continue
		}
		if captures, matched := r.Patterns[i].Pattern.Match(subject); matched {
			return i, captures
		}
	}
	return -1, nil
}

// Pattern returns the first pattern with the given text, or nil. The route may be nil.
func (r *Route) Pattern(text string) *Pattern {
	if r == nil {
		return nil
	}
	if i := slices.IndexFunc(r.Patterns, func(p Pattern) bool { return p.Pattern.String() == text }); i >= 0 {
		return &r.Patterns[i]
	}
	return nil
}

func (p *Pattern) check() error {
	if p.Pattern == nil || p.Route == nil {
		return errors.New("a pattern lacks its text or its target")
	}
	return p.Route.check()
}

// WithPatternsOf returns a prefix's route with one set's patterns replaced by own, or nil if no pattern remains. Patterns are
// ordered by the name of their set. The route may be nil.
func (r *Route) WithPatternsOf(set string, own []Pattern) *Route {
	patterns := slices.Clone(own)
	if r != nil {
		patterns = append(patterns, slices.DeleteFunc(slices.Clone(r.Patterns), func(p Pattern) bool { return p.Set == set })...)
	}
	if len(patterns) == 0 {
		return nil
	}
	slices.SortStableFunc(patterns, func(a, b Pattern) int { return strings.Compare(a.Set, b.Set) })
	return &Route{Patterns: patterns}
}
