package linkclient

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
)

// holders returns the links of a namespace, or with "" of all, that a field selector chooses and that hold a wanted path.
//
// For an ordinary list the API server decodes every link from etcd, even to select one. So a long list comes from its
// cache, which may be a moment behind, and the few links that matter are then read afresh.
func (c *Client) holders(ctx context.Context, namespace, selector string, wanted func(path string) bool) (links []*v1alpha1.ShortLink, err error) {
	var first v1alpha1.ShortLinkList
	if err := c.List(ctx, &first, client.InNamespace(namespace), client.Limit(1)); err != nil {
		return nil, err
	}
	request := c.raw.Get().Resource("shortlinks").NamespaceIfScoped(namespace, namespace != "").Param("fieldSelector", selector)
	cached := first.RemainingItemCount != nil && *first.RemainingItemCount > linksPerPage
	if cached {
		request.Param("resourceVersion", "0")
	}
	body, err := request.Stream(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = body.Close() }()
	list := struct {
		Items sieve `json:"items"`
	}{sieve{wanted: wanted}}
	if err := jsonv2.UnmarshalRead(body, &list); err != nil {
		return nil, fmt.Errorf("reading the links: %w", err)
	}
	if !cached {
		return list.Items.kept, nil
	}
	for _, l := range list.Items.kept {
		var fresh v1alpha1.ShortLinkList // A list, so that the caller needs no further right.
		if err := c.List(ctx, &fresh, client.InNamespace(l.Namespace), client.MatchingFields{"metadata.name": l.Name}); err != nil {
			return nil, err
		}
		if len(fresh.Items) > 0 {
			links = append(links, &fresh.Items[0])
		}
	}
	return links, nil
}

// sieve reads a list of links as it arrives, and decodes in full only those that hold a wanted path.
type sieve struct {
	wanted func(path string) bool
	kept   []*v1alpha1.ShortLink
}

// UnmarshalJSONFrom implements jsonv2.UnmarshalerFrom.
func (s *sieve) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	for decoder.PeekKind() != ']' {
		item, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		var outline struct {
			Status struct {
				Paths []string `json:"paths"`
			} `json:"status"`
		}
		if err := jsonv2.Unmarshal(item, &outline, jsontext.AllowDuplicateNames(true)); err != nil {
			return err
		}
		if slices.ContainsFunc(outline.Status.Paths, s.wanted) {
			s.kept = append(s.kept, &v1alpha1.ShortLink{})
			if err := json.Unmarshal(item, s.kept[len(s.kept)-1]); err != nil {
				return err
			}
		}
	}
	_, err := decoder.ReadToken()
	return err
}
