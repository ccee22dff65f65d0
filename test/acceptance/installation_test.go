package acceptance

import (
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/model"
	"shortlink.dev/shortlink/internal/translate"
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
				host := rig.Must(url.Parse(l.Status.ShortURL)).Host
				g.Expect(from.Visit(rig.Request{
					Method: http.MethodHead,
					Host:   host,
					Target: "/" + l.Status.Code,
				})).To(redirectTo(translate.PublishedRoute(model.FromShortLink(&l)).Tagged(l.Status.TargetURL)))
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

	It("has the REST API take back a link that no manager publishes", func() {
		api := own.StartAPI(cluster, "--timeout=2s")
		Expect(newCaller(api, cluster, "default").shorten(`"url": "https://example.org/"`)).
			To(And(haveStatus(http.StatusServiceUnavailable), HaveField("Error", ContainSubstring("No manager"))))
		Expect(cluster.Links("default")).To(BeEmpty())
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
		rig.Run(cluster.Kubectl("wait", "sl,sls", "--all", "--for=condition=Ready"))
		for request, location := range map[*rig.Request]string{
			{Target: "/manual"}:              "https://kubernetes.io/docs/home/",
			{Host: "go", Target: "/pr/123"}:  "https://git.example.com/pull/123",
			{Host: "go", Target: "/payroll"}: "https://wiki.example.com/search?q=payroll",
			{Target: "/Pq7Zk2m", Header: header("User-Agent", "Mozilla/5.0 (iPhone)")}: "https://example.com/app/ios?utm_source=poster",
			{Target: "/preview/42?debug"}: "https://shop-pr-42-7f3a9c.preview.example.com/checkout?debug",
		} {
			request.Method = http.MethodHead
			Expect(redirector.Visit(*request)).To(redirectTo(location))
		}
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
		manager = own.StartManager(cluster, redis.URL())
		expectAllServed(Default, own.StartRedirector(redis.URL()).AwaitReady())
	})

	It("opens and ends a link on the second with the manager down, and status follows", func() {
		starts := time.Now().Truncate(time.Second).Add(3 * time.Second)
		ends := starts.Add(2 * time.Second)
		l := cluster.Create("default", "timed", spec{URL: "https://example.org/", StartsAt: &metav1.Time{Time: starts}, ExpiresAt: &metav1.Time{Time: ends}})
		Eventually(func() string { return cluster.Refresh(l).Status.Code }).ShouldNot(BeEmpty())
		manager.Kill()
		statusAt := func(at time.Time) int {
			switch {
			case at.Before(starts):
				return http.StatusNotFound
			case at.Before(ends):
				return http.StatusFound
			}
			return http.StatusGone
		}
		Consistently(func(g Gomega) {
			before := statusAt(time.Now())
			g.Expect(redirector.Head(l.Status.Code).Status).To(BeElementOf(before, statusAt(time.Now())))
		}, time.Until(ends)+300*time.Millisecond).Should(Succeed())
		manager.Start()
		cluster.AwaitReason(l, v1alpha1.ReasonExpired)
	})

	It("lets a ShortLinkDomain named default replace --base-url, and keeps to it once it is deleted", func() {
		l := rig.NewLink("default", "docs", spec{})
		shortURL := func() string { return cluster.Refresh(l).Status.ShortURL }
		domain := cluster.CreateDomain("default", v1alpha1.ShortLinkDomainSpec{BaseURL: "https://short.example.org/"})
		Eventually(shortURL).Should(Equal("https://short.example.org/docs"))
		cluster.Delete(domain)
		late := cluster.AwaitReason(cluster.Create("default", "late", spec{URL: "https://example.org/"}), v1alpha1.ReasonDomainNotFound)
		Expect(shortURL()).To(Equal("https://short.example.org/docs"))
		cluster.CreateDomain("default", v1alpha1.ShortLinkDomainSpec{BaseURL: rig.BaseURL})
		cluster.AwaitReason(late, v1alpha1.ReasonPublished)
		Eventually(shortURL).Should(Equal(rig.BaseURL + "/docs"))
	})

	It("builds on its own status write while its cache has not seen that write", func() {
		Expect(manager.Stop()).To(BeZero())
		// Only the new link's status has its short URL.
		lagging := own.StartManager(cluster, redis.URL(), "--kubeconfig", own.StartStallingProxy(cluster, rig.BaseURL+"/lagging"))
		l := cluster.Publish("default", "lagging", spec{URL: "https://example.org/", Slug: "lagging"})

		// From the cache's copy, the write that reports this click would get a conflict.
		Expect(redirector.Get("lagging")).To(redirectTo("https://example.org/"))
		Eventually(cluster.Clicks).WithArguments(l).Should(BeEquivalentTo(1))

		Expect(lagging.Stop()).To(BeZero())
		manager.Start()
	})

	It("spends a fixed budget of writes on clicks", func() {
		var links []*v1alpha1.ShortLink
		for i := range 100 {
			links = append(links, cluster.Create("default", fmt.Sprint("busy-", i), spec{URL: numberedURL(i)}))
		}
		for _, l := range links {
			cluster.AwaitReason(l, v1alpha1.ReasonPublished)
		}
		before, started := cluster.StatusWrites(), time.Now()
		for _, l := range links {
			Expect(redirector.Get(l.Status.Code)).To(haveStatus(http.StatusFound))
		}
		Expect(redirector.Stop()).To(BeZero())
		Eventually(func(g Gomega) {
			Expect(cluster.StatusWrites() - before).To(BeNumerically("<=", 25+10*time.Since(started).Seconds()))
			for _, l := range links {
				g.Expect(cluster.Clicks(l)).To(BeEquivalentTo(1))
			}
		}, time.Minute, 500*time.Millisecond).Should(Succeed())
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
