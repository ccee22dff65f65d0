// Package controllers is the manager: it keeps Redis in line with the ShortLinks in the cluster.
//
// Reconcilers decide in a ledger held in memory (publisher.go). One goroutine copies the ledger to Redis
// (syncer.go), and rebuilds Redis after a loss (repair.go). A reconciler writes status only once its
// change is in Redis and the redirectors have it (followers.go).
package controllers

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/store"
)

// Options configures the controllers.
type Options struct {
	Store *store.Store
	// BaseURL defines the default domain; nil if there is none.
	BaseURL *link.Target
	// OwnerID is empty to keep the stored one or derive one from the cluster.
	OwnerID string
	// Namespace is the manager's own.
	Namespace string
}

// Setup adds every controller to a manager. All run on the leader alone.
func Setup(ctx context.Context, mgr ctrl.Manager, options Options) error {
	wall := clock.RealClock{}
	links := &linkReconciler{client: mgr.GetClient(), uncached: mgr.GetAPIReader(), events: mgr.GetEventRecorder("shortlink-manager"), clock: wall}
	publisher := newPublisher(links.enqueue)
	keeper := &keeper{
		reader: mgr.GetAPIReader(), writer: mgr.GetClient(), clock: wall, ownerID: options.OwnerID,
		name: types.NamespacedName{Namespace: options.Namespace, Name: stateSecretName},
	}
	links.publisher = publisher
	links.sequence = &sequence{store: options.Store, keeper: keeper, clock: wall, last: map[string]uint64{}}
	loader := &loader{reader: mgr.GetAPIReader(), store: options.Store, base: options.BaseURL, clock: wall}
	syncer := &syncer{
		store: options.Store, keeper: keeper, publisher: publisher, loader: loader, clock: wall,
		log: mgr.GetLogger().WithName("redis"),
	}
	orphanage := &orphanage{
		reader: mgr.GetAPIReader(), writer: mgr.GetClient(), publisher: publisher, clock: wall,
		name: types.NamespacedName{Namespace: options.Namespace, Name: orphansName},
	}
	collector := &collector{store: options.Store, keeper: keeper, publisher: publisher, clock: wall}
	domains := &domainReconciler{client: mgr.GetClient(), events: links.events, publisher: publisher, base: options.BaseURL}
	return errors.Join(mgr.Add(keeper), mgr.Add(syncer), mgr.Add(orphanage), mgr.Add(collector),
		mgr.Add(&census{cache: mgr.GetCache(), publisher: publisher}), links.setup(ctx, mgr), domains.setup(mgr))
}
