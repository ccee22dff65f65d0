package console

import (
	"cmp"
	"errors"
	"maps"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/linkclient"
)

// permit fails unless the person may update or delete a link, as it was when their page was drawn.
func (v *visit) permit(verb string, s *subject) error {
	allowed, err := v.mayDo(verb, s.ShortLink)
	switch {
	case !allowed:
		return cmp.Or(err, error(forbidden("Only its owner, and those who may "+verb+" every link in its namespace, can do that to a link.")))
	case v.r.Method == http.MethodPost && v.r.PostForm.Get("version") != s.Version():
		return errStale
	}
	return nil
}

// permitEdit lets anyone who sees a link from Git draft a change, since that writes nothing.
func (v *visit) permitEdit(s *subject) error {
	if s.ManagedBy != "" {
		return nil
	}
	return v.permit("update", s)
}

func (v *visit) editForm(s *subject) error {
	if err := v.permitEdit(s); err != nil {
		return err
	}
	f := formOf(&s.Spec)
	f.Set("version", s.Version())
	return v.showForm(http.StatusOK, &formPage{form: f, Action: s.Page + "/edit", Subject: s})
}

// edited returns a link as a form would have it, and notes its faults.
func (v *visit) edited(s *subject, f form, found faults) *v1alpha1.ShortLink {
	l := s.DeepCopy()
	maps.Copy(found, f.applyTo(&l.Spec))
	v.vet(l, s, found)
	return l
}

func (v *visit) checkEdit(s *subject) error {
	found := faults{}
	if err := v.permitEdit(s); errors.Is(err, errStale) {
		found.note("", staleForm)
	} else if err != nil {
		return err
	} else {
		v.edited(s, form{v.r.PostForm}, found)
	}
	return v.sendJSON("application/json", found)
}

const staleForm = "Someone has changed this link since you opened the form, so nothing was saved. " +
	"Open the link in a new tab to see how it is now, and make your change there."

func (v *visit) save(s *subject) error {
	err := v.permitEdit(s)
	if err != nil && !errors.Is(err, errStale) {
		return err
	}
	page := &formPage{Action: s.Page + "/edit", Subject: s}
	page.form, page.Faults = v.typedForm()
	if err == nil && page.Has("more") {
		return v.showForm(http.StatusOK, page)
	}
	if err == nil {
		l := v.edited(s, page.form, page.Faults)
		if len(page.Faults) > 0 {
			return v.refuseForm(page, nil)
		}
		err = v.write(s, l, "saved")
	}
	switch {
	case errors.Is(err, errStale):
		page.Faults.note("", staleForm)
		return v.showForm(http.StatusConflict, page)
	case err != nil:
		return v.refuseForm(page, err)
	}
	return nil
}

// write gives a link the spec and the owner of its edited copy, and leads on to its page. For one from Git it shows YAML.
func (v *visit) write(s *subject, edited *v1alpha1.ShortLink, done string) error {
	if s.ManagedBy != "" {
		return v.showManifest(s, edited)
	}
	_, err := v.signedAPI().Change(v.r.Context(), client.ObjectKeyFromObject(s), func(l *v1alpha1.ShortLink) error {
		if versionOf(l) != s.Version() {
			return errStale
		}
		l.Spec = edited.Spec
		if ownerOf(edited) != ownerOf(l) {
			setOwner(l, ownerOf(edited))
		}
		return nil
	})
	notReady, isNotReady := errors.AsType[*linkclient.NotReadyError](err)
	switch {
	case isNotReady && notReady.Saved:
		done = "unpublished"
	case errors.Is(err, linkclient.ErrOvertaken):
		done = ""
	case apierrors.IsNotFound(err):
		return errNoLink
	case err != nil:
		return err
	}
	v.audit("changed", s.ShortLink)
	if ownerOf(edited) != ownerOf(s.ShortLink) {
		return v.seeOther("/?done=" + done) // The person may no longer see the link.
	}
	return v.seeOther(withQuery(s.Page, "done", done))
}
