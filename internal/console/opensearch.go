package console

import (
	"encoding/json"
	"fmt"
	"html"

	"shortlink.dev/shortlink/internal/console/catalog"
)

const maxSuggestions = 8

const openSearchDescription = `<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>Short links</ShortName>
  <Description>Find a short link</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Url type="text/html" method="get" template="%[1]s/?q={searchTerms}"/>
  <Url type="application/x-suggestions+json" method="get" template="%[1]s/suggest?q={searchTerms}"/>
</OpenSearchDescription>
`

// openSearch needs no session, since browsers fetch it without one. It has only the console's address.
func (v *visit) openSearch() error {
	return v.send("application/opensearchdescription+xml", fmt.Appendf(nil, openSearchDescription, html.EscapeString(v.auth.Origin())))
}

// suggestions are what an address bar shows while someone types.
type suggestions struct {
	typed                          string
	paths, descriptions, addresses []string
}

// MarshalJSON writes the array that OpenSearch asks for.
func (s suggestions) MarshalJSON() ([]byte, error) {
	return json.Marshal([...]any{s.typed, s.paths, s.descriptions, s.addresses})
}

func (v *visit) suggest() error {
	visibility, err := v.visibility()
	if err != nil {
		return err
	}
	hits, _ := v.catalog.Search(visibility, catalog.Query{Words: v.query().Words, State: catalog.Active}, maxSuggestions)
	found := suggestions{typed: v.r.Form.Get("q"), paths: []string{}, descriptions: []string{}, addresses: []string{}}
	for _, r := range v.rowsOf(hits) {
		if r.ShortURL != "" {
			found.paths = append(found.paths, r.Path)
			found.descriptions = append(found.descriptions, r.Description)
			found.addresses = append(found.addresses, r.ShortURL)
		}
	}
	return v.sendJSON("application/x-suggestions+json", found)
}
