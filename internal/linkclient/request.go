package linkclient

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
)

// The faults that a request has in itself.
var (
	ErrInvalidURL = errors.New("the URL cannot be used")
	ErrExpired    = errors.New("the time of expiry has passed")
)

// Request asks for a link.
type Request struct {
	Namespace string
	// Name is made from the spec when empty.
	Name string
	Spec v1alpha1.ShortLinkSpec
	// Unique asks for a new link even if an equal one exists.
	Unique bool
	// Owner is an e-mail address, or empty.
	Owner string
}

// Object checks a request, and returns the link that it stands for.
func (r Request) Object(now time.Time) (*v1alpha1.ShortLink, error) {
	if _, err := link.ParseTarget(string(r.Spec.URL)); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrInvalidURL, err)
	}
	l := &v1alpha1.ShortLink{ObjectMeta: metav1.ObjectMeta{Namespace: r.Namespace, Name: r.Name}, Spec: canonical(r.Spec)}
	if r.Owner != "" {
		metav1.SetMetaDataAnnotation(&l.ObjectMeta, v1alpha1.OwnerAnnotation, r.Owner)
	}
	if at := l.Spec.ExpiresAt; at != nil && !at.After(now) {
		return nil, ErrExpired
	}
	switch {
	case r.Name != "":
	case r.Unique:
		l.Name = "link-" + strings.ToLower(rand.Text())[:16]
	default:
		// Calls that race ask for one name, and the API server lets one of them win.
		data, err := json.Marshal(l.Spec)
		if err != nil {
			return nil, err
		}
		l.Name = fmt.Sprintf("link-%.8x", sha256.Sum256(data))
	}
	return l, nil
}

// canonical leaves out what is written as its default, and what the API server would not keep.
func canonical(spec v1alpha1.ShortLinkSpec) v1alpha1.ShortLinkSpec {
	if ref := spec.DomainRef; ref != nil && (ref.Name == "" || ref.Name == link.DefaultDomain) {
		spec.DomainRef = nil
	}
	if spec.RedirectStatus == http.StatusFound {
		spec.RedirectStatus = 0
	}
	if spec.QueryConflict == string(link.KeepTarget) {
		spec.QueryConflict = ""
	}
	spec.StartsAt, spec.ExpiresAt = spec.WritableTimes()
	return spec
}

// serves reports whether a link that exists is the wanted one. Pinning its code has not changed it.
func serves(existing, wanted *v1alpha1.ShortLink) bool {
	spec := canonical(existing.Spec)
	if wanted.Spec.Code == "" {
		spec.Code = ""
	}
	return existing.DeletionTimestamp == nil && equality.Semantic.DeepEqual(spec, wanted.Spec)
}
