package resolve

import (
	"net/http"
	"time"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// Result is the kind of an answer.
type Result uint8

// The results.
const (
	Redirected Result = iota
	// DivertedByDomain is a redirect to a domain's rootURL or notFoundURL.
	DivertedByDomain
	FellBack
	Withheld
	Previewed
	QRCode
	NotFound
	Gone
	WrongMethod
	TooLong
	Unavailable
	// Busy is costly work, such as drawing a picture, for which the server has no time now.
	Busy
	Robots
	Favicon
	// ResultCount is the length of an array with a place for each result.
	ResultCount
)

var resultNames = [ResultCount]string{
	Redirected: "redirect", NotFound: "not_found", Gone: "gone", WrongMethod: "method_not_allowed", TooLong: "too_long",
	DivertedByDomain: "domain_redirect", FellBack: "fallback", Withheld: "withheld", Previewed: "preview", QRCode: "qr",
	Unavailable: "unavailable", Busy: "busy", Robots: "static", Favicon: "static",
}

// String returns the name in metrics and logs.
func (r Result) String() string { return resultNames[r] }

// Answer is what a visitor gets.
type Answer struct {
	Result Result

	// These are for a redirect.
	Status    int
	Location  string
	Cacheable bool
	// Click is true if the redirect counts. On a link with MaxClicks, it must be spent first.
	Click    bool
	Platform link.Platform
}

// Decide answers a request. It reads the clock only for a link that has a time.
func Decide(r *Request, m *Match, now func() time.Time) Answer {
	var a Answer
	switch {
	case r.isTooLong():
		return Answer{Result: TooLong}
	case string(r.Path) == "robots.txt":
		a.Result = Robots
	case string(r.Path) == "favicon.ico":
		a.Result = Favicon
	case !m.Held:
		a = decideMiss(r, m.Domain)
	default:
		a = decideLink(r, m, now)
	}
	if !r.reads() && !keepsMethod(a.Status) {
		return Answer{Result: WrongMethod}
	}
	return a
}

func keepsMethod(status int) bool {
	return status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect
}

func decideMiss(r *Request, domain *link.Domain) Answer {
	var location string
	switch {
	case domain == nil:
	case len(r.Path) == 0:
		location = domain.RootURL
	case domain.NotFoundURL != "":
		location, _ = link.Expand(domain.NotFoundURL, string(r.Path))
	}
	if location == "" {
		return Answer{Result: NotFound}
	}
	return Answer{Result: DivertedByDomain, Status: http.StatusFound, Location: location}
}

func decideLink(r *Request, m *Match, now func() time.Time) Answer {
	switch {
	case m.Retired:
		return Answer{Result: Gone}
	case m.Location == "":
		return Answer{Result: NotFound}
	case !m.Route.Understood():
		return Answer{Result: Unavailable}
	case m.View == paths.QR:
		return Answer{Result: QRCode} // It is printed before the link opens.
	}
	var seconds int64
	if m.Route.StartsAt != 0 || m.Route.ExpiresAt != 0 {
		seconds = now().Unix()
	}
	switch phase := m.Route.PhaseAt(seconds, m.Spent); {
	case phase == link.Scheduled:
		return Answer{Result: NotFound}
	case phase != link.Active:
		return Ended(r, m.Route)
	case m.View == paths.Preview:
		return Answer{Result: Previewed}
	}
	return follow(r, m)
}

// Ended answers for a link that is expired, used up or disabled.
func Ended(r *Request, route *link.Route) Answer {
	a := Answer{Result: Gone}
	if route.FallbackURL != "" {
		// Never permanent: the link may open again.
		a = Answer{Result: FellBack, Status: http.StatusFound, Location: withQuery(route.FallbackURL, r, route)}
	}
	if keepsMethod(route.Status) {
		a.Status = http.StatusTemporaryRedirect
	}
	return a
}

func follow(r *Request, m *Match) Answer {
	route := m.Route
	limited := route.MaxClicks != 0
	visitor := r.Classify(r.UserAgent)
	a := Answer{
		Result: Redirected, Status: route.RedirectStatus(), Location: m.Location, Platform: visitor.Platform,
		Click: visitor.Kind != Crawler && !r.Prefetch && string(r.Method) != http.MethodHead,
	}
	if m.View == paths.Subpath {
		a.Location, _ = link.Expand(route.SubpathURL, string(m.Subpath))
		if a.Location == "" {
			return Answer{Result: NotFound}
		}
	} else if len(route.Rules) > 0 {
		visit := link.Visit{Platform: visitor.Platform, Headers: r.Headers, Query: string(r.Query)}
		for i := range route.Rules {
			if rule := &route.Rules[i]; rule.Matches(&visit) {
				a.Location = rule.URL
				break
			}
		}
	}
	if limited && (!a.Click || visitor.Kind == Unknown && len(r.UserAgent) > 0) {
		return Answer{Result: Withheld}
	}
	a.Location = withQuery(a.Location, r, route)
	a.Cacheable = (a.Status == http.StatusMovedPermanently || a.Status == http.StatusPermanentRedirect) && route.Unconditional()
	return a
}

func withQuery(location string, r *Request, route *link.Route) string {
	if !route.ForwardQuery || len(r.Query) == 0 {
		return location
	}
	return link.JoinQuery(location, string(r.Query))
}
