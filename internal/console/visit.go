package console

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"shortlink.dev/shortlink/internal/console/catalog"
	"shortlink.dev/shortlink/internal/console/rights"
	"shortlink.dev/shortlink/internal/console/signin"
)

// visit is one request.
type visit struct {
	*Server
	w   http.ResponseWriter
	r   *http.Request
	now time.Time
	// person is empty until the session is checked.
	person signin.Person
}

func (v *visit) readForm() error {
	_ = http.NewResponseController(v.w).SetReadDeadline(v.now.Add(2 * requestTimeout)) // Every connection of ours has deadlines.
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxFormBytes)
	err := v.r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return errTooLarge
	}
	if err != nil && v.r.Method == http.MethodPost {
		return errGarbled
	}
	for _, values := range v.r.Form {
		for _, value := range values {
			if !utf8.ValidString(value) && v.r.Method == http.MethodPost {
				return errGarbled // JSON would put another character in its place, and so change an address.
			}
		}
	}
	return nil
}

// param returns a parameter of the query or the form.
func (v *visit) param(name string) string {
	return strings.TrimSpace(strings.ToValidUTF8(v.r.Form.Get(name), "\ufffd"))
}

// may asks Kubernetes now.
func (v *visit) may(action rights.Action) (bool, error) {
	allowed, err := v.reviewer.Allows(v.r.Context(), v.person, action)
	return allowed, unreviewed(err)
}

func (v *visit) where(verb, resource string, namespaces []string) (rights.Grant, error) {
	grant, err := v.reviewer.Where(v.r.Context(), v.person, verb, resource, namespaces)
	return grant, unreviewed(err)
}

// visibility returns what the person may see in lists.
func (v *visit) visibility() (visibility catalog.Visibility, err error) {
	withLinks, withSets := v.catalog.Inhabited()
	visibility = catalog.Visibility{Owns: v.person.Is, Now: v.now}
	if visibility.ListsLinks, err = v.where("list", rights.Links, withLinks); err != nil {
		return visibility, err
	}
	if visibility.ListsSets, err = v.where("list", rights.Sets, withSets); err != nil {
		return visibility, err
	}
	visibility.Creates, err = v.where("create", rights.Links, withLinks)
	return visibility, err
}

func (v *visit) seeOther(path string) error {
	http.Redirect(v.w, v.r, path, http.StatusSeeOther)
	return nil
}

func (v *visit) send(contentType string, body []byte) error {
	v.w.Header().Set("Content-Type", contentType)
	_, _ = v.w.Write(body) // The browser has left.
	return nil
}

func (v *visit) download(name, contentType string, body []byte) error {
	v.w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
	return v.send(contentType, body)
}

func (v *visit) sendJSON(contentType string, value json.Marshaler) error {
	body, err := value.MarshalJSON()
	if err != nil {
		return err
	}
	return v.send(contentType, body)
}
