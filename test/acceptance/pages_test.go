package acceptance

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/qrcode"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
	"shortlink.dev/shortlink/test/rig/browser"
)

// scan reads a QR code with another library than the one that drew it.
func scan(picture []byte) string {
	bitmap := rig.Must(gozxing.NewBinaryBitmapFromImage(rig.Must(png.Decode(bytes.NewReader(picture)))))
	return rig.Must(qrcode.NewQRCodeReader().Decode(bitmap, nil)).GetText()
}

// startTarget returns a site that says where it was visited.
func startTarget() *httptest.Server {
	target := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, "at ", r.RequestURI) }))
	DeferCleanup(target.Close)
	return target
}

var _ = Describe("pages", Ordered, func() {
	var tab context.Context
	evaluate := func(script string) string { return rig.Must(chromedp.Run(tab, chromedp.Evaluate[string](script))) }
	open := func(path string) int64 {
		return rig.Must(chromedp.Run(tab, chromedp.NavigateResponse("http://"+redirector.Addr+"/"+path))).Status
	}
	// photograph checks the page in both colour schemes. SCREENSHOTS names a folder to keep the pictures in.
	photograph := func(name string) (picture []byte) {
		GinkgoHelper()
		for scheme, ink := range map[string]string{"light": "rgb(26, 29, 33)", "dark": "rgb(236, 238, 240)"} {
			rig.Must(chromedp.Call(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
				Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
			}))
			Expect(evaluate(`getComputedStyle(document.body).color`)).To(Equal(ink), "the style is not applied")
			Expect(evaluate(`[document.documentElement.scrollWidth, document.scripts.length, performance.getEntriesByType("resource").filter(r => !r.name.endsWith(".ico")).length].join()`)).
				To(Equal("360,0,0"), "width, scripts and assets")
			picture = rig.Must(chromedp.Run(tab, chromedp.FullScreenshot(100)))
			if folder := os.Getenv("SCREENSHOTS"); folder != "" {
				Expect(os.WriteFile(filepath.Join(folder, name+"-"+scheme+".png"), picture, 0o600)).To(Succeed())
			}
		}
		return picture
	}

	BeforeAll(func() {
		own := rig.New("")
		DeferCleanup(own.Close)
		tab = browser.Start(own)
		Expect(chromedp.Do(tab, chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile))).To(Succeed())
	})

	It("take a browser from the preview through the redirect to the target", func() {
		target := startTarget()
		const description = `Today's menu <script>alert("x")</script> & more`
		cluster.Publish(ns, "link", spec{
			URL:         v1alpha1.URL(target.URL + "/a%2Fb/my café/" + "averyveryveryveryveryveryverylongword?flag#part"),
			Slug:        "Menü",
			Description: description,
		})
		location := "/a%2Fb/my%20caf%C3%A9/averyveryveryveryveryveryverylongword?flag"

		Expect(open("menü+")).To(BeEquivalentTo(http.StatusOK))
		Expect(evaluate(`document.body.innerText`)).To(And(HavePrefix("s.example.com/Menü"), ContainSubstring(description), ContainSubstring(target.URL+location)))
		Expect(scan(photograph("preview"))).To(Equal("https://s.example.com/Men%C3%BC"))

		rig.Must(chromedp.RunResponse(tab, chromedp.Click("a.go")))
		Expect(evaluate(`document.body.innerText + " " + location.hash`)).To(Equal("at " + location + " #part"))
	})

	It("have a limited link opened by one button, which spends one click", func() {
		l := cluster.Publish(ns, "link", spec{URL: v1alpha1.URL(startTarget().URL + "/once"), MaxClicks: 1, ForwardQuery: true})
		for range 2 {
			Expect(open(l.Status.Code + "?a=1")).To(BeEquivalentTo(http.StatusOK))
		}
		photograph("confirmation")
		rig.Must(chromedp.RunResponse(tab, chromedp.Click("form > button")))
		Expect(evaluate(`document.body.innerText + document.referrer`)).To(Equal("at /once?a=1"))
		Expect(open(l.Status.Code)).To(BeEquivalentTo(http.StatusGone))
	})

	It("ask for a password until it is right", func() {
		l := cluster.Publish(ns, "link", spec{URL: v1alpha1.URL(startTarget().URL + "/inside"), PasswordHash: hashOf("für & 2+2")})
		enter := func(password string) int64 {
			Expect(chromedp.Do(tab, chromedp.SendKeys("form > #password", password))).To(Succeed())
			return rig.Must(chromedp.RunResponse(tab, chromedp.Click("form > button"))).Status
		}
		Expect(open(l.Status.Code)).To(BeEquivalentTo(http.StatusOK))
		photograph("password")
		Expect(enter("wrong")).To(BeEquivalentTo(http.StatusForbidden))
		photograph("wrong-password")
		Expect(enter("für & 2+2")).To(BeEquivalentTo(http.StatusOK))
		Expect(evaluate(`document.body.innerText`)).To(Equal("at /inside"))
	})

	It("that prefetch a link count its visit once", func() {
		l := cluster.Publish(ns, "link", spec{URL: v1alpha1.URL(startTarget().URL + "/prefetched")})
		answers := func(result string) float64 {
			return rig.Scrape(redirector.AdminAddr).Sum("shortlink_redirector_answers_total", `result="`+result+`"`)
		}
		declined, redirected := answers("prefetch_declined"), answers("redirect")
		article := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = fmt.Fprintf(w, `<!doctype html><script type="speculationrules">{"prefetch": [{"urls": [%q]}]}</script><a href=%[1]q>read on</a>`,
				"http://"+redirector.Addr+"/"+l.Status.Code)
		}))
		defer article.Close()
		rig.Must(chromedp.Run(tab, chromedp.NavigateResponse(article.URL)))
		Eventually(answers).WithArguments("prefetch_declined").Should(Equal(declined + 1))
		rig.Must(chromedp.RunResponse(tab, chromedp.Click("body > a")))
		Expect(evaluate(`document.body.innerText`)).To(Equal("at /prefetched"))
		Eventually(cluster.Clicks).WithArguments(l).Should(BeEquivalentTo(1))
		Expect(answers("redirect")).To(Equal(redirected + 1))
	})

	It("explain errors", func() {
		l := cluster.AwaitReason(cluster.Create(ns, "link", spec{URL: "https://example.org/", Disabled: true}), v1alpha1.ReasonDisabled)
		Expect(open(l.Status.Code)).To(BeEquivalentTo(http.StatusGone))
		photograph("gone")
		Expect(open("no-such-link")).To(BeEquivalentTo(http.StatusNotFound))
		photograph("not-found")
	})

	It("give the QR code as SVG, or as PNG on request", func() {
		l := cluster.Publish(ns, "link", spec{URL: "https://example.org/"})
		path := "/" + l.Status.Code + ".qr"
		for _, request := range []rig.Request{{Target: path + "?format=png"}, {Target: path, Header: header("Accept", "image/png")}} {
			Expect(scan([]byte(redirector.Visit(request).Body))).To(Equal(l.Status.ShortURL))
		}
		Expect(redirector.Visit(rig.Request{Target: path}).Header.Get("Content-Type")).To(Equal("image/svg+xml"))
		open(path[1:])
		Expect(scan(rig.Must(chromedp.Run(tab, chromedp.CaptureScreenshot())))).To(Equal(l.Status.ShortURL))
	})
})
