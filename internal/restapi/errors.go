package restapi

import (
	"cmp"
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/edit"
	"shortlink.dev/shortlink/internal/lookup"
	"shortlink.dev/shortlink/internal/problem"
)

const (
	invalidURL = "Invalid URL format"
	// maxErrorRunes keeps an error response from echoing a large request.
	maxErrorRunes = 800
	maxProblems   = 10
)

// brief shortens a long message by removing its middle. It keeps the end, because the remedy follows the quoted value.
func brief(text string) string {
	runes := []rune(text)
	if len(runes) <= maxErrorRunes {
		return text
	}
	return string(runes[:maxErrorRunes/2]) + " … " + string(runes[len(runes)-maxErrorRunes/2:])
}

// failure is the body of every error.
type failure struct {
	status  int
	Message string `json:"error" doc:"What went wrong"`
	Detail  string `json:"detail,omitempty" doc:"More about the cause"`
	// Problems is for programs, so that they do not have to parse Message.
	Problems []v1alpha1.Problem `json:"problems,omitempty" doc:"What is wrong with the link, as in a ShortLink's status.problems"`
	Saved    bool               `json:"saved,omitzero" doc:"True if the change or deletion was saved, but is not being served yet"`
}

func (f *failure) Error() string  { return f.Message }
func (f *failure) GetStatus() int { return f.status }

// newFailure replaces huma's own errors, which would echo the values that were sent.
func newFailure(status int, message string, causes ...error) huma.StatusError {
	if status == http.StatusUnprocessableEntity {
		status = http.StatusBadRequest // 422 is reserved for links that the manager rejects.
	}
	var details []string
	for _, cause := range causes {
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			if strings.Contains(detail.Location+detail.Message, "longUrl") && !strings.Contains(detail.Message, "unexpected") {
				return &failure{status: status, Message: invalidURL}
			}
			details = append(details, detail.Location+": "+detail.Message)
		}
	}
	return &failure{status: status, Message: message, Detail: brief(strings.Join(details, "; "))}
}

func badRequest(message string) *failure {
	return &failure{status: http.StatusBadRequest, Message: message}
}

var statusByReason = map[string]int{
	problem.ReasonInvalidField:         http.StatusBadRequest,
	v1alpha1.ReasonPathConflict:        http.StatusConflict,
	v1alpha1.ReasonNamespaceNotAllowed: http.StatusForbidden,
}

// wording converts spec field paths to the REST API's field names.
var wording = problem.Wording{Field: func(path string) string {
	switch problem.SpecField(path) {
	case "domainRef":
		return "domain"
	case "passwordHash":
		return "password"
	}
	return strings.TrimPrefix(path, "spec.")
}}

func withAPIFieldNames(problems []v1alpha1.Problem) (worded []v1alpha1.Problem) {
	for _, p := range problems[:min(len(problems), maxProblems)] {
		p.Message, p.Field = wording.Explain(p), wording.Field(p.Field)
		worded = append(worded, p)
	}
	return worded
}

// explain converts an error into an error response.
func explain(err error) *failure {
	f := &failure{status: http.StatusConflict, Message: brief(err.Error())}
	unserved, isUnserved := errors.AsType[*edit.Error](err)
	managed, isManaged := errors.AsType[*edit.ManagedError](err)
	rejection, isRejection := errors.AsType[*apierrors.StatusError](err)
	switch {
	case isUnserved:
		return explainProblems(unserved)
	case isManaged && !managed.IsEntry:
		f.Message += ", or add ?force=true"
	case isManaged, errors.Is(err, lookup.ErrAmbiguous), errors.Is(err, edit.ErrOvertaken):
	case errors.Is(err, lookup.ErrNotFound), errors.Is(err, edit.ErrGone):
		f.status, f.Message = http.StatusNotFound, "Short URL not found"
	case errors.Is(err, errSearchTimedOut):
		f.status, f.Message = http.StatusServiceUnavailable, "The Kubernetes API did not answer in time. Try again."
		f.Detail = "Unless the path is a link's code or exact slug, the search has to list all links. Add ?namespace= to list fewer."
	case apierrors.IsInvalid(err):
		f.status = http.StatusBadRequest
	case isRejection && rejection.Status().Code < http.StatusInternalServerError:
		f.status = int(rejection.Status().Code)
	default:
		slog.Error("cannot use the Kubernetes API", "error", err)
		f.status, f.Message = http.StatusServiceUnavailable, "The Kubernetes API is not available. Try again."
	}
	return f
}

func explainProblems(err *edit.Error) *failure {
	first := err.Problems[0]
	f := &failure{
		status:   cmp.Or(statusByReason[first.Reason], http.StatusUnprocessableEntity),
		Message:  brief(err.Explain(wording)),
		Problems: withAPIFieldNames(err.Problems),
		Saved:    err.Effect != edit.NoEffect,
	}
	switch {
	case err.IsOutage():
		f.status = http.StatusServiceUnavailable
	case first.Field == "spec.url" && (first.Reason == v1alpha1.ReasonInvalidTarget || first.Reason == problem.ReasonInvalidField):
		f.blameURL()
	}
	return f
}

// blameURL turns the failure into the documented response for an invalid url.
func (f *failure) blameURL() {
	f.status, f.Message, f.Detail = http.StatusBadRequest, invalidURL, f.Message
}
