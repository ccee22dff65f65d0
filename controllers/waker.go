package controllers

import (
	"context"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"shortlink.dev/shortlink/internal/link"
)

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// waker is a source that lets other parts of the manager ask for a reconcile without blocking.
type waker struct{ queue atomic.Pointer[queue] }

// Start implements source.Source.
func (w *waker) Start(_ context.Context, q queue) error {
	w.queue.Store(&q)
	return nil
}

func (w *waker) String() string { return "the manager's own wake-ups" }

// enqueue does nothing before the controller starts, since it then reconciles everything.
func (w *waker) enqueue(id link.ID) {
	if q := w.queue.Load(); q != nil {
		namespace, name := id.Split()
		(*q).Add(reconcile.Request{NamespacedName: types.NamespacedName{Namespace: namespace, Name: name}})
	}
}

// quickRetries replaces a backoff that grows to 1,000 s, so that work resumes soon after the API server does.
func quickRetries() workqueue.TypedRateLimiter[reconcile.Request] {
	return workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](10*time.Millisecond, 2*time.Second)
}
