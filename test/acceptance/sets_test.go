package acceptance

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/test/rig"
)

type (
	entry   = v1alpha1.Entry
	setSpec = v1alpha1.ShortLinkSetSpec
)

func setIn(domain *v1alpha1.ShortLinkDomain, entries ...entry) setSpec {
	return setSpec{DomainRef: &v1alpha1.DomainRef{Name: domain.Name}, Links: entries}
}

func publishSet(name string, domain *v1alpha1.ShortLinkDomain, entries ...entry) *v1alpha1.ShortLinkSet {
	return cluster.AwaitSet(cluster.CreateSet(ns, name, setIn(domain, entries...)), v1alpha1.ReasonPublished)
}

func numberedEntries(count int) (entries []entry) {
	for i := range count {
		entries = append(entries, entry{Slug: fmt.Sprint("n", i), URL: string(numberedURL(i))})
	}
	return entries
}

// neverInterrupted visits a path all through a change, and expects one answer each time.
func neverInterrupted(host, path string, change func()) {
	GinkgoHelper()
	want := visit(host, path).Location
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	pace := time.NewTicker(time.Millisecond)
	defer pace.Stop()
	answers := make(chan rig.Reply, 1)
	go func() {
		reply := visit(host, path)
		for ctx.Err() == nil && reply.Location == want {
			<-pace.C
			reply = visit(host, path)
		}
		answers <- reply
	}()
	change()
	stop()
	Expect(want).NotTo(BeEmpty())
	Expect(<-answers).To(HaveField("Location", want))
}

