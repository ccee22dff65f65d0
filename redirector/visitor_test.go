package redirector

import (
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
		"": {Kind: resolve.Unknown}, "curl/8.5.0": {Kind: resolve.Tool}, "Go-http-client/1.1": {Kind: resolve.Tool}, "python-requests/2.32": {Kind: resolve.Tool},
		"Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)": {Kind: resolve.Crawler},
		"Mozilla/5.0 (compatible; Discordbot/2.0; +https://discordapp.com)":        {Kind: resolve.Crawler},
		"GuzzleHttp/7": {Kind: resolve.Tool}, "http.rb/5.2.0": {Kind: resolve.Tool}, "http.rb/5.1.1 (Mastodon/4.2.0; +https://social.example/)": {Kind: resolve.Crawler},
		"facebookexternalhit/1.1": {Kind: resolve.Crawler}, "WhatsApp/2.23.20.0": {Kind: resolve.Crawler}, "TelegramBot (like TwitterBot)": {Kind: resolve.Crawler},
	} {
		if got := classify([]byte(agent)); got != want {
			t.Errorf("%q is %+v; want %+v", agent, got, want)
		}
	}
}

func BenchmarkRedirect(b *testing.B) {
	h := handlerWith(linkItem("a/1", link.Record{Code: "aB3", Route: &link.Route{URL: "https://example.org/"}}))
	for ctx := browse("/aB3"); b.Loop(); ctx.Response.Reset() {
		h.serve(ctx)
	}
}
