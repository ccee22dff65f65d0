package controllers

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/code"
	"shortlink.dev/shortlink/internal/intent"
	"shortlink.dev/shortlink/internal/link"
)

const linkWorkers = 16

// linkReconciler publishes ShortLinks and reports on them. It never writes spec or metadata.
type linkReconciler struct {
	waker
	client    client.Client
	uncached  client.Reader
	events    events.EventRecorder
	publisher *publisher
	sequence  *sequence
	clock     clock.PassiveClock
}

// +kubebuilder:rbac:groups=shortlink.dev,resources=shortlinks,verbs=get;list;watch
// +kubebuilder:rbac:groups=shortlink.dev,resources=shortlinks/status,verbs=patch
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

func (r *linkReconciler) setup(mgr ctrl.Manager) error {
	// No generation predicate: a restore writes status.code in a call of its own.
	return ctrl.NewControllerManagedBy(mgr).
		For(&v1alpha1.ShortLink{}).
		WatchesRawSource(&r.waker).
		WithOptions(controller.Options{MaxConcurrentReconciles: linkWorkers, RateLimiter: quickRetries()}).
		Complete(r)
}

// Reconcile publishes one link and writes its status if that has changed.
func (r *linkReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	object := &v1alpha1.ShortLink{}
	if err := r.client.Get(ctx, request.NamespacedName, object); apierrors.IsNotFound(err) {
		return r.retire(ctx, request)
	} else if err != nil {
		return ctrl.Result{}, err
	}
	outcome, err := r.publish(ctx, intent.Link{Object: object})
	if ctx.Err() != nil || errors.Is(err, errDeposed) {
		return ctrl.Result{}, nil
	}
	if err != nil {
		return r.wait(ctx, object, err)
	}
	now := r.clock.Now()
	return ctrl.Result{RequeueAfter: untilNextPhase(outcome, now)}, r.writeStatus(ctx, object, publishedStatus(object, outcome, now))
}

// retire retires a link that the cache lacks, once the API server confirms that it is gone.
func (r *linkReconciler) retire(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	if err := r.uncached.Get(ctx, request.NamespacedName, &v1alpha1.ShortLink{}); err == nil {
		return ctrl.Result{RequeueAfter: time.Second}, nil
	} else if !apierrors.IsNotFound(err) {
		return ctrl.Result{}, err
	}
	id := link.NewID(request.Namespace, request.Name)
	// After an outage the publisher wakes the link again, so the error needs no handling.
	_ = r.publisher.publish(ctx, id, func(st *state) []link.ID {
		st.book.Retire(id, r.clock.Now())
		return nil
	})
	return ctrl.Result{}, nil
}

// publish enters the link in the ledger, drawing codes until one is free.
func (r *linkReconciler) publish(ctx context.Context, l intent.Link) (intent.Outcome, error) {
	for {
		var outcome intent.Outcome
		err := r.publisher.publish(ctx, l.ID(), func(st *state) (blockers []link.ID) {
			outcome = st.domains.Apply(st.book, l, r.clock.Now())
			for _, conflict := range outcome.Conflicts {
				blockers = append(blockers, conflict.Holder)
			}
			return blockers
		})
		domain := outcome.NeedsCodeFrom
		if err != nil || domain == nil {
			return outcome, err
		}
		l.NewCode, err = r.sequence.draw(ctx, domain)
		if errors.Is(err, code.ErrExhausted) {
			outcome.Problem = intent.Stalled(v1alpha1.ReasonCodeSpaceExhausted, "The domain %q has no free code left. Set spec.code.", domain.Name)
			return outcome, nil
		}
		if err != nil {
			return outcome, err
		}
	}
}

// wait reports that Redis cannot be written.
func (r *linkReconciler) wait(ctx context.Context, object *v1alpha1.ShortLink, cause error) (ctrl.Result, error) {
	var result ctrl.Result
	if !errors.As(cause, new(*intent.Problem)) {
		// The publisher has not seen this failure, so it will not wake the link.
		log.FromContext(ctx).Error(cause, "cannot draw a code")
		result.RequeueAfter = time.Second
	}
	return result, r.writeStatus(ctx, object, waitingStatus(object, outageFor(cause)))
}

func (r *linkReconciler) writeStatus(ctx context.Context, object *v1alpha1.ShortLink, status v1alpha1.ShortLinkStatus) error {
	updated := object.DeepCopy()
	updated.Status = status
	return patchStatus(ctx, r.client, r.events, object, updated, object.Status.Conditions, status.Conditions)
}

func untilNextPhase(outcome intent.Outcome, now time.Time) time.Duration {
	if outcome.Record == nil || outcome.Record.Route == nil {
		return 0
	}
	next := outcome.Record.Route.NextChange(now.Unix())
	if next == 0 {
		return 0
	}
	// A date centuries away would overflow the queue's clock.
	return min(time.Unix(next, 0).Sub(now), 24*time.Hour)
}