var _ = Describe("a set", func() {
	var (
		domain *v1alpha1.ShortLinkDomain
		host   string
	)
	BeforeEach(func() {
		domain = publishDomain(domainSpec{AllowedTargetHosts: []string{"example.org"}})
		host = hostOf(domain)
	})
	click := func(path string, times int) {
		for range times {
			Expect(redirector.Visit(rig.Request{Host: host, Target: "/" + path})).To(haveStatus(http.StatusFound))
		}
	}
	user := func(args ...string) outcome { return plugin(cluster.Kubeconfig, "", append(args, "-n", ns)...) }

	It("costs one write, has a small status, and publishes only what an edit changes", func() {
		conflicts := cluster.SetConflicts()
		set := cluster.CreateSet(ns, "large", setIn(domain, numberedEntries(v1alpha1.MaxSetEntries)...))
		// The API server's count of writes would include those that report the clicks on earlier specs' sets.
		writes := rig.Must(cluster.Client.Watch(context.Background(), &v1alpha1.ShortLinkSetList{}, client.InNamespace(ns),
			&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: set.ResourceVersion}}))
		defer writes.Stop()
		expectHealth(set, status.InProgressStatus, "Progressing", "Waiting")
		Expect(user("wait").output()).To(ContainSubstring("entries: 5000"))
		expectHealth(cluster.RefreshSet(set), status.CurrentStatus, "Healthy", "published")
		Expect(visit(host, "N4999")).To(redirectTo(numberedURL(4999)))
		Expect(set.Status).To(And(HaveField("Total", BeEquivalentTo(5000)), HaveField("Served", BeEquivalentTo(5000))))
		Expect(len(rig.Must(json.Marshal(set.Status)))).To(BeNumerically("<", 500))
		Eventually(writes.ResultChan()).Should(Receive(HaveField("Type", watch.Modified)))
		Consistently(writes.ResultChan()).ShouldNot(Receive())
		Expect(cluster.SetConflicts()).To(Equal(conflicts))
		Expect(rig.Scrape(manager.MetricsAddr).Sum("shortlink_manager_set_entries", `state="served"`)).To(BeNumerically(">=", 5000))

		last := strings.Fields(redis.Do("XREVRANGE", "{shortlink}:changes", "+", "-", "COUNT", "1"))[0]
		cluster.AwaitSet(cluster.EditSet(set, func(s *setSpec) {
			s.Links[7].URL = "https://example.org/edited"
			slices.Reverse(s.Links)
		}), v1alpha1.ReasonPublished)
		Expect(visit(host, "n7")).To(redirectTo("https://example.org/edited"))
		Expect(strings.Count(redis.Do("XRANGE", "{shortlink}:changes", "("+last, "+"), "l:"+ns)).To(Equal(1))
		Expect(cluster.Client.Create(context.Background(), &v1alpha1.ShortLinkSet{
			ObjectMeta: rig.NewLink(ns, "too-large", spec{}).ObjectMeta, Spec: setIn(domain, numberedEntries(v1alpha1.MaxSetEntries+1)...),
		})).To(MatchError(ContainSubstring("at most 5000")))
	})

	It("keeps the last good targets after a bad edit, and names the problems", func() {
		set := publishSet("set", domain, append(numberedEntries(20), entry{Pattern: "/p/{x}", URL: "https://example.org/{x}"})...)
		cluster.AwaitSet(cluster.EditSet(set, func(s *setSpec) {
			for i := range s.Links {
				s.Links[i].URL = "https://exmaple.org/"
			}
			s.Links[1].Disabled, s.Links[19].URL = new(true), "https://example.org/good"
		}), v1alpha1.ReasonTargetNotAllowed)
		Expect(visit(host, "n0")).To(redirectTo(numberedURL(0)))
		Expect(visit(host, "n1")).To(haveStatus(http.StatusGone))
		Expect(visit(host, "n19")).To(redirectTo("https://example.org/good"))
		Expect(visit(host, "p/a")).To(redirectTo("https://example.org/a"))
		Expect(set.Status.Problems).To(And(HaveLen(10), ContainElement(And(HaveField("Path", "n2"), HaveField("Message", HavePrefix("spec.links[2].url leads to"))))))
		expectHealth(set, status.FailedStatus, "Degraded", "20 of 21 entries")
		Expect(user("wait")).To(failWith("shortlinkset " + ns + "/set: TargetNotAllowed"))

		editDomain(domain, func(s *domainSpec) { s.AllowedTargetHosts = nil })
		cluster.AwaitSet(set, v1alpha1.ReasonPublished)
		Expect(visit(host, "n0")).To(redirectTo("https://exmaple.org/"))
	})

	It("moves an entry to another set and on to a ShortLink, with its clicks and no gap", func() {
		moving := entry{Code: "aB3", Slug: "launch", URL: "https://example.org/launch"}
		pattern := entry{Pattern: "/p/{x}", URL: "https://example.org/{x}"}
		first := publishSet("first", domain, moving, pattern, entry{Pattern: "/p/{x}/{y}", URL: "https://example.org/{y}", PriorClicks: 100})
		click("launch", 2)
		click("aB3", 1)
		click("p/a", 4)
		click("p/a/b", 10)
		Eventually(cluster.SetClicks).WithArguments(first).Should(BeEquivalentTo(117))
		Expect(user("stats", "--domain", domain.Name).output()).To(MatchRegexp(`(?s)110 .*sls/first .*/p/{x}/{y} .*\n4 .*\n3 .*/launch `))
		Expect(user("stats", "aB3").output()).To(ContainSubstring("Clicks: 3"))
		Expect(user("stats", "first").output()).To(ContainSubstring("110"))

		second := cluster.AwaitSet(cluster.CreateSet(ns, "second", setIn(domain, moving, pattern)), v1alpha1.ReasonPathConflict)
		Expect(second.Status.Problems).To(ConsistOf(HaveField("Message", ContainSubstring("held by the set "+ns+"/first"))))
		neverInterrupted(host, "launch", func() {
			neverInterrupted(host, "p/a", func() {
				cluster.AwaitSet(cluster.EditSet(first, func(s *setSpec) { s.Links = s.Links[2:] }), v1alpha1.ReasonPublished)
				cluster.AwaitSet(second, v1alpha1.ReasonPublished)
			})
			Expect([]int64{first.Status.Clicks, second.Status.Clicks}).To(Equal([]int64{110, 7}))

			l := cluster.AwaitReason(cluster.Create(ns, "launch", pinned(on(domain, "launch", "https://example.org/launch"), "aB3")), v1alpha1.ReasonPathConflict)
			cluster.Delete(second)
			Expect(cluster.AwaitReason(l, v1alpha1.ReasonPublished).Status).To(And(HaveField("Code", "aB3"), HaveField("Clicks", BeEquivalentTo(3))))
		})
		Expect(visit(host, "p/a")).To(haveStatus(http.StatusNotFound))
		Expect(visit(host, "p/a/b")).To(redirectTo("https://example.org/b"))
	})

	It("tries its patterns on a path up to the limit", func() {
		publishSet("set", domain, entry{Pattern: "/p/{rest...}", URL: "https://example.org/{rest}"})
		rest := strings.Repeat("a", paths.MaxSubjectBytes-len("p/"))
		Expect(visit(host, "p/"+rest)).To(redirectTo("https://example.org/" + rest))
		Expect(visit(host, "p/a"+rest)).To(haveStatus(http.StatusRequestURITooLong))
	})

	It("retires its paths and prefixes, until an administrator releases them", func() {
		set := publishSet("set", domain, entry{Slug: "one", URL: "https://example.org/"}, entry{Pattern: "/docs/{x}", URL: "https://example.org/{x}"})
		other := cluster.NewNamespace()
		rival := cluster.AwaitSet(cluster.CreateSet(other, "rival", setIn(domain, entry{Slug: "docs/a", URL: "https://example.org/rival"})), v1alpha1.ReasonPathConflict)
		cluster.Delete(set)
		Eventually(visit).WithArguments(host, "one").Should(haveStatus(http.StatusGone))
		Expect(visit(host, "docs/a")).To(haveStatus(http.StatusGone))
		Eventually(func() []v1alpha1.Problem { return cluster.RefreshSet(rival).Status.Problems }).
			Should(ConsistOf(HaveField("Message", ContainSubstring("release --domain "+domain.Name+" docs/"))))
		user("release", "--manager-namespace=default", "--domain", domain.Name, "docs/").output()
		cluster.AwaitSet(rival, v1alpha1.ReasonPublished)
		Expect(visit(host, "docs/a")).To(redirectTo("https://example.org/rival"))
	})

	It("hands the catch-all to the namespace that the administrator names", func() {
		other := cluster.NewNamespace()
		awaitDomain(editDomain(domain, func(s *domainSpec) { s.CatchAllNamespace = ns }), v1alpha1.ReasonPublished)
		first := publishSet("all", domain, entry{Pattern: "/{rest...}", URL: "https://example.org/first"})
		second := cluster.CreateSet(other, "all", setIn(domain, entry{Pattern: "/{rest...}", URL: "https://example.org/second"}))
		cluster.AwaitSet(second, v1alpha1.ReasonNamespaceNotAllowed)
		cluster.Publish(other, "own", on(domain, "own", "https://example.org/own"))
		Expect(plugin(cluster.Kubeconfig, "", "expand", host+"/own").output()).To(Equal("https://example.org/own"))
		Expect(plugin(cluster.Kubeconfig, "", "expand", host+"/any").output()).To(Equal("https://example.org/first"))

		editDomain(domain, func(s *domainSpec) { s.CatchAllNamespace = other })
		cluster.AwaitSet(first, v1alpha1.ReasonNamespaceNotAllowed)
		cluster.AwaitSet(second, v1alpha1.ReasonPublished)
		Expect(visit(host, "any")).To(redirectTo("https://example.org/second"))
		cluster.Delete(second)
		Eventually(visit).WithArguments(host, "any").Should(haveStatus(http.StatusNotFound))
	})

	It("is found by expand and qr, and exported without the paths of others", func() {
		cluster.Publish(cluster.NewNamespace(), "taken", on(domain, "taken", "https://example.org/theirs"))
		set := cluster.CreateSet(ns, "set", setIn(domain,
			entry{Code: "aB3", Slug: "launch", URL: "https://example.org/launch", SubpathURL: "https://example.org/below/{path}"},
			entry{Slug: "taken", URL: "https://example.org/ours"},
			entry{Pattern: "/issue/{n}", URL: "https://example.org/issues?n={n}", EntryOptions: v1alpha1.EntryOptions{ForwardQuery: new(true)}}))
		cluster.AwaitSet(set, v1alpha1.ReasonPathConflict)
		for _, path := range []string{"aB3", "LAUNCH", "launch/a/b", "issue/a&b?x=1"} {
			Expect(user("expand", domain.Spec.BaseURL+"/"+path).output()).To(Equal(visit(host, path).Location))
		}
		Expect(user("expand", "issue/1/2")).To(failWith("no link"))
		Expect(user("expand", "aB3", "-o=name").output()).To(Equal("shortlinkset.shortlink.dev/set"))
		Expect(user("qr", "issue/7").output()).To(HaveSuffix(domain.Spec.BaseURL + "/issue/7"))

		exported := user("export")
		Expect(exported.Stderr).To(ContainSubstring(`left out "taken"`))
		plugin("", exported.output(), "check", "-").output()
		rig.Check(cluster.Client.DeleteAllOf(context.Background(), set, client.InNamespace(ns)))
		Eventually(visit).WithArguments(host, "aB3").Should(haveStatus(http.StatusGone))
		apply(ns, exported.output())
		user("wait").output()
		Expect(visit(host, "issue/7")).To(redirectTo("https://example.org/issues?n=7"))
	})

	It("is imported again from a grown export with no link interrupted", func() {
		importRows := func(count int) string {
			lines := []string{"slug,url"}
			for i := range count {
				lines = append(lines, fmt.Sprintf("row%d,https://example.org/%d?%s", i, i, strings.Repeat("a&", 500)))
			}
			return plugin("", strings.Join(lines, "\n"), "import", "-", "--sets", "--domain", domain.Name).output()
		}
		apply(ns, importRows(60))
		user("wait").output()
		grown := importRows(200)
		Expect(grown).To(Equal(importRows(200)))
		var watch func(row int)
		watch = func(row int) {
			if row < 6 {
				neverInterrupted(host, fmt.Sprint("row", row), func() { watch(row + 1) })
				return
			}
			apply(ns, grown)
			Expect(user("wait").output()).To(HaveSuffix("Objects: 4. Links and entries: 200."))
		}
		watch(0)
	})
})

