package controllers

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/publish"
	"shortlink.dev/shortlink/internal/translate"
)

const (
	setWorkers = 4
	// cacheLag is about how long the cache needs to catch up.
	cacheLag = 100 * time.Millisecond
)

// setReconciler publishes ShortLinkSets. It reconciles all sets of a namespace together, so that an entry which moves from one set
// to another is never retired in between. It caches only the sets' metadata.
type setReconciler struct {
	wakeups   wakeups
	client    client.Client
	uncached  *linkclient.Client
	statuses  statusWriter
	publisher publish.Sets
	domains   *domainSource
	edits     *editTimer

	mu sync.Mutex
	// reports holds the statuses that still have to be written, by namespace and set name.
	reports map[string]setReports
}

// +kubebuilder:rbac:groups=shortlink.dev,resources=shortlinksets,verbs=get;list;watch
// +kubebuilder:rbac:groups=shortlink.dev,resources=shortlinksets/status,verbs=patch

func (r *setReconciler) setup(mgr ctrl.Manager) error {
	r.reports = map[string]setReports{}
	byNamespace := func(namespaceOf func(client.Object) string) handler.EventHandler {
		return handler.EnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) []ctrl.Request {
			return []ctrl.Request{namespaceRequest(namespaceOf(object))}
		})
	}
	return ctrl.NewControllerManagedBy(mgr).
		Named("shortlinkset").
		WatchesMetadata(&v1alpha1.ShortLinkSet{}, byNamespace(client.Object.GetNamespace), builder.WithPredicates(r.edits.watch())).
		Watches(&corev1.Namespace{}, byNamespace(client.Object.GetName), builder.WithPredicates(predicate.LabelChangedPredicate{})).
		WatchesRawSource(&r.wakeups).
		WithOptions(controller.Options{MaxConcurrentReconciles: setWorkers, RateLimiter: quickRetries()}).
		Complete(r)
}

func namespaceRequest(namespace string) ctrl.Request {
	return ctrl.Request{NamespacedName: client.ObjectKey{Namespace: namespace}}
}

func (r *setReconciler) wake(namespace string) { r.wakeups.add(namespaceRequest(namespace)) }

// Reconcile publishes the sets of a namespace that have changed, and writes the statuses that are due.
func (r *setReconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	namespace := request.Namespace
	reports := r.takeReports(namespace)
	defer r.keepReports(namespace, reports)
	stale, namespaceLabels, err := r.staleSets(ctx, namespace)
	if errors.Is(err, publish.ErrPending) {
		return ctrl.Result{}, nil
	} else if outage, ok := errors.AsType[*v1alpha1.Problem](err); ok {
		return ctrl.Result{}, r.reportOutage(ctx, namespace, outage)
	} else if err != nil {
		return ctrl.Result{}, err
	}
	overtaken := false
	for _, name := range slices.Sorted(maps.Keys(stale)) {
		version, err := r.apply(ctx, client.ObjectKey{Namespace: namespace, Name: name}, stale[name], namespaceLabels, reports)
		if err != nil {
			return ctrl.Result{}, err
		}
		overtaken = overtaken || version != stale[name]
	}
	// If a set was newer than the cache, it may have moved entries to a set that the cache does not have yet. So retire nothing
	// until the cache has caught up.
	again := cacheLag
	if !overtaken {
		var version uint64
		again, version = r.publisher.RetireLoose(namespace)
		reports.dueAt(version)
	}
	if err := r.report(ctx, namespace, reports); err != nil {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: again}, nil
}

// staleSets returns the sets whose state in the ledger is out of date. It maps each name to the set's last known resourceVersion,
// which is empty if the set seems to be deleted.
func (r *setReconciler) staleSets(ctx context.Context, namespace string) (map[string]string, labels.Set, error) {
	marks, err := r.publisher.Marks(namespace)
	if err != nil {
		return nil, nil, err
	}
	listed, err := r.list(ctx, namespace)
	if err != nil {
		return nil, nil, err
	}
	var home corev1.Namespace
	if len(listed) > 0 {
		if err := r.client.Get(ctx, client.ObjectKey{Name: namespace}, &home); err != nil {
			return nil, nil, fmt.Errorf("reading the sets' namespace: %w", err)
		}
	}
	stale := map[string]string{}
	for name := range marks {
		stale[name] = ""
	}
	for _, set := range listed {
		mark, known := marks[set.Name]
		switch {
		case !known || !isNoLater(set.ResourceVersion, mark.ResourceVersion):
			stale[set.Name] = set.ResourceVersion
		case mark.Stale || mark.NamespaceLabels != labels.Set(home.Labels).String():
			stale[set.Name] = mark.ResourceVersion
		default:
			delete(stale, set.Name)
		}
	}
	return stale, home.Labels, nil
}

func (r *setReconciler) list(ctx context.Context, namespace string) ([]metav1.PartialObjectMetadata, error) {
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.KindShortLinkSet + "List"))
	if err := r.client.List(ctx, &list, client.InNamespace(namespace)); err != nil {
		return nil, fmt.Errorf("listing the sets: %w", err)
	}
	return list.Items, nil
}

// read returns a set at the known resourceVersion or a later one. If no version is known, or that read fails, it reads from etcd.
func (r *setReconciler) read(ctx context.Context, key client.ObjectKey, known string) (linkclient.StoredSet, error) {
	set, err := r.uncached.GetSet(ctx, key, known)
	if err != nil && known != "" {
		return r.uncached.GetSet(ctx, key, "")
	}
	return set, err
}

// apply reads a set from the API server and publishes it, or drops it if it is deleted. It returns the set's resourceVersion, or
// "" for a deleted set.
func (r *setReconciler) apply(
	ctx context.Context, key client.ObjectKey, known string, namespaceLabels labels.Set, reports setReports,
) (string, error) {
	set, err := r.read(ctx, key, known)
	if apierrors.IsNotFound(err) {
		r.publisher.Drop(key.Namespace, key.Name)
		delete(reports, key.Name)
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("reading the set %s: %w", key.Name, err)
	}
	object := set.ShortLinkSet
	if namespaceLabels == nil {
		return object.ResourceVersion, nil // The cache has none of the namespace's sets so far.
	}
	if object.Status.ObservedGeneration != object.Generation {
		if err := r.domains.catchUpNow(ctx); err != nil {
			return "", err
		}
	}
	report := newSetReport(object)
	r.publisher.Apply(translate.Set{Object: object, NamespaceLabels: namespaceLabels}, set.Bytes).Describe(object)
	report.status, reports[key.Name] = object.Status, report
	return object.ResourceVersion, nil
}
