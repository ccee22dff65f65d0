package catalog

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unique"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/internal/translate"
)

// maxTargetBytes is how much of a target is kept and searched.
const maxTargetBytes = 512

// State is how a link stands, in a word.
type State string

// The states.
const (
	Active    State = "active"
	Scheduled State = "scheduled"
	Ended     State = "ended"
	Disabled  State = "disabled"
	Problem   State = "problem"
	Pending   State = "pending"
)

// StateOf returns the state that a link's status gives.
func StateOf(l *v1alpha1.ShortLink) State {
	switch ready := linkclient.Ready(l); {
	case ready.Reason == "":
		return Pending
	case ready.Status != metav1.ConditionTrue:
		return Problem
	case ready.Reason == v1alpha1.ReasonPublished:
		return Active
	case ready.Reason == v1alpha1.ReasonScheduled:
		return Scheduled
	case ready.Reason == v1alpha1.ReasonDisabled:
		return Disabled
	}
	return Ended
}

// Home is what many items have in common.
type Home struct{ Namespace, Domain, BaseURL string }

// Item is what lists need of a link or an entry.
type Item struct {
	home unique.Handle[Home]
	// ID has the item's clicks.
	ID link.ID
	// Name is the object's. Entry is the name of an entry in its set, and empty for a link.
	Name, Entry string
	// Path is what follows the base URL in the short URL; empty if there is none yet.
	Path                       string
	Target, Description, Owner string
	Clicks                     int64
	LastDay                    link.Day

	// tags has each between two tagMarks. Many items share one such text.
	tags     unique.Handle[string]
	held     []heldPath
	subpaths bool
	// slug is the one that a directory shows; empty if it must not have the link.
	slug                string
	state               State
	startsAt, expiresAt int64
	// words is all that is searched, folded. A directory has those up to publicEnd.
	words     string
	publicEnd int
}

type heldPath struct {
	paths.Path
	// skeleton is the same for all paths that look alike.
	skeleton string
}

// Home returns where the item is.
func (it *Item) Home() Home { return it.home.Value() }

// Tags returns the item's.
func (it *Item) Tags() []string { return tagsIn(it.tags) }

// tagMark is a byte that no text has.
const tagMark = "\xff"

func tagsIn(joined unique.Handle[string]) []string {
	parts := strings.Split(joined.Value(), tagMark)
	return parts[1 : len(parts)-1]
}

// StateAt goes by the clock, since nothing rewrites a set's status when one of its entries starts or ends.
func (it *Item) StateAt(now time.Time) State {
	switch {
	case it.state != Active && it.state != Scheduled:
		return it.state
	case it.expiresAt != 0 && now.Unix() >= it.expiresAt:
		return Ended
	case now.Unix() < it.startsAt:
		return Scheduled
	}
	return Active
}

func (it *Item) isPublicAt(now time.Time) bool {
	return it.slug != "" && now.Unix() >= it.startsAt && (it.expiresAt == 0 || now.Unix() < it.expiresAt)
}

func linkItem(l *v1alpha1.ShortLink) Item {
	it := newItem(l, translate.HeldPaths(&l.Status), "")
	it.ID = link.NewID(l.Namespace, l.Name)
	it.subpaths = translate.HoldsSubpaths(l)
	return it
}

func setItems(object *v1alpha1.ShortLinkSet) []Item {
	set := translate.ReadSet(object)
	items := make([]Item, 0, len(object.Spec.Links))
	for i := range object.Spec.Links {
		l := set.Link(i)
		entry := &object.Spec.Links[i]
		it := newItem(l, set.Held(i), entry.Pattern)
		it.ID = set.ID(i)
		it.Entry = entry.Name()
		it.subpaths = entry.Pattern != "" || l.Spec.AsksForSubpaths()
		if it.Entry != "" {
			items = append(items, it)
		}
	}
	return items
}

func newItem(l *v1alpha1.ShortLink, held []paths.Path, pattern string) Item {
	spec := &l.Spec
	target := linkclient.TargetOf(l)
	if len(target) > maxTargetBytes {
		target = strings.ToValidUTF8(target[:maxTargetBytes], "") + "…"
	}
	base, _ := link.BaseOf(l.Status.ShortURL) // It is empty for a link with no short URL.
	it := Item{
		home:        unique.Make(Home{Namespace: l.Namespace, Domain: translate.HomeDomain(l), BaseURL: base.Location}),
		Name:        l.Name,
		Path:        strings.Clone(PathOf(l.Status.ShortURL)),
		Target:      target,
		Description: spec.Description,
		Owner:       l.Annotations[v1alpha1.OwnerAnnotation],
		Clicks:      l.Status.Clicks,
		LastDay:     link.ParseDay(l.Status.Traffic.LastClickDate()),
		state:       StateOf(l),
		startsAt:    translate.UnixSeconds(spec.StartsAt),
		expiresAt:   translate.UnixSeconds(spec.ExpiresAt),
	}
	var slugs []string
	for _, path := range held {
		it.held = append(it.held, heldPath{path, skeletonOf(path.Text)})
		if !path.Exact {
			slugs = append(slugs, cmp.Or(strings.TrimPrefix(pattern, "/"), path.Text))
		}
	}
	if len(slugs) > 0 && l.Status.TargetURL != "" && !spec.Unlisted && !spec.Disabled && spec.MaxClicks == 0 && spec.PasswordHash == "" {
		it.slug = slugs[max(0, slices.Index(slugs, it.Path))]
	}
	public := paths.Fold(strings.Join(append(slugs, it.Description, it.Owner, it.Target), "\n"))
	private := []string{"", l.Status.Code, l.Name, string(spec.Slug)}
	tags := tagMark
	for _, tag := range spec.Tags {
		private = append(private, string(tag))
		tags = tags + string(tag) + tagMark
	}
	it.tags = unique.Make(tags)
	it.words = public + paths.Fold(strings.Join(private, "\n"))
	it.publicEnd = len(public)
	return it
}

// PathOf returns what follows the host of a short URL, without the slash.
func PathOf(shortURL string) string {
	_, address, _ := strings.Cut(shortURL, "://")
	_, path, _ := strings.Cut(address, "/")
	return path
}

func skeletonOf(path string) string { return paths.Skeleton(strings.TrimSuffix(path, "/")) }
