package backup

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/test/rig"
)

type spec = v1alpha1.ShortLinkSpec

// The tests share two API servers, and empty them in between.
var home, rebuilt *rig.Cluster

func TestMain(m *testing.M) {
	parts := rig.New("")
	defer parts.Close()
	home, rebuilt = parts.StartCluster(), parts.StartCluster()
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(20 * time.Millisecond)
	m.Run()
}

// fixture is an installation in the home cluster, with its manager in the namespace default.
type fixture struct {
	*WithT
	*rig.Rig
	ctx      context.Context
	redis    *rig.Redis
	manager  *rig.Manager
	team     string
	path     string
	warnings []string
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{WithT: NewWithT(t), Rig: rig.New(rig.Build()), ctx: t.Context(), team: home.NewNamespace()}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(f.Logs(8))
		}
		f.Close()
		for _, c := range []*rig.Cluster{home, rebuilt} {
			rig.Run(c.Kubectl("delete", "shortlinks,shortlinksets,shortlinkdomains,secrets,configmaps,ingresses", "-A", "--all", "--wait=false"))
		}
	})
	f.path = filepath.Join(f.Dir, "links.backup")
	f.redis = f.StartRedis()
	f.manager = f.StartManager(home, f.redis.URL())
	return f
}

func (f *fixture) observer() Observer {
	return Observer{Progress: func(int, int) {}, Warn: func(message string) { f.warnings = append(f.warnings, message) }}
}

// clientOf returns a client that calls a function before each request. An error from it fails the request.
func clientOf(cluster *rig.Cluster, before func(*http.Request) error) *linkclient.Client {
	config := rest.CopyConfig(cluster.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return promhttp.RoundTripperFunc(func(request *http.Request) (*http.Response, error) {
			if err := before(request); err != nil {
				return nil, err
			}
			return next.RoundTrip(request)
		})
	})
	return rig.Must(linkclient.NewClient(config))
}

func always(*http.Request) error { return nil }

func readOnly(request *http.Request) error {
	if request.Method != http.MethodGet {
		return errors.New("nothing may be written")
	}
	return nil
}

func (f *fixture) save() Counts {
	return rig.Must(Save(f.ctx, clientOf(home, readOnly), "default", f.path, f.observer()))
}

func (f *fixture) restoreWith(api *linkclient.Client, options Options) (RestoreReport, error) {
	options.Observer = f.observer()
	return Restore(f.ctx, api, rig.Must(Open(bytes.NewReader(rig.Must(os.ReadFile(f.path))))), options)
}

func (f *fixture) restore() (RestoreReport, error) {
	return f.restoreWith(clientOf(rebuilt, always), Options{})
}

// startRebuilt starts the rebuilt cluster's manager on an empty Redis, and returns it with a redirector that has its first table.
func (f *fixture) startRebuilt(flags ...string) (*rig.Manager, *rig.Redirector) {
	redis := f.StartRedis()
	return f.StartManager(rebuilt, redis.URL(), flags...), f.StartRedirector(redis.URL()).AwaitReady()
}

// publish creates a link with its name as its slug.
func (f *fixture) publish(name string) *v1alpha1.ShortLink {
	return home.Publish(f.team, name, spec{URL: v1alpha1.URL("https://example.org/" + name), Slug: v1alpha1.Path(name)})
}

// retire publishes a link, deletes it, and waits until its paths are retired.
func (f *fixture) retire(name string) *v1alpha1.ShortLink {
	l := f.publish(name)
	home.Delete(l)
	f.Eventually(f.StartRedirector(f.redis.URL()).AwaitReady().Head).WithArguments(name).Should(HaveField("Status", http.StatusGone))
	return l
}

func inRebuilt(l *v1alpha1.ShortLink) *v1alpha1.ShortLink { return rebuilt.Refresh(l.DeepCopy()) }

func createNamespace(cluster *rig.Cluster, name string, labels map[string]string) {
	rig.Check(cluster.Client.Create(context.Background(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}}))
}

func leadTo(target string) OmegaMatcher { return HaveField("Location", target) }
