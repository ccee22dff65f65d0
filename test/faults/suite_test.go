//go:build faults

// Package faults breaks real processes while links are written and visited, and checks every answer.
package faults

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

// healLimit is generous, since other suites may run beside this one. It is still shorter than the manager's audit, which would
// hide a failure to notice the fault. Each test reports how long healing took.
const healLimit = 20 * time.Second

const secondDomain, secondHost = "second", "second.example.com"

type spec = v1alpha1.ShortLinkSpec

var (
	programs string
	// The tests share two API servers, which are emptied in between. The spare plays a rebuilt or second cluster.
	cluster, spare *rig.Cluster
	// parts owns what one test starts.
	parts *rig.Rig
)

func TestFaults(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(30 * time.Second)
	SetDefaultEventuallyPollingInterval(20 * time.Millisecond)
	SetDefaultConsistentlyDuration(1500 * time.Millisecond)
	SetDefaultConsistentlyPollingInterval(50 * time.Millisecond)
	RunSpecs(t, "faults")
}

var _ = BeforeSuite(func() {
	programs = rig.Build()
	shared := rig.New(programs)
	DeferCleanup(shared.Close)
	cluster, spare = shared.StartCluster(), shared.StartCluster()
	for _, c := range []*rig.Cluster{cluster, spare} {
		c.CreateDomain(secondDomain, v1alpha1.ShortLinkDomainSpec{BaseURL: "https://" + secondHost})
	}
})

var _ = BeforeEach(func() {
	parts = rig.New(programs)
	DeferCleanup(func() {
		if CurrentSpecReport().Failed() {
			GinkgoWriter.Print(parts.Logs(15))
		}
		faults := parts.Faults()
		parts.Close()
		for _, c := range []*rig.Cluster{cluster, spare} {
			rig.Run(c.Kubectl("delete", "shortlinks,secrets,configmaps,leases", "--all", "--wait=false"))
		}
		Expect(faults).NotTo(HaveOccurred())
	})
})

// installation is a manager and a redirector under traffic.
type installation struct {
	*traffic
	redis       *rig.Redis
	proxy       *rig.Proxy
	manager     *rig.Manager
	redirectors string
	probes      int
}

// install starts an installation on a standalone Redis, which the manager reaches through a proxy.
func install(managerFlags ...string) *installation {
	redis := parts.StartRedis()
	proxy := parts.StartProxy(redis)
	in := installOn(proxy.URL, redis.URL(), managerFlags...)
	in.redis, in.proxy = redis, proxy
	return in
}

func installOn(managerURL, redirectorURL string, managerFlags ...string) *installation {
	in := &installation{redirectors: redirectorURL, manager: parts.StartManager(cluster, managerURL, managerFlags...)}
	in.traffic = startTraffic(cluster, parts.StartRedirector(redirectorURL).AwaitReady())
	return in
}

// probe creates a link that the traffic leaves alone.
func (in *installation) probe() *v1alpha1.ShortLink {
	in.probes++
	return in.add(fmt.Sprint("probe-", in.probes))
}

// expectHealed is called when a part has returned. It checks that links are published again in time.
func (in *installation) expectHealed() {
	GinkgoHelper()
	returned := time.Now()
	l := in.api().AwaitReason(in.probe(), v1alpha1.ReasonPublished)
	Eventually(in.redirector.Get).WithArguments(l.Status.Code).Should(HaveField("Status", http.StatusFound))
	took := time.Since(returned)
	AddReportEntry("healed in", took.Round(time.Millisecond), ReportEntryVisibilityFailureOrVerbose)
	Expect(took).To(BeNumerically("<", healLimit))
}

// finish checks that the installation heals, and that then an old and a new redirector both serve just what was written.
func (in *installation) finish() {
	GinkgoHelper()
	in.expectHealed()
	in.settle()
	in.expectServedBy(parts.StartRedirector(in.redirectors).AwaitReady())
}

// expectWaiting checks what a new link says while Redis cannot be written.
func (in *installation) expectWaiting(cause string) {
	GinkgoHelper()
	l := in.probe()
	Eventually(func() string { return rig.Ready(in.api().Refresh(l)).Message }).Should(ContainSubstring(cause))
	Expect(l.Status.Conditions).To(ConsistOf(HaveField("Reason", v1alpha1.ReasonRedisUnavailable)))
	Consistently(func() string { return in.api().Refresh(l).ResourceVersion }, "1s").Should(Equal(l.ResourceVersion))
}

func epochOf(redis *rig.Redis) string { return redis.Do("HGET", tableKey, "epoch") }

const tableKey = "{shortlink}:table"

func stateSecret(c *rig.Cluster) (*corev1.Secret, error) {
	secret := &corev1.Secret{}
	return secret, c.Client.Get(context.Background(), client.ObjectKey{Namespace: "default", Name: "shortlink-state"}, secret)
}
