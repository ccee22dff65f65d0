// Package browser runs headless Chromium. It is apart from the rig, so that the demo need not build it.
package browser

import (
	"context"
	"os"
	"time"

	"github.com/chromedp/chromedp"

	"shortlink.dev/shortlink/test/rig"
)

// Start starts a headless Chromium that can reach only 127.0.0.1, and returns its tab.
func Start(r *rig.Rig) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(rig.Tool("chromium")),
		chromedp.UserDataDir(rig.Must(os.MkdirTemp(r.Dir, "browser-"))),
		// The headless User-Agent is a crawler's.
		chromedp.UserAgent("Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36"),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.Flag("disable-gpu", true), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	limited, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	r.Defer(cancel)
	browser, stop := chromedp.NewExecAllocator(limited, options...)
	r.Defer(stop)
	tab, closeTab := chromedp.NewContext(browser)
	r.Defer(closeTab)
	return tab
}
