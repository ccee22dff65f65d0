package rig

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/model"
)

// CreateSet creates a set.
func (c *Cluster) CreateSet(namespace, name string, spec v1alpha1.ShortLinkSetSpec) *v1alpha1.ShortLinkSet {
	set := &v1alpha1.ShortLinkSet{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Spec: spec}
	Check(c.Client.Create(context.Background(), set))
	return set
}

// RefreshSet reads a set again, in place.
func (c *Cluster) RefreshSet(set *v1alpha1.ShortLinkSet) *v1alpha1.ShortLinkSet {
	return refresh(c, set)
}

// EditSet changes a set's spec.
func (c *Cluster) EditSet(set *v1alpha1.ShortLinkSet, change func(*v1alpha1.ShortLinkSetSpec)) *v1alpha1.ShortLinkSet {
	return edit(c, set, func() { change(&set.Spec) })
}

// AwaitSet waits until the Ready condition gives a reason for the set's present spec.
func (c *Cluster) AwaitSet(set *v1alpha1.ShortLinkSet, reason string) *v1alpha1.ShortLinkSet {
	Await(set.Name+" to be "+reason, func() error {
		c.RefreshSet(set)
		if standing := model.StandingOf(&set.Status.Observed, set.Generation); standing.Reason != reason {
			return fmt.Errorf("it is %q: %v", standing.Reason, standing.Problems)
		}
		return nil
	})
	return set
}

// SetClicks returns the count in a set's status.
func (c *Cluster) SetClicks(set *v1alpha1.ShortLinkSet) int64 { return c.RefreshSet(set).Status.Clicks }

// SetWrites is StatusWrites for sets.
func (c *Cluster) SetWrites() int { return c.statusWrites("shortlinksets") }

// SetConflicts counts those of SetWrites that failed with a conflict.
func (c *Cluster) SetConflicts() int { return c.statusWrites("shortlinksets", `code="409"`) }
