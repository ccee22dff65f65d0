package acceptance

import (
	"net/http"
	"strconv"
	"strings"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

var _ = Describe("the redirector", func() {
	It("explains an error with a page to browsers and with JSON to others", func() {
		reply := redirector.Get("no-such-link")
		Expect(reply.Body).To(MatchJSON(`{"error": "Short URL not found"}`))
		Expect(reply.Header).To(And(HaveKeyWithValue("Content-Type", ConsistOf("application/json")), HaveKeyWithValue("Cache-Control", ConsistOf("no-store"))))

		reply = redirector.Visit(rig.Request{Target: "/no-such-link", Header: header("Accept", "text/html,*/*")})
		Expect(reply).To(And(haveStatus(http.StatusNotFound), HaveField("Body", ContainSubstring("<h1>Link not found</h1>"))))
		Expect(reply.Header.Get("Content-Security-Policy")).To(HavePrefix("default-src 'none'"))
	})

	It("lets browsers keep only a permanent redirect, and briefly", func() {
		for status, control := range map[int32]string{301: "max-age=60", 302: "no-store", 307: "no-store", 308: "max-age=60"} {
			l := cluster.Publish(ns, "link-"+strconv.Itoa(int(status)), spec{URL: "https://example.org/", RedirectStatus: status})
			Expect(redirector.Get(l.Status.Code).Header.Get("Cache-Control")).To(Equal(control))
		}
	})

	It("takes large cookies, targets and uploads, and refuses larger headers", func() {
		target := v1alpha1.URL("https://example.org/" + strings.Repeat("x", 16000))
		path := "/" + cluster.Publish(ns, "link", spec{URL: target, RedirectStatus: 307}).Status.Code
		Expect(redirector.Visit(rig.Request{Target: path, Header: header("Cookie", strings.Repeat("c", 20000))}).Location).To(BeEquivalentTo(target))
		Expect(redirector.Visit(rig.Request{Target: path, Method: http.MethodPost, Body: strings.Repeat("b", 8<<20)})).To(haveStatus(307))
		Expect(redirector.Visit(rig.Request{Target: path, Header: header("Cookie", strings.Repeat("c", 33000))})).To(haveStatus(431))
	})

	It("turns unready on SIGTERM, serves while it drains, and exits cleanly", func() {
		l := cluster.Publish(ns, "link", spec{URL: "https://example.org/"})
		stopping := parts.StartRedirector(redis.URL(), "--drain-delay=3s").AwaitReady()
		stopping.Signal(syscall.SIGTERM)
		Eventually(stopping.Ready).Should(MatchError(ContainSubstring("stopping")))
		Expect(stopping.Get(l.Status.Code)).To(redirectTo("https://example.org/"))
		Eventually(stopping.Exited()).Should(BeClosed())
		Expect(stopping.Stop()).To(BeZero())
	})
})
