package acceptance

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/resolve"
	"shortlink.dev/shortlink/internal/translate"
	"shortlink.dev/shortlink/test/rig"
)

// ofBytes returns a spec whose addresses have this many bytes together.
func ofBytes(total int) spec {
	address := func(bytes int) v1alpha1.URL {
		return v1alpha1.URL("https://example.org/" + strings.Repeat("x", bytes-len("https://example.org/")))
	}
	s := spec{URL: address(total - 7*8000)}
	for range 7 {
		s.Rules = append(s.Rules, v1alpha1.Rule{Match: v1alpha1.Match{Platform: "iOS"}, URL: address(8000)})
	}
	return s
}

func manyKeys(count int, format string) string {
	var keys strings.Builder
	for i := range count {
		fmt.Fprintf(&keys, format, i)
	}
	return keys.String()
}

var _ = Describe("a limit", func() {
	It("on a link's bytes is kept by the API server, and by the manager for what grows when it is published", func() {
		l := cluster.Publish(ns, "link", ofBytes(translate.MaxLinkBytes))
		tooLarge := rig.NewLink(ns, "large", ofBytes(translate.MaxLinkBytes+1))
		Expect(cluster.Client.Create(context.Background(), tooLarge, client.DryRunAll)).To(MatchError(ContainSubstring("at most 65536 bytes")))

		target := l.Spec.URL
		cluster.Edit(l, func(s *spec) { *s = spec{URL: v1alpha1.URL("https://example.org/" + strings.Repeat("字", 8000))} })
		cluster.AwaitReason(l, v1alpha1.ReasonLinkTooLarge)
		Expect(redirector.Head(l.Status.Code)).To(redirectTo(target))
	})

	It("on an address gives 414", func() {
		code := cluster.Publish(ns, "link", spec{URL: "https://example.org/", ForwardQuery: true}).Status.Code
		longest := code + "?" + strings.Repeat("q", resolve.MaxAddressBytes-len(code))
		most := code + "?" + strings.Repeat("a&", link.MaxParameters-1) + "a"
		Expect([]rig.Reply{redirector.Head(longest), redirector.Head(most)}).To(HaveEach(haveStatus(http.StatusFound)))
		Expect([]rig.Reply{redirector.Head(longest + "q"), redirector.Head(most + "&a")}).To(HaveEach(haveStatus(http.StatusRequestURITooLong)))
	})

	It("keeps the picture of the longest slug small, and lets it be cached", func() {
		slug := ns + strings.Repeat("𠀀", 128-len(ns))
		cluster.Publish(ns, "link", spec{URL: "https://example.org/", Slug: v1alpha1.Path(slug)})
		reply := redirector.Get(link.EscapeForHeader(slug) + ".qr?format=png")
		Expect(scan([]byte(reply.Body))).To(Equal(link.EscapeForHeader(rig.BaseURL + "/" + slug)))
		Expect(len(reply.Body)).To(BeNumerically("<", 16<<10))
		Expect(reply.Header.Get("Cache-Control")).To(Equal("public, max-age=3600"))
	})

	It("on the values in a manifest gives check a short refusal", func() {
		const start = "apiVersion: shortlink.dev/v1alpha1\nkind: ShortLink\nmetadata: {name: link}\nspec:\n  url: https://example.org/\n"
		Expect(plugin("", start+manyKeys(50_000, "  key%d: 1\n"), "check")).To(And(HaveField("Exit", 1), HaveField("Stdout", MatchRegexp(`^.*more than 5000 values.*\n$`))))
		Expect(strings.Split(plugin("", start+manyKeys(4000, "  key%d: 1\n"), "check").Stdout, "\n")).To(And(HaveLen(12), ContainElement(HaveSuffix("3990 more faults"))))
	})
})

var _ = Describe("the REST API, given the worst", func() {
	var me caller
	BeforeEach(func() {
		api := parts.StartAPI(cluster, "--default-namespace", ns)
		DeferCleanup(api.Kill)
		me = newCaller(api, cluster, ns)
	})

	It("asks for a good token first, and keeps its errors short", func() {
		body := `{` + manyKeys(18_000, `"k%d":1,`) + `"url": "https://example.org/"}`
		Expect(caller{me.api, "wrong"}.send(http.MethodPost, "/api/v1/shorten", body)).To(haveStatus(http.StatusUnauthorized))
		longSlug := `{"url": "https://example.org/", "slug": "` + strings.Repeat("a b", 50_000) + `"}`
		longKey := `{"` + strings.Repeat("k", 200_000) + `": 1}`
		for _, body := range []string{body, longSlug, longKey} {
			reply := me.send(http.MethodPost, "/api/v1/shorten", body)
			Expect(reply).To(haveStatus(http.StatusBadRequest))
			Expect(len(reply.Body)).To(BeNumerically("~", 1100, 1050))
		}
	})

	It("refuses text that is not Unicode, rather than change it", func() {
		for _, text := range []string{"\xff", `\ud800`} {
			Expect(me.shorten(`"url": "https://example.org/%s"`, text)).To(haveStatus(http.StatusBadRequest), "%q", text)
		}
		Expect(cluster.Links(ns)).To(BeEmpty())
	})

	It("keeps nothing of the links that it had to refuse", func() {
		cluster.Publish(cluster.NewNamespace(), "holder", spec{URL: "https://example.org/", Slug: v1alpha1.Path(ns)})
		for i := range 5 {
			Expect(me.shorten(`"url": "https://example.org/%d", "slug": %q`, i, ns)).To(haveStatus(http.StatusConflict))
		}
		Eventually(redis.Do).WithArguments("HGETALL", "{shortlink}:table").ShouldNot(ContainSubstring(ns + "/link-"))
	})

	DescribeTable("lists, and export writes, any time that the schema admits", func(times string) {
		Expect(createRaw("ShortLink", ns, "link", "{url: 'https://example.org/', "+times+"}")).To(Succeed())
		Eventually(func() string { return cluster.Links(ns)[0].Status.Code }).ShouldNot(BeEmpty())
		Expect(me.get("/api/v1/links").Links).To(HaveLen(1))
		plugin(cluster.Kubeconfig, "", "stats", "-n", ns, "-o", "json").output()
		plugin("", plugin(cluster.Kubeconfig, "", "export", "-n", ns).output(), "check").output()
	},
		EntryDescription("%s"),
		Entry(nil, "expiresAt: '9999-12-31T23:59:59-05:00'"),
		Entry(nil, "startsAt: '9999-12-31T22:00:00-05:00', expiresAt: '9999-12-31T23:00:00-05:00'"),
		Entry(nil, "expiresAt: '0001-01-01T00:00:00Z'"),
		Entry(nil, "expiresAt: '0000-01-01T00:00:00+05:00'"),
		Entry(nil, "startsAt: '2030-01-01T00:00:00.1Z', expiresAt: '2030-01-01T00:00:00.9Z'"),
		Entry(nil, `description: "\0\e\x85\u2028\uFFFE\uFEFF: #"`),
	)
})
