package console

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/internal/translate"
)

// vet notes what the manager would have against a link, before anything is written. For a new link, old is nil.
func (v *visit) vet(l *v1alpha1.ShortLink, old *subject, found faults) {
	spec := &l.Spec
	if spec.URL == "" && spec.TargetRef == nil {
		found.note("url", "Give the address that the link should lead to.")
	}
	if ends := spec.ExpiresAt; ends != nil && spec.StartsAt != nil && !spec.StartsAt.Before(ends) {
		found.note("expiresAt", "The end must come after the start.")
	} else if ends != nil && old == nil && !ends.After(v.now) {
		found.note("expiresAt", "That time has passed.")
	}
	if old != nil && old.entry != nil && old.entry.Pattern != "" {
		return // Its addresses are templates, which only its set can judge.
	}
	book := ledger.New("")
	domains := translate.ApplyDomains(book, nil, v.domains())
	v.vetPaths(book, l, old, found)
	// With no path and no status, it can have only the problems of its addresses.
	bare := translate.Link{Object: &v1alpha1.ShortLink{ObjectMeta: l.ObjectMeta, Spec: *spec}, NamespaceLabels: labels.Set{}}
	bare.Object.Spec.Slug = ""
	bare.Object.Spec.Aliases = nil
	bare.Object.Spec.Code = ""
	if namespace := v.catalog.Namespace(l.Namespace); namespace != nil {
		bare.NamespaceLabels = labels.Set(namespace.Labels)
	}
	if spec.TargetRef != nil {
		bare.Resolved = translate.Resolved{URL: l.Status.TargetURL}
	}
	problem := domains.Rehearse(book, bare, v.now).Problem
	if problem != nil && problem.Reason != v1alpha1.ReasonPathConflict && (old == nil || problem.Stalled) {
		found.note(fieldNamed(problem.Field), inPlainWords(problem.Message))
	}
}

// vetPaths says that a path is taken, and never by whom: the person may not be allowed to see that link.
func (v *visit) vetPaths(book *ledger.Ledger, l *v1alpha1.ShortLink, old *subject, found faults) {
	if len(l.Spec.Aliases) > v1alpha1.MaxAliases {
		found.note("aliases", fmt.Sprintf("A link may have %d other names.", v1alpha1.MaxAliases))
		return
	}
	want := ledger.Want{ID: link.NewID(l.Namespace, l.Name), Domain: translate.DomainName(&l.Spec), Subpaths: l.Spec.AsksForSubpaths()}
	if old != nil {
		want.ID = old.id
	}
	fieldOf := func(slug string) string {
		if slug == string(l.Spec.Slug) {
			return "slug"
		}
		return "aliases"
	}
	var slugs []string
	for _, slug := range slices.Concat([]v1alpha1.Path{l.Spec.Slug}, l.Spec.Aliases) {
		// One that the link already waits for must not keep it from being mended in other ways.
		unchanged := old != nil && (slug == old.Spec.Slug || slices.Contains(old.Spec.Aliases, slug)) && want.Subpaths == old.Spec.AsksForSubpaths()
		if slug == "" || unchanged {
			continue
		}
		if err := paths.Check(string(slug)); err != nil {
			found.note(fieldOf(string(slug)), fmt.Sprintf("“%.40s” cannot be used: %v.", slug, err))
			continue
		}
		slugs = append(slugs, string(slug))
	}
	if len(slugs) == 0 {
		return
	}
	_ = book.Load(slices.Values(v.redis.retiredAbove(v.r.Context(), want.Domain, slugs)), v.now) // The manager has the last word.
	v.catalog.EnterNear(book, want.Domain, slugs, "")
	for _, slug := range slugs {
		if conflict := book.Conflict(want, paths.Slug(slug)); conflict != nil {
			found.note(fieldOf(slug), whyTaken(conflict))
		}
	}
}

func whyTaken(conflict *ledger.Conflict) string {
	why := "is taken"
	switch holder := conflict.Holder; {
	case holder == nil:
		why = "is reserved"
	case holder.Retired():
		why = "is taken: another team has used it, and it may still be in print"
	case paths.Depth(holder.Text) != paths.Depth(conflict.Path.Text):
		why = "is taken: it would draw visitors from another team's link"
	}
	return fmt.Sprintf("“%s” %s. Choose another.", conflict.Path.Text, why)
}

var specField = regexp.MustCompile(`^spec\.(url|slug|aliases|tags|description|startsAt|expiresAt|fallbackURL|subpathURL|maxClicks|patterns|rules|addQuery)\b`)

// fieldNamed returns the form's field for one of the spec; empty if it has none.
func fieldNamed(path string) string {
	if parts := specField.FindStringSubmatch(path); parts != nil {
		return parts[1]
	}
	return ""
}

// noteRefusal notes what the API server or the manager has against a link, and reports whether the error is that.
func (f faults) noteRefusal(err error) bool {
	notReady, isNotReady := errors.AsType[*linkclient.NotReadyError](err)
	refusal, isRefusal := errors.AsType[*apierrors.StatusError](err)
	switch {
	case isNotReady && notReady.Reason == v1alpha1.ReasonPathConflict:
		f.note("slug", "This name, or one of the link's other names, is taken. Choose another.")
	case isNotReady:
		f.note("", inPlainWords(notReady.Message))
	case errors.Is(err, linkclient.ErrInvalidURL):
		f.note("url", sentence(err.Error()))
	case len(linkclient.Complaints(err)) > 0:
		for _, complaint := range linkclient.Complaints(err) {
			f.note(fieldNamed(complaint.Field), sentence(complaint.Reason))
		}
	case isRefusal && (apierrors.IsForbidden(err) || apierrors.IsBadRequest(err)):
		f.note("", "The cluster has refused it: "+refusal.ErrStatus.Message) // A quota or an admission policy.
	default:
		return false
	}
	return true
}
