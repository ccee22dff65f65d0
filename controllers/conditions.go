package controllers

import (
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/intent"
)

// maxEventNote is just under the events API's limit, in bytes.
const maxEventNote = 1023

// readiness is why an object is Ready.
type readiness struct{ reason, message string }

func setReady(conditions *[]metav1.Condition, generation int64, ready readiness) {
	meta.RemoveStatusCondition(conditions, v1alpha1.ConditionStalled)
	meta.SetStatusCondition(conditions, metav1.Condition{
		Type: v1alpha1.ConditionReady, Status: metav1.ConditionTrue, ObservedGeneration: generation,
		Reason: ready.reason, Message: ready.message,
	})
}

func setProblem(conditions *[]metav1.Condition, generation int64, problem *intent.Problem) {
	condition := metav1.Condition{
		Type: v1alpha1.ConditionReady, Status: metav1.ConditionFalse, ObservedGeneration: generation,
		Reason: problem.Reason, Message: problem.Message,
	}
	meta.SetStatusCondition(conditions, condition)
	if !problem.Stalled {
		meta.RemoveStatusCondition(conditions, v1alpha1.ConditionStalled)
		return
	}
	condition.Type, condition.Status = v1alpha1.ConditionStalled, metav1.ConditionTrue
	meta.SetStatusCondition(conditions, condition)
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
		note := strings.ToValidUTF8(news.Message[:min(len(news.Message), maxEventNote)], "")
		recorder.Eventf(updated, nil, corev1.EventTypeWarning, news.Reason, "Publish", "%s", note)
	}
	return err
}
