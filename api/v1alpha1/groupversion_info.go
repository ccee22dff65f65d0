// Package v1alpha1 holds the types of the shortlink.dev API group.
// +kubebuilder:object:generate=true
// +groupName=shortlink.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion names this API.
var GroupVersion = schema.GroupVersion{Group: "shortlink.dev", Version: "v1alpha1"}

// This API's kinds.
const (
	KindShortLink       = "ShortLink"
	KindShortLinkSet    = "ShortLinkSet"
	KindShortLinkDomain = "ShortLinkDomain"
)

// OwnerAnnotation has the e-mail address of the person whose link it is.
const OwnerAnnotation = "shortlink.dev/owner"

// DefaultDomainAnnotation on a namespace names the domain that the plugin, the REST API and the console write into its new links.
const DefaultDomainAnnotation = "shortlink.dev/default-domain"

// ConsoleManagerPrefix comes before a person's e-mail address in the field manager of what the console writes for them.
const ConsoleManagerPrefix = "shortlink-console:"

// AddToScheme registers this API's types.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &ShortLink{}, &ShortLinkList{}, &ShortLinkSet{}, &ShortLinkSetList{}, &ShortLinkDomain{}, &ShortLinkDomainList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
