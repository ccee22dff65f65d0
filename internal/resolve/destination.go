package resolve

import (
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// destination returns the address for a subpath, or that of the first rule that matches, or else the target.
// It is empty if the visitor's path has no place in it.
func destination(r *Request, m *Match, visitor Visitor) (location string, givenUp bool) {
	location, captures := m.Location, m.Captures
	switch {
	case m.View == paths.Subpath && len(m.Route.Patterns) > 0:
		subject := paths.NewSubject(m.Subpath, m.Effort)
		var i int
		i, captures = m.Route.FirstMatch(subject)
		if i >= 0 {
			location = m.Route.Patterns[i].Route.URL
			break
		}
		if subject.GivenUp {
			return "", true
		}
		fallthrough
	case m.View == paths.Subpath:
		location, _ = link.ExpandPath(m.Route.SubpathURL, string(m.Subpath))
		return location, false
	case len(m.Route.Rules) > 0:
		location = byRules(r, m, visitor)
	}
	location, _ = link.Expand(location, captures)
	return location, false
}

func byRules(r *Request, m *Match, visitor Visitor) string {
	visit := link.Visit{Platform: visitor.Platform, Headers: r.Headers, Query: string(r.Query)}
	for i := range m.Route.Rules {
		if rule := &m.Route.Rules[i]; rule.Matches(&visit) {
			return rule.URL
		}
	}
	return m.Location
}

// answerGo tells the go command where a module's source is.
func answerGo(m *Match) Answer {
	prefix, hasPrefix := link.Expand(m.Route.GoImport.Prefix, m.Captures)
	repo, hasRepo := link.Expand(m.Route.GoImport.Repo, m.Captures)
	if !hasPrefix || !hasRepo {
		return Answer{Result: NotFound}
	}
	return Answer{Result: GoImport, GoImport: &link.GoImport{Prefix: prefix, Repo: repo}}
}

// giveUp answers for patterns that need more effort than they were given.
func giveUp(m *Match) Answer {
	if m.Effort == paths.Hurried {
		return Answer{Result: Busy}
	}
	return Answer{Result: TooLong}
}
