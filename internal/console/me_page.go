package console

import (
	"net/http"

	"shortlink.dev/shortlink/internal/console/rights"
)

// maxNamespacesShown keeps the page short for someone with rights in the whole cluster.
const maxNamespacesShown = 100

// mePage shows a person what an administrator needs in order to give them rights, and what they have now.
type mePage struct {
	Email   string
	Subject rights.Identity
	Domains []usableDomain
}

func (*mePage) template() string { return "me.html" }

// usableDomain is a domain, and the namespaces from which a person may make links on it.
type usableDomain struct {
	Host, Form string
	Namespaces []string
	// More counts the namespaces that are not shown.
	More int64
}

func (p listPages) me(r *request) error {
	allowed, err := p.placesOf(r)
	if err != nil {
		return err
	}
	namespaces := map[string][]string{}
	for _, each := range allowed {
		namespaces[each.domain.Name] = append(namespaces[each.domain.Name], each.namespace.Name)
	}
	page := &mePage{Email: r.viewer.Email, Subject: r.viewer.reviewer.SubjectOf(r.viewer.Person)}
	for _, domain := range allowed.domains() {
		all := namespaces[domain.Name]
		shown := all[:min(len(all), maxNamespacesShown)]
		page.Domains = append(page.Domains, usableDomain{
			Host: domain.Host, Form: withQuery("/new", "domain", domain.Name), Namespaces: shown, More: int64(len(all) - len(shown)),
		})
	}
	return show(r, http.StatusOK, "Your account", page)
}