var _ = It("kubectl shortlink wait names what it has waited for in vain", func() {
	Expect(plugin(cluster.Kubeconfig, "", "wait", "-n", ns)).To(failWith("found no ShortLink"))
	cluster.Create(ns, "homeless", spec{URL: "https://example.org/", DomainRef: &v1alpha1.DomainRef{Name: "absent"}})
	Expect(plugin(cluster.Kubeconfig, "", "wait", "-n", ns, "--timeout=2s")).To(And(failWith("timed out"), failWith(ns+"/homeless: DomainNotFound")))
})

var _ = It("priorClicks count in a link's total, and not toward maxClicks", func() {
	l := cluster.Publish(ns, "link", spec{URL: "https://example.org/", PriorClicks: 1200, MaxClicks: 2})
	Expect(l.Status.Clicks).To(BeEquivalentTo(1200))
	Expect(redirector.Get(l.Status.Code)).To(haveStatus(http.StatusFound))
	Eventually(cluster.Clicks).WithArguments(l).Should(BeEquivalentTo(1201))
	cluster.Edit(l, func(s *spec) { s.PriorClicks = 5 })
	Eventually(cluster.Clicks).WithArguments(l).Should(BeEquivalentTo(6))
	Expect(redirector.Get(l.Status.Code)).To(haveStatus(http.StatusFound))
	Expect(redirector.Get(l.Status.Code)).To(haveStatus(http.StatusGone))
})
