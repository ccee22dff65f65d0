package redirector

import (
	"net/http"
	"time"

	"shortlink.dev/shortlink/internal/link"
)

// request is a visit, with nothing of the server that took it.
type request struct {
	method, host []byte
	// path and query are as sent, without the leading / and ?.
	path, query []byte
	userAgent   []byte
	// prefetch is true if a browser is fetching ahead of a click that may never come.
	prefetch bool
	headers  link.Headers
}

func (r *request) reads() bool {
	return string(r.method) == http.MethodGet || string(r.method) == http.MethodHead
}

// result is the kind of an answer.
type result uint8

const (
	redirected result = iota
	// divertedByDomain is a redirect to a domain's rootURL or notFoundURL.
	divertedByDomain
	fellBack
	withheld
	previewed
	qrCode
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

	// These are for a redirect.
	status    int
	location  string
	cacheable bool
	// click is true if the redirect counts. On a link with MaxClicks, it must be spent first.
	click    bool
	platform link.Platform
}

// decide answers a request. It reads the clock only for a link that has a time.
func decide(r *request, f *found, now func() time.Time) answer {
	var a answer
	switch {
	case string(r.path) == "robots.txt":
		a.result = robots
	case string(r.path) == "favicon.ico":
		a.result = favicon
	case f.entry == nil:
		a = decideMiss(r, f.domain)
	default:
		a = decideLink(r, f, now)
	}
	if !r.reads() && !keepsMethod(a.status) {
		return answer{result: wrongMethod}
	}
	return a
}

func keepsMethod(status int) bool {
	return status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect
}

func decideMiss(r *request, domain *link.Domain) answer {
	var location string
	switch {
	case domain == nil:
	case len(r.path) == 0:
		location = domain.RootURL
	case domain.NotFoundURL != "":
		location, _ = link.Expand(domain.NotFoundURL, string(r.path))
	}
	if location == "" {
		return answer{result: notFound}
	}
	return answer{result: divertedByDomain, status: http.StatusFound, location: location}
}

func decideLink(r *request, f *found, now func() time.Time) answer {
	route, seconds := f.entry.route(), int64(0)
	if route.StartsAt != 0 || route.ExpiresAt != 0 {
		seconds = now().Unix()
	}
	switch phase := route.PhaseAt(seconds); {
	case f.retired:
		return answer{result: gone}
	case f.entry.location() == "":
		return answer{result: notFound}
	case f.view == qrView:
		return answer{result: qrCode} // It is printed before the link opens.
	case phase == link.Scheduled:
		return answer{result: notFound}
	case phase != link.Active:
		return ended(r, route)
	case f.view == previewView:
		return answer{result: previewed}
	}
	return follow(r, f, route)
}

// ended answers for a link that is expired, used up or disabled.
func ended(r *request, route *link.Route) answer {
	a := answer{result: gone}
	if route.FallbackURL != "" {
		// Never permanent: the link may open again.
		a = answer{result: fellBack, status: http.StatusFound, location: withQuery(route.FallbackURL, r, route)}
	}
	if keepsMethod(route.Status) {
		a.status = http.StatusTemporaryRedirect
	}
	return a
}

func follow(r *request, f *found, route *link.Route) answer {
	limited := route.MaxClicks != 0
	visitor := classify(r.userAgent, limited)
	a := answer{
		result: redirected, status: route.RedirectStatus(), location: f.entry.location(), platform: visitor.platform,
		click: !visitor.crawler && !r.prefetch && string(r.method) != http.MethodHead,
	}
	if f.view == subpathView {
		if a.location, _ = link.Expand(route.SubpathURL, string(f.subpath)); a.location == "" {
			return answer{result: notFound}
		}
	} else {
		for i := range route.Rules {
			if rule := &route.Rules[i]; rule.Matches(visitor.platform, r.headers, string(r.query)) {
				a.location = rule.URL
				break
			}
		}
	}
	if limited && !a.click {
		return answer{result: withheld}
	}
	a.location = withQuery(a.location, r, route)
	a.cacheable = (a.status == http.StatusMovedPermanently || a.status == http.StatusPermanentRedirect) && route.Unconditional()
	return a
}

func withQuery(location string, r *request, route *link.Route) string {
	if !route.ForwardQuery || len(r.query) == 0 {
		return location
	}
	return link.JoinQuery(location, string(r.query))
}
