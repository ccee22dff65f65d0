package linkclient

import (
	"cmp"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
)

// Ready returns a link's Ready condition; an empty one if the status is not for the present spec.
func Ready(l *v1alpha1.ShortLink) metav1.Condition {
	ready := meta.FindStatusCondition(l.Status.Conditions, v1alpha1.ConditionReady)
	if ready == nil || l.Status.ObservedGeneration != l.Generation {
		return metav1.Condition{}
	}
	return *ready
}

// Stalled reports whether only a person can mend a link's present spec.
func Stalled(l *v1alpha1.ShortLink) bool {
	return Ready(l).Reason != "" && meta.IsStatusConditionTrue(l.Status.Conditions, v1alpha1.ConditionStalled)
}

// TargetOf returns where a link leads or, until its status says, where it is asked to.
func TargetOf(l *v1alpha1.ShortLink) string { return cmp.Or(l.Status.TargetURL, string(l.Spec.URL)) }
