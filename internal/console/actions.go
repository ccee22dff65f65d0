package console

import (
	"maps"
	"net/mail"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
)

const maxEmailBytes = 254

// act makes the change that one button asks for.
func (v *visit) act(s *subject, done string, change func(*v1alpha1.ShortLink) error) error {
	l := s.DeepCopy()
	if err := v.permitEdit(s); err != nil {
		return err
	}
	if err := change(l); err != nil {
		return err
	}
	err := v.write(s, l, done)
	if found := (faults{}); err != nil && found.noteRefusal(err) {
		return found.asFailure()
	}
	return err
}

func (f faults) asFailure() error {
	if len(f) == 0 {
		return nil
	}
	return badInput(strings.Join(slices.Sorted(maps.Values(f)), " "))
}

func (v *visit) disable(s *subject) error {
	return v.act(s, "saved", func(l *v1alpha1.ShortLink) error {
		l.Spec.Disabled = v.param("disabled") == "true"
		return nil
	})
}

func (v *visit) restore(s *subject) error {
	return v.act(s, "saved", func(l *v1alpha1.ShortLink) error {
		former := v.r.PostForm.Get("url")
		if !slices.ContainsFunc(s.Status.History, func(t v1alpha1.FormerTarget) bool { return t.URL == former }) {
			return errStale
		}
		l.Spec.URL, l.Spec.TargetRef = v1alpha1.URL(former), nil
		found := faults{}
		v.vet(l, s, found)
		return found.asFailure()
	})
}

func (v *visit) handOver(s *subject) error {
	return v.act(s, "handed-over", func(l *v1alpha1.ShortLink) error {
		owner := v.param("owner")
		if address, err := mail.ParseAddress(owner); err != nil || address.Address != owner || len(owner) > maxEmailBytes {
			return badInput("The new owner must be one e-mail address, as they sign in with it.")
		}
		setOwner(l, owner)
		return nil
	})
}

func setOwner(l *v1alpha1.ShortLink, email string) {
	metav1.SetMetaDataAnnotation(&l.ObjectMeta, v1alpha1.OwnerAnnotation, email)
}

func (v *visit) delete(s *subject) error {
	if s.ManagedBy != "" {
		return forbidden("This link is managed by " + s.ManagedBy + ". Remove it there.")
	}
	if err := v.permit("delete", s); err != nil {
		return err
	}
	err := v.api.Remove(v.r.Context(), client.ObjectKeyFromObject(s), func(l *v1alpha1.ShortLink) error {
		if versionOf(l) != s.Version() {
			return errStale
		}
		return nil
	})
	if client.IgnoreNotFound(err) != nil {
		return err
	}
	v.audit("deleted", s.ShortLink)
	return v.seeOther("/?done=deleted")
}
