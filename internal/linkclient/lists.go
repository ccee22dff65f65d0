package linkclient

import (
	"context"
	"errors"
	"iter"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"shortlink.dev/shortlink/api/v1alpha1"
)

// kind says how the objects of one kind are listed.
type kind[T any] struct {
	resource schema.GroupVersionResource
	perPage  int64
	decode   func(item []byte) (T, error)
}

var (
	linkKind = kind[*v1alpha1.ShortLink]{v1alpha1.GroupVersion.WithResource("shortlinks"), 500, DecodeLink}
	setKind  = kind[StoredSet]{v1alpha1.GroupVersion.WithResource("shortlinksets"), 20, decodeSet}
)

// fromCache is the resourceVersion that has the API server answer a list from its cache.
const fromCache = "0"

// listPlan is the quickest way to list a namespace's objects, which may give slightly stale ones.
type listPlan struct {
	options metav1.ListOptions
	isEmpty bool
}

// plan finds out how many objects a namespace has, or all namespaces if it is "". For an ordinary list the API server decodes
// every object from etcd, even to select one, so a list of more than a page is read from its cache.
func (k kind[T]) plan(ctx context.Context, c *Client, namespace string) (listPlan, error) {
	plan := listPlan{isEmpty: true}
	first, err := stream(ctx, c.requestForMetadata(k.resource, namespace), k.resource, metav1.ListOptions{Limit: 1}, func([]byte) error {
		plan.isEmpty = false
		return nil
	})
	if first.RemainingItemCount != nil && *first.RemainingItemCount > k.perPage {
		plan.options.ResourceVersion = fromCache
	}
	return plan, err
}

// each calls visit with each object of a list, on as many pages as that takes, and returns the list's resourceVersion.
func (k kind[T]) each(ctx context.Context, c *Client, namespace string, options metav1.ListOptions, visit func(T) error) (string, error) {
	if options.ResourceVersion != fromCache {
		options.Limit = k.perPage
	}
	for {
		page, err := c.Stream(ctx, k.resource, namespace, options, func(item []byte) error {
			object, err := k.decode(item)
			if err != nil {
				return err
			}
			return visit(object)
		})
		if err != nil || page.Continue == "" {
			return page.ResourceVersion, err
		}
		options.Continue = page.Continue
	}
}

var errStopped = errors.New("the caller wants no more objects")

// list is each as an iterator. An error ends the sequence.
func (k kind[T]) list(ctx context.Context, c *Client, namespace string, options metav1.ListOptions) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		_, err := k.each(ctx, c, namespace, options, func(object T) error {
			if !yield(object, nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(*new(T), err)
		}
	}
}

// listRecent is list by the quickest plan.
func (k kind[T]) listRecent(ctx context.Context, c *Client, namespace string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		if plan, err := k.plan(ctx, c, namespace); err != nil {
			yield(*new(T), err)
		} else if !plan.isEmpty {
			k.list(ctx, c, namespace, plan.options)(yield)
		}
	}
}

// Links yields the links in a namespace, or in all namespaces if it is "". An error ends the sequence.
func (c *Client) Links(ctx context.Context, namespace string) iter.Seq2[*v1alpha1.ShortLink, error] {
	return linkKind.list(ctx, c, namespace, metav1.ListOptions{})
}

// RecentLinks is like Links, but a long list may be slightly stale. It takes a fifth of the time.
func (c *Client) RecentLinks(ctx context.Context, namespace string) iter.Seq2[*v1alpha1.ShortLink, error] {
	return linkKind.listRecent(ctx, c, namespace)
}

// StoredSets is like Links, but yields ShortLinkSets.
func (c *Client) StoredSets(ctx context.Context, namespace string) iter.Seq2[StoredSet, error] {
	return setKind.list(ctx, c, namespace, metav1.ListOptions{})
}

// Sets is like StoredSets, without the sizes.
func (c *Client) Sets(ctx context.Context, namespace string) iter.Seq2[*v1alpha1.ShortLinkSet, error] {
	return withoutSizes(c.StoredSets(ctx, namespace))
}

// RecentSets is like Sets, but a long list may be slightly stale. It takes a third of the time.
func (c *Client) RecentSets(ctx context.Context, namespace string) iter.Seq2[*v1alpha1.ShortLinkSet, error] {
	return withoutSizes(setKind.listRecent(ctx, c, namespace))
}

func withoutSizes(sets iter.Seq2[StoredSet, error]) iter.Seq2[*v1alpha1.ShortLinkSet, error] {
	return func(yield func(*v1alpha1.ShortLinkSet, error) bool) {
		sets(func(set StoredSet, err error) bool { return yield(set.ShortLinkSet, err) })
	}
}
