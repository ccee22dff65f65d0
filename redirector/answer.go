package redirector

import (
	"net/http"
	"time"

	"shortlink.dev/shortlink/internal/link"
)

// request is a visit, with nothing of the server that took it.
type request struct {
	method, host []byte
	// path is as sent, without its leading slash.
	path []byte
}

func (r *request) reads() bool {
	return string(r.method) == http.MethodGet || string(r.method) == http.MethodHead
}

// result is the kind of an answer.
type result uint8

const (
	redirected result = iota
	notFound
	gone
	wrongMethod
	unavailable
	robots
	favicon
	resultCount
)

// answer is what a visitor gets.
type answer struct {
	result result
	// site is nil if no domain answers the host.
	site *site
	// missed is true if no link has the path.
	missed bool

	// These are for a redirect.
	status    int
	location  string
	cacheable bool
}

// decide answers a request. It reads the clock only for a link that has a time.
func (t *table) decide(r *request, now func() time.Time) answer {
	t.mu.RLock()
	defer t.mu.RUnlock()
	s := t.siteFor(r.host)
	a := s.decide(r, now)
	a.site = s
	if !r.reads() && a.status != http.StatusTemporaryRedirect && a.status != http.StatusPermanentRedirect {
		return answer{result: wrongMethod, site: s, missed: a.missed}
	}
	return a
}

func (s *site) decide(r *request, now func() time.Time) answer {
	switch string(r.path) {
	case "robots.txt":
		return answer{result: robots}
	case "favicon.ico":
		return answer{result: favicon}
	}
	if s != nil {
		if found := s.find(r.path); found.entry != nil {
			return found.follow(now)
		}
	}
	return answer{result: notFound, missed: true}
}

func (d door) follow(now func() time.Time) answer {
	route := d.entry.route()
	timed := route.ExpiresAt != 0
	switch {
	case d.retired:
		return answer{result: gone}
	case d.entry.location == "":
		return answer{result: notFound}
	case timed && route.PhaseAt(now().Unix()) == link.Expired:
		return answer{result: gone}
	}
	status := route.RedirectStatus()
	permanent := status == http.StatusMovedPermanently || status == http.StatusPermanentRedirect
	return answer{result: redirected, status: status, location: d.entry.location, cacheable: permanent && !timed}
}
