package link

import (
	"errors"
	"net/url"
	"strings"
)

// Placeholder stands for the visitor's path in a template.
const Placeholder = "{path}"

const (
	// maxSubpath is in bytes, once escaped.
	maxSubpath = 4 << 10
	// maxGrowth stops a template with many placeholders from multiplying a long path.
	maxGrowth = 16 << 10
)

// ParseTemplate is ParseTarget for an address in which the Placeholder may stand, anywhere after the host.
func ParseTemplate(raw string) (Target, error) {
	if authority, _ := splitAuthority(raw); strings.Contains(authority, Placeholder) {
		return Target{}, errors.New("{path} stands in its host, where a visitor could lead it to another site; put a / before it")
	}
	return ParseTarget(raw)
}

// Expand puts a path, as the visitor sent it, in a template's location, escaped for where it stands.
// It fails for a path that is too long, or could climb out of its place.
func Expand(template, rawPath string) (string, bool) {
	if !strings.Contains(template, Placeholder) {
		return template, true
	}
	if len(rawPath) > maxSubpath {
		return "", false
	}
	inPath := escapeBarePercents(escape(rawPath, pathBytes))
	decoded, _ := url.PathUnescape(inPath) // Every escape is now whole.
	if len(inPath) > maxSubpath || hasDotSegment(decoded) {
		return "", false
	}
	var location strings.Builder
	var inQuery string
	for rest, isQuery := template, false; location.Len() < len(template)+maxGrowth; {
		literal, after, found := strings.Cut(rest, Placeholder)
		location.WriteString(literal)
		if !found {
			return location.String(), true
		}
		// A fragment is taken for a route, which may have a query of its own.
		if mark := strings.LastIndexAny(literal, "?#"); mark >= 0 {
			isQuery = literal[mark] == '?'
		}
		if isQuery && inQuery == "" {
			inQuery = escape(decoded, unreservedBytes)
		}
		if isQuery {
			location.WriteString(inQuery)
		} else {
			location.WriteString(inPath)
		}
		rest = after
	}
	return "", false
}

// hasDotSegment allows for servers that take a backslash for a slash, or drop what follows a semicolon.
func hasDotSegment(path string) bool {
	for i := range len(path) {
		if path[i] != '.' || i > 0 && path[i-1] != '/' && path[i-1] != '\\' {
			continue
		}
		rest := strings.TrimPrefix(path[i+1:], ".")
		if rest == "" || rest[0] == '/' || rest[0] == '\\' || rest[0] == ';' {
			return true
		}
	}
	return false
}
