package restapi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/lookup"
	"shortlink.dev/shortlink/internal/model"
)

type shortLink struct {
	ID        string `json:"id" doc:"The code; empty until the link has one"`
	ShortURL  string `json:"shortUrl" doc:"The address to share"`
	URL       string `json:"url" doc:"Where the link leads"`
	Clicks    int64  `json:"clicks"`
	State     string `json:"state" doc:"The reason of the Ready condition, such as Published or Expired; Pending until the manager has seen the last change"`
	Domain    string `json:"domain"`
	Namespace string `json:"namespace"`
	Name      string `json:"name" doc:"The ShortLink's name"`

	Slug             v1alpha1.Path      `json:"slug,omitempty"`
	Aliases          []v1alpha1.Path    `json:"aliases,omitempty"`
	Description      string             `json:"description,omitempty"`
	Tags             []v1alpha1.Tag     `json:"tags,omitempty"`
	Unlisted         bool               `json:"unlisted,omitempty"`
	Disabled         bool               `json:"disabled,omitempty"`
	StartsAt         *time.Time         `json:"startsAt,omitempty"`
	ExpiresAt        *time.Time         `json:"expiresAt,omitempty"`
	ExpireAt         *time.Time         `json:"expireAt,omitempty" doc:"The same as expiresAt"`
	MaxClicks        int64              `json:"maxClicks,omitempty"`
	SkipConfirmation bool               `json:"skipConfirmation,omitempty"`
	HasPassword      bool               `json:"hasPassword,omitempty"`
	FallbackURL      v1alpha1.URL       `json:"fallbackURL,omitempty"`
	SubpathURL       v1alpha1.URL       `json:"subpathURL,omitempty"`
	Patterns         []v1alpha1.Pattern `json:"patterns,omitempty"`
	Rules            []v1alpha1.Rule    `json:"rules,omitempty"`
	AddQuery         map[string]string  `json:"addQuery,omitempty"`
	ForwardQuery     bool               `json:"forwardQuery,omitempty"`
	QueryConflict    string             `json:"queryConflict,omitempty"`
	RedirectStatus   int32              `json:"redirectStatus,omitempty"`

	Problems []v1alpha1.Problem `json:"problems,omitempty" doc:"Why the link is not published as written"`
}

func describe(l *model.Link) shortLink {
	spec := l.Spec
	described := shortLink{
		ID:               l.Status.Code,
		ShortURL:         l.Status.ShortURL,
		URL:              l.Target(),
		Clicks:           l.Status.Clicks,
		State:            cmp.Or(l.Timeline().ReasonAt(time.Now()), "Pending"),
		Domain:           l.HomeDomain(),
		Namespace:        l.Namespace,
		Name:             l.Name,
		Slug:             spec.Slug,
		Aliases:          spec.Aliases,
		Description:      spec.Description,
		Tags:             spec.Tags,
		Unlisted:         spec.Unlisted,
		Disabled:         spec.Disabled,
		MaxClicks:        spec.MaxClicks,
		SkipConfirmation: spec.SkipConfirmation,
		HasPassword:      spec.PasswordHash != "",
		FallbackURL:      spec.FallbackURL,
		SubpathURL:       spec.SubpathURL,
		Patterns:         spec.Patterns,
		Rules:            spec.Rules,
		AddQuery:         spec.AddQuery,
		ForwardQuery:     spec.ForwardQuery,
		QueryConflict:    spec.QueryConflict,
		RedirectStatus:   spec.RedirectStatus,
		Problems:         withAPIFieldNames(l.Status.Problems),
	}
	startsAt, expiresAt := spec.WritableTimes()
	if startsAt != nil {
		described.StartsAt = &startsAt.Time
	}
	if expiresAt != nil {
		described.ExpiresAt, described.ExpireAt = &expiresAt.Time, &expiresAt.Time
	}
	return described
}

// LinkQuery names a link. It is exported only so that huma finds its fields when it is embedded.
type LinkQuery struct {
	Code      string `path:"code" maxLength:"128" doc:"A code or a slug"`
	Namespace string `query:"namespace" pattern:"^[a-z0-9-]{0,63}$" doc:"If omitted, the server's default namespace is searched first, and then all namespaces if you may list them"`
	Domain    string `query:"domain" doc:"A domain's name or host. If omitted, DELETE uses the default domain, and other methods search all domains"`
}

var errSearchTimedOut = errors.New("the search of all namespaces timed out")

func (h *handlers) find(ctx context.Context, in *LinkQuery) (*model.Link, error) {
	scope := lookup.Scope{Namespace: cmp.Or(in.Namespace, h.defaultNamespace), Widen: in.Namespace == "", Domain: in.Domain}
	match, err := lookup.Finder{API: h.api}.FindHolder(ctx, scope, in.Code)
	if scope.Widen && errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%w: %w", errSearchTimedOut, err)
	}
	return match.Link, err
}

func (h *handlers) expand(ctx context.Context, in *LinkQuery) (*body[shortLink], error) {
	l, err := h.find(ctx, in)
	if err != nil {
		return nil, explain(err)
	}
	return &body[shortLink]{describe(l)}, nil
}

type listQuery struct {
	Namespace string `query:"namespace" pattern:"^[a-z0-9-]{0,63}$" doc:"If omitted, the server's default namespace is used"`
	Limit     int64  `query:"limit" default:"100" minimum:"1" maximum:"500"`
	Continue  string `query:"continue" doc:"The continue token from the previous page"`
}

type page struct {
	Links    []shortLink `json:"links" nullable:"false"`
	Continue string      `json:"continue,omitempty" doc:"Pass this to get the next page; omitted on the last page"`
}

func (h *handlers) list(ctx context.Context, in *listQuery) (*body[page], error) {
	var list v1alpha1.ShortLinkList
	err := h.api.List(ctx, &list, client.InNamespace(cmp.Or(in.Namespace, h.defaultNamespace)), client.Limit(in.Limit), client.Continue(in.Continue))
	if err != nil {
		return nil, explain(err)
	}
	out := page{Links: []shortLink{}, Continue: list.Continue}
	for i := range list.Items {
		out.Links = append(out.Links, describe(model.FromShortLink(&list.Items[i])))
	}
	return &body[page]{out}, nil
}
