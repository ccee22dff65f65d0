package controllers

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/translate"
)

// maxEventNote is just under the events API's limit, in bytes.
const maxEventNote = 1023

var outageReasons = []string{v1alpha1.ReasonRedisUnavailable, v1alpha1.ReasonRepairPending, v1alpha1.ReasonOwnerMismatch}

// setOutage reports that Redis cannot be written. A settled status stays as it is, unless a person is needed.
func setOutage(observed *v1alpha1.Observed, generation int64, outage *translate.Problem) {
	ready := meta.FindStatusCondition(observed.Conditions, v1alpha1.ConditionReady)
	settled := ready != nil && observed.ObservedGeneration == generation && !slices.Contains(outageReasons, ready.Reason)
	if !settled || outage.Stalled {
		translate.SetConditions(observed, generation, outage, translate.Readiness{})
	}
}

// patchStatus writes a status that has changed, and records an Event if the object has newly stalled.
func patchStatus(ctx context.Context, c client.Client, recorder events.EventRecorder, old, updated client.Object, before, after []metav1.Condition) error {
	if equality.Semantic.DeepEqual(old, updated) {
		return nil
	}
	was, stalled := meta.FindStatusCondition(before, v1alpha1.ConditionStalled), meta.FindStatusCondition(after, v1alpha1.ConditionStalled)
	var news *metav1.Condition
	if stalled != nil && (was == nil || was.Message != stalled.Message) {
		news = stalled.DeepCopy()
	}
	err := c.Status().Patch(ctx, updated, client.MergeFromWithOptions(old, client.MergeFromWithOptimisticLock{}))
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		return nil // The change that won brings another reconcile.
	}
	if err == nil && news != nil {
		recorder.Eventf(updated, nil, corev1.EventTypeWarning, news.Reason, "Publish", "%s", eventNote(news.Message))
	}
	return err
}

// eventNote cuts a text to what the events API takes.
func eventNote(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxEventNote)], "")
}
