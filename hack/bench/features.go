package main

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/test/rig"
)

const linksPerFeature = 10_000

// feature is a kind of link, and a visit to one.
type feature struct {
	name string
	// link returns a slug, what follows it in the visit, the route, and where the visit leads.
	link func(i int) (slug, rest string, route link.Route, location string)
}

var features = []feature{
	{"a plain redirect", func(i int) (string, string, link.Route, string) {
		return fmt.Sprint("plain-", i), "", link.Route{URL: targetOf(i)}, targetOf(i)
	}},
	{"three rules", func(i int) (string, string, link.Route, string) {
		return fmt.Sprint("rules-", i), "", link.Route{URL: targetOf(0), Rules: []link.Rule{
			{Platform: "iOS", URL: targetOf(1)},
			{Language: "de", URL: targetOf(2)},
			{Header: &link.NameValue{Name: "CF-IPCountry", Value: "FR"}, URL: targetOf(i)},
		}}, targetOf(i)
	}},
	{"a subpath", func(i int) (string, string, link.Route, string) {
		start := fmt.Sprintf("https://git.example.org/%d/", i)
		return fmt.Sprint("below-", i), "/pull/1234", link.Route{URL: targetOf(i), SubpathURL: start + "{path}"}, start + "pull/1234"
	}},
	{"a forwarded query", func(i int) (string, string, link.Route, string) {
		const added = "&utm_medium=email&id=12345" // The target has its own utm_source.
		return fmt.Sprint("query-", i), "?utm_source=mail" + added, link.Route{URL: targetOf(i), ForwardQuery: true}, targetOf(i) + added
	}},
	{"a non-ASCII slug", func(i int) (string, string, link.Route, string) {
		return fmt.Sprint([]string{"Menü-", "меню-", "メニュー"}[i%3], i), "", link.Route{URL: targetOf(i)}, targetOf(i)
	}},
}

func expectLocation(addr, path, location string) {
	request := rig.Request{Method: http.MethodHead, Host: host, Target: "/" + path, Header: http.Header{"Cf-Ipcountry": {"FR"}}}
	if reply := rig.Must(rig.Send(addr, request)); reply.Location != location {
		panic(fmt.Sprintf("/%s leads to %q, and not to %q", path, reply.Location, location))
	}
}

// benchFeatures compares other kinds of link with plain ones, in one table.
func benchFeatures(r *rig.Rig) {
	var items []link.Item
	visits := make([][]string, len(features))
	for kind, f := range features {
		for i := range linksPerFeature {
			slug, rest, route, _ := f.link(i)
			record := link.Record{Domain: link.DefaultDomain, Slugs: []string{slug}, Subpaths: route.SubpathURL != "", Route: &route}
			items = append(items, link.Item{Key: link.NewID("features", fmt.Sprint(kind, "-", i)).Key(), Data: record.Encode()})
			visits[kind] = append(visits[kind], url.PathEscape(slug)+rest)
		}
	}
	ours := redirectorFor(r, newTable(r, 50_000, items...))
	var trials []*trial
	for kind, f := range features {
		_, _, _, location := f.link(7)
		expectLocation(ours.addr, visits[kind][7], location)
		trials = append(trials, &trial{server: ours, workload: newWorkload(r, f.name, visits[kind])})
	}
	takeTurns(trials...)
	for kind, f := range features[1:] {
		trials[kind+1].compare(f.name, "plain", trials[0])
	}
}

// benchPatterns has 1,000 patterns of four shapes, each below a start of its own, and visits them evenly.
func benchPatterns(r *rig.Rig) {
	shapes := []struct{ pattern, expression, visit, captured string }{
		{"/{x:[0-9]+}", `/([0-9]+)`, "/12345", "12345"}, {"/{x...}", `/(.*)`, "/guide/install", "guide/install"},
		{"/{x}.html", `/([^/]+)\\.html`, "/a-title.html", "a-title"}, {"/{x:v[0-9]+}/latest", `/(v[0-9]+)/latest`, "/v12/latest", "v12"},
	}
	var items []link.Item
	var visits, locations []string
	var lines strings.Builder
	for i := range 1000 {
		shape := shapes[i%len(shapes)]
		start := slugOf(i)
		target := fmt.Sprintf("https://www.example.org/%d/", i)
		pattern := rig.Must(paths.ParsePattern("/" + start + shape.pattern))
		prefix := paths.PrefixOf(pattern.String())
		record := link.Record{
			Domain:   link.DefaultDomain,
			Slugs:    []string{prefix.Text},
			Subpaths: true,
			Route: &link.Route{
				Patterns: []link.Pattern{{Pattern: pattern, Set: "map", Route: &link.Route{URL: target + "{x}"}}},
			},
		}
		items = append(items, link.Item{Key: link.EntryID("web", link.DefaultDomain, prefix).Key(), Data: record.Encode()})
		fmt.Fprintf(&lines, "    \"~^/%s%s$\" %s$1;\n", start, shape.expression, target)
		visits = append(visits, start+shape.visit)
		locations = append(locations, target+shape.captured)
	}
	t := newTable(r, 0, items...)
	config := newNginx(r, t)
	load := newWorkload(r, "patterns", visits)
	config.further = lines.String()
	nginx := &trial{server: config.write().start(), workload: load}
	ours := &trial{server: redirectorFor(r, t), workload: load}
	for i, visit := range visits {
		expectLocation(nginx.addr, visit, locations[i])
		expectLocation(ours.addr, visit, locations[i])
	}
	takeTurns(nginx, ours)
	ours.compare("1,000 patterns", "nginx", nginx)
}
