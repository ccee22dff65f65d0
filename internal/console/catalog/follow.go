package catalog

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/linkclient"
)

const retryWait = 2 * time.Second

// Follow returns a catalog that fills itself, and keeps up with the cluster until the context ends.
func Follow(ctx context.Context, api *linkclient.Client) *Catalog {
	c := &Catalog{}
	c.mu.Lock()
	defer c.mu.Unlock()
	follow(ctx, c, api, &v1alpha1.ShortLinkList{}, &c.links, func(object client.Object) Item {
		return linkItem(object.(*v1alpha1.ShortLink))
	})
	follow(ctx, c, api, &v1alpha1.ShortLinkSetList{}, &c.sets, func(object client.Object) []Item {
		return setItems(object.(*v1alpha1.ShortLinkSet))
	})
	follow(ctx, c, api, &v1alpha1.ShortLinkDomainList{}, &c.domains, func(object client.Object) *v1alpha1.ShortLinkDomain {
		return object.(*v1alpha1.ShortLinkDomain).DeepCopy()
	})
	follow(ctx, c, api, &corev1.NamespaceList{}, &c.namespaces, func(object client.Object) *corev1.Namespace {
		return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
			Name:              object.GetName(),
			Labels:            object.GetLabels(),
			Annotations:       object.GetAnnotations(),
			DeletionTimestamp: object.GetDeletionTimestamp(),
		}}
	})
	return c
}

func follow[T storedValue](
	ctx context.Context, c *Catalog, api *linkclient.Client, kind client.ObjectList, into *kindStore[T], cutDown func(client.Object) T,
) {
	*into = kindStore[T]{}
	c.unlisted++
	f := &follower[T]{catalog: c, store: *into, cutDown: cutDown}
	go wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := api.Follow(ctx, kind, metav1.NamespaceAll, f); ctx.Err() == nil {
			slog.Error("cannot follow the cluster; trying again", "kind", fmt.Sprintf("%T", kind), "error", err)
		}
	}, retryWait)
}

// follower keeps the store of one kind. An informer would hold whole objects while it lists them, at ten times the memory.
type follower[T storedValue] struct {
	catalog *Catalog
	store   kindStore[T]
	cutDown func(client.Object) T
	// seen has the objects of the list that is under way; nil if none is.
	seen   map[client.ObjectKey]bool
	listed bool
}

func (f *follower[T]) Listing() { f.seen = map[client.ObjectKey]bool{} }

func (f *follower[T]) Listed() {
	f.catalog.mu.Lock()
	defer f.catalog.mu.Unlock()
	for key := range f.store.keys() {
		if !f.seen[key] {
			f.store.drop(key)
		}
	}
	f.seen = nil
	if !f.listed {
		f.listed = true
		f.catalog.unlisted--
	}
}

func (f *follower[T]) Put(object client.Object) {
	key := client.ObjectKeyFromObject(object)
	value := f.cutDown(object)
	if f.seen != nil {
		f.seen[key] = true
	}
	f.catalog.mu.Lock()
	defer f.catalog.mu.Unlock()
	f.store.put(key, value)
	f.catalog.noteBase(key)
}

func (f *follower[T]) Remove(object client.Object) {
	f.catalog.mu.Lock()
	defer f.catalog.mu.Unlock()
	f.store.drop(client.ObjectKeyFromObject(object))
}
