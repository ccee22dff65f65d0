package link

import (
	"encoding/json"
	"errors"
	"strings"
)

// DefaultDomain is the domain of links that name none. It also answers hosts that no domain has.
const DefaultDomain = "default"

// Domain is what is published about one domain.
type Domain struct {
	// BaseURL is a scheme and an authority, with no trailing slash.
	BaseURL string `json:"baseURL"`
	// Hosts are in the form of Target.Host.
	Hosts       []string `json:"hosts,omitempty"`
	RootURL     string   `json:"rootURL,omitempty"`
	NotFoundURL string   `json:"notFoundURL,omitempty"`
	// Retention is how many seconds retired paths stay reserved.
	Retention int64 `json:"retention"`
}

// ShortURL returns the address of a path on the domain, as people read it.
func (d *Domain) ShortURL(path string) string { return d.BaseURL + "/" + path }

// ParseBaseURL reads the address under which a domain's links are shared.
func ParseBaseURL(raw string) (Target, error) {
	base, err := ParseTarget(strings.TrimSuffix(raw, "/"))
	if err == nil && (!base.Web() || strings.ContainsAny(base.Location[len(base.Scheme+"://"):], "/?#")) {
		err = errors.New("it must be http:// or https:// and a host, with no path, as in https://s.example.com")
	}
	return base, err
}

// BaseOf returns the base URL that a short URL starts with.
func BaseOf(shortURL string) (Target, error) {
	_, path := splitAuthority(shortURL)
	return ParseBaseURL(strings.TrimSuffix(shortURL, path))
}

type storedDomain struct {
	Version int `json:"v"`
	Domain
}

// Encode returns the stored form.
func (d *Domain) Encode() string { return encode(storedDomain{FormatVersion, *d}) }

// DecodeDomain reads the stored form.
func DecodeDomain(data string) (*Domain, error) {
	var stored storedDomain
	if err := json.Unmarshal([]byte(data), &stored); err != nil {
		return nil, err
	}
	_, err := ParseBaseURL(stored.BaseURL)
	if err := errors.Join(err, checkLocations(stored.RootURL, stored.NotFoundURL), checkVersion(stored.Version)); err != nil {
		return nil, err
	}
	return &stored.Domain, nil
}
