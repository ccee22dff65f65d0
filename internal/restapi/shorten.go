package restapi

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/linkclient"
)

type handlers struct {
	links            *linkclient.Client
	defaultNamespace string
}

// body is how huma is told what a call takes or gives.
type body[T any] struct{ Body T }

// createCall is a call that makes a link.
type createCall[T shortenRequest | codeRequest] struct {
	Namespace string `query:"namespace" pattern:"^[a-z0-9-]{0,63}$" doc:"The server's default namespace, when left out"`
	Body      T
}

type shortenRequest struct {
	URL        string         `json:"url" doc:"Where the link leads" example:"https://example.com/a/long/page"`
	ExpiresAt  optionalTime   `json:"expiresAt,omitzero" doc:"When the link ends, in RFC 3339"`
	ExpireAt   optionalTime   `json:"expireAt,omitzero" doc:"Another name for expiresAt"`
	Tags       []v1alpha1.Tag `json:"tags,omitempty" doc:"Up to 20 words by which to find the link"`
	Slug       string         `json:"slug,omitempty" doc:"A chosen path that works beside the code" example:"page"`
	Password   *string        `json:"password,omitempty" format:"password" doc:"What visitors must give first, in up to 72 bytes. Only its hash is kept, and the link is always a new one"`
	Domain     string         `json:"domain,omitempty" doc:"A ShortLinkDomain's name or host. When left out: the one that the namespace names, or else default" example:"default"`
	Namespace  string         `json:"namespace,omitempty" pattern:"^[a-z0-9-]{0,63}$" doc:"The same as the parameter" example:"default"`
	Idempotent *bool          `json:"idempotent,omitempty" doc:"false makes a new link even if an equal one exists"`
}

type shortened struct {
	ID       string `json:"id" doc:"The code" example:"3xK9fQa"`
	ShortURL string `json:"shortUrl" doc:"The address to share" example:"https://s.example.com/3xK9fQa"`
}

func (h *handlers) shorten(ctx context.Context, in *createCall[shortenRequest]) (*body[shortened], error) {
	in.Body.Namespace = cmp.Or(in.Body.Namespace, in.Namespace)
	if in.Namespace != "" && in.Namespace != in.Body.Namespace {
		return nil, &failure{status: http.StatusBadRequest, Message: "The query and the body name different namespaces"}
	}
	l, f := h.create(ctx, in.Body)
	if f != nil {
		return nil, f
	}
	return &body[shortened]{shortened{ID: l.Status.Code, ShortURL: l.Status.ShortURL}}, nil
}

type codeRequest struct {
	LongURL    string `json:"longUrl" doc:"Where the link leads" example:"https://example.com/a/long/page"`
	Idempotent *bool  `json:"idempotent,omitempty" doc:"false makes a new link even if an equal one exists"`
}

type code struct {
	ShortURL string `json:"shortUrl" doc:"The code alone" example:"3xK9fQa"`
}

func (h *handlers) shortenToCode(ctx context.Context, in *createCall[codeRequest]) (*body[code], error) {
	l, f := h.create(ctx, shortenRequest{URL: in.Body.LongURL, Idempotent: in.Body.Idempotent, Namespace: in.Namespace})
	if f != nil {
		f.Detail = "" // This call's errors have the one field.
		return nil, f
	}
	return &body[code]{code{l.Status.Code}}, nil
}

func (h *handlers) create(ctx context.Context, in shortenRequest) (*v1alpha1.ShortLink, *failure) {
	request := linkclient.Request{
		Namespace: cmp.Or(in.Namespace, h.defaultNamespace),
		Unique:    in.Idempotent != nil && !*in.Idempotent,
		Spec: v1alpha1.ShortLinkSpec{
			URL:       v1alpha1.URL(in.URL),
			Slug:      v1alpha1.Path(in.Slug),
			Tags:      in.Tags,
			DomainRef: &v1alpha1.DomainRef{Name: in.Domain},
		},
	}
	expiresAt, f := oneExpiry(in.ExpiresAt, in.ExpireAt)
	if f != nil {
		return nil, f
	}
	if expiresAt != nil && !expiresAt.IsZero() {
		request.Spec.ExpiresAt = &metav1.Time{Time: *expiresAt}
	}
	if in.Password != nil {
		hash, err := linkclient.HashPassword([]byte(*in.Password))
		if err != nil {
			return nil, &failure{status: http.StatusBadRequest, Message: err.Error()}
		}
		request.Spec.PasswordHash, request.Unique = hash, true
	}
	l, err := h.links.Shorten(ctx, request)
	if err == nil {
		return l, nil
	}
	// "htp://example.com" and "example.com:8080" have the form of a URL, with a scheme that no domain allows.
	if refused, ok := errors.AsType[*linkclient.NotReadyError](err); ok && refused.Reason == v1alpha1.ReasonTargetNotAllowed {
		if target, _ := link.ParseTarget(in.URL); !target.Web() {
			return nil, &failure{status: http.StatusBadRequest, Message: invalidURL, Detail: inCallWords(err)}
		}
	}
	return nil, explain(err)
}
