package store

import "strings"

// Kind tells links from domains. It is the start of their fields in the table.
type Kind string

// The kinds.
const (
	KindLink   Kind = "l:"
	KindDomain Kind = "d:"
)

// Key names a link or a domain.
type Key struct {
	Kind Kind
	Name string
}

func (k Key) String() string { return string(k.Kind) + k.Name }

// Item is a link's record or a domain, in its stored form. Empty data means that it is removed.
type Item struct {
	Key
	Data string
	// Spent is set when writing a link with MaxClicks. Its counter is created, and raised to this if it is lower.
	Spent *int64
}

// parseItem is false for a field that holds something else, such as metadata.
func parseItem(field, data string) (Item, bool) {
	for _, kind := range []Kind{KindLink, KindDomain} {
		if name, ok := strings.CutPrefix(field, string(kind)); ok {
			return Item{Key: Key{kind, name}, Data: data}, true
		}
	}
	return Item{}, false
}
