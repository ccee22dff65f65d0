package redirector

import (
	"bytes"
	"net/http"

	"github.com/valyala/fasthttp"
)

func respond(ctx *fasthttp.RequestCtx, f *found, a *answer) (err error) {
	header := &ctx.Response.Header
	switch a.result {
	case redirected, divertedByDomain, fellBack:
		// ctx.Redirect would rewrite the target.
		header.SetStatusCode(a.status)
		header.Set(fasthttp.HeaderLocation, a.location)
		if a.cacheable {
			header.Set(fasthttp.HeaderCacheControl, "max-age=60")
			return nil
		}
	case withheld:
		writePage(ctx, neutralPage)
	case previewed:
		err = writePreview(ctx, f)
	case qrCode:
		err = writeQR(ctx, f)
	case robots:
		// Chat apps obey this file too, and would show no preview of the target if it forbade them.
		ctx.SuccessString("text/plain; charset=utf-8", "User-agent: *\nDisallow:\n")
	case favicon:
		header.SetStatusCode(http.StatusNoContent)
	case wrongMethod:
		header.Set(fasthttp.HeaderAllow, "GET, HEAD")
		notices[a.result].write(ctx)
	case unavailable:
		header.Set(fasthttp.HeaderRetryAfter, "5")
		notices[a.result].write(ctx)
	default:
		notices[a.result].write(ctx)
	}
	header.Set(fasthttp.HeaderCacheControl, "no-store")
	return err
}

// write sends a page to a browser, and JSON to anything else.
func (n *notice) write(ctx *fasthttp.RequestCtx) {
	ctx.SetStatusCode(n.status)
	if bytes.Contains(ctx.Request.Header.Peek(fasthttp.HeaderAccept), []byte("text/html")) {
		writePage(ctx, n.page)
		return
	}
	ctx.SetContentType("application/json")
	ctx.Response.SetBodyRaw(n.json)
}

func writePage(ctx *fasthttp.RequestCtx, page []byte) {
	ctx.SetContentType("text/html; charset=utf-8")
	ctx.Response.Header.Set(fasthttp.HeaderContentSecurityPolicy, contentSecurityPolicy)
	ctx.Response.SetBodyRaw(page)
}
