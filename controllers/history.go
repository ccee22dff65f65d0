package controllers

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/author"
	"shortlink.dev/shortlink/internal/model"
	"shortlink.dev/shortlink/internal/problem"
	"shortlink.dev/shortlink/internal/translate"
)

// These limit a link's history. The latest change is kept whatever its size.
const (
	maxChanges      = 10
	maxHistoryBytes = 8 << 10
)

// recordHistory adds an item to the updated link's history if visitors now get a different response. It reports whether there is a
// change to announce in an Event.
func (r *linkReconciler) recordHistory(ctx context.Context, old, updated *v1alpha1.ShortLink, now time.Time) (changed bool, err error) {
	before, status := old.Status, &updated.Status
	if before.TargetURL == "" {
		if status.TargetURL == "" || len(status.History) == 0 {
			return false, nil
		}
		// The link was not served for a while, so compare it with how it was before that.
		before.TargetURL, status.History = status.History[0].URL, status.History[1:]
	}
	fields := translate.ChangedFields(&before, updated)
	if len(fields) == 0 {
		return false, nil
	}
	change := v1alpha1.HistoryEntry{URL: before.TargetURL, Until: metav1.NewTime(now), Changed: fields}
	if status.TargetURL != "" {
		if change.By, err = r.authorOf(ctx, old, fields); err != nil {
			return false, err
		}
	}
	status.History = slices.Insert(status.History, 0, change)
	size := 0
	for i, earlier := range status.History {
		size += len(earlier.URL)
		if i > 0 && (size > maxHistoryBytes || i == maxChanges) {
			status.History = status.History[:i]
			break
		}
	}
	return status.TargetURL != "", nil
}

// authorOf returns who changed the given fields of a link. If a targetRef's object caused the change, it returns that object's
// kind and name. It returns "" if the author is unknown.
func (r *linkReconciler) authorOf(ctx context.Context, object *v1alpha1.ShortLink, fields []string) (string, error) {
	if model.StandingOf(&object.Status.Observed, object.Generation).Applied() {
		if ref := object.Spec.TargetRef; ref != nil && slices.Contains(fields, "spec.targetRef") {
			return ref.Kind + "/" + ref.Name, nil
		}
		return "", nil
	}
	var whole v1alpha1.ShortLink // The cache drops managed fields.
	if err := r.uncached.Get(ctx, client.ObjectKeyFromObject(object), &whole); err != nil {
		return "", client.IgnoreNotFound(fmt.Errorf("reading who changed the link: %w", err))
	}
	// Several edits may be published as one, as after an outage, so each field's last writer is named.
	person := r.authorKey().Of(object)
	authors := sets.New[string]()
	for _, field := range fields {
		switch manager := lastWriter(whole.ManagedFields, problem.SpecField(field)); {
		case person != "" && (manager == "" || manager == v1alpha1.ConsoleFieldManager):
			authors.Insert(person)
		case manager != "":
			authors.Insert(author.Tool(manager))
		}
	}
	return strings.Join(sets.List(authors), ", "), nil
}

// lastWriter returns the field manager that last set a field of the spec. A field that was removed has none.
func lastWriter(entries []metav1.ManagedFieldsEntry, name string) string {
	var latest metav1.ManagedFieldsEntry
	for _, entry := range entries {
		var owned struct {
			Spec map[string]json.RawMessage `json:"f:spec"`
		}
		_ = json.Unmarshal(entry.FieldsV1.GetRawBytes(), &owned) // An entry that cannot be parsed owns no fields.
		if owned.Spec["f:"+name] != nil && (latest.Time == nil || !entry.Time.Before(latest.Time)) {
			latest = entry
		}
	}
	return latest.Manager
}

func (r *linkReconciler) announceChange(object *v1alpha1.ShortLink) {
	change := object.Status.History[0]
	reason, what := "Changed", strings.Join(change.Changed, ", ")
	if change.URL != object.Status.TargetURL {
		reason, what = "TargetChanged", fmt.Sprintf("the target from %.350s to %.350s", change.URL, object.Status.TargetURL)
		if others := change.Changed[1:]; len(others) > 0 {
			what += ", and " + strings.Join(others, ", ")
		}
	}
	r.events.Eventf(object, nil, corev1.EventTypeNormal, reason, "Publish", "%s", eventNote(cmp.Or(change.By, "Someone")+" changed "+what))
}
