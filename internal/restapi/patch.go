package restapi

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/linkclient"
)

// optionalTime is a time that may be left out, or be null for never.
type optionalTime struct {
	// at is nil if it is left out, and zero for null.
	at *time.Time
}

// UnmarshalJSON implements json.Unmarshaler.
func (e *optionalTime) UnmarshalJSON(data []byte) error {
	e.at = &time.Time{}
	return json.Unmarshal(data, e.at)
}

// Schema implements huma.SchemaProvider.
func (optionalTime) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Format: "date-time", Nullable: true}
}

// oneExpiry returns the one of a time's two names that was given.
func oneExpiry(expiresAt, expireAt optionalTime) (*time.Time, *failure) {
	if expiresAt.at != nil && expireAt.at != nil && !expiresAt.at.Equal(*expireAt.at) {
		return nil, &failure{status: http.StatusBadRequest, Message: "expiresAt and expireAt are the same field: give one"}
	}
	return cmp.Or(expiresAt.at, expireAt.at), nil
}

type patchCall struct {
	LinkQuery
	Force bool `query:"force" doc:"Change even a link that Git manages"`
	Body  changes
}

type changes struct {
	URL         *string         `json:"url,omitempty" nullable:"false" doc:"The new target" example:"https://example.com/new"`
	Slug        *string         `json:"slug,omitempty" nullable:"false" doc:"A new slug. The old one stays as an alias"`
	Description *string         `json:"description,omitempty" nullable:"false"`
	Tags        *[]v1alpha1.Tag `json:"tags,omitempty" nullable:"false" doc:"In place of all that the link has"`
	ExpiresAt   optionalTime    `json:"expiresAt,omitzero" doc:"When the link ends, in RFC 3339; null for never"`
	ExpireAt    optionalTime    `json:"expireAt,omitzero" doc:"Another name for expiresAt"`
	Disabled    *bool           `json:"disabled,omitempty" nullable:"false"`
	Force       bool            `json:"force,omitempty" doc:"The same as the parameter"`
}

func (h *handlers) patch(ctx context.Context, in *patchCall) (*body[shortLink], error) {
	asked := in.Body
	expiresAt, f := oneExpiry(asked.ExpiresAt, asked.ExpireAt)
	if f != nil {
		return nil, f
	}
	update := linkclient.Update{
		URL:         asked.URL,
		Slug:        asked.Slug,
		Description: asked.Description,
		Tags:        asked.Tags,
		ExpiresAt:   expiresAt,
		Disabled:    asked.Disabled,
		Force:       in.Force || asked.Force,
	}
	if update.IsEmpty() {
		return nil, &failure{status: http.StatusBadRequest, Message: `Say what to change, as in {"url": "https://example.com/new"}`}
	}
	match, err := h.find(ctx, &in.LinkQuery)
	if err != nil {
		return nil, explain(err)
	}
	l, err := h.links.Set(ctx, match, update)
	if err != nil {
		return nil, explain(err)
	}
	return &body[shortLink]{describe(l)}, nil
}
