package linkclient

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/translate"
)

const (
	// freeNamesInARow ends the search for an equal link. Deleting an edited one leaves a gap before its successor.
	freeNamesInARow = 3
	// writeTimeout bounds the calls that go on when their caller has left.
	writeTimeout = 10 * time.Second
)

// Shorten returns a Ready link for a request, and makes one unless an equal one exists. If its own link
// is not Ready by the end of the context, or cannot become so, it deletes that again. The request may name its domain by a host.
func (c *Client) Shorten(ctx context.Context, request Request) (*v1alpha1.ShortLink, error) {
	if err := c.ChooseDomain(ctx, &request); err != nil {
		return nil, err
	}
	l, err := c.shorten(ctx, request)
	// Only the manager knows every host, since the default domain may have no object.
	if failure, failed := errors.AsType[*NotReadyError](err); failed && translate.DomainMeant(failure.Message) != "" {
		request.Spec.DomainRef = &v1alpha1.DomainRef{Name: translate.DomainMeant(failure.Message)}
		return c.shorten(ctx, request)
	}
	return l, err
}

func (c *Client) shorten(ctx context.Context, request Request) (*v1alpha1.ShortLink, error) {
	wanted, err := request.Object(time.Now())
	if err != nil {
		return nil, err
	}
	isWanted := func(l *v1alpha1.ShortLink) bool { return serves(l, wanted) }
	for {
		l, exists, err := c.choose(ctx, wanted, request.Name != "")
		if err != nil {
			return nil, err
		}
		if !exists {
			// A create that was cut off might still happen, with no one to clean up.
			if err = detached(ctx, func(ctx context.Context) error { return c.Create(ctx, l) }); apierrors.IsAlreadyExists(err) {
				continue
			} else if err != nil {
				return nil, err
			}
		}
		if err = c.await(ctx, l, isWanted); errors.Is(err, errReplaced) {
			continue
		}
		if err != nil && !exists {
			err = detached(ctx, func(ctx context.Context) error { return c.withdraw(ctx, l, isWanted, err) })
		}
		return l, err
	}
}

func detached(ctx context.Context, call func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	return call(ctx)
}

// choose returns an equal link, or the one to create. A name whose link was edited is passed over for NAME-2, and so on.
func (c *Client) choose(ctx context.Context, wanted *v1alpha1.ShortLink, named bool) (l *v1alpha1.ShortLink, exists bool, err error) {
	var free []string
	for n := 1; len(free) < freeNamesInARow; n++ {
		key := client.ObjectKeyFromObject(wanted)
		if n > 1 {
			key.Name = fmt.Sprintf("%s-%d", key.Name, n)
		}
		l = &v1alpha1.ShortLink{}
		switch err := c.Get(ctx, key, l); {
		case apierrors.IsNotFound(err) && named:
			return wanted.DeepCopy(), false, nil
		case apierrors.IsNotFound(err):
			free = append(free, key.Name)
		case err != nil:
			return nil, false, err
		case serves(l, wanted):
			return l, true, nil
		case named:
			return nil, false, apierrors.NewAlreadyExists(schema.GroupResource{Resource: "a different shortlink"}, key.Name)
		default:
			free = nil
		}
	}
	l = wanted.DeepCopy()
	l.Name = free[0]
	return l, false, nil
}

// withdraw deletes a link that failed, and returns the failure. It spares a link that has become Ready after
// all, since another caller may have been given it.
func (c *Client) withdraw(ctx context.Context, l *v1alpha1.ShortLink, isWanted linkTest, failure error) error {
	for Ready(l).Status != metav1.ConditionTrue {
		err := c.Delete(ctx, l, client.Preconditions{ResourceVersion: &l.ResourceVersion})
		if err == nil || apierrors.IsNotFound(err) {
			return undone(failure)
		}
		if apierrors.IsConflict(err) {
			err = c.refresh(ctx, l, isWanted)
		}
		if errors.Is(err, errReplaced) {
			return failure
		}
		if err != nil {
			return fmt.Errorf("%w The ShortLink %s remains, since it could not be deleted: %s",
				failure, client.ObjectKeyFromObject(l), err.Error())
		}
	}
	return nil
}

// ChooseDomain gives a request that names no domain the one that its namespace names, if the caller may read that.
func (c *Client) ChooseDomain(ctx context.Context, request *Request) error {
	if ref := request.Spec.DomainRef; ref != nil && ref.Name != "" {
		return nil
	}
	var namespace corev1.Namespace
	err := c.Get(ctx, client.ObjectKey{Name: request.Namespace}, &namespace)
	request.Spec.DomainRef = &v1alpha1.DomainRef{Name: namespace.Annotations[v1alpha1.DefaultDomainAnnotation]}
	if apierrors.IsForbidden(err) {
		return nil
	}
	return client.IgnoreNotFound(err)
}
