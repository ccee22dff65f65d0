package link

import (
	"math/rand/v2"
	"strconv"
	"strings"
)

// Rule sends the visits that meet all its conditions to an address.
type Rule struct {
	URL      string     `json:"url"`
	Platform string     `json:"platform,omitempty"`
	Language string     `json:"language,omitempty"`
	Header   *NameValue `json:"header,omitempty"`
	Query    *NameValue `json:"query,omitempty"`
	Percent  *int32     `json:"percent,omitempty"`
}

// NameValue is a header or a query parameter.
type NameValue struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Headers reads a request's headers.
type Headers interface{ Peek(name string) []byte }

// Matches reports whether a visit meets the rule's conditions.
func (r *Rule) Matches(platform Platform, headers Headers, query string) bool {
	return (r.Platform == "" || r.Platform == platform.String()) &&
		(r.Language == "" || covers(r.Language, firstLanguage(string(headers.Peek("Accept-Language"))))) &&
		(r.Header == nil || string(headers.Peek(r.Header.Name)) == r.Header.Value) &&
		(r.Query == nil || hasParameter(query, *r.Query)) &&
		(r.Percent == nil || rand.Int32N(100) < *r.Percent)
}

// firstLanguage returns the tag of greatest weight. x/text would rewrite old tags, and refuse the
// whole header for one that it does not know.
func firstLanguage(header string) string {
	first, greatest := "", 0.0
	for choice := range strings.SplitSeq(header, ",") {
		tag, parameter, _ := strings.Cut(choice, ";")
		weight := 1.0
		if _, text, found := strings.Cut(parameter, "="); found {
			weight, _ = strconv.ParseFloat(strings.TrimSpace(text), 64)
		}
		if weight > greatest {
			first, greatest = strings.TrimSpace(tag), weight
		}
	}
	return first
}

func covers(general, tag string) bool {
	n := len(general)
	return len(tag) >= n && strings.EqualFold(tag[:n], general) && (len(tag) == n || tag[n] == '-')
}
