package resolve

import (
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// patternSearch chooses among the occupants that do not end the search as soon as they are found. These are prefixes, whose
// patterns may all fail to match, and retired paths, which a pattern may have taken over.
type patternSearch struct {
	domain *link.Domain
	path   []byte
	effort paths.Effort
	// subject is created when the first pattern is tried.
	subject *paths.Subject
	// namespace is the namespace of the first occupant that was found. No other namespace may answer the request.
	namespace string
	// gone is true once a retired code or slug was found. Only a pattern, or a link above it, may answer for it.
	gone bool
	// best is the best matching pattern so far. A pattern with a shorter prefix can still win if it comes earlier in the same set.
	best *link.Pattern
}

// consider is called for each occupant, longest path first. taken is true if this occupant is the best so far, and final is true if
// the search can stop.
func (s *patternSearch) consider(sel *Selection, namespace string, isRoot bool) (taken, final bool) {
	if s.namespace != "" && s.namespace != namespace || isRoot && !s.domain.GivesCatchAll(namespace) {
		return false, true
	}
	s.namespace = namespace
	answered := s.gone || s.best != nil
	switch {
	case sel.Retired:
		s.gone = s.gone || sel.View != paths.Patterned && !answered
		return !answered, false
	case sel.View != paths.Patterned:
		takes := !answered || s.best == nil && answersSubpath(sel, s.effort)
		return takes, takes
	case sel.Route == nil || len(sel.Route.Patterns) == 0:
		return !answered && !isRoot, false // The prefix is held, but is not served.
	}
	if s.subject == nil {
		s.subject = paths.NewSubject(s.path, s.effort)
		s.subject.Namespace = namespace
	}
	sel.Pattern, sel.Captures = sel.Route.FirstMatchAhead(s.subject, s.best)
	if sel.Pattern < 0 {
		sel.Pattern, sel.GivenUp = 0, s.subject.GivenUp
		return sel.GivenUp, sel.GivenUp
	}
	matched := &sel.Route.Patterns[sel.Pattern]
	s.best = matched
	sel.Location = matched.Route.URL
	sel.Route = matched.Route
	return true, matched.Tier == 0
}

// answersSubpath reports whether a link has a destination for the requested subpath.
func answersSubpath(sel *Selection, effort paths.Effort) bool {
	if sel.View != paths.Subpath || sel.Location == "" {
		return false
	}
	location, givenUp := bySubpath(&Selection{Namespace: sel.Namespace, Route: sel.Route, Subpath: sel.Subpath, Effort: effort})
	return location != "" || givenUp
}
