package controllers

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/durable"
)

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
