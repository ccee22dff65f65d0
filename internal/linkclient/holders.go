package linkclient

import (
	"context"
	"encoding/json"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
	options := metav1.ListOptions{FieldSelector: selector}
	cached := first.RemainingItemCount != nil && *first.RemainingItemCount > linksPerPage
	if cached {
		options.ResourceVersion = "0"
	}
	_, err = c.StreamLinks(ctx, namespace, options, func(item []byte) error {
		var outline struct {
			Status struct {
				Paths []string `json:"paths"`
			} `json:"status"`
		}
		if err := jsonv2.Unmarshal(item, &outline, jsontext.AllowDuplicateNames(true)); err != nil || !slices.ContainsFunc(outline.Status.Paths, wanted) {
			return err
		}
		links = append(links, &v1alpha1.ShortLink{})
		return json.Unmarshal(item, links[len(links)-1])
	})
	if err != nil || !cached {
		return links, err
	}
	return c.readAfresh(ctx, links)
}

// readAfresh lists each link, so that the caller needs no further right.
func (c *Client) readAfresh(ctx context.Context, stale []*v1alpha1.ShortLink) (links []*v1alpha1.ShortLink, err error) {
	for _, l := range stale {
		var fresh v1alpha1.ShortLinkList
		if err := c.List(ctx, &fresh, client.InNamespace(l.Namespace), client.MatchingFields{"metadata.name": l.Name}); err != nil {
			return nil, err
		}
		if len(fresh.Items) > 0 {
			links = append(links, &fresh.Items[0])
		}
	}
	return links, nil
}
