package linkclient

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
)

// ErrOvertaken means that a change was saved, and that another replaced it before it was seen to be served.
var ErrOvertaken = errors.New("someone else has changed or deleted the link meanwhile")

// Edit changes a link in place, or refuses to. It may be called again, with a newer link.
type Edit func(*v1alpha1.ShortLink) error

// Change edits a link, and returns it once the change is served. If that stalls a link that was Ready, it is undone.
func (c *Client) Change(ctx context.Context, key client.ObjectKey, edit Edit) (*v1alpha1.ShortLink, error) {
	before, l, err := c.patch(ctx, key, edit)
	if err != nil {
		return nil, err
	}
	uid, generation := l.UID, l.Generation
	isOurs := func(fresh *v1alpha1.ShortLink) bool { return fresh.UID == uid && fresh.Generation == generation }
	err = c.await(ctx, l, isOurs)
	failure, failed := errors.AsType[*NotReadyError](err)
	switch earlier := Ready(before); {
	case errors.Is(err, errReplaced):
		return nil, ErrOvertaken
	case !failed:
		return l, err
	case failure.Reason != "" && failure.Message == earlier.Message && (l.Spec.URL == before.Spec.URL || string(l.Spec.URL) == l.Status.TargetURL):
		return l, nil // It had that problem before, and the change is served.
	case !failure.Lasting || earlier.Status != metav1.ConditionTrue:
		failure.Saved = true
		return l, failure
	}
	err = detached(ctx, func(ctx context.Context) error {
		_, restored, err := c.patch(ctx, key, func(fresh *v1alpha1.ShortLink) error {
			if isOurs(fresh) {
				fresh.Spec = before.Spec
			}
			return nil
		})
		if err == nil {
			// So that the next change finds it Ready. It is undone whether or not that is seen in time.
			_ = c.await(ctx, restored, func(*v1alpha1.ShortLink) bool { return true })
		}
		return err
	})
	if err != nil {
		failure.Saved = true
		return l, fmt.Errorf("%w It could not be undone: %s", failure, err.Error())
	}
	return before, undone(failure)
}

// patch writes an edit to the very version that it was made on.
func (c *Client) patch(ctx context.Context, key client.ObjectKey, edit Edit) (before, after *v1alpha1.ShortLink, err error) {
	for {
		before = &v1alpha1.ShortLink{}
		if err := c.Get(ctx, key, before); err != nil {
			return nil, nil, err
		}
		after = before.DeepCopy()
		if err := edit(after); err != nil {
			return nil, nil, err
		}
		if err := c.Patch(ctx, after, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); !apierrors.IsConflict(err) {
			return before, after, err
		}
	}
}

// Remove deletes a link, unless vet refuses it as it is at that moment.
func (c *Client) Remove(ctx context.Context, key client.ObjectKey, vet func(*v1alpha1.ShortLink) error) error {
	for {
		l := &v1alpha1.ShortLink{}
		if err := c.Get(ctx, key, l); err != nil {
			return err
		}
		if err := vet(l); err != nil {
			return err
		}
		if err := c.Delete(ctx, l, client.Preconditions{ResourceVersion: &l.ResourceVersion}); !apierrors.IsConflict(err) {
			return err
		}
	}
}
