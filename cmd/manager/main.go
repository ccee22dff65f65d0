// The manager publishes ShortLinks to Redis.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"shortlink.dev/shortlink/controllers"
	"shortlink.dev/shortlink/internal/apiserver"
	"shortlink.dev/shortlink/internal/install"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/program"
	"shortlink.dev/shortlink/internal/routes"
	"shortlink.dev/shortlink/internal/store"
)

var (
	flags                 = program.NewFlags("manager", "publishes ShortLinks to Redis")
	redisURL, redisPrefix = program.RedisFlags(flags)

	baseURL   = flags.String("base-url", "", "the address of the default domain, such as https://s.example.com")
	ownerID   = flags.String("owner-id", "", "the id under which the Redis prefix is held (default: derived from the cluster)")
	namespace = flags.String("namespace", "",
		"the manager's own namespace, for its Secret, ConfigMaps and Lease (default: the pod's or the kubeconfig's)")
	kubeconfig    = flags.String("kubeconfig", "", "the cluster to manage (default: $KUBECONFIG, ~/.kube/config or the pod's own)")
	leaderElect   = flags.Bool("leader-elect", true, "wait for a Lease, so that several replicas can run")
	leaseDuration = flags.Duration("leader-elect-lease-duration", 15*time.Second, "how long a silent leader keeps the Lease")
	maxRetired    = flags.Uint("max-retired-paths", 50_000,
		"how many retired paths each namespace keeps; past it, its oldest unclicked ones are freed; 0 for no limit")
	redisSecret = flags.String("create-redis-secret", "",
		"only create this Secret and NAME-console with passwords for the bundled Redis, unless they exist, and exit")
	sharedKeySecret = flags.String("shared-key-secret", "", "at the start, create this Secret with a key for the redirectors, unless it exists")
	onlySecrets     = flags.Bool("only-create-secrets", false, "exit after creating the Secret that --shared-key-secret names")
	defaultDomain   = flags.String("apply-default-domain", "", "only give the ShortLinkDomain default this spec, in JSON, and exit")
	metricsAddr     = flags.String("metrics-bind-address", ":8080", "where to serve /metrics; 0 turns it off")
	probeAddr       = flags.String("health-probe-bind-address", ":8081", "where to serve /healthz and /readyz; 0 turns it off")

	routeParents = flags.String("http-route-parents", "",
		"keep an HTTPRoute for each host of the domains, with these parentRefs, as a JSON list; empty turns that off")
	routeService     = flags.String("http-route-service", "", "the redirector's Service in the manager's namespace, as NAME:PORT, for the HTTPRoutes")
	routeAnnotations = flags.String("http-route-annotations", "", "annotations for the HTTPRoutes, as a JSON object")
	routeOwnerRole   = flags.String("http-route-owner-role", "",
		"a Role in the manager's namespace whose deletion also deletes the HTTPRoutes (default: they are deleted with the Service)")
)

// These say how far the heap may grow between collections. Its peak sets the pod's size.
const (
	// With Go's default of 100%, a restart with 20,000 ShortLinks was a fifth quicker, but each link took 6.2 KiB in place of 3.75 KiB.
	gcPercent    = 20
	leastGarbage = 8 << 20
	// An entry of a set is small, but applying it makes as much garbage as applying a ShortLink. Without this allowance, the
	// collector took over half of a new leader's CPU among 1,000,000 entries.
	garbagePerItem = 80
)

func main() { program.Main(flags, run) }

// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=shortlink-system,resources=leases,verbs=create
// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=shortlink-system,resources=leases,resourceNames=shortlink-manager,verbs=get;update
// +kubebuilder:rbac:groups="",namespace=shortlink-system,resources=events,verbs=create;patch

func run(ctx context.Context) error {
	headroom := program.NewGCHeadroom(gcPercent, leastGarbage)
	options, err := parseOptions()
	if err != nil {
		return err
	}
	options.NoteSize = func(items int) { headroom.SetBytes(leastGarbage + garbagePerItem*uint64(items)) }
	if options.Store, err = store.Open(*redisURL, *redisPrefix); err != nil {
		return err
	}
	defer func() { _ = options.Store.Close() }()

	config, ownNamespace, err := linkclient.LoadConfig(*kubeconfig)
	if err != nil {
		return err
	}
	options.Namespace = cmp.Or(*namespace, ownNamespace)
	leaseConfig := rest.CopyConfig(config) // The Lease must be renewed even while other calls are held back.
	config.Wrap(apiserver.ObeyRetryAfter())
	var unready atomic.Pointer[error]
	unready.Store(new(errors.New("starting")))
	if err := serveAdmin(ctx, func() error { return *unready.Load() }); err != nil {
		return err
	}
	if err := apiserver.Await(ctx, config, func(cause error) { unready.Store(&cause) }); err != nil {
		return unlessStopped(ctx, err)
	}
	secrets := install.Secrets{Redis: *redisSecret, SharedKey: *sharedKeySecret}
	if err := secrets.Create(ctx, config, options.Namespace); err != nil || exitsAfterSecrets() {
		return err
	}
	if *defaultDomain != "" {
		return install.ApplyDefaultDomain(ctx, config, *defaultDomain)
	}
	caching, err := controllers.CacheOptions(config, options.Namespace)
	if err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(config, ctrl.Options{
		Scheme:                        controllers.NewScheme(),
		Cache:                         caching,
		Metrics:                       metricsserver.Options{BindAddress: "0"}, // serveAdmin serves them.
		LeaderElection:                *leaderElect,
		LeaderElectionConfig:          leaseConfig,
		LeaderElectionID:              "shortlink-manager",
		LeaderElectionNamespace:       options.Namespace,
		LeaderElectionReleaseOnCancel: true,
		LeaseDuration:                 leaseDuration,
		RenewDeadline:                 new(*leaseDuration * 2 / 3),
		RetryPeriod:                   new(*leaseDuration * 2 / 15),
	})
	if err != nil {
		return fmt.Errorf("making the manager: %w", err)
	}
	if err := controllers.Setup(ctx, mgr, options); err != nil {
		return fmt.Errorf("setting up the controllers: %w", err)
	}
	unready.Store(new(error))
	return mgr.Start(ctx)
}

func exitsAfterSecrets() bool { return *onlySecrets || *redisSecret != "" }

// parseOptions checks the flags that need no server.
func parseOptions() (options controllers.Options, err error) {
	options = controllers.Options{OwnerID: *ownerID, MaxRetiredPaths: int(*maxRetired)}
	if *baseURL != "" {
		base, err := link.ParseBaseURL(*baseURL)
		if err != nil {
			return options, fmt.Errorf("--base-url: %w", err)
		}
		options.BaseURL = &base
	}
	options.Routes, err = routes.Flags{Parents: *routeParents, Service: *routeService, Annotations: *routeAnnotations, OwnerRole: *routeOwnerRole}.Parse()
	return options, err
}

func unlessStopped(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil
	}
	return err
}
