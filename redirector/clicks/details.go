package clicks

import "shortlink.dev/shortlink/internal/link"

// RequestDetails holds the parts of a request that are counted with its click.
type RequestDetails struct {
	Platform link.Platform
	// Referer and Country are headers, as sent.
	Referer, Country []byte
	// Rule is the name of the rule that chose the target. It is empty if the link has no rules.
	Rule string
}

// countryCode is two capital letters, or zero if the country is not known.
type countryCode [2]byte

func countryOf(header []byte) countryCode {
	if !link.IsCountry(header) {
		return countryCode{}
	}
	const lowerCaseBit = 'a' - 'A'
	return countryCode{header[0] &^ lowerCaseBit, header[1] &^ lowerCaseBit}
}

// countryNames has every pair of capitals, so that naming a country allocates nothing.
var countryNames = func() (names [26][26]string) {
	for first := range names {
		for second := range names[first] {
			names[first][second] = string([]byte{'A' + byte(first), 'A' + byte(second)})
		}
	}
	return names
}()

func (c countryCode) String() string {
	if c == (countryCode{}) {
		return ""
	}
	return countryNames[c[0]-'A'][c[1]-'A']
}
