package rig

import (
	"context"

	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// objectPointer is a pointer to the API type T.
type objectPointer[T any] interface {
	*T
	client.Object
}

// refresh reads an object again, in place. It reads into an empty one, so that a field which is gone does not linger.
func refresh[T any, P objectPointer[T]](c *Cluster, object P) P {
	var fresh T
	Check(c.Client.Get(context.Background(), client.ObjectKeyFromObject(object), P(&fresh)))
	*object = fresh
	return object
}

// edit refreshes an object, changes it and saves it, until no other write comes between.
func edit[T any, P objectPointer[T]](c *Cluster, object P, change func()) P {
	Check(retry.RetryOnConflict(retry.DefaultRetry, func() error {
		refresh(c, object)
		change()
		return c.Client.Update(context.Background(), object)
	}))
	return object
}
