package acceptance

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

var _ = Describe("clicks", func() {
	var fleet []*rig.Redirector
	BeforeEach(func() {
		fleet = []*rig.Redirector{redirector, parts.StartRedirector(redis.URL()).AwaitReady(), parts.StartRedirector(redis.URL()).AwaitReady()}
		DeferCleanup(fleet[1].Kill)
		DeferCleanup(fleet[2].Kill)
	})

	It("are summed across redirectors and a graceful stop, and broken down", func() {
		l := cluster.Publish(ns, "link", spec{URL: "https://example.org/", Slug: "Counted"})
		phone := header("User-Agent", "Mozilla/5.0 (iPhone)", "Referer", "https://me:secret@News.example:8443/private?id=1")
		for i, d := range fleet {
			d.Visit(rig.Request{Target: "/counted", Header: phone})
			d.Get("counted+")
			d.Get("counted.qr")
			for site := range 3 {
				d.Visit(rig.Request{Target: "/" + l.Status.Code, Header: header("Referer", fmt.Sprintf("https://site-%d-%d.example/", i, site))})
			}
		}
		Expect(fleet[2].Stop()).To(BeZero())
		Eventually(cluster.Clicks).WithArguments(l).Should(BeEquivalentTo(12))

		traffic, counted := l.Status.Traffic, int64(0)
		Expect(traffic.Paths).To(Equal([]v1alpha1.Count{{Name: l.Status.Code, Clicks: 9}, {Name: "Counted", Clicks: 3}}))
		Expect(traffic.Platforms).To(Equal([]v1alpha1.Count{{Name: "Other", Clicks: 9}, {Name: "iOS", Clicks: 3}}))
		Expect(traffic.Referrers).To(And(HaveLen(5), ContainElement(v1alpha1.Count{Name: "news.example", Clicks: 3})))
		for _, day := range traffic.Days {
			Expect(time.Parse(time.DateOnly, day.Date)).To(BeTemporally("~", time.Now(), 25*time.Hour))
			counted += day.Clicks
		}
		Expect(counted).To(BeEquivalentTo(12))
	})

	It("admit exactly 100 of 1,000 racing visitors, also after FLUSHALL, until the limit is raised", func() {
		l := cluster.Publish(ns, "link", spec{URL: "https://example.org/", MaxClicks: 100})
		var racing sync.WaitGroup
		statuses := make([]int, 1000)
		for i := range statuses {
			racing.Go(func() {
				defer GinkgoRecover()
				statuses[i] = fleet[i%3].Get(l.Status.Code).Status
			})
		}
		racing.Wait()
		counts := map[int]int{}
		for _, status := range statuses {
			counts[status]++
		}
		Expect(counts).To(Equal(map[int]int{http.StatusFound: 100, http.StatusGone: 900}))
		cluster.AwaitReason(l, v1alpha1.ReasonUsedUp)
		Eventually(func() []v1alpha1.Count { return cluster.Refresh(l).Status.Traffic.Paths }).Should(ConsistOf(HaveField("Clicks", int64(100))))
		Expect(l.Status.Clicks).To(BeEquivalentTo(100))

		redis.Do("FLUSHALL")
		fresh := parts.StartRedirector(redis.URL())
		DeferCleanup(fresh.Kill)
		for _, d := range []*rig.Redirector{redirector, fresh.AwaitReady(), redirector} {
			Expect(d.Get(l.Status.Code)).To(haveStatus(http.StatusGone))
		}
		cluster.AwaitReason(cluster.Edit(l, func(s *spec) { s.MaxClicks = 101 }), v1alpha1.ReasonPublished)
		Eventually(visiting(l.Status.Code)).Should(redirectTo("https://example.org/"))
		Expect(redirector.Get(l.Status.Code)).To(haveStatus(http.StatusGone))
	})

	It("and misses cost no Redis call each", func() {
		l := cluster.Publish(ns, "link", spec{URL: "https://example.org/"})
		commands := func() (count int) {
			_, stat, _ := strings.Cut(redis.Do("INFO", "stats"), "total_commands_processed:")
			rig.Must(fmt.Sscan(stat, &count))
			return count
		}
		before := commands()
		for i := range 2000 {
			Expect(redirector.Get(l.Status.Code)).To(haveStatus(http.StatusFound))
			Expect(redirector.Get(fmt.Sprint("unknown-", i))).To(haveStatus(http.StatusNotFound))
		}
		Expect(commands() - before).To(BeNumerically("<", 1000))
	})

	It("are split by a percent rule", func() {
		l := cluster.Publish(ns, "link", spec{URL: "https://example.org/a", Rules: []v1alpha1.Rule{
			{Match: v1alpha1.Match{Percent: new(int32(25))}, URL: "https://example.org/b"},
		}})
		counts := map[string]int{}
		for range 1000 {
			counts[redirector.Head(l.Status.Code).Location]++
		}
		Expect(counts).To(HaveKeyWithValue("https://example.org/b", BeNumerically("~", 250, 100))) // Seven standard deviations.
	})
})
