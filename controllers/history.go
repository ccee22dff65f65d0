package controllers

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
)

// The latest former target is kept whatever its size.
const (
	maxFormerTargets = 10
	maxHistoryBytes  = 8 << 10
)

// recordHistory adds a link's former target to its updated status, and reports whether it has another now.
func (r *linkReconciler) recordHistory(ctx context.Context, old, updated *v1alpha1.ShortLink, now time.Time) (changed bool, err error) {
	former, status := old.Status.TargetURL, &updated.Status
	if former == "" && len(status.History) > 0 && status.History[0].URL == status.TargetURL {
		status.History = status.History[1:] // It was only out of service for a while.
	}
	if former == "" || former == status.TargetURL {
		return false, nil
	}
	var author string
	if status.TargetURL != "" {
		if author, err = r.authorOfTarget(ctx, old); err != nil {
			return false, err
		}
	}
	status.History = slices.Insert(status.History, 0, v1alpha1.FormerTarget{URL: former, Until: metav1.NewTime(now), By: author})
	size := 0
	for i, earlier := range status.History {
		size += len(earlier.URL)
		if i > 0 && (size > maxHistoryBytes || i == maxFormerTargets) {
			status.History = status.History[:i]
			break
		}
	}
	return status.TargetURL != "", nil
}

// authorOfTarget returns who last wrote a link's target, or the object that the link follows if that has moved it.
func (r *linkReconciler) authorOfTarget(ctx context.Context, object *v1alpha1.ShortLink) (string, error) {
	if ref := object.Spec.TargetRef; ref != nil && object.Status.ObservedGeneration == object.Generation {
		return ref.Kind + "/" + ref.Name, nil
	}
	var whole v1alpha1.ShortLink // The cache drops managed fields.
	if err := r.uncached.Get(ctx, client.ObjectKeyFromObject(object), &whole); err != nil {
		return "", client.IgnoreNotFound(fmt.Errorf("reading who changed the target: %w", err))
	}
	var latest metav1.ManagedFieldsEntry
	for _, entry := range whole.ManagedFields {
		if ownsTarget(entry) && (latest.Time == nil || !entry.Time.Before(latest.Time)) {
			latest = entry
		}
	}
	return strings.TrimPrefix(latest.Manager, v1alpha1.ConsoleManagerPrefix), nil
}

func ownsTarget(entry metav1.ManagedFieldsEntry) bool {
	// Rules and patterns are atomic lists, so the only url among a link's managed fields is the spec's own.
	fields := entry.FieldsV1.GetRawBytes()
	return entry.Subresource == "" && (bytes.Contains(fields, []byte(`"f:url"`)) || bytes.Contains(fields, []byte(`"f:targetRef"`)))
}

func (r *linkReconciler) announceNewTarget(object *v1alpha1.ShortLink) {
	former := object.Status.History[0]
	note := fmt.Sprintf("%s changed the target from %.400s to %.400s", cmp.Or(former.By, "Someone"), former.URL, object.Status.TargetURL)
	r.events.Eventf(object, nil, corev1.EventTypeNormal, "TargetChanged", "Publish", "%s", eventNote(note))
}
