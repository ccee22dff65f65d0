package resolve

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

const now = 1_900_000_000

type headers http.Header

func (h headers) Peek(name string) []byte { return []byte(http.Header(h).Get(name)) }

// visit is a request for the link at /link. By default it is a browser's GET.
type visit struct {
	method, path, query string
	visitor             Visitor
	prefetch            bool
	headers             headers
	form                Form
}

func (v visit) request() *Request {
	return &Request{
		Method: []byte(cmp.Or(v.method, http.MethodGet)), Path: []byte(cmp.Or(v.path, "link")), Query: []byte(v.query),
		Prefetch: v.prefetch, Headers: v.headers, Form: v.form, Classify: func([]byte) Visitor { return v.visitor },
	}
}

func (v visit) decide(domain *link.Domain, route link.Route, spent int64) (Answer, Selection) {
	route.URL = cmp.Or(route.URL, site+"target")
	request := v.request()
	table := sampleTable{{path: paths.Slug("link"), subpaths: route.SubpathURL != "", route: &route}}
	_, match := Find(domain, table, request.Address(), paths.Thorough)
	match.Spent = spent
	return Decide(request, &match, func() time.Time { return time.Unix(now, 0) }), match
}

var (
	tool, crawler = Visitor{Kind: Tool}, Visitor{Kind: Crawler}
	head, post    = visit{method: http.MethodHead}, visit{method: http.MethodPost}
	submission    = visit{method: http.MethodPost, form: Form{HasBody: true, Ours: true, Nonce: "nonce"}}
)

func TestWhatALinkAnswers(t *testing.T) {
	const fallback = site + "fallback"
	limited, locked := link.Route{MaxClicks: 1}, link.Route{PasswordHash: "hash"}
	ruled := link.Route{Rules: []link.Rule{
		{URL: site + "ios", Platform: link.IOS.String()},
		{URL: site + "german", Language: "de"},
		{URL: site + "beta", Query: &link.NameValue{Name: "beta", Value: "1"}},
	}}
	german := headers{"Accept-Language": {"de-CH,en;q=0.5"}}
	module := link.Route{GoImport: &link.GoImport{Prefix: "example.org/m", Repo: "https://git.example.org/m"}}

	for name, c := range map[string]struct {
		route link.Route
		spent int64
		visit visit
		want  string
	}{
		"a browser's visit counts":            {want: "redirect 302 target click"},
		"a crawler's visit does not count":    {visit: visit{visitor: crawler}, want: "redirect 302 target"},
		"HEAD does not count":                 {visit: head, want: "redirect 302 target"},
		"a browser's prefetch is declined":    {visit: visit{prefetch: true}, want: "prefetch_declined"},
		"POST is not allowed":                 {visit: post, want: "method_not_allowed"},
		"a 307 link passes POST on":           {route: link.Route{Status: 307}, visit: post, want: "redirect 307 target click"},
		"a permanent link may be cached":      {route: link.Route{Status: 301}, want: "redirect 301 target click cacheable"},
		"a link that will expire may not":     {route: link.Route{Status: 301, ExpiresAt: now + 1}, want: "redirect 301 target click"},
		"an unknown feature stops the link":   {route: link.Route{Needs: []link.Feature{"future"}}, want: "unavailable"},
		"a plus sign asks for the preview":    {visit: visit{path: "link+"}, want: "preview"},
		"robots.txt is built in":              {visit: visit{path: "robots.txt"}, want: "static"},
		"favicon.ico is built in":             {visit: visit{path: "favicon.ico"}, want: "static"},
		"an address can be too long":          {visit: visit{query: strings.Repeat("x", MaxAddressBytes)}, want: "too_long"},
		"a query can have too many parts":     {visit: visit{query: strings.Repeat("a&", link.MaxParameters)}, want: "too_long"},
		"the query is dropped by default":     {visit: visit{query: "a=1"}, want: "redirect 302 target click"},
		"a forwarded query follows addQuery":  {route: link.Route{ForwardQuery: true, AddQuery: "a=0"}, visit: visit{query: "a=1&b"}, want: "redirect 302 target?a=0&b click"},
		"a subpath cannot leave its template": {route: link.Route{SubpathURL: site + "in/{path}"}, visit: visit{path: "link/../out"}, want: "not_found"},
		"the go command is told the source":   {route: module, visit: visit{query: "go-get=1"}, want: "go_import example.org/m https://git.example.org/m"},
		"other visitors of a module are not":  {route: module, want: "redirect 302 target click"},

		"the first matching rule wins": {route: ruled, visit: visit{visitor: Visitor{Platform: link.IOS}, headers: german}, want: "redirect 302 ios click"},
		"a rule matches a language":    {route: ruled, visit: visit{headers: german}, want: "redirect 302 german click"},
		"a rule matches a parameter":   {route: ruled, visit: visit{query: "beta=1"}, want: "redirect 302 beta click"},
		"no rule matches":              {route: ruled, want: "redirect 302 target click"},

		"a link is unknown before its start": {route: link.Route{StartsAt: now + 1, FallbackURL: fallback}, want: "not_found"},
		"its QR code is already there":       {route: link.Route{StartsAt: now + 1}, visit: visit{path: "link.qr"}, want: "qr"},
		"a link opens at its start":          {route: link.Route{StartsAt: now}, want: "redirect 302 target click"},
		"a link is gone at its expiry":       {route: link.Route{ExpiresAt: now}, want: "gone"},
		"a fallback is never permanent":      {route: link.Route{Status: 301, Disabled: true, FallbackURL: fallback}, want: "fallback 302 fallback"},
		"a fallback keeps the method":        {route: link.Route{Status: 308, Disabled: true, FallbackURL: fallback}, visit: post, want: "fallback 307 fallback"},
		"a fallback gets no password":        {route: link.Route{Status: 308, Disabled: true, FallbackURL: fallback, PasswordHash: "hash"}, visit: post, want: "fallback 303 fallback"},

		"a limited link shows browsers a button":     {route: limited, want: "withheld"},
		"the button spends a click":                  {route: limited, visit: submission, want: "redirect 303 target click"},
		"a script's POST spends a click":             {route: limited, visit: post, want: "redirect 303 target click"},
		"a tool needs no button":                     {route: limited, visit: visit{visitor: tool}, want: "redirect 302 target click"},
		"a tool's HEAD does not reveal the target":   {route: limited, visit: visit{method: http.MethodHead, visitor: tool}, want: "withheld"},
		"skipConfirmation lets browsers through":     {route: link.Route{MaxClicks: 1, SkipConfirmation: true}, want: "redirect 302 target click"},
		"skipConfirmation still stops crawlers":      {route: link.Route{MaxClicks: 1, SkipConfirmation: true}, visit: visit{visitor: crawler}, want: "withheld"},
		"a limited 307 link passes an upload on":     {route: link.Route{MaxClicks: 1, Status: 307}, visit: visit{method: http.MethodPost, form: Form{HasBody: true}}, want: "redirect 307 target click"},
		"a used-up link is gone":                     {route: limited, spent: 1, want: "gone"},
		"its last form may be a double click":        {route: limited, spent: 1, visit: submission, want: "redirect 303 target click if-repeated"},
		"a double click still needs the password":    {route: link.Route{MaxClicks: 1, PasswordHash: "hash"}, spent: 1, visit: submission, want: "redirect 303 target click locked if-repeated"},
		"a double click does not open a closed link": {route: link.Route{MaxClicks: 1, Disabled: true}, spent: 1, visit: submission, want: "gone"},

		"a protected link asks for its password": {route: locked, want: "password_form"},
		"so does its preview":                    {route: locked, visit: visit{path: "link+"}, want: "password_form"},
		"the password is not sent on":            {route: link.Route{PasswordHash: "hash", Status: 307}, visit: post, want: "redirect 303 target click locked"},
		"the preview needs the right password":   {route: locked, visit: visit{method: http.MethodPost, path: "link+"}, want: "preview locked"},
	} {
		t.Run(name, func(t *testing.T) {
			answer, _ := c.visit.decide(&link.Domain{}, c.route, c.spent)
			if got := summary(answer); got != c.want {
				t.Errorf("the answer is %q, want %q", got, c.want)
			}
		})
	}
}

