package acceptance

import (
	"fmt"
	"net/http"
	"os/exec"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

// These count writes and stop parts, so they have an installation to themselves.
var _ = Describe("an installation", Ordered, func() {
	var (
		own        *rig.Rig
		redis      *rig.Redis
		cluster    *rig.Cluster
		manager    *rig.Manager
		redirector *rig.Redirector
	)
	expectAllServed := func(g Gomega, from *rig.Redirector) {
		for _, l := range cluster.Links("default") {
			if rig.Ready(&l).Reason == v1alpha1.ReasonPublished {
				g.Expect(from.Get(l.Status.Code)).To(redirectTo(l.Spec.URL))
			}
		}
	}

	BeforeAll(func() {
		own = rig.New(parts.Programs)
		DeferCleanup(own.Close)
		redis, cluster = own.StartRedis(), own.StartCluster()
		redirector = own.StartRedirector(redis.URL())
	})
	AfterEach(func() { Expect(own.Faults()).To(Succeed()) })

	It("is not ready, and gives no 404, before a manager has sealed Redis", func() {
		Consistently(redirector.Ready).ShouldNot(Succeed())
		Expect(redirector.Get("anything")).To(haveStatus(http.StatusServiceUnavailable))
	})

	It("makes links wait for a base URL", func() {
		manager = own.StartManager(cluster, redis.URL(), "--base-url=")
		l := cluster.AwaitReason(cluster.Create("default", "early", spec{URL: "https://example.org/"}), v1alpha1.ReasonDomainNotFound)
		Expect(manager.Stop()).To(BeZero())
		manager = own.StartManager(cluster, redis.URL(), "--leader-elect")
		cluster.AwaitReason(l, v1alpha1.ReasonPublished)
		Expect(rig.Probe(manager.ProbeAddr, "/readyz")).To(Succeed())
		Eventually(redirector.Ready).Should(Succeed())
	})

	It("serves the samples after kubectl apply", func() {
		rig.Run(cluster.Kubectl("apply", "-k", rig.Path("config", "samples")))
		rig.Run(cluster.Kubectl("wait", "sl", "--all", "--for=condition=Ready"))
		Expect(redirector.Get("manual")).To(redirectTo("https://kubernetes.io/docs/home/"))
	})

	It("writes once for a new link, and not at all at a restart", func() {
		before := cluster.StatusWrites()
		for i := range 20 {
			cluster.Publish("default", fmt.Sprint("link-", i), spec{URL: numberedURL(i)})
		}
		Eventually(cluster.StatusWrites).Should(Equal(before + 20))
		Expect(manager.Stop()).To(BeZero())
		manager.Start()
		cluster.Publish("default", "after-restart", spec{URL: "https://example.org/"})
		Eventually(cluster.StatusWrites).Should(Equal(before + 21))
		Consistently(cluster.StatusWrites).Should(Equal(before + 21))
	})

	It("gives no wrong answer after FLUSHALL, and refills Redis with the same codes", func() {
		before := cluster.StatusWrites()
		redis.Do("FLUSHALL")
		Consistently(expectAllServed, "2s").WithArguments(redirector).Should(Succeed())
		expectAllServed(Default, own.StartRedirector(redis.URL()).AwaitReady())
		Expect(cluster.StatusWrites()).To(Equal(before))
	})

	It("refills Redis from statuses when the manager was lost too", func() {
		manager.Kill()
		redis.Do("FLUSHALL")
		Consistently(expectAllServed).WithArguments(redirector).Should(Succeed())
		own.StartManager(cluster, redis.URL())
		expectAllServed(Default, own.StartRedirector(redis.URL()).AwaitReady())
	})

	DescribeTable("refuses bad flags, naming the cause and never the password", func(program, flag, cause string) {
		output, err := exec.Command(parts.Programs+program, flag).CombinedOutput()
		Expect(err).To(HaveOccurred())
		Expect(string(output)).To(And(ContainSubstring(cause), Not(ContainSubstring("hunter2"))))
	},
		EntryDescription("%[1]s %[2]s"),
		Entry(nil, "redirector", "--redis-url=redis://:hunter2%@localhost", "--redis-url"),
		Entry(nil, "redirector", "--redis-url=redis://:12/hunter2@localhost", "--redis-url"),
		Entry(nil, "redirector", "--redis-url=localhost:6379", "--redis-url"),
		Entry(nil, "redirector", "--redis-prefix=a}b", "--redis-prefix"),
		Entry(nil, "manager", "--base-url=s.example.com", "start with a scheme"),
		Entry(nil, "manager", "--base-url=https://example.com/s", "no path"),
	)
})
