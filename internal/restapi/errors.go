package restapi

import (
	"errors"
	"log/slog"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/linkclient"
)

const (
	invalidURL = "Invalid URL format"
	// maxErrorRunes keeps an answer from repeating a large request.
	maxErrorRunes = 800
)

// brief cuts the middle out of a long text. The remedy comes after the value that is quoted.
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
}

func (f *failure) Error() string  { return f.Message }
func (f *failure) GetStatus() int { return f.status }

// newFailure stands in for huma's own errors, which would quote the values that were sent.
func newFailure(status int, message string, causes ...error) huma.StatusError {
	if status == http.StatusUnprocessableEntity {
		status = http.StatusBadRequest // 422 is kept for what the manager refuses.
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

var statusByReason = map[string]int{
	v1alpha1.ReasonPathConflict:        http.StatusConflict,
	v1alpha1.ReasonNamespaceNotAllowed: http.StatusForbidden,
	v1alpha1.ReasonOwnerMismatch:       http.StatusServiceUnavailable,
}

var fieldNames = strings.NewReplacer(
	"spec.domainRef.name", "domain", "spec.domainRef", "domain", "spec.url", "url", "spec.slug", "slug", "spec.tags", "tags",
	"spec.description", "description", "spec.expiresAt", "expiresAt", ", or set spec.code", "", "or force it", "or add ?force=true",
)

func inCallWords(err error) string { return brief(linkclient.Explain(err, fieldNames)) }

// explain turns an error into an answer.
func explain(err error) *failure {
	f := &failure{status: http.StatusServiceUnavailable, Message: inCallWords(err)}
	notReady, isNotReady := errors.AsType[*linkclient.NotReadyError](err)
	refusal, isRefusal := errors.AsType[*apierrors.StatusError](err)
	switch {
	case errors.Is(err, linkclient.ErrInvalidURL), apierrors.IsInvalid(err) && strings.Contains(err.Error(), "spec.url:"):
		return &failure{status: http.StatusBadRequest, Message: invalidURL, Detail: inCallWords(err)}
	case errors.Is(err, linkclient.ErrExpired), apierrors.IsInvalid(err):
		f.status = http.StatusBadRequest
	case errors.Is(err, linkclient.ErrNotFound):
		f.status, f.Message = http.StatusNotFound, "Short URL not found"
	case errors.Is(err, linkclient.ErrAmbiguous), errors.Is(err, linkclient.ErrManaged),
		errors.Is(err, linkclient.ErrEntry), errors.Is(err, linkclient.ErrOvertaken):
		f.status = http.StatusConflict
	case isNotReady && statusByReason[notReady.Reason] != 0:
		f.status = statusByReason[notReady.Reason]
	case isNotReady && notReady.Lasting:
		f.status = http.StatusUnprocessableEntity
	case isNotReady:
	case isRefusal && refusal.Status().Code < http.StatusInternalServerError:
		f.status = int(refusal.Status().Code)
	default:
		slog.Error("cannot use the Kubernetes API", "error", err)
		f.Message = "The Kubernetes API is not available. Try again."
	}
	return f
}
