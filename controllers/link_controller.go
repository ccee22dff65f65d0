package controllers

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/author"
	"shortlink.dev/shortlink/internal/code"
	"shortlink.dev/shortlink/internal/durable"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/model"
	"shortlink.dev/shortlink/internal/problem"
	"shortlink.dev/shortlink/internal/publish"
	"shortlink.dev/shortlink/internal/stats"
	"shortlink.dev/shortlink/internal/translate"
)

const (
	linkWorkers = 16
	// ownWriteLifetime is how long a status write is remembered if the watch does not deliver it.
	ownWriteLifetime = time.Minute
)

// linkReconciler publishes ShortLinks and reports on them. It never writes spec or metadata.
type linkReconciler struct {
	wakeups   wakeups
	client    client.Client
	uncached  client.Reader
	statuses  statusWriter
	events    events.EventRecorder
	publisher publish.Links
	codes     *publish.CodeIssuer
	tallies   *stats.Tallies
	targets   *targetResolver
	domains   *domainSource
	clock     clock.PassiveClock
	edits     *editTimer
	authorKey func() author.SigningKey
	// store has the cache's own copies, which must not be changed.
	store toolscache.Indexer
	// latest is the store plus the status writes that it has not seen yet. A link that is woken while its status is being written is
	// reconciled again at once. From the store's copy, that reconcile would repeat the write, and get a conflict.
	latest toolscache.MutationCache
}

// +kubebuilder:rbac:groups=shortlink.dev,resources=shortlinks,verbs=get;list;watch
// +kubebuilder:rbac:groups=shortlink.dev,resources=shortlinks/status,verbs=patch
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch

func (r *linkReconciler) setup(ctx context.Context, mgr ctrl.Manager) (err error) {
	if err := mgr.GetFieldIndexer().IndexField(ctx, &v1alpha1.ShortLink{}, targetIndex, indexByTarget); err != nil {
		return err
	}
	r.targets = &targetResolver{cache: mgr.GetCache(), mapper: mgr.GetRESTMapper(), watched: map[string]bool{}}
	informer, err := mgr.GetCache().GetInformer(ctx, &v1alpha1.ShortLink{}, cache.BlockUntilSynced(false))
	if err != nil {
		return err
	}
	r.store = informer.(toolscache.SharedIndexInformer).GetIndexer()
	r.latest = toolscache.NewIntegerResourceVersionMutationCacheWithOptions(mgr.GetLogger(), r.store, toolscache.MutationCacheOptions{TTL: ownWriteLifetime})
	// The queue calls isEdit while it holds its lock.
	isEdit := func(request ctrl.Request) bool {
		object := r.cached(request.NamespacedName)
		return object == nil || object.Status.ObservedGeneration != object.Generation
	}
	newQueue := func(name string, limiter workqueue.TypedRateLimiter[ctrl.Request]) queue {
		return newFairQueue(name, limiter, isEdit)
	}
	// Links have no generation predicate: a restore writes status.code in a call of its own.
	r.targets.controller, err = ctrl.NewControllerManagedBy(mgr).
		For(&v1alpha1.ShortLink{}, builder.WithPredicates(r.edits.watch(), predicate.NewPredicateFuncs(r.domains.noteLink))).
		Watches(&corev1.Namespace{}, handler.EnqueueRequestsFromMapFunc(r.linksIn), builder.WithPredicates(predicate.LabelChangedPredicate{})).
		WatchesRawSource(&r.wakeups).
		WithOptions(controller.Options{MaxConcurrentReconciles: linkWorkers, RateLimiter: quickRetries(), NewQueue: newQueue}).
		Build(r)
	return err
}

// cached returns the latest known version of a link, or nil. It neither waits nor copies, so the link must not be changed.
func (r *linkReconciler) cached(key client.ObjectKey) *v1alpha1.ShortLink {
	item, _, _ := r.latest.GetByKey(key.String())
	object, _ := item.(*v1alpha1.ShortLink)
	return object
}

// linksIn returns a request for each link in a namespace. The cache's own List would copy them all.
func (r *linkReconciler) linksIn(_ context.Context, namespace client.Object) []ctrl.Request {
	keys, _ := r.store.IndexKeys(toolscache.NamespaceIndex, namespace.GetName()) // Every informer has that index.
	requests := make([]ctrl.Request, len(keys))
	for i, key := range keys {
		requests[i].Namespace, requests[i].Name, _ = strings.Cut(key, "/")
	}
	return requests
}

// Reconcile publishes one link and writes its status if that has changed.
func (r *linkReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	object := r.cached(request.NamespacedName)
	if object == nil {
		return r.retire(ctx, request)
	}
	if object.Status.ObservedGeneration != object.Generation {
		if err := r.domains.catchUp(ctx, object); err != nil {
			return ctrl.Result{}, err
		}
	}
	l, err := r.withDependencies(ctx, object)
	if err != nil {
		return ctrl.Result{}, err
	}
	outcome, err := r.publish(ctx, l)
	switch {
	case ctx.Err() != nil || errors.Is(err, publish.ErrPending) || errors.Is(err, durable.ErrDeposed):
		return ctrl.Result{}, nil
	case err != nil:
		return r.reportOutage(ctx, object, err)
	}
	return r.reportOutcome(ctx, object, outcome)
}

// withDependencies gathers what a link depends on in other objects.
func (r *linkReconciler) withDependencies(ctx context.Context, object *v1alpha1.ShortLink) (translate.Link, error) {
	var namespace corev1.Namespace
	if err := r.client.Get(ctx, client.ObjectKey{Name: object.Namespace}, &namespace, client.UnsafeDisableDeepCopy); err != nil {
		return translate.Link{}, fmt.Errorf("reading the link's namespace: %w", err)
	}
	l := translate.Link{Link: model.FromShortLink(object), NamespaceLabels: labels.Set(namespace.Labels)}
	ref := object.Spec.TargetRef
	if ref == nil {
		return l, nil
	}
	resolved, err := r.targets.resolve(ctx, object.Namespace, ref)
	if err != nil {
		return l, fmt.Errorf("reading the %s %s: %w", ref.Kind, ref.Name, err)
	}
	l.Resolved = resolved
	return l, nil
}

// retire retires a link that is missing from the cache, once the API server confirms that it is deleted.
func (r *linkReconciler) retire(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	if err := r.uncached.Get(ctx, request.NamespacedName, &v1alpha1.ShortLink{}); err == nil {
		return ctrl.Result{RequeueAfter: time.Second}, nil
	} else if !apierrors.IsNotFound(err) {
		return ctrl.Result{}, fmt.Errorf("confirming that the link is deleted: %w", err)
	}
	r.publisher.Retire(link.NewID(request.Namespace, request.Name))
	return ctrl.Result{}, nil
}

// publish adds the link to the ledger. If the link needs a code, it generates codes until one is free.
func (r *linkReconciler) publish(ctx context.Context, l translate.Link) (translate.Outcome, error) {
	for attempt := 0; ; attempt++ {
		outcome, err := r.publisher.Apply(l)
		domain := outcome.NeedsCodeFrom
		if domain == nil || err != nil && !errors.Is(err, publish.ErrPending) {
			return outcome, err
		}
		l.NewCode, err = r.codes.Draw(ctx, domain, l.ID, attempt)
		if errors.Is(err, code.ErrExhausted) {
			outcome.Problems = problem.List(domain.CodeSpaceExhausted())
			r.publisher.AwaitCodes(l.ID, domain)
			return outcome, nil
		}
		if err != nil {
			return outcome, err
		}
	}
}
