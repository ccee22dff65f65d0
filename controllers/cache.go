package controllers

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/durable"
)

// retryInterval is the pause between calls to an API server that is away.
const retryInterval = 500 * time.Millisecond

// NewScheme returns the types that the controllers use.
func NewScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	utilruntime.Must(v1alpha1.AddToScheme(scheme))
	return scheme
}

// CacheOptions keeps the cache small, and quick to resume. The namespace is the manager's own.
func CacheOptions(namespace string) cache.Options {
	orders := cache.ByObject{
		Namespaces: map[string]cache.Config{namespace: {}},
		Label:      labels.SelectorFromSet(labels.Set{durable.RoleLabel: durable.RoleRelease}),
	}
	return cache.Options{
		NewInformer: newPatientInformer,
		ByObject:    map[client.Object]cache.ByObject{&corev1.ConfigMap{}: orders},
		DefaultTransform: func(cached any) (any, error) {
			if object, ok := cached.(metav1.Object); ok {
				slim(object)
			}
			return cached, nil
		},
	}
}

// slim drops the metadata that is larger than a link itself and that nothing here reads.
func slim(object metav1.Object) {
	if object.GetManagedFields() != nil {
		object.SetManagedFields(nil)
	}
	if annotations := object.GetAnnotations(); annotations[corev1.LastAppliedConfigAnnotation] != "" {
		delete(annotations, corev1.LastAppliedConfigAnnotation)
	}
}

// newPatientInformer waits out an absent API server inside each call. The informer's own backoff
// cannot be set, and would leave it blind for up to a minute after the server's return.
func newPatientInformer(source toolscache.ListerWatcher, example runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
	inner := toolscache.ToListerWatcherWithContext(source)
	return toolscache.NewSharedIndexInformer(&toolscache.ListWatch{
		ListWithContextFunc: patiently(inner.ListWithContext), WatchFuncWithContext: patiently(inner.WatchWithContext),
	}, example, resync, indexers)
}

func patiently[T any](call func(context.Context, metav1.ListOptions) (T, error)) func(context.Context, metav1.ListOptions) (T, error) {
	return func(ctx context.Context, options metav1.ListOptions) (result T, err error) {
		_ = wait.PollUntilContextCancel(ctx, retryInterval, true, func(ctx context.Context) (bool, error) {
			result, err = call(ctx, options)
			away := errors.As(err, new(*net.OpError)) || apierrors.IsServiceUnavailable(err) || apierrors.IsTooManyRequests(err)
			return !away, nil
		})
		return result, err
	}
}

// ShortenRetryAfter wraps a transport. A starting API server asks for a pause of 5 s, which client-go
// obeys, though the server is ready within one.
func ShortenRetryAfter(next http.RoundTripper) http.RoundTripper {
	return promhttp.RoundTripperFunc(func(request *http.Request) (*http.Response, error) {
		response, err := next.RoundTrip(request)
		if err == nil && response.StatusCode == http.StatusServiceUnavailable && response.Header.Get("Retry-After") != "" {
			response.Header.Set("Retry-After", "1")
		}
		return response, err
	})
}
