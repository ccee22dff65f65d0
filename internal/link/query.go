package link

import (
	"iter"
	"net/url"
	"strings"
)

// JoinQuery adds a visitor's query to a location as raw text, before the fragment. The location's own keys win.
func JoinQuery(location, query string) string {
	address, fragment := location, ""
	if hash := strings.IndexByte(location, '#'); hash >= 0 {
		address, fragment = location[:hash], location[hash:]
	}
	_, own, hasQuery := strings.Cut(address, "?")
	taken := map[string]bool{}
	for parameter := range parameters(own) {
		taken[parameter.Name] = true
	}
	var added []string
	for parameter, raw := range parameters(query) {
		if !taken[parameter.Name] {
			added = append(added, escape(raw, queryBytes))
		}
	}
	switch {
	case len(added) == 0:
		return location
	case !hasQuery:
		address += "?"
	case own != "" && !strings.HasSuffix(own, "&"):
		address += "&"
	}
	return address + strings.Join(added, "&") + fragment
}

// parameters yields each pair decoded, and as written. url.Values would drop some and rewrite others.
func parameters(query string) iter.Seq2[NameValue, string] {
	decode := func(text string) string {
		if decoded, err := url.QueryUnescape(text); err == nil {
			return decoded
		}
		return text
	}
	return func(yield func(NameValue, string) bool) {
		for raw := range strings.SplitSeq(query, "&") {
			name, value, _ := strings.Cut(raw, "=")
			if raw != "" && !yield(NameValue{decode(name), decode(value)}, raw) {
				return
			}
		}
	}
}
