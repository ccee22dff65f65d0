package acceptance

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

var _ = Describe("Ready", func() {
	followers := func() string { return redis.Do("HLEN", "{shortlink}:followers") }
	// join starts a redirector beside the suite's.
	join := func(redisURL string) *rig.Redirector {
		cluster.Publish(ns, "first", spec{URL: "https://example.org/"})
		Eventually(followers).Should(Equal("1"))
		joined := parts.StartRedirector(redisURL).AwaitReady()
		Eventually(followers).Should(Equal("2"))
		return joined
	}

	It("waits for a redirector that is far from Redis", func() {
		proxy := parts.StartProxy(redis)
		far := join(proxy.URL)
		defer far.Stop()
		proxy.Delay(150 * time.Millisecond)
		for i := range 3 {
			l := cluster.Publish(ns, fmt.Sprint("link-", i), spec{URL: "https://example.org/old"})
			Expect(far.Head(l.Status.Code)).To(redirectTo("https://example.org/old"))
			cluster.AwaitReason(cluster.Edit(l, func(s *spec) { s.URL = "https://example.org/new" }), v1alpha1.ReasonPublished)
			Expect(far.Head(l.Status.Code)).To(redirectTo("https://example.org/new"))
		}
	})

	It("does not wait for a redirector that has stopped", func() {
		Expect(join(redis.URL()).Stop()).To(BeZero())
		Expect(followers()).To(Equal("1"))
	})

	It("waits only once for a redirector that was killed", func() {
		join(redis.URL()).Kill()
		cluster.Publish(ns, "link", spec{URL: "https://example.org/"})
		Expect(followers()).To(Equal("1"))
	})
})
