// Package model has the one type for "a ShortLink, or an entry of a set", and is the only reader of what their
// statuses say. The manager and the front ends share it, so they agree on a link's state and on the paths that it holds.
package model

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// Link is a ShortLink, or one entry of a ShortLinkSet. It shares memory with its object.
type Link struct {
	// ID is the identity under which the link has its clicks. It is empty for an entry with no usable path.
	ID link.ID
	// ObjectMeta belongs to the ShortLink, or to the entry's set.
	*metav1.ObjectMeta
	// Spec is what the link declares. For an entry, it includes the set's defaults.
	Spec   *v1alpha1.ShortLinkSpec
	Status Status
	// Exactly one of ShortLink and Entry is set.
	ShortLink *v1alpha1.ShortLink
	Entry     *Entry
}

// Status is what the manager last reported about a link.
type Status struct {
	Standing
	// WasReady is true if the last report was Ready, even if that was for an earlier spec.
	WasReady bool
	// Domain is the domain in which the link holds its Paths. Those are its code followed by its slugs, or its pattern's prefix.
	Domain string
	Paths  []paths.Path
	// Subpaths is true if the link also holds everything below its paths.
	Subpaths bool
	// Code may be one that the link is waiting to get back.
	Code, ShortURL string
	// Served is true if the link answers its visitors, perhaps without a part that has a problem.
	Served bool
	// TargetURL is empty unless the link is Served. It is also empty for an entry with a bad address, since only the
	// manager knows where that still leads.
	TargetURL string
	// Clicks includes the spec's PriorClicks, and CountedClicks does not.
	Clicks, CountedClicks int64
	LastClick             link.Day
	// Traffic is never nil. It is empty for an entry, as is History.
	Traffic *v1alpha1.Traffic
	History []v1alpha1.HistoryEntry
}

// IsKnown reports whether the status describes the responses that visitors get now. It is false while a change has not reached the
// redirectors, and if the status lacks the target of a served link.
func (s *Status) IsKnown() bool { return s.Applied() && (s.TargetURL != "" || !s.Served) }

// FromShortLink reads a ShortLink.
func FromShortLink(object *v1alpha1.ShortLink) *Link {
	reported := &object.Status
	status := Status{
		Standing:      StandingOf(&reported.Observed, object.Generation),
		WasReady:      meta.IsStatusConditionTrue(reported.Conditions, v1alpha1.ConditionReady),
		Domain:        reported.Domain,
		Paths:         make([]paths.Path, len(reported.Paths)),
		Code:          reported.Code,
		ShortURL:      reported.ShortURL,
		Served:        reported.TargetURL != "",
		TargetURL:     reported.TargetURL,
		Clicks:        reported.Clicks,
		CountedClicks: reported.CountedClicks(),
		LastClick:     link.ParseDay(reported.Traffic.LastClick),
		Traffic:       &reported.Traffic,
		History:       reported.History,
	}
	for i, text := range reported.Paths {
		status.Paths[i] = paths.Path{Text: text, Exact: i == 0 && text == reported.Code}
	}
	// A Ready link holds everything that it asks for, even if its status comes from a release without status.subpaths.
	status.Subpaths = reported.Subpaths || status.Ready && object.Spec.AsksForSubpaths()
	return &Link{ID: link.NewID(object.Namespace, object.Name), ObjectMeta: &object.ObjectMeta, Spec: &object.Spec, Status: status, ShortLink: object}
}

// Kind returns the kind of the object that declares the link.
func (l *Link) Kind() string {
	if l.Entry != nil {
		return v1alpha1.KindShortLinkSet
	}
	return v1alpha1.KindShortLink
}

// Pattern returns the pattern that an entry has in place of a code or slug. It is empty for any other link.
func (l *Link) Pattern() string {
	if l.Entry == nil {
		return ""
	}
	return l.Entry.Pattern
}

// EntryName returns what an entry is known by within its set. It is empty for a ShortLink.
func (l *Link) EntryName() string {
	if l.Entry == nil {
		return ""
	}
	return l.Entry.Name()
}

// AskedDomain returns the name of the domain that the link asks for.
func (l *Link) AskedDomain() string { return DomainName(l.Spec.DomainRef) }

// HomeDomain returns the domain in which the link has its paths or, if it has none, the one that it asks for.
func (l *Link) HomeDomain() string { return cmp.Or(l.Status.Domain, l.AskedDomain()) }

// DomainName returns the name that a spec's domainRef stands for. The reference may be nil.
func DomainName(ref *v1alpha1.DomainRef) string {
	if ref == nil {
		return link.DefaultDomain
	}
	return ref.Name
}

// Target returns where the link leads or, if its status does not say, where it is asked to lead.
func (l *Link) Target() string { return cmp.Or(l.Status.TargetURL, string(l.Spec.URL)) }

// AskedSlugs returns the link's slug and its aliases, each with an entry's query.
func (l *Link) AskedSlugs() (slugs []string) {
	query := l.query()
	if l.Spec.Slug != "" || l.Entry != nil && IsForRoot(l.Entry.Entry) {
		slugs = append(slugs, string(l.Spec.Slug)+query)
	}
	for _, alias := range l.Spec.Aliases {
		if alias != "" {
			slugs = append(slugs, string(alias)+query)
		}
	}
	return slugs
}

// OwnSlug returns the link's slug, as opposed to its aliases, with an entry's query.
func (l *Link) OwnSlug() string { return string(l.Spec.Slug) + l.query() }

// AskedCode returns the code that the link pins, if any, with an entry's query.
func (l *Link) AskedCode() string {
	if l.Spec.Code == "" {
		return ""
	}
	return string(l.Spec.Code) + l.query()
}

// AskedPaths returns the link's slugs, and then the code that it pins, if any.
func (l *Link) AskedPaths() (asked []paths.Path) {
	for _, slug := range l.AskedSlugs() {
		asked = append(asked, paths.Slug(slug))
	}
	if code := l.AskedCode(); code != "" {
		asked = append(asked, paths.Code(code))
	}
	return asked
}

func (l *Link) query() string {
	if l.Entry == nil {
		return ""
	}
	return queryOf(l.Entry.Entry)
}

// Holds reports whether the link has a code or a slug, in any spelling.
func (l *Link) Holds(path paths.Path) bool { return slices.ContainsFunc(l.Status.Paths, path.Same) }

// Awaits reports whether a ShortLink was last seen waiting for a path that another namespace holds. Unlike the link's problems,
// this information survives an outage and an edit.
func (l *Link) Awaits(path paths.Path) bool {
	return l.ShortLink != nil && slices.ContainsFunc(l.ShortLink.Status.WaitingFor, func(awaited v1alpha1.AwaitedPath) bool {
		return path.Same(paths.Path{Text: awaited.Path, Exact: awaited.Code})
	})
}

// Address returns the short URL to share. It is empty for a pattern, and for a link that holds no path.
func (l *Link) Address() string {
	if l.Pattern() != "" {
		return ""
	}
	return l.Status.ShortURL
}

// BaseURL returns what the link's short URLs start with. It is empty if the link has none.
func (l *Link) BaseURL() link.Target {
	base, _ := link.BaseOf(l.Status.ShortURL)
	return base
}
