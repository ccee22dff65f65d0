package console

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/console/catalog"
	"shortlink.dev/shortlink/internal/console/rights"
)

const (
	rowsPerPage = 50
	maxPages    = 200
)

type homePage struct {
	// Quick is nil for someone who may make no link.
	Quick *quickForm
	Text  string
	Query catalog.Query
	// Filtered is true if anything narrows the list.
	Filtered bool
	Domains  []domainOption
	Facets   catalog.Facets
	States   []catalog.State

	Rows           []row
	Total          int64
	Previous, Next string
	// Done is what the last form has done, or empty.
	Done string
	// SeesMisses is true if the person may update a domain.
	SeesMisses bool
}

// quickForm is the one row that makes a link.
type quickForm struct {
	Domains      []domainOption
	Domain, Slug string
}

// quickForm returns nil if the person may make no link in the domain, or with "" in any.
func (v *visit) quickForm(domain string) (*quickForm, error) {
	allowed, err := v.places()
	chosen, found := allowed.choose(domain, "", v.options.DefaultNamespace)
	if !found {
		return nil, err
	}
	return &quickForm{Domains: allowed.domains(), Domain: chosen.domain.Name}, nil
}

func (v *visit) home() error {
	visibility, err := v.visibility()
	if err != nil {
		return err
	}
	page := &homePage{
		Text:   v.param("q"),
		Query:  v.query(),
		Facets: v.catalog.Facets(visibility),
		Done:   doneWords[v.param("done")],
		States: []catalog.State{catalog.Active, catalog.Scheduled, catalog.Ended, catalog.Disabled, catalog.Problem, catalog.Pending},
	}
	if page.Quick, err = v.quickForm(""); err != nil {
		return err
	}
	if page.SeesMisses, err = v.may(rights.Action{Verb: "update", Resource: rights.Domains}); err != nil {
		return err
	}
	for _, name := range page.Facets.Domains {
		page.Domains = append(page.Domains, v.domainNamed(name))
	}
	if tag := page.Query.Tag; tag != "" && !slices.Contains(page.Facets.Tags, tag) {
		page.Facets.Tags = append(page.Facets.Tags, tag)
	}
	number, _ := strconv.Atoi(v.param("page"))
	number = min(max(number, 1), maxPages)
	hits, total := v.catalog.Search(visibility, page.Query, number*rowsPerPage)
	page.Rows = v.rowsOf(hits[min(len(hits), (number-1)*rowsPerPage):])
	page.Total = int64(total)
	page.Filtered = slices.ContainsFunc(searchParameters, func(name string) bool { return v.param(name) != "" })
	if number > 1 {
		page.Previous = v.pageNumber(number - 1)
	}
	if total > len(hits) && number < maxPages {
		page.Next = v.pageNumber(number + 1)
	}
	return show(v, http.StatusOK, "home", "Links", page)
}

var searchParameters = []string{"q", "domain", "namespace", "tag", "state", "mine", "unused"}

func (v *visit) query() catalog.Query {
	query := catalog.Query{
		Words:     strings.Fields(v.param("q")),
		Domain:    v.param("domain"),
		Namespace: v.param("namespace"),
		Tag:       v.param("tag"),
		State:     catalog.State(v.param("state")),
		Mine:      v.param("mine") != "",
		Unused:    v.param("unused") != "",
	}
	// People paste a whole short URL, or type go/docs.
	domains := v.domains()
	for i, word := range query.Words {
		host, path, _ := strings.Cut(withoutScheme(word), "/")
		if path != "" && slices.ContainsFunc(domains, func(d v1alpha1.ShortLinkDomain) bool { return answersAt(&d, host) }) {
			query.Words[i] = unescaped(path)
		}
	}
	return query
}

// unescaped returns a path as people read it, or as it is if that is no text.
func unescaped(path string) string {
	plain, err := url.PathUnescape(path)
	if err != nil || strings.ContainsFunc(plain, func(r rune) bool { return r == '\ufffd' || !strconv.IsPrint(r) }) {
		return path
	}
	return plain
}

func (v *visit) pageNumber(number int) string {
	pairs := []string{"page", strconv.Itoa(number)}
	for _, name := range searchParameters {
		pairs = append(pairs, name, v.param(name))
	}
	return withQuery("/", pairs...)
}
