package linkclient

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
)

// ManagedBy names what applies an object from Git, and so would undo a change to it. It is empty if nothing does.
func ManagedBy(object metav1.Object, kind string) string {
	labels := object.GetLabels()
	annotations := object.GetAnnotations()
	// A copy of another object has its annotation too, and Argo CD passes over that.
	application, tracked, _ := strings.Cut(annotations["argocd.argoproj.io/tracking-id"], ":")
	isTracked := tracked == fmt.Sprintf("%s/%s:%s/%s", v1alpha1.GroupVersion.Group, kind, object.GetNamespace(), object.GetName())
	switch kustomization, release := labels["kustomize.toolkit.fluxcd.io/name"], labels["helm.toolkit.fluxcd.io/name"]; {
	case kustomization != "":
		return fmt.Sprintf("the Flux Kustomization %q", kustomization)
	case release != "":
		return fmt.Sprintf("the Flux HelmRelease %q", release)
	case isTracked:
		return fmt.Sprintf("the Argo CD application %q", application)
	}
	if release := annotations["meta.helm.sh/release-name"]; release != "" {
		return fmt.Sprintf("the Helm release %q", release)
	}
	return ""
}
