package controllers

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"shortlink.dev/shortlink/api/v1alpha1"
)

// NewScheme returns the types that the controllers use.
func NewScheme() *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	utilruntime.Must(v1alpha1.AddToScheme(scheme))
	return scheme
}

// CacheOptions keeps the cache small.
func CacheOptions() cache.Options {
	return cache.Options{DefaultTransform: func(cached any) (any, error) {
		if object, ok := cached.(metav1.Object); ok {
			slim(object)
		}
		return cached, nil
	}}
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
