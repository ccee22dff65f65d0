package linkclient

import (
	"context"
	"slices"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
)

// Search makes the lists for one lookup. It asks only once how many objects a namespace has. It is not safe for concurrent use.
type Search struct {
	client *Client
	// These are by namespace.
	linkPlans, setPlans map[string]listPlan
}

// NewSearch returns a search that has made no request yet.
func (c *Client) NewSearch() *Search {
	return &Search{client: c, linkPlans: map[string]listPlan{}, setPlans: map[string]listPlan{}}
}

func (k kind[T]) planOnce(ctx context.Context, c *Client, namespace string, plans map[string]listPlan) (listPlan, error) {
	if plan, known := plans[namespace]; known {
		return plan, nil
	}
	plan, err := k.plan(ctx, c, namespace)
	if err == nil {
		plans[namespace] = plan
	}
	return plan, err
}

// Sets calls visit with each set that matches a field selector. An empty namespace means all namespaces. If there are many sets,
// they may be slightly stale.
func (s *Search) Sets(ctx context.Context, namespace, selector string, visit func(*v1alpha1.ShortLinkSet)) error {
	plan, err := setKind.planOnce(ctx, s.client, namespace, s.setPlans)
	if err != nil || plan.isEmpty {
		return err
	}
	plan.options.FieldSelector = selector
	_, err = setKind.each(ctx, s.client, namespace, plan.options, func(set StoredSet) error {
		visit(set.ShortLinkSet)
		return nil
	})
	return err
}

// Holders returns the links that match a field selector and hold a wanted path. An empty namespace means all namespaces. If
// the list came from the API server's cache, the matching links are read again so that they are current.
func (s *Search) Holders(ctx context.Context, namespace, selector string, wanted func(path string) bool) (links []*v1alpha1.ShortLink, err error) {
	c := s.client
	plan, err := linkKind.planOnce(ctx, c, namespace, s.linkPlans)
	if err != nil || plan.isEmpty {
		return nil, err
	}
	options := plan.options
	options.FieldSelector = selector
	_, err = c.StreamLinks(ctx, namespace, options, func(item []byte) error {
		var outline struct {
			Status struct {
				Paths []string `json:"paths"`
			} `json:"status"`
		}
		if err := jsonv2.Unmarshal(item, &outline, jsontext.AllowDuplicateNames(true)); err != nil {
			return err
		}
		if !slices.ContainsFunc(outline.Status.Paths, wanted) {
			return nil
		}
		l, err := DecodeLink(item)
		links = append(links, l)
		return err
	})
	if err != nil || options.ResourceVersion != fromCache {
		return links, err
	}
	return c.readAfresh(ctx, links)
}

// readAfresh reads the current version of each link. It uses list and not get, so that the caller needs no extra permission.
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
