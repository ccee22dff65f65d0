// Package controllers contains the manager's reconcilers. They pass objects to the publisher, and write the outcomes into the
// objects' statuses.
package controllers

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/author"
	"shortlink.dev/shortlink/internal/durable"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/publish"
	"shortlink.dev/shortlink/internal/routes"
	"shortlink.dev/shortlink/internal/stats"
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
	// MaxRetiredPaths limits the retired paths of each namespace. Zero means no limit.
	MaxRetiredPaths int
	// NoteSize is told from time to time how many items the leader has in memory, or is about to load.
	NoteSize func(items int)
	// Routes is nil if the manager does not manage HTTPRoutes.
	Routes *routes.Config
}

// Setup adds every controller to a manager. They run only on the leader.
func Setup(ctx context.Context, mgr ctrl.Manager, options Options) error {
	uncached, err := linkclient.NewClient(mgr.GetConfig())
	if err != nil {
		return err
	}
	wall := clock.RealClock{}
	events := mgr.GetEventRecorder("shortlink-manager")
	api := durable.API{Reader: mgr.GetAPIReader(), Writer: mgr.GetClient(), Namespace: options.Namespace}
	secret := durable.NewSecret(api, options.OwnerID, wall)
	tallies := stats.NewTallies()

	statuses := statusWriter{client: mgr.GetClient(), events: events}
	links := &linkReconciler{
		client:    mgr.GetClient(),
		uncached:  mgr.GetAPIReader(),
		statuses:  statuses,
		events:    events,
		tallies:   tallies,
		authorKey: func() author.SigningKey { return author.NewSigningKey(secret.State().Key) },
		clock:     wall,
		edits:     newEditTimer(v1alpha1.KindShortLink, wall),
	}
	domains := &domainReconciler{statuses: statuses, routesOff: options.Routes == nil}
	httpRoutes := &routeReconciler{statuses: statuses}
	sets := &setReconciler{client: mgr.GetClient(), uncached: uncached, statuses: statuses, edits: newEditTimer(v1alpha1.KindShortLinkSet, wall)}
	evictions := &evictionEvents{events: events, limit: options.MaxRetiredPaths, clock: wall, last: map[string]time.Time{}}
	publisher := publish.New(publish.Options{
		BaseURL:  options.BaseURL,
		Tallies:  tallies,
		Clock:    wall,
		WakeLink: links.wakeups.addLink,
		WakeSets: sets.wake,
		WakeDomains: func() {
			domains.wake()
			httpRoutes.wake()
		},
		Log:             mgr.GetLogger().WithName("paths"),
		MaxRetiredPaths: options.MaxRetiredPaths,
		Evicted:         evictions.record,
		CachedLink:      links.cached,
		CachedSets: func(ctx context.Context) ([]metav1.PartialObjectMetadata, error) {
			return sets.list(ctx, metav1.NamespaceAll)
		},
		NoteSize: options.NoteSize,
	})
	links.publisher = publisher.Links
	sets.publisher = publisher.Sets
	domains.publisher = publisher.Domains
	source := &domainSource{uncached: mgr.GetAPIReader(), publisher: publisher.Domains}
	links.domains, sets.domains, domains.source = source, source, source
	httpRoutes.publisher, httpRoutes.source = publisher.Domains, source
	releases := &releaseReconciler{client: mgr.GetClient(), publisher: publisher}
	links.codes = publish.NewCodeIssuer(options.Store, secret, wall)

	collector := &stats.Collector{
		Store:   options.Store,
		Senders: durable.Senders{API: api},
		Tallies: tallies,
		Links:   publisher.Clicks,
		Epoch:   secret.Epoch,
		Clock:   wall,
	}
	return errors.Join(
		mgr.Add(secret),
		mgr.Add(publish.NewSyncer(publisher, options.Store, api, uncached, secret, mgr.GetLogger().WithName("redis"))),
		mgr.Add(collector),
		mgr.Add(&orphanReport{api: api, publisher: publisher, name: types.NamespacedName{Namespace: options.Namespace, Name: orphansName}}),
		mgr.Add(&linkMetrics{links: links, publisher: publisher, collector: collector}),
		links.setup(ctx, mgr),
		sets.setup(mgr),
		domains.setup(mgr),
		httpRoutes.setup(mgr, options),
		releases.setup(mgr),
	)
}
