package link

import (
	"errors"
	"net/url"
	"regexp"
	"strings"
)

// Placeholder stands for the visitor's path in a template.
const Placeholder = "{path}"

// maxExpanded stops a template with many placeholders from multiplying a long path.
const maxExpanded = 256 << 10

var (
	barePercent = regexp.MustCompile(`%([0-9A-Fa-f]{2})?`)
	// Some servers take a backslash for a slash, or drop what follows a semicolon.
	dotSegment = regexp.MustCompile(`(^|[/\\])\.\.?([/\\;]|$)`)
)

// ParseTemplate is ParseTarget for an address in which the Placeholder may stand, anywhere after the host.
func ParseTemplate(raw string) (Target, error) {
	if authority, _ := splitAuthority(raw); strings.Contains(authority, Placeholder) {
		return Target{}, errors.New("{path} stands in its host, where a visitor could lead it to another site; put a / before it")
	}
	return ParseTarget(raw)
}

// Expand puts a path, as the visitor sent it, in a template's location, escaped for where it stands.
// It fails for a path that could climb out of its place.
func Expand(template, rawPath string) (string, bool) {
	if !strings.Contains(template, Placeholder) {
		return template, true
	}
	inPath := escape(rawPath, func(b byte) bool { return b > ' ' && b <= '~' && !strings.ContainsRune("\"#<>?\\^`{|}", rune(b)) })
	inPath = barePercent.ReplaceAllStringFunc(inPath, func(match string) string {
		if match == "%" {
			return "%25"
		}
		return match
	})
	decoded, _ := url.PathUnescape(inPath) // Every escape is now whole.
	if dotSegment.MatchString(decoded) {
		return "", false
	}
	inQuery := strings.ReplaceAll(url.QueryEscape(decoded), "+", "%20")

	var location strings.Builder
	for rest := template; location.Len() < maxExpanded; {
		literal, after, found := strings.Cut(rest, Placeholder)
		location.WriteString(literal)
		if !found {
			return location.String(), true
		}
		// A fragment is taken for a route, which may have a query of its own.
		if before := template[:len(template)-len(after)]; strings.LastIndexByte(before, '?') > strings.LastIndexByte(before, '#') {
			location.WriteString(inQuery)
		} else {
			location.WriteString(inPath)
		}
		rest = after
	}
	return "", false
}
