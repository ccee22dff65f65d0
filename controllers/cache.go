package controllers

import (
	"context"
	"time"
	"unique"

	corev1 "k8s.io/api/core/v1"
	metainternalversion "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/apiserver"
	"shortlink.dev/shortlink/internal/durable"
	"shortlink.dev/shortlink/internal/linkclient"
)

// NewScheme returns the types that the controllers use.
func NewScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	utilruntime.Must(v1alpha1.AddToScheme(scheme))
	utilruntime.Must(gatewayv1.Install(scheme))
	return scheme
}

// CacheOptions returns options that keep the cache small, and let it resume quickly after an API server outage. namespace is the
// manager's own.
func CacheOptions(config *rest.Config, namespace string) (cache.Options, error) {
	links, err := linkclient.NewClient(config)
	orders := cache.ByObject{
		Namespaces: map[string]cache.Config{namespace: {}},
		Label:      labels.SelectorFromSet(labels.Set{durable.RoleLabel: durable.RoleRelease}),
	}
	return cache.Options{
		NewInformer: func(
			source toolscache.ListerWatcher, example runtime.Object, resync time.Duration, indexers toolscache.Indexers,
		) toolscache.SharedIndexInformer {
			watch := toolscache.ToListerWatcherWithContext(source).WatchWithContext
			if _, isLink := example.(*v1alpha1.ShortLink); isLink {
				source = &toolscache.ListWatch{ListWithContextFunc: trimmedLinkList(links), WatchFuncWithContext: watch}
			} else if example.GetObjectKind().GroupVersionKind().Kind == v1alpha1.KindShortLinkSet {
				source = &toolscache.ListWatch{ListWithContextFunc: trimmedSetList(links), WatchFuncWithContext: watch}
			}
			return newInformer(source, example, resync, indexers)
		},
		ByObject: map[client.Object]cache.ByObject{&corev1.ConfigMap{}: orders},
		DefaultTransform: func(cached any) (any, error) {
			if object, ok := cached.(metav1.Object); ok {
				trimForCache(object)
			}
			return cached, nil
		},
	}, err
}

// newInformer returns an informer that resumes as soon as an absent API server is back.
func newInformer(
	source toolscache.ListerWatcher, example runtime.Object, resync time.Duration, indexers toolscache.Indexers,
) toolscache.SharedIndexInformer {
	inner := toolscache.ToListerWatcherWithContext(source)
	return toolscache.NewSharedIndexInformer(&toolscache.ListWatch{
		ListWithContextFunc:  apiserver.RetryWhileAway(inner.ListWithContext),
		WatchFuncWithContext: apiserver.RetryWhileAway(inner.WatchWithContext),
	}, example, resync, indexers)
}

// trimmedLinkList trims each link as it arrives. The cache would trim them only after the whole list has arrived, which takes
// three times the memory.
func trimmedLinkList(links *linkclient.Client) toolscache.ListWithContextFunc {
	return func(ctx context.Context, options metav1.ListOptions) (_ runtime.Object, err error) {
		list := &metainternalversion.List{}
		list.ListMeta, err = links.StreamLinks(ctx, metav1.NamespaceAll, options, func(item []byte) error {
			l, err := linkclient.DecodeLink(item)
			if err != nil {
				return err
			}
			trimForCache(l)
			list.Items = append(list.Items, l)
			return nil
		})
		return list, err
	}
}

// trimmedSetList is trimmedLinkList for the sets' metadata, in which kubectl apply keeps a copy of each whole set.
func trimmedSetList(links *linkclient.Client) toolscache.ListWithContextFunc {
	return func(ctx context.Context, options metav1.ListOptions) (_ runtime.Object, err error) {
		list := &metainternalversion.List{}
		list.ListMeta, err = links.StreamSetMetadata(ctx, options, func(set *metav1.PartialObjectMetadata) {
			trimForCache(set)
			list.Items = append(list.Items, set)
		})
		return list, err
	}
}

// trimForCache drops the managed fields and the last-applied annotation. They are larger than the link itself, and no controller
// reads them from the cache.
func trimForCache(object metav1.Object) {
	l, isLink := object.(*v1alpha1.ShortLink)
	if isLink && l.Status.ObservedGeneration != l.Generation {
		l.ManagedFields = onlyEditTime(l) // The edit timer needs it until the status is written.
	} else if object.GetManagedFields() != nil {
		object.SetManagedFields(nil)
	}
	if annotations := object.GetAnnotations(); annotations[corev1.LastAppliedConfigAnnotation] != "" {
		delete(annotations, corev1.LastAppliedConfigAnnotation)
	}
	if isLink {
		shareStrings(l)
	}
}

// shareStrings saves memory by deduplicating the strings that a link repeats, or that most links have in common.
func shareStrings(l *v1alpha1.ShortLink) {
	l.TypeMeta = metav1.TypeMeta{}
	status := &l.Status
	if status.TargetURL == string(l.Spec.URL) {
		status.TargetURL = string(l.Spec.URL)
	}
	common := []*string{&l.Namespace, &status.Domain}
	for i := range status.Conditions {
		condition := &status.Conditions[i]
		common = append(common, &condition.Type, &condition.Reason, &condition.Message)
	}
	for _, text := range common {
		*text = unique.Make(*text).Value()
	}
}
