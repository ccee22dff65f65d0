package console

import (
	"net/http"
	"strings"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/manifest"
)

// manifestPage is a change to a link that Git manages, for the person to take there.
type manifestPage struct {
	*subject
	YAML    string
	IsEntry bool
}

func (v *visit) showManifest(s *subject, edited *v1alpha1.ShortLink) error {
	var text strings.Builder
	var err error
	if s.entry == nil {
		err = manifest.WriteYAML(&text, manifest.Link(edited))
	} else {
		err = manifest.WriteEntry(&text, s.set.Spec.Rewritten(s.entry, &edited.Spec))
	}
	if err != nil {
		return err
	}
	return show(v, http.StatusOK, "manifest", "Change "+s.Title(), &manifestPage{
		subject: s,
		YAML:    strings.TrimPrefix(text.String(), "---\n"),
		IsEntry: s.entry != nil,
	})
}
