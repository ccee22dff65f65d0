package link

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// Route says how a link's visitors are answered. Its addresses are ready for a Location header.
type Route struct {
	URL string `json:"url"`
	// Status is zero for the default, 302.
	Status int `json:"status,omitempty"`
	// ExpiresAt is in Unix seconds; zero for never.
	ExpiresAt int64 `json:"expiresAt,omitempty"`
}

// Phase is the state that a route declares for a moment in time.
type Phase uint8

// The phases.
const (
	Active Phase = iota
	Expired
)

// PhaseAt returns the phase at a time in Unix seconds.
func (r *Route) PhaseAt(now int64) Phase {
	if r.ExpiresAt != 0 && now >= r.ExpiresAt {
		return Expired
	}
	return Active
}

// NextChange returns when the phase next changes by time alone, or zero.
func (r *Route) NextChange(now int64) int64 {
	if r.ExpiresAt > now {
		return r.ExpiresAt
	}
	return 0
}

// RedirectStatus returns the HTTP status of the redirect.
func (r *Route) RedirectStatus() int { return cmp.Or(r.Status, http.StatusFound) }

func (r *Route) check() error {
	switch r.RedirectStatus() {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
	default:
		return fmt.Errorf("%d is not a redirect status", r.Status)
	}
	if r.URL == "" {
		return errors.New("it has no target")
	}
	return checkLocations(r.URL)
}

func checkLocations(locations ...string) error {
	for _, location := range locations {
		if strings.ContainsFunc(location, func(r rune) bool { return r <= ' ' || r > '~' }) {
			return errors.New("an address holds a character that a header cannot carry")
		}
	}
	return nil
}

// Plain reports whether the route is a 302 to its URL and nothing more.
func (r *Route) Plain() bool { return *r == Route{URL: r.URL} }
