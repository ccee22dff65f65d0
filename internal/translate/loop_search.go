package translate

import (
	"cmp"
	"slices"
	"strings"

	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/internal/resolve"
)

const (
	// maxRequests bounds the search for one address, and maxLookups that for all of a record's. It holds the
	// ledger's lock, and each lookup may spend lookupEffort on patterns. Browsers give up after 20 redirects.
	maxRequests  = 100
	maxLookups   = 1000
	lookupEffort = 8 * paths.Hurried
	// maxRounds is how often one chain may pass through an address. A pattern that shortens the path ends before that.
	maxRounds = 4
	// samplePath stands for any path below a link, and for any path that no link has.
	samplePath = "sample-path"
)

// site is a host that serves links.
type site struct {
	domain string
	// port is that of the domain's base URL.
	port int
}

// Hop is one request to a host of ours.
type Hop struct{ Domain, Host, Path, Query string }

// HopTo returns the request that following a location makes, if it comes to a redirector.
func (d *Domains) HopTo(location string) (_ Hop, isOurs bool) {
	target, err := link.ParseTarget(location)
	site, isOurs := link.ForHost(d.sites, target.Host)
	if err != nil || !isOurs || target.Port != site.port && target.Port != 0 && target.Port != 80 && target.Port != 443 {
		return Hop{}, false
	}
	path, query := link.RequestOf(location)
	return Hop{Domain: site.domain, Host: target.Host, Path: path, Query: query}, true
}

// address is a place that a link or a domain may send visitors to.
type address struct {
	// template is as in the route, and location is what it gives for a request.
	template, location string
	// paths has sample requests that get this address.
	paths []string
	// byQuery is true for an entry with a query, which may lead to its own path.
	byQuery bool
}

// loopSearch follows redirects through the ledger, for every kind of visitor and at any time.
type loopSearch struct {
	domains *Domains
	preview ledger.Preview
	// domain is that of the link whose addresses are tried. If the preview has no link, they are the domain's own.
	domain string
	// passed has the records that the search has gone through.
	passed  []link.ID
	lookups int

	start    address
	requests map[Hop]bool
}

// loops reports whether an address leads back to itself.
func (s *loopSearch) loops(start address) bool {
	first, isOurs := s.domains.HopTo(start.location)
	if !isOurs {
		return false
	}
	// Such a request counts as a miss, so the address would never be served.
	if first.Domain == s.domain && slices.ContainsFunc(start.paths, first.isFor) && s.domains.hosts[s.domain][0] == first.Host {
		return true
	}
	s.start, s.requests = start, map[Hop]bool{}
	return s.leadsBack(first, 1)
}

// isFor reports whether a request is the one for a path as it is written, with that path's query if it has one.
func (h Hop) isFor(path string) bool {
	path, query, hasQuery := strings.Cut(path, "?")
	return h.Path == link.EscapeForHeader(path) && (!hasQuery || h.Query == query)
}

func (s *loopSearch) leadsBack(request Hop, rounds int) bool {
	if s.requests[request] || len(s.requests) == maxRequests || s.lookups == maxLookups {
		return false
	}
	s.requests[request] = true
	s.lookups++
	owner, addresses := s.answers(request)
	for _, next := range addresses {
		following, isOurs := s.domains.HopTo(next.location)
		if !isOurs || following.Host == request.Host && following.Path == request.Path && !next.byQuery {
			continue
		}
		again := rounds
		if request.Domain == s.domain && owner == s.preview.ID && next.template == s.start.template {
			if again++; again == maxRounds || next.location == s.start.location {
				return true
			}
		}
		if s.leadsBack(following, again) {
			return true
		}
	}
	return false
}

// answers returns the addresses that a request may get, and the link that has them. That is empty for the domain's own.
func (s *loopSearch) answers(request Hop) (owner link.ID, addresses []address) {
	holder, match := s.preview.Find(request.Domain, request.Path+"?"+request.Query, lookupEffort)
	switch domain := &s.domains.inForce[request.Domain].published; {
	case !match.Held && request.Path == "":
		return "", []address{expanded(domain.RootURL, nil)}
	case !match.Held:
		return "", []address{expanded(domain.NotFoundURL, subpathCapture(request.Path))}
	case match.Location == "" || match.View == paths.Preview || match.View == paths.QR:
		return "", nil
	}
	s.passed = append(s.passed, holder.Link)
	addresses = append(targetsOf(match, request.Query), expanded(match.Route.FallbackURL, nil))
	for i := range addresses {
		addresses[i].byQuery = match.ByQuery
		if match.Route.ForwardQuery && addresses[i].location != "" {
			addresses[i].location = link.JoinQuery(addresses[i].location, request.Query, match.Route.QueryConflict)
		}
	}
	return holder.Link, addresses
}

// targetsOf returns the addresses that an open link may give for a request.
func targetsOf(match resolve.Selection, query string) (addresses []address) {
	if match.View == paths.Subpath {
		return []address{belowLink(match)}
	}
	for _, rule := range match.Route.Rules {
		byQuery := link.Rule{Name: rule.Name, URL: rule.URL, Query: rule.Query}
		if !byQuery.Matches(&link.RuleInput{Query: query}) {
			continue
		}
		addresses = append(addresses, expanded(rule.URL, match.Captures))
		if rule == byQuery {
			return addresses // Every visitor gets this one.
		}
	}
	return append(addresses, expanded(match.Location, match.Captures))
}

func belowLink(match resolve.Selection) address {
	subject := paths.NewSubject(match.Subpath, lookupEffort)
	subject.Namespace = match.Namespace
	if i, captures := match.Route.FirstMatch(subject); i >= 0 {
		return expanded(match.Route.Patterns[i].Route.URL, captures)
	}
	return expanded(match.Route.SubpathURL, subpathCapture(string(match.Subpath)))
}

func subpathCapture(text string) []paths.Capture {
	return []paths.Capture{{Name: link.PathName, Text: text}}
}

func expanded(template string, captures []paths.Capture, requests ...string) address {
	location, _ := link.Expand(template, captures)
	return address{template: template, location: location, paths: requests}
}

// addressesOf returns a route's addresses, filled in for sample requests. The route answers at some paths, with some captures.
func addressesOf(route *link.Route, at []string, captures []paths.Capture) []address {
	below := func(subpath string) (requests []string) {
		for _, path := range at {
			requests = append(requests, path+"/"+subpath)
		}
		return requests
	}
	addresses := []address{
		expanded(route.URL, captures, at...),
		expanded(route.FallbackURL, nil, at...),
		expanded(route.SubpathURL, subpathCapture(samplePath), below(samplePath)...),
	}
	for _, rule := range route.Rules {
		addresses = append(addresses, expanded(rule.URL, captures, at...))
	}
	for _, pattern := range route.Patterns {
		subpath, captures := pattern.Pattern.Sample()
		addresses = append(addresses, expanded(pattern.Route.URL, captures, below(subpath)...))
	}
	// Every request to an entry with a query has that query.
	if _, query, _ := strings.Cut(cmp.Or(at...), "?"); route.ForwardQuery {
		for i, a := range addresses {
			if a.location != "" {
				addresses[i].location = link.JoinQuery(a.location, query, route.QueryConflict)
			}
		}
	}
	return addresses
}