func TestAFormThatIsSentTwiceStaysOnOneSideOfASplit(t *testing.T) {
	route := link.Route{MaxClicks: 1000, Rules: []link.Rule{{URL: site + "b", Percent: new(int32(50))}}}
	sides := map[string]bool{}
	for i := range 50 {
		v := submission
		v.form.Nonce = fmt.Sprint("nonce-", i)
		first, _ := v.decide(nil, route, 0)
		if second, _ := v.decide(nil, route, 1); second.Location != first.Location {
			t.Errorf("%s led to %s and then to %s", v.form.Nonce, first.Location, second.Location)
		}
		sides[first.Location] = true
	}
	if len(sides) != 2 {
		t.Errorf("50 forms led to %v", sides)
	}
}

func TestOnlyAllowedOriginsPassAPreflight(t *testing.T) {
	const app = "https://app.example.com"
	v := visit{method: http.MethodOptions, headers: headers{"Origin": {app}, "Access-Control-Request-Method": {"PUT"}}}
	for _, c := range []struct {
		allowed    []string
		wantOrigin string
		wantResult Result
	}{
		{nil, "", WrongMethod},
		{[]string{"https://other.example.com"}, "", WrongMethod},
		{[]string{"https://other.example.com", app}, app, Preflight},
		{[]string{link.AnyOrigin}, link.AnyOrigin, Preflight},
	} {
		domain := &link.Domain{AllowedOrigins: c.allowed}
		answer, _ := v.decide(domain, link.Route{Status: 307}, 0)
		if origin := AllowedOrigin(v.request(), domain); origin != c.wantOrigin || answer.Result != c.wantResult {
			t.Errorf("with %v allowed, the origin is %q and the result is %s", c.allowed, origin, answer.Result)
		}
	}
}

func TestOnlyAPersonsRequestForAnUnknownPathIsAMiss(t *testing.T) {
	for name, c := range map[string]struct {
		visit visit
		want  bool
	}{
		"an unknown path":             {visit{path: "unknown"}, true},
		"a link that has not started": {visit{}, false},
		"a crawler":                   {visit{path: "unknown", visitor: crawler}, false},
		"a prefetch":                  {visit{path: "unknown", prefetch: true}, false},
		"HEAD":                        {visit{path: "unknown", method: http.MethodHead}, false},
		"a path in .well-known":       {visit{path: ".well-known/unknown"}, false},
	} {
		answer, match := c.visit.decide(&link.Domain{}, link.Route{StartsAt: now + 1}, 0)
		if got := c.visit.request().IsMiss(&match, answer.Result); got != c.want || answer.Result != NotFound {
			t.Errorf("%s: the result is %s, and IsMiss is %v", name, answer.Result, got)
		}
	}
}
