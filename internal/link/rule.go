package link

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"strconv"
	"strings"
)

// Rule redirects the requests that meet all its conditions to its URL.
type Rule struct {
	// Name is empty if the rule is named by its position. See Route.RuleName.
	Name     string `json:"name,omitempty"`
	URL      string `json:"url"`
	Platform string `json:"platform,omitempty"`
	Language string `json:"language,omitempty"`
	// Country is in capitals.
	Country string     `json:"country,omitempty"`
	Header  *NameValue `json:"header,omitempty"`
	Query   *NameValue `json:"query,omitempty"`
	Percent *int32     `json:"percent,omitempty"`
}

// NameValue is a header or a query parameter.
type NameValue struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Headers reads a request's headers.
type Headers interface{ Peek(name string) []byte }

// maxLanguageBytes is how much of Accept-Language is read. Browsers put their first choice first.
const maxLanguageBytes = 256

// RuleInput holds the parts of a request that rules test. The query and the language are parsed once, and only if a rule needs them.
type RuleInput struct {
	Platform Platform
	Headers  Headers
	Query    string
	// Country is a two-letter code in either case, or empty if it is not known.
	Country []byte
	// Crawler is true for a crawler. Rules with a percentage never match a crawler.
	Crawler bool

	// draws decides the rules that have a percentage, if isSeeded is true.
	draws      rand.PCG
	isSeeded   bool
	parameters []parameter
	language   *string
}

// Seed makes percentages repeatable: visits with the same seed get the same side of every split.
func (v *RuleInput) Seed(seed [sha256.Size]byte) {
	v.draws.Seed(binary.LittleEndian.Uint64(seed[:]), binary.LittleEndian.Uint64(seed[8:]))
	v.isSeeded = true
}

// Matches reports whether a visit meets the rule's conditions.
func (r *Rule) Matches(v *RuleInput) bool {
	return (r.Platform == "" || r.Platform == v.Platform.String()) &&
		(r.Language == "" || covers(r.Language, v.firstLanguage())) &&
		(r.Country == "" || v.isFrom(r.Country)) &&
		(r.Header == nil || string(v.Headers.Peek(r.Header.Name)) == r.Header.Value) &&
		(r.Query == nil || v.hasParameter(*r.Query)) &&
		(r.Percent == nil || !v.Crawler && v.drawPercent() < *r.Percent)
}

func (v *RuleInput) isFrom(country string) bool {
	return len(v.Country) == len(country) && strings.EqualFold(string(v.Country), country)
}

func (v *RuleInput) drawPercent() int32 {
	if v.isSeeded {
		return int32(v.draws.Uint64() % 100)
	}
	return rand.Int32N(100)
}

func (v *RuleInput) hasParameter(wanted NameValue) bool {
	if v.parameters == nil {
		for name, raw := range parameters(v.Query) {
			_, value, _ := strings.Cut(raw, "=")
			v.parameters = append(v.parameters, parameter{NameValue: NameValue{name, value}})
		}
	}
	for i := range v.parameters {
		if v.parameters[i].equals(wanted) {
			return true
		}
	}
	return false
}

// parameter is a query parameter of the request. Its value is decoded at most once, and only if it could match a rule.
type parameter struct {
	NameValue
	decoded bool
}

func (p *parameter) equals(wanted NameValue) bool {
	if p.Name != wanted.Name || len(p.Value) > len("%00")*len(wanted.Value) {
		return false
	}
	if !p.decoded {
		p.Value = decodeQueryText(p.Value)
		p.decoded = true
	}
	return p.Value == wanted.Value
}

func (v *RuleInput) firstLanguage() string {
	if v.language == nil {
		header := v.Headers.Peek("Accept-Language")
		v.language = new(firstLanguage(string(header[:min(len(header), maxLanguageBytes)])))
	}
	return *v.language
}

// firstLanguage returns the language tag with the highest weight. It does not use x/text, which rewrites deprecated tags and
// rejects the whole header if one tag is unknown.
func firstLanguage(header string) string {
	first, greatest := "", 0.0
	for choice := range strings.SplitSeq(header, ",") {
		tag, weighting, _ := strings.Cut(choice, ";")
		weight := 1.0
		if _, text, found := strings.Cut(weighting, "="); found {
			weight, _ = strconv.ParseFloat(strings.TrimSpace(text), 64)
		}
		if weight > greatest {
			first = strings.ReplaceAll(strings.TrimSpace(tag), "_", "-")
			greatest = weight
		}
	}
	return first
}

// covers reports whether a rule's language matches a visitor's tag, subtag by subtag. A script subtag that the rule lacks is
// ignored: a rule for zh-HK also matches zh-Hant-HK.
func covers(general, tag string) bool {
	for wanted := range strings.SplitSeq(general, "-") {
		var subtag string
		subtag, tag, _ = strings.Cut(tag, "-")
		if isScript(subtag) && !isScript(wanted) {
			subtag, tag, _ = strings.Cut(tag, "-")
		}
		if !strings.EqualFold(subtag, wanted) {
			return false
		}
	}
	return true
}

// isScript distinguishes a script subtag, such as Hant, from a variant, such as 1996.
func isScript(subtag string) bool { return len(subtag) == 4 && subtag[0] > '9' }
