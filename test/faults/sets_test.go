//go:build faults

package faults

import (
	"context"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

var _ = Describe("a set", func() {
	var (
		in         *installation
		set, rival *v1alpha1.ShortLinkSet
	)
	createSet := func(on *rig.Cluster, namespace string, entries ...v1alpha1.Entry) *v1alpha1.ShortLinkSet {
		created := on.CreateSet(namespace, "set", v1alpha1.ShortLinkSetSpec{Links: entries})
		DeferCleanup(func() { rig.Check(client.IgnoreNotFound(on.Client.Delete(context.Background(), created))) })
		return created
	}
	entries := []v1alpha1.Entry{{Code: "eNtry", Slug: "entry", URL: "https://example.org/entry"}, {Pattern: "/below/{x}", URL: "https://example.org/{x}"}}
	expectServed := func() {
		GinkgoHelper()
		fresh := parts.StartRedirector(in.redirectors).AwaitReady()
		for _, redirector := range []*rig.Redirector{in.redirector, fresh} {
			Expect(redirector.Head("entry").Location).To(Equal("https://example.org/entry"))
			Expect(redirector.Head("below/a").Location).To(Equal("https://example.org/a"))
		}
	}
	BeforeEach(func() {
		in = install()
		// Its namespace sorts last, so that the rival is restored first.
		set = cluster.AwaitSet(createSet(cluster, "kube-system", entries...), v1alpha1.ReasonPublished)
		rival = cluster.AwaitSet(createSet(cluster, "kube-public", v1alpha1.Entry{Slug: "below/a", URL: "https://example.net/"}), v1alpha1.ReasonPathConflict)
	})

	It("is rebuilt from its status, clicks too, with no write", func() {
		for _, path := range []string{"entry", "below/a", "below/b"} {
			in.redirector.Get(path)
		}
		Eventually(cluster.SetClicks).WithArguments(set).Should(BeEquivalentTo(3))
		writes := cluster.SetWrites()
		By("a restart that replays the clicks")
		in.manager.Kill()
		in.manager.Start()
		in.expectHealed()
		By("a loss of all but the objects")
		in.manager.Kill()
		in.redis.Do("FLUSHALL")
		deletePages()
		in.manager.Start()
		in.expectHealed()
		expectServed()
		Consistently(cluster.SetWrites).Should(Equal(writes))
		in.redirector.Get("eNtry")
		Eventually(cluster.SetClicks).WithArguments(set).Should(BeEquivalentTo(4))
	})

	It("is retired if it is deleted while no manager runs and all memory is lost", func() {
		in.manager.Stop()
		cluster.Delete(set)
		in.redis.Do("FLUSHALL")
		in.manager.Start()
		in.expectHealed()
		Eventually(in.redirector.Head).WithArguments("entry").Should(HaveField("Status", http.StatusGone))
		in.manager.Stop()
		in.redis.Do("FLUSHALL")
		deletePages()
		in.manager.Start()
		in.expectHealed()
		Expect(in.redirector.Head("below/a")).To(HaveField("Status", http.StatusGone))
		cluster.AwaitSet(rival, v1alpha1.ReasonPathConflict)
	})

	It("says that Redis is away, and is published when it is back", func() {
		in.redis.Stop()
		cluster.EditSet(set, func(s *v1alpha1.ShortLinkSetSpec) {
			s.Links = append(s.Links, v1alpha1.Entry{Slug: "later", URL: "https://example.org/later"})
		})
		cluster.AwaitSet(set, v1alpha1.ReasonRedisUnavailable)
		in.redis.Start()
		cluster.AwaitSet(set, v1alpha1.ReasonPublished)
		Expect(set.Status.Served).To(BeEquivalentTo(3))
		Eventually(in.redirector.Head).WithArguments("later").Should(HaveField("Status", http.StatusFound))
		expectServed()
	})

	It("is served as an orphan in a rebuilt cluster, until it is applied there", func() {
		owner := in.redis.Do("HGET", tableKey, "owner")
		in.moveTo(spare, in.manager.Kill)
		parts.StartManager(spare, in.redis.URL(), "--owner-id="+owner)
		orphans := func() string {
			var report corev1.ConfigMap
			_ = spare.Client.Get(context.Background(), client.ObjectKey{Namespace: "default", Name: "shortlink-orphans"}, &report)
			return report.Data["links"]
		}
		Eventually(orphans).Should(ContainSubstring("kube-system/set:set 2 entries"))
		expectServed()
		spare.AwaitSet(createSet(spare, "kube-system", entries...), v1alpha1.ReasonPublished)
		Eventually(orphans).ShouldNot(ContainSubstring("kube-system"))
		expectServed()
	})
})
