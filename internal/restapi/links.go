package restapi

import (
	"cmp"
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/translate"
)

type shortLink struct {
	ID        string         `json:"id" doc:"The code; empty until the link has one"`
	ShortURL  string         `json:"shortUrl" doc:"The address to share"`
	URL       string         `json:"url" doc:"Where the link leads"`
	Clicks    int64          `json:"clicks"`
	State     string         `json:"state" doc:"The reason of the Ready condition, such as Published or Expired"`
	Slug      string         `json:"slug,omitempty"`
	Tags      []v1alpha1.Tag `json:"tags,omitempty"`
	ExpiresAt *time.Time     `json:"expiresAt,omitempty"`
	ExpireAt  *time.Time     `json:"expireAt,omitempty" doc:"The same as expiresAt"`
	Domain    string         `json:"domain"`
	Namespace string         `json:"namespace"`
	Name      string         `json:"name" doc:"The ShortLink's name"`
}

func describe(l *v1alpha1.ShortLink) shortLink {
	described := shortLink{
		ID:        l.Status.Code,
		ShortURL:  l.Status.ShortURL,
		URL:       linkclient.TargetOf(l),
		Clicks:    l.Status.Clicks,
		State:     cmp.Or(linkclient.Ready(l).Reason, "Pending"),
		Slug:      string(l.Spec.Slug),
		Domain:    translate.DomainName(&l.Spec),
		Namespace: l.Namespace,
		Name:      l.Name,
		Tags:      l.Spec.Tags,
	}
	if _, at := l.Spec.WritableTimes(); at != nil {
		described.ExpiresAt, described.ExpireAt = &at.Time, &at.Time
	}
	return described
}

// LinkQuery names a link. It is exported only so that huma finds its fields when it is embedded.
type LinkQuery struct {
	Code      string `path:"code" maxLength:"128" doc:"A code or a slug"`
	Namespace string `query:"namespace" pattern:"^[a-z0-9-]{0,63}$" doc:"When left out: the server's default namespace, and then all, if you may list them"`
	Domain    string `query:"domain" doc:"A name or a host. When left out: default for DELETE, and else any"`
}

func (h *handlers) find(ctx context.Context, in *LinkQuery) (linkclient.Match, error) {
	scope := linkclient.Scope{Namespace: cmp.Or(in.Namespace, h.defaultNamespace), Widen: in.Namespace == "", Domain: in.Domain}
	return h.links.FindHolder(ctx, scope, in.Code)
}

func (h *handlers) expand(ctx context.Context, in *LinkQuery) (*body[shortLink], error) {
	match, err := h.find(ctx, in)
	if err != nil {
		return nil, explain(err)
	}
	return &body[shortLink]{describe(match.ShortLink)}, nil
}

func (h *handlers) delete(ctx context.Context, in *LinkQuery) (*struct{}, error) {
	in.Domain = cmp.Or(in.Domain, link.DefaultDomain) // Or a repeated call could hit the same code in another domain.
	match, err := h.find(ctx, in)
	if err == nil {
		err = match.RequireLink()
	}
	if err == nil {
		err = h.links.Delete(ctx, match.ShortLink, client.Preconditions{UID: &match.UID})
	}
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		err = linkclient.ErrNotFound // Another call has deleted it first.
	}
	if err != nil {
		return nil, explain(err)
	}
	return nil, nil
}

type listQuery struct {
	Namespace string `query:"namespace" pattern:"^[a-z0-9-]{0,63}$" doc:"The server's default namespace, when left out"`
	Limit     int64  `query:"limit" default:"100" minimum:"1" maximum:"500"`
	Continue  string `query:"continue" doc:"From the page before"`
}

type page struct {
	Links    []shortLink `json:"links" nullable:"false"`
	Continue string      `json:"continue,omitempty" doc:"Pass this to get the next page; left out on the last"`
}

func (h *handlers) list(ctx context.Context, in *listQuery) (*body[page], error) {
	var list v1alpha1.ShortLinkList
	err := h.links.List(ctx, &list, client.InNamespace(cmp.Or(in.Namespace, h.defaultNamespace)), client.Limit(in.Limit), client.Continue(in.Continue))
	if err != nil {
		return nil, explain(err)
	}
	out := page{Links: []shortLink{}, Continue: list.Continue}
	for i := range list.Items {
		out.Links = append(out.Links, describe(&list.Items[i]))
	}
	return &body[page]{out}, nil
}
