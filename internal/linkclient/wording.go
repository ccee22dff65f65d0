package linkclient

import (
	"errors"
	"regexp"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// Complaint is what the API server has against one field of a link.
type Complaint struct{ Field, Reason string }

// quotedValue is how the API server starts a complaint. After a rule, the value that it quotes is only the name of a type.
var quotedValue = regexp.MustCompile(`^Invalid value: ("(\\.|[^"\\])*": |-?\d+: |null: )?(spec\.\S+ in body )?`)

// Complaints returns those in an error; none, if it is not the API server's refusal of an invalid link.
func Complaints(err error) (complaints []Complaint) {
	refusal, isRefusal := errors.AsType[*apierrors.StatusError](err)
	if !isRefusal || !apierrors.IsInvalid(err) || refusal.ErrStatus.Details == nil {
		return nil
	}
	for _, cause := range refusal.ErrStatus.Details.Causes {
		if !strings.Contains(cause.Message, "rules were not checked") {
			complaints = append(complaints, Complaint{Field: cause.Field, Reason: quotedValue.ReplaceAllString(cause.Message, "")})
		}
	}
	return complaints
}

// Explain returns an error's text in the words of a tool, which has its own names for the fields of a spec.
func Explain(err error, names *strings.Replacer) string {
	var texts []string
	for _, complaint := range Complaints(err) {
		texts = append(texts, strings.TrimPrefix(complaint.Field+": ", "spec: ")+complaint.Reason)
	}
	if texts == nil {
		texts = []string{err.Error()}
	}
	return names.Replace(strings.Join(texts, "; "))
}
