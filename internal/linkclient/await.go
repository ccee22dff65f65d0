package linkclient

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/translate"
)

// domainGrace is how long a domain that was just created may take to reach the manager.
const domainGrace = time.Second

// NotReadyError is why a link did not become Ready.
type NotReadyError struct {
	// Reason is empty if no manager has seen the link.
	Reason, Message string
	// Lasting is false if a second try may work.
	Lasting bool
	// Saved is true if a change stays in the link all the same.
	Saved bool
}

func (e *NotReadyError) Error() string {
	if e.Saved {
		return e.Message + " The change is saved all the same."
	}
	return e.Message
}

// undone has a failure speak of a link or a change that is no longer there.
func undone(err error) error {
	if failure, failed := errors.AsType[*NotReadyError](err); failed {
		failure.Message = translate.Undone(failure.Message)
	}
	return err
}

var errReplaced = errors.New("the link was edited or deleted meanwhile")

type linkTest func(*v1alpha1.ShortLink) bool

// await polls, so that its caller needs no right to watch.
func (c *Client) await(ctx context.Context, l *v1alpha1.ShortLink, isWanted linkTest) error {
	started := time.Now()
	for pause := 5 * time.Millisecond; ; pause = min(pause*3/2, 250*time.Millisecond) {
		ready := Ready(l)
		if ready.Status == metav1.ConditionTrue {
			return nil
		}
		noDomain := ready.Reason == v1alpha1.ReasonDomainNotFound || ready.Reason == v1alpha1.ReasonDomainNotReady
		failure := &NotReadyError{Reason: ready.Reason, Message: ready.Message}
		if ready.Reason == "" {
			failure.Message = "No manager has published the link in time. Check that one runs."
		} else if Stalled(l) || noDomain && (time.Since(started) > domainGrace || translate.DomainMeant(ready.Message) != "") {
			failure.Lasting = true
			return failure
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause):
		}
		if err := c.refresh(ctx, l, isWanted); err != nil && ctx.Err() != nil {
			return failure
		} else if err != nil {
			return err
		}
	}
}

func (c *Client) refresh(ctx context.Context, l *v1alpha1.ShortLink, isWanted linkTest) error {
	var fresh v1alpha1.ShortLink
	err := c.Get(ctx, client.ObjectKeyFromObject(l), &fresh)
	if apierrors.IsNotFound(err) || err == nil && !isWanted(&fresh) {
		return errReplaced
	}
	if err == nil {
		*l = fresh
	}
	return err
}
