package redirector

import (
	"strings"
	"testing"

	"shortlink.dev/shortlink/internal/link"
)

func FuzzRequestPath(f *testing.F) {
	for _, seed := range []string{"aB3", "CAF%C3%89/.", "a%", "//aB3", "aB3/../x", "%00", "café?x#y"} {
		f.Add(seed)
	}
	h := handlerWith(linkItem("a/1", link.Record{Code: "aB3", Slugs: []string{"café"}, Route: &link.Route{URL: "https://example.org/1"}}))
	f.Fuzz(func(t *testing.T, path string) {
		ctx := browse("/" + path)
		h.serve(ctx)
		location := string(ctx.Response.Header.Peek("Location"))
		if ctx.Response.StatusCode() >= 500 {
			t.Fatalf("answered %d", ctx.Response.StatusCode())
		}
		decoded := string(decodePath(ctx.URI().PathOriginal()))
		named := strings.HasPrefix(decoded, "/aB3") || strings.HasPrefix(link.Fold(decoded), "/café")
		if location != "" && (!named || location != "https://example.org/1") {
			t.Fatalf("led to %q", location)
		}
	})
}
