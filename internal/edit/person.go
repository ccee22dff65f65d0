package edit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"log/slog"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/author"
	"shortlink.dev/shortlink/internal/model"
)

// Person is the signed-in user on whose behalf a front end writes. The API server's audit log shows only the front end's own
// account, so the service logs each write itself, and signs it for the link's history.
type Person struct {
	Email string
	Key   author.SigningKey
	Audit *slog.Logger
}

// sign records that this person made a change to the spec. It does nothing if p is nil.
func (p *Person) sign(before, after *model.Link) {
	if p != nil && !equality.Semantic.DeepEqual(before.Spec, after.Spec) {
		metav1.SetMetaDataAnnotation(after.ObjectMeta, v1alpha1.EditedByAnnotation, p.Key.Sign(p.Email, before.UID, before.Generation+1))
	}
}

// fieldChange is one field in the audit log. A value is left out if the field is not set.
type fieldChange struct {
	Field string          `json:"field"`
	Old   json.RawMessage `json:"old,omitempty"`
	New   json.RawMessage `json:"new,omitempty"`
}

// audit logs a write that has changed something. The person and either of the links may be nil.
func (p *Person) audit(action string, before, after *model.Link) {
	if p == nil {
		return
	}
	was, is := auditedFields(before), auditedFields(after)
	var changes []fieldChange
	for _, field := range sets.List(sets.KeySet(was).Union(sets.KeySet(is))) {
		if !bytes.Equal(was[field], is[field]) {
			changes = append(changes, withoutSecret(fieldChange{Field: field, Old: was[field], New: is[field]}))
		}
	}
	if len(changes) > 0 {
		p.Audit.Info("a link was "+action, "link", string(cmp.Or(before, after).ID), "by", p.Email, "changes", changes)
	}
}

// auditedFields returns the JSON value of each spec field and of the owner and lock annotations, keyed by field path.
func auditedFields(l *model.Link) map[string]json.RawMessage {
	fields := map[string]json.RawMessage{}
	if l == nil {
		return fields
	}
	spec := *l.Spec
	spec.StartsAt, spec.ExpiresAt = spec.WritableTimes()
	var byName map[string]json.RawMessage
	data, _ := json.Marshal(spec) // Marshal cannot fail once the times are writable.
	_ = json.Unmarshal(data, &byName)
	for name, value := range byName {
		fields["spec."+name] = value
	}
	for _, name := range []string{v1alpha1.OwnerAnnotation, v1alpha1.LockedByAnnotation} {
		if value := l.Annotations[name]; value != "" {
			fields[name], _ = json.Marshal(value) // It is a string.
		}
	}
	return fields
}

func withoutSecret(change fieldChange) fieldChange {
	for _, value := range []*json.RawMessage{&change.Old, &change.New} {
		if change.Field == "spec.passwordHash" && *value != nil {
			*value = json.RawMessage(`"(hidden)"`)
		}
	}
	return change
}
