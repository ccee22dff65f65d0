package redirector

import (
	"fmt"
	"testing"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/resolve"
)

func TestClassify(t *testing.T) {
	const webkit = "AppleWebKit/537.36 (KHTML, like Gecko)"
	for agent, want := range map[string]resolve.Visitor{
		"Mozilla/5.0 (Windows NT 10.0; Win64; x64) " + webkit + " Chrome/140.0.0.0 Safari/537.36":                   {Platform: link.Desktop},
		"Mozilla/5.0 (Linux; Android 10; CUBOT X30) " + webkit + " Chrome/140.0.0.0 Mobile Safari/537.36":           {Platform: link.Android},
		"Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) " + webkit + " Mobile/15E148 Instagram 350.0.0.1.2": {Platform: link.IOS},
		"": {}, "curl/8.5.0": {}, "Go-http-client/1.1": {}, "python-requests/2.32": {},
		"Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)": {Crawler: true},
		"Mozilla/5.0 (compatible; Discordbot/2.0; +https://discordapp.com)":        {Crawler: true},
		"facebookexternalhit/1.1": {Crawler: true}, "WhatsApp/2.23.20.0": {Crawler: true}, "TelegramBot (like TwitterBot)": {Crawler: true},
	} {
		if got := classify([]byte(agent), true); got != want {
			t.Errorf("%q is %+v; want %+v", agent, got, want)
		}
	}
}

func BenchmarkClassifyNewAgent(b *testing.B) {
	for i := 0; b.Loop(); i++ {
		classify(fmt.Appendf(nil, "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Mobile/15E148 Instagram %d.0.0.1.2 (iPhone14,5; iOS 18_0; en_US; en; scale=3.00; 1170x2532)", i), true)
	}
}

func BenchmarkRedirect(b *testing.B) {
	h := handlerWith(linkItem("a/1", link.Record{Code: "aB3", Route: &link.Route{URL: "https://example.org/"}}))
	for ctx := browse("/aB3"); b.Loop(); ctx.Response.Reset() {
		h.serve(ctx)
	}
}
