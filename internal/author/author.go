// Package author lets the console prove who made an edit. Any client can choose its field manager and write any annotation, so
// only a signature shows that a name belongs to a signed-in user.
package author

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"shortlink.dev/shortlink/api/v1alpha1"
)

// SigningKey is shared by the manager and the console, through Redis. With the empty key, nothing is signed or verified.
type SigningKey string

// NewSigningKey derives a key from the manager's secret. The secret cannot be recovered from the key.
func NewSigningKey(secret string) SigningKey {
	return SigningKey(SigningKey(secret).mac("the authors of edits"))
}

func (k SigningKey) mac(text string) string {
	hash := hmac.New(sha256.New, []byte(k))
	hash.Write([]byte(text))
	return fmt.Sprintf("%.16x", hash.Sum(nil))
}

// Sign returns a value for v1alpha1.EditedByAnnotation that is valid for only one generation of one object.
func (k SigningKey) Sign(email string, uid types.UID, generation int64) string {
	return email + " " + k.mac(fmt.Sprintf("%q %s %d", email, uid, generation))
}

// Of returns the email address of the person who wrote an object's current spec in the console, or "" if there is no valid
// signature.
func (k SigningKey) Of(object metav1.Object) string {
	signed := object.GetAnnotations()[v1alpha1.EditedByAnnotation]
	email := signed[:max(0, strings.LastIndexByte(signed, ' '))]
	if k == "" || !hmac.Equal([]byte(signed), []byte(k.Sign(email, object.GetUID(), object.GetGeneration()))) {
		return ""
	}
	return email
}

var toolName = regexp.MustCompile(`^[\w.:/-]+$`)

// Tool returns the name that a link's history shows for a field manager. A name that could be mistaken for a person's is
// quoted and labelled as a field manager.
func Tool(fieldManager string) string {
	if toolName.MatchString(fieldManager) {
		return fieldManager
	}
	return fmt.Sprintf("field manager %+q", fieldManager)
}

// IsPerson reports whether a name in a history is one that Key.Of has returned.
func IsPerson(name string) bool { return strings.Contains(name, "@") && !strings.Contains(name, `"`) }
