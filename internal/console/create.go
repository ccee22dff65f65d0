package console

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/linkclient"
)

var errNoPlace = forbidden("You may not make links there. " +
	"An administrator can give you the right to create ShortLinks in a namespace that the domain allows.")

// newFormPage settles where the link goes. It fails if the person may make none there.
func (v *visit) newFormPage(f form, found faults) (*formPage, error) {
	allowed, err := v.places()
	if err != nil {
		return nil, err
	}
	page := &formPage{form: f, Faults: found, Action: "/new", Domains: allowed.domains(), Namespaces: allowed.namespaces()}
	domain := f.text("domain")
	if domain != "" {
		domain = v.domainNamed(domain).Name
	}
	chosen, isAllowed := allowed.choose(domain, f.text("namespace"), v.options.DefaultNamespace)
	if !isAllowed {
		return page, errNoPlace
	}
	f.Set("domain", chosen.domain.Name)
	f.Set("namespace", chosen.namespace.Name)
	return page, nil
}

func (v *visit) newForm() error {
	f := form{url.Values{}}
	for _, name := range []string{"url", "slug", "domain", "namespace"} {
		f.Set(name, v.param(name))
	}
	page, err := v.newFormPage(f, faults{})
	if err != nil {
		return err
	}
	return v.showForm(http.StatusOK, page)
}

// draft returns the link that a form asks for, once Kubernetes has said that the person may create it.
func (v *visit) draft(page *formPage) (*v1alpha1.ShortLink, error) {
	l := &v1alpha1.ShortLink{Spec: v1alpha1.ShortLinkSpec{DomainRef: &v1alpha1.DomainRef{Name: page.Get("domain")}}}
	l.Namespace = page.Get("namespace")
	if allowed, err := v.mayCreateIn(l.Namespace); !allowed {
		return nil, cmp.Or(err, error(errNoPlace))
	}
	maps.Copy(page.Faults, page.applyTo(&l.Spec))
	l.Name = newName(string(l.Spec.Slug))
	v.vet(l, nil, page.Faults)
	return l, nil
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// newName is never that of a deleted link, whose code and clicks the new one would get.
func newName(slug string) string {
	stem := strings.Trim(fmt.Sprintf("%.40s", notInName.ReplaceAllString(strings.ToLower(slug), "-")), "-")
	return cmp.Or(stem, "link") + "-" + strings.ToLower(rand.Text()[:8])
}

func (v *visit) create() error {
	page, err := v.newFormPage(v.typedForm())
	switch {
	case page == nil || len(page.Domains) == 0:
		return err
	case err != nil:
		return v.refuseForm(page, err)
	case page.Has("more"):
		return v.showForm(http.StatusOK, page)
	}
	l, err := v.draft(page)
	if err != nil || len(page.Faults) > 0 {
		return v.refuseForm(page, err)
	}
	l, err = v.signedAPI().Shorten(v.r.Context(), linkclient.Request{
		Namespace: l.Namespace,
		Name:      l.Name,
		Spec:      l.Spec,
		Owner:     v.person.Email,
	})
	if err != nil {
		return v.refuseForm(page, err)
	}
	v.audit("created", l)
	return v.seeOther(pageOf(l.Namespace, l.Name, "") + "?done=created")
}

// checkNew tells the script what is wrong with a form while it is typed.
func (v *visit) checkNew() error {
	page, err := v.newFormPage(form{v.r.PostForm}, faults{})
	if err == nil {
		_, err = v.draft(page)
	}
	if err != nil {
		return v.sendJSON("application/json", faults{"": v.asFailure(err).Text})
	}
	return v.sendJSON("application/json", page.Faults)
}

// signedAPI writes in the person's name, as far as a field manager's 128 characters go.
func (v *visit) signedAPI() *linkclient.Client {
	name := v1alpha1.ConsoleManagerPrefix + v.person.Email
	return v.api.Signed(strings.ToValidUTF8(name[:min(len(name), 128)], ""))
}

// audit logs who did what, since the API server's own log has only the console's account.
func (v *visit) audit(action string, l *v1alpha1.ShortLink) {
	slog.Info("a link was "+action, "link", l.Namespace+"/"+l.Name, "by", v.person.Email)
}
