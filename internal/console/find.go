package console

import (
	"cmp"
	"net/http"
	"strings"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

const nearestShown = 5

// findPage is where a domain's notFoundURL sends those who have missed.
type findPage struct {
	Missed  string
	Path    string
	Nearest []row
	// Quick is nil for someone who may make no link in the domain.
	Quick *quickForm
}

func (v *visit) find() error {
	visibility, err := v.visibility()
	if err != nil {
		return err
	}
	domain := v.domainNamed(cmp.Or(v.param("domain"), link.DefaultDomain))
	path := strings.Trim(v.param("path"), "/")
	if path == "" {
		return v.seeOther(withQuery("/", "domain", domain.Name))
	}
	page := &findPage{
		Missed:  domain.Host + "/" + path,
		Path:    path,
		Nearest: v.rowsOf(v.catalog.Nearest(visibility, domain.Name, path, nearestShown)),
	}
	if page.Quick, err = v.quickForm(domain.Name); err != nil {
		return err
	}
	if page.Quick != nil && paths.Check(path) == nil {
		page.Quick.Slug = path
	}
	return show(v, http.StatusOK, "find", "No such link", page)
}
