package acceptance

import (
	"fmt"
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

// withQuery returns an entry for a slug and some parameters, which are given as names and values in turn.
func withQuery(slug, target string, parameters ...string) entry {
	query := map[string]string{}
	for i := 0; i < len(parameters); i += 2 {
		query[parameters[i]] = parameters[i+1]
	}
	return entry{Slug: slug, Query: query, URL: target}
}

var _ = Describe("the filter port", func() {
	var domain *v1alpha1.ShortLinkDomain
	var filterAddr string
	startFilter := func(flags ...string) *rig.Redirector {
		filterAddr = rig.Loopback(rig.FreePort())
		filter := parts.StartRedirector(redis.URL(), append(flags, "--filter-listen", filterAddr)...)
		DeferCleanup(filter.Stop)
		return filter
	}
	ask := func(method, target string) rig.Reply {
		forwarded := header("X-Forwarded-Host", hostOf(domain), "X-Forwarded-Uri", target, "X-Forwarded-Method", method)
		return rig.Must(rig.Send(filterAddr, rig.Request{Target: "/", Header: forwarded}))
	}
	// nginx would copy a Cache-Control or a Content-Type into the site's response.
	bePassed := func() OmegaMatcher {
		return And(haveStatus(http.StatusOK), HaveField("Body", ""), HaveField("Header", And(
			HaveKeyWithValue("X-Accel-Redirect", []string{"@site"}), Not(HaveKey("Cache-Control")), Not(HaveKey("Content-Type")))))
	}
	BeforeEach(func() {
		domain = publishDomain(domainSpec{SharedHost: true, NamespaceSelector: &metav1.LabelSelector{}, NotFoundURL: "https://example.org/404"})
	})

	It("redirects for open links, counts their clicks, and leaves all else to the site", func() {
		site := "https://" + hostOf(domain)
		limited := on(domain, "limited", "https://example.org/")
		limited.MaxClicks = 1
		cluster.Publish(ns, "limited", limited)
		disabled := entry{Slug: "off", URL: site + "/new"}
		disabled.Disabled = new(true)
		set := publishSet("set", domain, entry{Slug: "old", URL: site + "/new"}, entry{Slug: "About", URL: site + "/about"},
			entry{Pattern: "/blog/{slug}", URL: site + "/news/{slug}"}, withQuery("page.php", site+"/seven", "id", "7"),
			disabled, entry{Slug: "retired", URL: site + "/new"})
		cluster.AwaitSet(cluster.EditSet(set, func(s *setSpec) { s.Links = s.Links[:len(s.Links)-1] }), v1alpha1.ReasonPublished)
		cluster.Publish(ns, "elsewhere", spec{URL: "https://example.org/", Slug: v1alpha1.Path(ns)})
		public := startFilter().AwaitReady()

		for target, location := range map[string]string{"/old": "/new", "/About": "/about", "/blog/hi?a=b": "/news/hi", "/page.php?x=1&id=7": "/seven"} {
			Expect(ask(http.MethodGet, target)).To(redirectTo(site+location), target)
		}
		Eventually(cluster.SetClicks, time.Minute).WithArguments(set).Should(BeEquivalentTo(4))
		Expect(rig.Send(filterAddr, rig.Request{Host: hostOf(domain), Target: "/old"})).To(redirectTo(site + "/new"))
		for _, target := range []string{
			"/", "/new", "/about", "/off", "/retired", "/robots.txt", "/old+", "/old.qr", "/old.", "/old&utm_source=x", "/page.php?id=8", "/%zz",
		} {
			Expect(ask(http.MethodGet, target)).To(bePassed(), target)
		}
		Expect(ask(http.MethodPost, "/old")).To(bePassed())
		Expect(ask(http.MethodOptions, "/old")).To(bePassed())
		Expect(rig.Send(filterAddr, rig.Request{Host: hostOf(domain), Target: "/limited", Header: header("User-Agent", desktopBrowser)})).To(bePassed())
		for _, host := range []string{"s.example.com", "unknown.example.com"} {
			Expect(rig.Send(filterAddr, rig.Request{Host: host, Target: "/" + ns})).To(bePassed(), host)
		}

		By("never reading the forwarded path or method on the public port")
		spoofed := header("X-Forwarded-Uri", "/About", "X-Forwarded-Method", "POST")
		Expect(public.Visit(rig.Request{Host: hostOf(domain), Target: "/old", Header: spoofed})).To(redirectTo(site + "/new"))
	})

	It("passes everything while it has no table", func() {
		publishSet("set", domain, entry{Slug: "old", URL: "https://example.org/"})
		startFilter("--redis-url", "redis://"+rig.Loopback(rig.FreePort()))
		Expect(ask(http.MethodGet, "/old")).To(bePassed())
	})

	It("is only for a domain that says who may use it", func() {
		Expect(createRaw("ShortLinkDomain", "", ns+"-open", `{"baseURL": "https://www.example.net", "sharedHost": true}`)).
			To(MatchError(ContainSubstring("needs a namespaceSelector")))
	})
})

var _ = Describe("entries with a query", func() {
	const to = "https://example.org/"
	var domain *v1alpha1.ShortLinkDomain
	BeforeEach(func() { domain = publishDomain(domainSpec{CatchAllNamespace: ns}) })

	It("answer the most specific first, among 5,000 on one path, and fall through to the catch-all once removed", func() {
		entries := []entry{
			withQuery("index.php", to+"print", "id", "7", "view", "print it"), withQuery("", to+"root", "p", "7"),
			{Slug: "index.php", URL: to + "plain"}, {Pattern: "/{rest...}", URL: to + "rest"},
		}
		for i := range 5000 - len(entries) {
			entries = append(entries, withQuery("index.php", fmt.Sprint(to, i), "id", fmt.Sprint(i)))
		}
		set := publishSet("set", domain, entries...)
		for path, want := range map[string]string{
			"index.php?id=4995": "4995", "INDEX.php?utm_source=x&id=7": "7", "index.php?view=print+it&id=%37": "print",
			"index.php?id=5000": "plain", "index.php": "plain", "?p=7": "root", "?p=8": "rest",
		} {
			Eventually(visit).WithArguments(hostOf(domain), path).Should(redirectTo(to+want), path)
		}
		Expect(admin("expand", "https://"+hostOf(domain)+"/index.php?a=b&id=12").output()).To(HavePrefix(to + "12"))

		cluster.AwaitSet(cluster.EditSet(set, func(s *setSpec) { s.Links = s.Links[3:4] }), v1alpha1.ReasonPublished)
		for _, path := range []string{"index.php?id=7", "index.php", "?p=7"} {
			Eventually(visit).WithArguments(hostOf(domain), path).Should(redirectTo(to+"rest"), path)
		}
	})

	It("cannot take visitors from another team's path, or from the root", func() {
		other := cluster.NewNamespace()
		cluster.Publish(ns, "link", on(domain, "login", to))
		greedy := cluster.CreateSet(other, "greedy", setIn(domain, withQuery("login", to+"bad", "utm_source", "mail"), withQuery("", to+"bad", "a", "b")))
		Eventually(func() []v1alpha1.Problem { return cluster.RefreshSet(greedy).Status.Problems }).Should(HaveLen(2))
		Expect(visit(hostOf(domain), "login?utm_source=mail")).To(redirectTo(to))
		Expect(visit(hostOf(domain), "?a=b")).To(haveStatus(http.StatusNotFound))
	})
})

var _ = It("matches slugs with any hyphens once the domain ignores them, and lets no other link have such a spelling", func() {
	domain := publishDomain(domainSpec{})
	l := cluster.Publish(ns, "link", on(domain, "meeting-notes", "https://example.org/link"))
	publishSet("set", domain, entry{Slug: "oncall", URL: "https://example.org/entry"})
	Expect(visit(hostOf(domain), "meetingnotes")).To(haveStatus(http.StatusNotFound))
	editDomain(domain, func(s *domainSpec) { s.IgnoreHyphens = true })
	for path, want := range map[string]string{"meetingnotes": "link", "Meeting-Notes": "link", "meet-ing-notes": "link", "on-call": "entry"} {
		Eventually(visit).WithArguments(hostOf(domain), path).Should(redirectTo("https://example.org/"+want), path)
	}
	cluster.AwaitReason(cluster.Create(cluster.NewNamespace(), "rival", on(domain, "on-call", "https://example.org/rival")), v1alpha1.ReasonPathConflict)
	Expect(visit(hostOf(domain), "on-call")).To(redirectTo("https://example.org/entry"))

	By("not reporting the other spelling as a change of the link's aliases")
	Eventually(func() []string { return cluster.Refresh(l).Status.Paths }).Should(ContainElement("meetingnotes"))
	Expect(l.Status.History).To(BeEmpty())
	cluster.AwaitReason(cluster.Edit(l, func(s *spec) { s.Slug = "team-notes" }), v1alpha1.ReasonPublished)
	Expect(l.Status.History).To(ConsistOf(HaveField("Changed", ConsistOf("spec.slug"))))
})

var _ = It("shows the whole chain of redirects in expand", func() {
	domain := publishDomain(domainSpec{})
	base := "https://" + hostOf(domain)
	cluster.Publish(ns, "last", on(domain, "c/x", "https://example.org/end"))
	publishSet("set", domain, entry{Pattern: "/b/{page}", URL: base + "/c/{page}"})
	cluster.Publish(ns, "first", on(domain, "a", v1alpha1.URL(base+"/b/x")))
	Expect(admin("expand", base+"/a")).To(And(
		HaveField("Stdout", base+"/b/x\n"), HaveField("Stderr", "then: "+base+"/c/x\nthen: https://example.org/end\n")))
})
