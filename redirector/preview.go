package redirector

import (
	"html/template"
	"strings"

	"github.com/valyala/fasthttp"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/qr"
)

// preview is the part of a page that shows a link.
type preview struct {
	// Path leads to the link from any of the domain's hosts.
	Path string
	// Target is empty if it must stay hidden.
	Target string
	Varies bool
	QR     template.HTML
}

func (f *found) shortURL() string { return f.domain.ShortURL(f.path()) }

func writePreview(ctx *fasthttp.RequestCtx, f *found) error {
	code, err := qr.New(f.shortURL())
	if err != nil {
		return err
	}
	svg, err := code.SVG()
	route := f.entry.route()
	shown := &preview{Path: "/" + link.EscapeForHeader(f.path()), QR: template.HTML(svg)}
	if route.MaxClicks == 0 {
		shown.Target, shown.Varies = f.entry.location(), len(route.Rules) > 0
	}
	_, title, _ := strings.Cut(f.shortURL(), "://")
	writePage(ctx, page{Title: title, Text: route.Description, Preview: shown}.render())
	return err
}

func writeQR(ctx *fasthttp.RequestCtx, f *found) error {
	code, err := qr.New(f.shortURL())
	if err != nil {
		return err
	}
	draw, kind := code.SVG, "image/svg+xml"
	if string(ctx.QueryArgs().Peek("format")) == "png" || string(ctx.Request.Header.Peek(fasthttp.HeaderAccept)) == "image/png" {
		draw, kind = code.PNG, "image/png"
	}
	image, err := draw()
	ctx.Success(kind, image)
	return err
}
