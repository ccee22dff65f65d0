package backup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
)

var errOtherCode = errors.New("it exists with another generated code; delete it to get the saved code back")

// strict makes an older CRD reject a field that it would otherwise drop, which could change where a link leads.
const strict = client.FieldValidation(metav1.FieldValidationStrict)

var targetResources = map[string]schema.GroupVersionResource{
	v1alpha1.KindIngress:   {Group: "networking.k8s.io", Version: "v1", Resource: "ingresses"},
	v1alpha1.KindHTTPRoute: {Group: "gateway.networking.k8s.io", Version: "v1", Resource: "httproutes"},
}

// restoreObject restores a link, a set or a domain. The status is written last, so an object that has one is complete.
func (r *restorer) restoreObject(ctx context.Context, text []byte) (changed bool, err error) {
	saved, err := decodeObject(text)
	if err != nil {
		return false, err
	}
	present, created, err := r.createOrGet(ctx, saved)
	if err != nil {
		return false, err
	}
	if !saved.hasSpecOf(present) {
		r.warnf("The %s has another spec in the cluster than in the backup, and keeps it.", saved)
	}
	r.checkReference(ctx, saved, present)
	if present.isPublished() {
		if code := saved.text("status", "code"); code != "" && code != present.text("status", "code") && present.text("spec", "code") == "" {
			return false, errOtherCode
		}
		return false, nil
	}
	if err := r.restoreMetadata(ctx, saved, present); err != nil {
		return false, err
	}
	if saved.observedGeneration() < 0 {
		return created, nil
	}
	saved.renumberStatus(present)
	// There is no precondition, since a manager that is held back may report that on the object meanwhile.
	patch, err := replacing("/status", saved.Object["status"])
	if err != nil {
		return false, err
	}
	return true, r.api.Status().Patch(ctx, saved.blank().Unstructured, patch, strict)
}

func (r *restorer) createOrGet(ctx context.Context, saved object) (present object, created bool, err error) {
	present = saved.manifest()
	creator := fieldManager
	if authors := saved.authors(); len(authors) == 1 && authors[0].Operation == metav1.ManagedFieldsOperationUpdate {
		creator = cmp.Or(authors[0].Manager, creator) // This saves a write for most links.
	}
	createErr := r.api.Create(ctx, present.Unstructured, strict, client.FieldOwner(creator))
	if createErr == nil || !apierrors.IsAlreadyExists(createErr) && !isRejection(createErr) {
		return present, createErr == nil, createErr
	}
	// Validation comes before the check for a duplicate, so a rejected object may exist in a corrected form.
	present = saved.blank()
	err = r.api.Get(ctx, client.ObjectKeyFromObject(saved), present.Unstructured)
	if apierrors.IsNotFound(err) {
		err = createErr
	}
	return present, false, err
}

// restoreMetadata gives an object that the restore has created its field managers back. They show that a tool such as
// Argo CD manages it, and let that tool apply it again without a conflict. An object that someone else has created gets
// the labels and annotations that it lacks, such as its owners.
func (r *restorer) restoreMetadata(ctx context.Context, saved, present object) error {
	isOurs := func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == fieldManager }
	if now := present.authors(); len(now) == 1 && isOurs(now[0]) && len(saved.authors()) > 0 {
		patch, err := replacing("/metadata/managedFields", saved.authors())
		if err != nil {
			return err
		}
		return r.api.Patch(ctx, saved.blank().Unstructured, patch)
	}
	before, after := saved.blank(), saved.blank()
	addMissing(before, present)
	addMissing(after, present)
	if !addMissing(after, saved) {
		return nil
	}
	return r.api.Patch(ctx, after.Unstructured, client.MergeFrom(before.Unstructured))
}

// checkReference warns of a link that was served, but will not be until its Ingress or HTTPRoute is back.
func (r *restorer) checkReference(ctx context.Context, saved, present object) {
	targetKind, name := present.text("spec", "targetRef", "kind"), present.text("spec", "targetRef", "name")
	resource, refers := targetResources[targetKind]
	if !refers || saved.text("status", "targetURL") == "" {
		return
	}
	if _, err := r.api.GetJSON(ctx, resource, saved.GetNamespace(), name); err != nil && ctx.Err() == nil {
		r.warnf("The %s needs the %s %s, and answers 404 without it. Make sure that it exists before you start the manager: %v",
			saved, targetKind, name, err)
	}
}

// replacing returns a patch that sets one field as a whole.
func replacing[T any](field string, value T) (client.Patch, error) {
	encoded, err := json.Marshal(value)
	return client.RawPatch(types.JSONPatchType, fmt.Appendf(nil, `[{"op": "add", "path": %q, "value": %s}]`, field, encoded)), err
}
