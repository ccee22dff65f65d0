package linkclient

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Follower is told what becomes of some objects.
type Follower interface {
	// Listing says that all objects are about to be put again, and Listed that they have been.
	Listing()
	Listed()
	Put(client.Object)
	Remove(client.Object)
}

// Follow lists the objects of one kind, and then watches them until the context ends or a call fails.
func (c *Client) Follow(ctx context.Context, kind client.ObjectList, namespace string, follower Follower) error {
	for ctx.Err() == nil {
		follower.Listing()
		var version string
		for page, err := range pages(ctx, c, kind, namespace) {
			if err != nil {
				return err
			}
			version = page.GetResourceVersion()
			_ = meta.EachListItem(page, func(item runtime.Object) error { // It is a list, and this never fails.
				follower.Put(item.(client.Object))
				return nil
			})
		}
		follower.Listed()
		for version != "" && ctx.Err() == nil {
			var err error
			if version, err = c.watchFrom(ctx, kind, namespace, version, follower); err != nil {
				return err
			}
			time.Sleep(100 * time.Millisecond) // A server that ends each watch at once must not be flooded.
		}
	}
	return ctx.Err()
}

// watchFrom passes on changes until the server ends the watch. It returns where to go on from; empty, from a new list.
func (c *Client) watchFrom(ctx context.Context, kind client.ObjectList, namespace, version string, follower Follower) (string, error) {
	options := &metav1.ListOptions{ResourceVersion: version, AllowWatchBookmarks: true}
	changes, err := c.watcher.Watch(ctx, kind, &client.ListOptions{Namespace: namespace, Raw: options})
	if err != nil {
		return "", err
	}
	defer changes.Stop()
	for change := range changes.ResultChan() {
		object, isObject := change.Object.(client.Object)
		if !isObject {
			return "", nil
		}
		version = object.GetResourceVersion()
		switch change.Type {
		case watch.Deleted:
			follower.Remove(object)
		case watch.Added, watch.Modified:
			follower.Put(object)
		}
	}
	return version, nil
}
