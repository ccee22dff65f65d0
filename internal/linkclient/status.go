package linkclient

import (
	"cmp"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
)

// Standing returns an object's Ready condition, and whether only a person can mend it. Both are zero if the status
// is not for the present spec.
func Standing(status *v1alpha1.Observed, generation int64) (ready metav1.Condition, stalled bool) {
	condition := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady)
	if condition == nil || status.ObservedGeneration != generation {
		return metav1.Condition{}, false
	}
	return *condition, meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionStalled)
}

// Ready returns a link's Ready condition; zero if the status is not for the present spec.
func Ready(l *v1alpha1.ShortLink) metav1.Condition {
	ready, _ := Standing(&l.Status.Observed, l.Generation)
	return ready
}

// Stalled reports whether only a person can mend the link's present spec.
func Stalled(l *v1alpha1.ShortLink) bool {
	_, stalled := Standing(&l.Status.Observed, l.Generation)
	return stalled
}

// TargetOf returns where a link leads or, until its status says, where it is asked to.
func TargetOf(l *v1alpha1.ShortLink) string { return cmp.Or(l.Status.TargetURL, string(l.Spec.URL)) }
