package rig

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/linkclient"
)

// CreateSet creates a set.
func (c *Cluster) CreateSet(namespace, name string, spec v1alpha1.ShortLinkSetSpec) *v1alpha1.ShortLinkSet {
	set := &v1alpha1.ShortLinkSet{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Spec: spec}
	Check(c.Client.Create(context.Background(), set))
	return set
}

// RefreshSet reads a set again, in place.
func (c *Cluster) RefreshSet(set *v1alpha1.ShortLinkSet) *v1alpha1.ShortLinkSet {
	var fresh v1alpha1.ShortLinkSet
	Check(c.Client.Get(context.Background(), client.ObjectKeyFromObject(set), &fresh))
	*set = fresh
	return set
}

// EditSet changes a set's spec.
func (c *Cluster) EditSet(set *v1alpha1.ShortLinkSet, change func(*v1alpha1.ShortLinkSetSpec)) *v1alpha1.ShortLinkSet {
	Check(retry.RetryOnConflict(retry.DefaultRetry, func() error {
		change(&c.RefreshSet(set).Spec)
		return c.Client.Update(context.Background(), set)
	}))
	return set
}

// AwaitSet waits until the Ready condition gives a reason for the set's present spec.
func (c *Cluster) AwaitSet(set *v1alpha1.ShortLinkSet, reason string) *v1alpha1.ShortLinkSet {
	Await(set.Name+" to be "+reason, func() error {
		c.RefreshSet(set)
		if ready, _ := linkclient.Standing(&set.Status.Observed, set.Generation); ready.Reason != reason {
			return fmt.Errorf("it is %q: %s", ready.Reason, ready.Message)
		}
		return nil
	})
	return set
}

// SetClicks returns the count in a set's status.
func (c *Cluster) SetClicks(set *v1alpha1.ShortLinkSet) int64 { return c.RefreshSet(set).Status.Clicks }

// SetWrites is StatusWrites for sets.
func (c *Cluster) SetWrites() int { return c.statusWrites("shortlinksets") }
