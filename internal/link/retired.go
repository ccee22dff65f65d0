package link

import "errors"

// Retired is a path that a link gave up. Requests for it get 410, and other namespaces cannot take it. A Retired must not be
// modified once it is shared.
type Retired struct {
	DomainPath
	Link ID `json:"link"`
	// At is in Unix seconds.
	At int64 `json:"at"`
	// MovedTo is the link that may take over the path, as named by the previous link when it was deleted.
	MovedTo ID `json:"movedTo,omitempty"`
	// Main is true if the path was the code or the own slug of a link that was removed as a whole.
	Main bool `json:"main,omitempty"`
	// Imported is true if its link had clicks in another shortener.
	Imported bool `json:"imported,omitempty"`
}

// RetiredKey returns the key under which the path is stored once it is retired.
func (h DomainPath) RetiredKey() Key {
	kind := "/slug/"
	if h.Exact {
		kind = "/code/"
	}
	return Key{KindRetired, h.Domain + kind + h.Key()}
}

type storedRetired struct {
	versioned
	Retired
}

// Encode returns the stored form.
func (r *Retired) Encode() string { return encode(storedRetired{thisVersion, *r}) }

// Item returns the stored form under its key.
func (r *Retired) Item() Item { return Item{Key: r.RetiredKey(), Data: r.Encode()} }

// DecodeRetired reads the stored form.
func DecodeRetired(data string) (*Retired, error) {
	stored, err := decode[storedRetired](data)
	if err != nil {
		return nil, err
	}
	if stored.Text == "" || stored.Domain == "" || stored.Link == "" {
		return nil, errors.New("it lacks its path, its domain or its link")
	}
	return &stored.Retired, nil
}
