package linkclient

import (
	"context"
	"fmt"
	"iter"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metainternalversion "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
)

// Store keeps a value for each object of one kind.
type Store[T any] interface {
	// Replace is given the values of all objects, after each list.
	Replace(iter.Seq2[client.ObjectKey, T])
	Put(client.ObjectKey, T)
	Remove(client.ObjectKey)
}

// followRetry is the pause before a watch or a list is retried. client-go's default backoff would grow to a minute.
const followRetry = time.Second

// Follow keeps a store up to date with the objects of one kind, until the context ends. transform reduces an object to the
// value that is stored. Follow fails if the first list fails, or if the API server rejects the caller. After any other
// failure, such as a restart of the API server, it lists the objects again.
func Follow[T any](ctx context.Context, c *Client, kind client.ObjectList, namespace string, transform func(client.Object) T, store Store[T]) error {
	f := &follower[T]{client: c, kind: kind, namespace: namespace, transform: transform, store: store}
	source := &toolscache.ListWatch{ListWithContextFunc: f.list, WatchFuncWithContext: f.watch}
	reflector := toolscache.NewReflectorWithOptions(toolscache.ToListWatcherWithWatchListSemantics(source, f), nil, f, toolscache.ReflectorOptions{
		Backoff: &wait.Backoff{Duration: followRetry},
	})
	return wait.PollUntilContextCancel(ctx, followRetry, true, func(ctx context.Context) (bool, error) {
		err := reflector.ListAndWatchWithContext(ctx)
		switch {
		case err == nil || ctx.Err() != nil:
		case reflector.LastSyncResourceVersion() == "", apierrors.IsForbidden(err), apierrors.IsUnauthorized(err):
			return false, err
		default:
			klog.FromContext(ctx).Error(err, "cannot follow the cluster; trying again", "kind", fmt.Sprintf("%T", kind))
		}
		return false, nil
	})
}

// follower is a Reflector's source and its store.
type follower[T any] struct {
	client    *Client
	kind      client.ObjectList
	namespace string
	transform func(client.Object) T
	store     Store[T]
}

// transformed takes the place of an object in the Reflector's list.
type transformed[T any] struct {
	key   client.ObjectKey
	value T
}

func (*transformed[T]) GetObjectKind() schema.ObjectKind { return schema.EmptyObjectKind }
func (t *transformed[T]) DeepCopyObject() runtime.Object { return new(*t) }

// list transforms each object as it arrives. By default the Reflector keeps every full object until the list is complete, which
// takes ten times the memory.
func (f *follower[T]) list(ctx context.Context, _ metav1.ListOptions) (_ runtime.Object, err error) {
	list := &metainternalversion.List{}
	add := func(object client.Object) {
		list.Items = append(list.Items, &transformed[T]{client.ObjectKeyFromObject(object), f.transform(object)})
	}
	switch f.kind.(type) {
	case *v1alpha1.ShortLinkList:
		list.ResourceVersion, err = linkKind.eachToFollow(ctx, f.client, f.namespace, func(l *v1alpha1.ShortLink) { add(l) })
	case *v1alpha1.ShortLinkSetList:
		list.ResourceVersion, err = setKind.eachToFollow(ctx, f.client, f.namespace, func(set StoredSet) { add(set.ShortLinkSet) })
	default:
		small := f.kind.DeepCopyObject().(client.ObjectList)
		if err = f.client.List(ctx, small, client.InNamespace(f.namespace)); err == nil {
			list.ResourceVersion = small.GetResourceVersion()
			err = meta.EachListItem(small, func(item runtime.Object) error {
				add(item.(client.Object))
				return nil
			})
		}
	}
	return list, err
}

func (k kind[T]) eachToFollow(ctx context.Context, c *Client, namespace string, visit func(T)) (resourceVersion string, err error) {
	var plan listPlan
	if c.toleratesLag {
		if plan, err = k.plan(ctx, c, namespace); err != nil {
			return "", err
		}
	}
	return k.each(ctx, c, namespace, plan.options, func(object T) error {
		visit(object)
		return nil
	})
}

func (f *follower[T]) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	return f.client.watcher.Watch(ctx, f.kind, &client.ListOptions{Namespace: f.namespace, Raw: &options})
}

// IsWatchListSemanticsUnSupported makes the Reflector use list, which also fails at once if the API server is down.
func (*follower[T]) IsWatchListSemanticsUnSupported() bool { return true }

// The rest implements toolscache.ReflectorStore.

func (f *follower[T]) Replace(items []any, _ string) error {
	f.store.Replace(func(yield func(client.ObjectKey, T) bool) {
		for _, item := range items {
			if listed := item.(*transformed[T]); !yield(listed.key, listed.value) {
				return
			}
		}
	})
	return nil
}

func (f *follower[T]) Add(item any) error { return f.Update(item) }

func (f *follower[T]) Update(item any) error {
	object := item.(client.Object)
	f.store.Put(client.ObjectKeyFromObject(object), f.transform(object))
	return nil
}

func (f *follower[T]) Delete(item any) error {
	f.store.Remove(client.ObjectKeyFromObject(item.(client.Object)))
	return nil
}

func (*follower[T]) Resync() error { return nil }
