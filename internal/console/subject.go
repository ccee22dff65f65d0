package console

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/console/rights"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/translate"
)

// subject is the link or the entry that a page is about, as the API server has it now. The person may see it.
type subject struct {
	*v1alpha1.ShortLink
	id link.ID
	// set and entry are nil for a link.
	set   *v1alpha1.ShortLinkSet
	entry *v1alpha1.Entry
	// Page is the address of its page.
	Page string
	// ManagedBy names what would undo a change. For an entry it is never empty.
	ManagedBy string
}

// about has a handler given the subject in its address.
func about(handle func(*visit, *subject) error) handler {
	return func(v *visit) error {
		key := client.ObjectKey{Namespace: v.r.PathValue("namespace"), Name: v.r.PathValue("name")}
		if len(validation.IsDNS1123Label(key.Namespace)) > 0 || len(validation.IsDNS1123Subdomain(key.Name)) > 0 {
			return errNoLink
		}
		load := v.loadLink
		if v.r.PathValue("entry") != "" {
			load = v.loadEntry
		}
		s, err := load(key)
		if apierrors.IsNotFound(err) {
			return errNoLink
		} else if err != nil {
			return err
		}
		return handle(v, s)
	}
}

func (v *visit) loadLink(key client.ObjectKey) (*subject, error) {
	sees, err := v.may(rights.Action{Verb: "list", Resource: rights.Links, Namespace: key.Namespace})
	seesOwn := false
	if !sees && err == nil {
		seesOwn, err = v.mayCreateIn(key.Namespace)
	}
	if !sees && !seesOwn {
		return nil, cmp.Or(err, error(errNoLink))
	}
	l := &v1alpha1.ShortLink{}
	if err := v.api.Get(v.r.Context(), key, l); err != nil {
		return nil, err
	}
	if !sees && !v.person.Is(ownerOf(l)) {
		return nil, errNoLink
	}
	return &subject{
		ShortLink: l,
		id:        link.NewID(l.Namespace, l.Name),
		Page:      pageOf(l.Namespace, l.Name, ""),
		ManagedBy: linkclient.ManagedBy(l, v1alpha1.KindShortLink),
	}, nil
}

func (v *visit) loadEntry(key client.ObjectKey) (*subject, error) {
	if sees, err := v.may(rights.Action{Verb: "list", Resource: rights.Sets, Namespace: key.Namespace}); !sees {
		return nil, cmp.Or(err, error(errNoLink))
	}
	object := &v1alpha1.ShortLinkSet{}
	if err := v.api.Get(v.r.Context(), key, object); err != nil {
		return nil, err
	}
	name, _ := base64.RawURLEncoding.DecodeString(v.r.PathValue("entry")) // No entry then has the name.
	i := slices.IndexFunc(object.Spec.Links, func(e v1alpha1.Entry) bool { return e.Name() == string(name) })
	if i < 0 || len(name) == 0 {
		return nil, errNoLink
	}
	set := translate.ReadSet(object)
	s := &subject{
		ShortLink: set.Link(i),
		id:        set.ID(i),
		set:       object,
		entry:     &object.Spec.Links[i],
		Page:      pageOf(key.Namespace, key.Name, string(name)),
		ManagedBy: fmt.Sprintf("the ShortLinkSet %q", key.Name),
	}
	if applier := linkclient.ManagedBy(object, v1alpha1.KindShortLinkSet); applier != "" {
		s.ManagedBy += ", from " + applier
	}
	return s, nil
}

func ownerOf(l *v1alpha1.ShortLink) string { return l.Annotations[v1alpha1.OwnerAnnotation] }

func (v *visit) mayCreateIn(namespace string) (bool, error) {
	return v.may(rights.Action{Verb: "create", Resource: rights.Links, Namespace: namespace})
}

// mayDo reports whether the person may update or delete a link: by that right, or as its owner.
func (v *visit) mayDo(verb string, l *v1alpha1.ShortLink) (bool, error) {
	allowed, err := v.may(rights.Action{Verb: verb, Resource: rights.Links, Namespace: l.Namespace, Name: l.Name})
	if allowed || err != nil || !v.person.Is(ownerOf(l)) {
		return allowed, err
	}
	return v.mayCreateIn(l.Namespace)
}

// versionOf changes with all that a decision about a link can rest on, and not with its clicks.
func versionOf(l *v1alpha1.ShortLink) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendln(nil, l.UID, l.Generation, ownerOf(l), linkclient.ManagedBy(l, v1alpha1.KindShortLink))))
}

// Version goes in each form that changes the link.
func (s *subject) Version() string { return versionOf(s.ShortLink) }

// Title returns what people call it.
func (s *subject) Title() string {
	if s.entry != nil && s.Status.ShortURL == "" {
		return s.entry.Name()
	}
	return cmp.Or(withoutScheme(s.Status.ShortURL), string(s.Spec.Slug), s.Name)
}

// hasAddress is false for a pattern, and for a link that holds no path.
func (s *subject) hasAddress() bool {
	return s.Status.ShortURL != "" && (s.entry == nil || s.entry.Pattern == "")
}

// domain returns the one that it is in, or else asks for.
func (s *subject) domain() string { return translate.HomeDomain(s.ShortLink) }
