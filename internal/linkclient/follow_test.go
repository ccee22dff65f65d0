package linkclient_test

import (
	"context"
	"iter"
	"maps"
	"net/http"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/test/rig"
)

const oldURL, newURL = "https://example.com/old", "https://example.com/new"

type urlsByName = map[string]v1alpha1.URL

// urlStore keeps the URL of each link.
type urlStore struct {
	mu   sync.Mutex
	urls urlsByName
}

func (s *urlStore) Replace(all iter.Seq2[client.ObjectKey, v1alpha1.URL]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.urls = urlsByName{}
	for key, url := range all {
		s.urls[key.Name] = url
	}
}

func (s *urlStore) Put(key client.ObjectKey, url v1alpha1.URL) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.urls[key.Name] = url
}

func (s *urlStore) Remove(key client.ObjectKey) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.urls, key.Name)
}

func (s *urlStore) all() urlsByName {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.urls)
}

// follow follows a namespace's links. The channel gets the error with which that ends.
func follow(ctx context.Context, config *rest.Config, namespace string) (*urlStore, <-chan error) {
	store, ended := &urlStore{}, make(chan error, 1)
	urlOf := func(object client.Object) v1alpha1.URL { return object.(*v1alpha1.ShortLink).Spec.URL }
	go func() {
		ended <- linkclient.Follow(ctx, rig.Must(linkclient.NewClient(config)), &v1alpha1.ShortLinkList{}, namespace, urlOf, store)
	}()
	return store, ended
}

func newGomega(t *testing.T) *WithT {
	g := NewWithT(t)
	g.SetDefaultEventuallyTimeout(30 * time.Second)
	return g
}

func TestFollowKeepsUpWithOneNamespaceUntilItIsStopped(t *testing.T) {
	g, namespace := newGomega(t), cluster.NewNamespace()
	changed, deleted := cluster.Create(namespace, "changed", v1alpha1.ShortLinkSpec{URL: oldURL}), cluster.Create(namespace, "deleted", v1alpha1.ShortLinkSpec{URL: oldURL})
	ctx, stop := context.WithCancel(t.Context())
	store, ended := follow(ctx, cluster.Config, namespace)
	g.Eventually(store.all).Should(Equal(urlsByName{"changed": oldURL, "deleted": oldURL}))

	cluster.Create(cluster.NewNamespace(), "elsewhere", v1alpha1.ShortLinkSpec{URL: oldURL})
	cluster.Edit(changed, func(spec *v1alpha1.ShortLinkSpec) { spec.URL = newURL })
	cluster.Delete(deleted)
	cluster.Create(namespace, "created", v1alpha1.ShortLinkSpec{URL: newURL})
	g.Eventually(store.all).Should(Equal(urlsByName{"changed": newURL, "created": newURL}))

	stop()
	g.Eventually(ended).Should(Receive(MatchError(context.Canceled)))
}

func TestFollowSurvivesARestartOfTheAPIServerAndDropsWhatWasDeletedMeanwhile(t *testing.T) {
	g, namespace := newGomega(t), cluster.NewNamespace()
	cluster.Create(namespace, "kept", v1alpha1.ShortLinkSpec{URL: oldURL})
	deleted := cluster.Create(namespace, "deleted", v1alpha1.ShortLinkSpec{URL: oldURL})
	// The follower stays cut off after the restart, as if a load balancer were slow to notice it.
	var cutOff atomic.Bool
	var failedCalls atomic.Int64
	config := rest.CopyConfig(cluster.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return promhttp.RoundTripperFunc(func(request *http.Request) (*http.Response, error) {
			if cutOff.Load() {
				failedCalls.Add(1)
				return nil, syscall.EHOSTUNREACH
			}
			return next.RoundTrip(request)
		})
	})
	store, ended := follow(t.Context(), config, namespace)
	g.Eventually(store.all).Should(HaveLen(2))

	cutOff.Store(true)
	cluster.WithoutAPIServer(func() {})
	cluster.Delete(deleted)
	cluster.Create(namespace, "created", v1alpha1.ShortLinkSpec{URL: newURL})
	g.Eventually(failedCalls.Load).Should(BeNumerically(">", 0))
	g.Expect(ended).NotTo(Receive())
	g.Expect(store.all()).To(Equal(urlsByName{"kept": oldURL, "deleted": oldURL}))

	cutOff.Store(false)
	g.Eventually(store.all).Should(Equal(urlsByName{"kept": oldURL, "created": newURL}))
	g.Expect(ended).NotTo(Receive())
}

func TestFollowFailsIfItMayNotListOrCannotReachTheServerAtFirst(t *testing.T) {
	g := newGomega(t)
	stranger := rest.CopyConfig(cluster.Config)
	stranger.Impersonate.UserName = "stranger"

	_, ended := follow(t.Context(), stranger, "default")
	g.Eventually(ended).Should(Receive(Satisfy(apierrors.IsForbidden)))
	_, ended = follow(t.Context(), &rest.Config{Host: "http://" + rig.Loopback(rig.FreePort())}, "default")
	g.Eventually(ended).Should(Receive(MatchError(syscall.ECONNREFUSED)))
}
