// Package linkclient is the Kubernetes client of the REST API, the plugin and the console. It lists and watches links without
// holding whole lists in memory.
package linkclient

import (
	"context"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"shortlink.dev/shortlink/api/v1alpha1"
)

// Client reads and writes links, sets, domains, namespaces, ConfigMaps and Secrets.
type Client struct {
	client.Client
	watcher client.WithWatch
	// raw makes the requests whose JSON this package decodes itself.
	raw          rest.Interface
	toleratesLag bool
}

// NewClient returns a client without contacting the server. The client does not use discovery, so it makes only the requests
// that its caller asks for.
func NewClient(config *rest.Config) (*Client, error) {
	scheme := runtime.NewScheme()
	utilruntime.Must(v1alpha1.AddToScheme(scheme))
	utilruntime.Must(corev1.AddToScheme(scheme))
	utilruntime.Must(authenticationv1.AddToScheme(scheme))
	utilruntime.Must(authorizationv1.AddToScheme(scheme))
	utilruntime.Must(rbacv1.AddToScheme(scheme))
	mapper := meta.NewDefaultRESTMapper(nil)
	mapper.Add(v1alpha1.GroupVersion.WithKind(v1alpha1.KindShortLink), meta.RESTScopeNamespace)
	mapper.Add(v1alpha1.GroupVersion.WithKind(v1alpha1.KindShortLinkSet), meta.RESTScopeNamespace)
	mapper.Add(v1alpha1.GroupVersion.WithKind(v1alpha1.KindShortLinkDomain), meta.RESTScopeRoot)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("Namespace"), meta.RESTScopeRoot)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("ConfigMap"), meta.RESTScopeNamespace)
	mapper.Add(corev1.SchemeGroupVersion.WithKind("Secret"), meta.RESTScopeNamespace)
	mapper.Add(authenticationv1.SchemeGroupVersion.WithKind("SelfSubjectReview"), meta.RESTScopeRoot)
	mapper.Add(authorizationv1.SchemeGroupVersion.WithKind("SubjectAccessReview"), meta.RESTScopeRoot)
	mapper.Add(authorizationv1.SchemeGroupVersion.WithKind("SelfSubjectRulesReview"), meta.RESTScopeRoot)
	mapper.Add(rbacv1.SchemeGroupVersion.WithKind("RoleBinding"), meta.RESTScopeNamespace)
	config = rest.CopyConfig(config)
	config.QPS = -1 // Leave rate limiting to the API server's priority and fairness.
	httpClient, err := rest.HTTPClientFor(config)
	if err != nil {
		return nil, err
	}
	kube, err := client.NewWithWatch(config, client.Options{Scheme: scheme, Mapper: mapper, HTTPClient: httpClient})
	if err != nil {
		return nil, err
	}
	anyKind := v1alpha1.GroupVersion.WithKind(v1alpha1.KindShortLink)
	raw, err := apiutil.RESTClientForGVK(anyKind, true, false, config, serializer.NewCodecFactory(scheme), httpClient)
	return &Client{Client: kube, watcher: kube, raw: raw}, err
}

// Signed returns a client that writes under the given field manager. A link's history shows that name.
func (c *Client) Signed(fieldManager string) *Client {
	return &Client{Client: client.WithFieldOwner(c.Client, fieldManager), watcher: c.watcher, raw: c.raw}
}

// ToleratingLag returns a client that lets Follow start from a slightly stale list of links or sets, after which the watch catches up.
// That list comes from the API server's cache, in a fifth of the time.
func (c *Client) ToleratingLag() *Client {
	tolerant := *c
	tolerant.toleratesLag = true
	return &tolerant
}

// IsUnauthenticated reports whether the API server rejects the caller's credentials. The check needs no permission.
func (c *Client) IsUnauthenticated(ctx context.Context) bool {
	return apierrors.IsUnauthorized(c.Create(ctx, &authenticationv1.SelfSubjectReview{}))
}
