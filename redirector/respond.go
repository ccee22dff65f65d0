package redirector

import (
	"bytes"
	"net/http"

	"github.com/valyala/fasthttp"

	"shortlink.dev/shortlink/internal/resolve"
	"shortlink.dev/shortlink/redirector/pages"
	"shortlink.dev/shortlink/redirector/table"
)

func respond(ctx *fasthttp.RequestCtx, found *table.Found, answer *resolve.Answer) (err error) {
	header := &ctx.Response.Header
	switch answer.Result {
	case resolve.Redirected, resolve.DivertedByDomain, resolve.FellBack:
		// ctx.Redirect would rewrite the target.
		header.SetStatusCode(answer.Status)
		header.Set(fasthttp.HeaderLocation, answer.Location)
		if answer.Cacheable {
			header.Set(fasthttp.HeaderCacheControl, "max-age=60")
			return nil
		}
	case resolve.Withheld:
		writePage(ctx, pages.Neutral)
	case resolve.Previewed:
		err = writePreview(ctx, found)
	case resolve.QRCode:
		err = writeQR(ctx, found)
	case resolve.Robots:
		// Chat apps obey this file too, and would show no preview of the target if it forbade them.
		ctx.SuccessString("text/plain; charset=utf-8", "User-agent: *\nDisallow:\n")
	case resolve.Favicon:
		header.SetStatusCode(http.StatusNoContent)
	case resolve.WrongMethod:
		header.Set(fasthttp.HeaderAllow, "GET, HEAD")
		writeNotice(ctx, answer.Result)
	case resolve.Unavailable:
		header.Set(fasthttp.HeaderRetryAfter, "5")
		writeNotice(ctx, answer.Result)
	default:
		writeNotice(ctx, answer.Result)
	}
	header.Set(fasthttp.HeaderCacheControl, "no-store")
	return err
}

// writeNotice sends a page to a browser, and JSON to anything else.
func writeNotice(ctx *fasthttp.RequestCtx, result resolve.Result) {
	notice := pages.Notices[result]
	ctx.SetStatusCode(notice.Status)
	if bytes.Contains(ctx.Request.Header.Peek(fasthttp.HeaderAccept), []byte("text/html")) {
		writePage(ctx, notice.Page)
		return
	}
	ctx.SetContentType("application/json")
	ctx.Response.SetBodyRaw(notice.JSON)
}

func writePage(ctx *fasthttp.RequestCtx, page []byte) {
	ctx.SetContentType("text/html; charset=utf-8")
	ctx.Response.Header.Set(fasthttp.HeaderContentSecurityPolicy, pages.SecurityPolicy)
	ctx.Response.SetBodyRaw(page)
}

func writePreview(ctx *fasthttp.RequestCtx, found *table.Found) error {
	page, err := pages.Preview(&found.Match, found.Holding.Path())
	writePage(ctx, page)
	return err
}

func writeQR(ctx *fasthttp.RequestCtx, found *table.Found) error {
	format := pages.SVG
	if string(ctx.QueryArgs().Peek("format")) == "png" || pages.Format(ctx.Request.Header.Peek(fasthttp.HeaderAccept)) == pages.PNG {
		format = pages.PNG
	}
	image, err := pages.QR(found.Domain.ShortURL(found.Holding.Path()), format)
	ctx.Success(string(format), image)
	return err
}
