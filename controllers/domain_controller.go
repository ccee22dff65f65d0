package controllers

import (
	"context"
	"errors"
	"time"

	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/translate"
)

// leftoverInterval is how often a deleted domain is checked for whether its last link has left.
const leftoverInterval = 2 * time.Second

// domainReconciler publishes ShortLinkDomains. They compete for hosts, so it settles all of them at once.
type domainReconciler struct {
	waker
	client    client.Client
	events    events.EventRecorder
	publisher *publisher
	base      *link.Target
}

// +kubebuilder:rbac:groups=shortlink.dev,resources=shortlinkdomains,verbs=get;list;watch
// +kubebuilder:rbac:groups=shortlink.dev,resources=shortlinkdomains/status,verbs=patch

func (r *domainReconciler) setup(mgr ctrl.Manager) error {
	r.enqueue(nobody)
	return ctrl.NewControllerManagedBy(mgr).
		Named("shortlinkdomain").
		Watches(&v1alpha1.ShortLinkDomain{}, handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []ctrl.Request {
			return []ctrl.Request{{}}
		})).
		WatchesRawSource(&r.waker).
		WithOptions(controller.Options{RateLimiter: quickRetries()}).
		Complete(r)
}

// Reconcile publishes every domain, and wakes the links if anything that they depend on has changed.
func (r *domainReconciler) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	var list v1alpha1.ShortLinkDomainList
	if err := r.client.List(ctx, &list); err != nil {
		return ctrl.Result{}, err
	}
	var domains *translate.Domains
	outage := r.publisher.publish(ctx, nobody, func(st *state) []link.ID {
		if domains = translate.ApplyDomains(st.book, r.base, list.Items); !domains.Equal(st.domains) {
			st.domains = domains
			r.publisher.release(theDomains)
			r.publisher.wakeAll()
		}
		return nil
	})
	if ctx.Err() != nil {
		return ctrl.Result{}, nil
	}
	var result ctrl.Result
	if outage != nil {
		result.RequeueAfter = checkInterval
	} else if domains.HasLeftovers() {
		result.RequeueAfter = leftoverInterval
	}
	var failures []error
	for _, object := range list.Items {
		updated := object.DeepCopy()
		if outage != nil {
			setOutage(&updated.Status.Observed, object.Generation, outageFor(outage))
		} else {
			var problem *translate.Problem
			updated.Status.Hosts, problem = domains.Standing(object.Name)
			setOutcome(&updated.Status.Observed, object.Generation, problem, readiness{v1alpha1.ReasonPublished, "The domain is published."})
		}
		failures = append(failures, patchStatus(ctx, r.client, r.events, &object, updated, object.Status.Conditions, updated.Status.Conditions))
	}
	if err := errors.Join(failures...); err != nil {
		return ctrl.Result{}, err
	}
	return result, nil
}
