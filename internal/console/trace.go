package console

import (
	"net/http"
	"strings"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/console/catalog"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/resolve"
	"shortlink.dev/shortlink/internal/translate"
)

// trace answers "where would this path lead?".
type trace struct {
	// Path, Platform and Language are the question.
	Path, Platform, Language string
	Platforms                []string
	// Text is empty if nothing was asked. Location is empty unless the visitor is redirected.
	Text, Location string
}

var platforms = []link.Platform{link.Desktop, link.IOS, link.Android}

func platformNames() (names []string) {
	for _, platform := range platforms {
		names = append(names, platform.String())
	}
	return names
}

type tracedHeaders struct{ language string }

func (h tracedHeaders) Peek(name string) []byte {
	if http.CanonicalHeaderKey(name) == "Accept-Language" {
		return []byte(h.language)
	}
	return nil
}

func (v *visit) trace(s *subject) *trace {
	t := &trace{Path: v.param("path"), Platform: v.param("platform"), Language: v.param("language"), Platforms: platformNames()}
	if t.Path == "" {
		t.Path = catalog.PathOf(s.Status.ShortURL)
		return t
	}
	address, _, _ := strings.Cut(t.Path, "#")
	if scheme, _, found := strings.Cut(address, "://"); found && !strings.Contains(scheme, "/") {
		address = catalog.PathOf(address)
	}
	path, query, _ := strings.Cut(link.EscapeForHeader(strings.TrimPrefix(address, "/")), "?")
	match, answers := v.lookUp(s, path)
	if !answers {
		t.Text = "This link does not answer for that path."
		return t
	}
	request := resolve.Plain(path, query)
	visitor := resolve.Visitor{Kind: resolve.Tool}
	for _, platform := range platforms {
		if platform.String() == t.Platform {
			visitor.Platform = platform
		}
	}
	request.Headers, request.Classify = tracedHeaders{t.Language}, func([]byte) resolve.Visitor { return visitor }
	answer := match.Answer(request, v.now)
	t.Location = answer.Location
	switch answer.Result {
	case resolve.Redirected:
		t.Text = "It leads to"
	case resolve.FellBack:
		t.Text = "The link has ended, so it leads to"
	case resolve.Gone:
		t.Text = "Visitors are told that the link has ended."
	default:
		t.Text = "Visitors are told that there is no such link."
	}
	return t
}

// lookUp reports whether the subject is the link that answers for a path. It says nothing of any other.
func (v *visit) lookUp(s *subject, path string) (linkclient.Match, bool) {
	if len(path) > resolve.MaxAddressBytes {
		return linkclient.Match{}, false
	}
	book := ledger.New("")
	translate.ApplyDomains(book, nil, v.domains())
	if s.entry == nil {
		v.catalog.EnterNear(book, s.domain(), []string{path}, "")
		match, answers := linkclient.NewLookup(book, []*v1alpha1.ShortLink{s.ShortLink}, path).In(s.domain())
		return match, answers && match.ShortLink != nil
	}
	v.catalog.EnterNear(book, s.domain(), []string{path}, link.SetID(s.Namespace, s.Name))
	lookup := linkclient.NewLookup(book, nil, path)
	lookup.AddSet(s.set)
	match, answers := lookup.In(s.domain())
	return match, answers && match.Set != nil && &s.set.Spec.Links[match.Entry] == s.entry
}
