package linkclient

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
)

// The reasons not to change a link that was found.
var (
	ErrManaged = errors.New("the link is managed from Git")
	ErrEntry   = errors.New("it is an entry of a ShortLinkSet")
)

// Update is what a script changes in a link. A nil field stays as it is.
type Update struct {
	URL, Slug, Description *string
	Tags                   *[]v1alpha1.Tag
	// ExpiresAt is zero to have the link never end.
	ExpiresAt *time.Time
	Disabled  *bool
	// Force changes even a link that Git manages.
	Force bool
}

// IsEmpty reports whether it changes nothing.
func (u Update) IsEmpty() bool { return u == Update{Force: u.Force} }

// Set updates a link, which keeps its code, and returns it once the change is served.
func (c *Client) Set(ctx context.Context, found Match, update Update) (*v1alpha1.ShortLink, error) {
	if err := found.RequireLink(); err != nil {
		return nil, err
	}
	if update.URL != nil {
		if _, err := link.ParseTarget(*update.URL); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrInvalidURL, err)
		}
	}
	return c.Change(ctx, client.ObjectKeyFromObject(found), func(l *v1alpha1.ShortLink) error {
		if l.UID != found.UID {
			return ErrNotFound
		}
		if manager := ManagedBy(l, v1alpha1.KindShortLink); manager != "" && !update.Force {
			return fmt.Errorf("%w, by %s, which would undo a change: make it there, or force it", ErrManaged, manager)
		}
		update.applyTo(&l.Spec)
		return nil
	})
}

func (u Update) applyTo(spec *v1alpha1.ShortLinkSpec) {
	if u.URL != nil {
		spec.URL, spec.TargetRef = v1alpha1.URL(*u.URL), nil
	}
	if u.Slug != nil {
		Rename(spec, v1alpha1.Path(*u.Slug))
	}
	if u.Description != nil {
		spec.Description = *u.Description
	}
	if u.Tags != nil {
		spec.Tags = *u.Tags
	}
	if u.Disabled != nil {
		spec.Disabled = *u.Disabled
	}
	if u.ExpiresAt != nil && u.ExpiresAt.IsZero() {
		spec.ExpiresAt = nil
	} else if u.ExpiresAt != nil {
		_, spec.ExpiresAt = (&v1alpha1.ShortLinkSpec{ExpiresAt: &metav1.Time{Time: *u.ExpiresAt}}).WritableTimes()
	}
}

// Rename gives a link another slug. The old one stays as an alias, since it may be in print.
func Rename(spec *v1alpha1.ShortLinkSpec, slug v1alpha1.Path) {
	if old := spec.Slug; old != "" && !slices.Contains(spec.Aliases, old) {
		spec.Aliases = append(spec.Aliases, old)
	}
	spec.Slug = slug
	spec.Aliases = slices.DeleteFunc(spec.Aliases, func(alias v1alpha1.Path) bool { return strings.EqualFold(string(alias), string(slug)) })
}

// RequireLink fails unless a match is a ShortLink, by one of its own paths: a change must not hit the link above a mistyped one.
func (m Match) RequireLink() error {
	switch {
	case m.Subpath != "" || m.isPattern():
		return ErrNotFound
	case m.Set != nil:
		return fmt.Errorf("%w: change the set %s/%s", ErrEntry, m.Set.Namespace, m.Set.Name)
	}
	return nil
}
