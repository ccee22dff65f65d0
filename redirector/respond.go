package redirector

import (
	"bytes"
	"net/http"
	"strconv"

	"github.com/valyala/fasthttp"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/resolve"
	"shortlink.dev/shortlink/redirector/pages"
	"shortlink.dev/shortlink/redirector/table"
)

// respond writes the response for an answer. It returns errBusy if a QR code or a preview must be rendered, and the budget for
// that is used up.
func (h *handler) respond(ctx *fasthttp.RequestCtx, found *table.Found, answer *resolve.Answer) (err error) {
	header := &ctx.Response.Header
	switch answer.Result {
	case resolve.Redirected, resolve.DivertedByDomain, resolve.FellBack:
		// ctx.Redirect would rewrite the target.
		header.SetStatusCode(answer.Status)
		header.SetCanonical([]byte(fasthttp.HeaderLocation), []byte(answer.Location))
		if answer.Cacheable {
			header.Set(fasthttp.HeaderCacheControl, "max-age=60")
			return nil
		}
	case resolve.Passed:
		writePass(ctx)
		return nil
	case resolve.Confirm, resolve.AskPassword, resolve.WrongPassword, resolve.TooManyGuesses:
		writeForm(ctx, answer.Result)
	case resolve.Preflight:
		writePreflight(ctx)
	case resolve.Previewed:
		var page []byte
		page, err = h.drawings.preview(found)
		writePage(ctx, page)
	case resolve.QRCode:
		return h.writeQR(ctx, found)
	case resolve.GoImport:
		writePage(ctx, pages.GoImport(answer.GoImport))
	case resolve.Robots:
		// Chat apps obey this file too, and would show no preview of the target if it forbade them.
		ctx.SuccessString("text/plain; charset=utf-8", "User-agent: *\nDisallow:\n")
	case resolve.Favicon:
		header.SetStatusCode(http.StatusNoContent)
	case resolve.WrongMethod:
		header.Set(fasthttp.HeaderAllow, "GET, HEAD")
		writeNotice(ctx, answer.Result)
	case resolve.Unavailable, resolve.Busy:
		header.Set(fasthttp.HeaderRetryAfter, "5")
		writeNotice(ctx, answer.Result)
	default:
		writeNotice(ctx, answer.Result)
	}
	header.SetCanonical([]byte(fasthttp.HeaderCacheControl), []byte("no-store"))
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

func writeForm(ctx *fasthttp.RequestCtx, result resolve.Result) {
	form, header := pages.Forms[result], &ctx.Response.Header
	ctx.SetStatusCode(form.Status)
	writePage(ctx, form.Page())
	header.Set(fasthttp.HeaderContentSecurityPolicy, pages.FormPolicy)
	// Otherwise the target would be told the link's address, and we would count ourselves as the referrer.
	header.Set(fasthttp.HeaderReferrerPolicy, "no-referrer")
	if result == resolve.TooManyGuesses {
		header.Set(fasthttp.HeaderRetryAfter, strconv.Itoa(int(guessInterval.Seconds())))
	}
}

// writePreflight allows the method and the headers that the browser asks for. The real request is then answered like any other.
func writePreflight(ctx *fasthttp.RequestCtx) {
	asked, header := &ctx.Request.Header, &ctx.Response.Header
	header.SetStatusCode(http.StatusNoContent)
	header.SetBytesV(fasthttp.HeaderAccessControlAllowMethods, asked.Peek(fasthttp.HeaderAccessControlRequestMethod))
	if names := asked.Peek(fasthttp.HeaderAccessControlRequestHeaders); len(names) > 0 {
		header.SetBytesV(fasthttp.HeaderAccessControlAllowHeaders, names)
	}
	header.Set(fasthttp.HeaderAccessControlMaxAge, "600")
}

// allowOrigin adds CORS headers to any answer of a domain that has allowedOrigins.
func allowOrigin(ctx *fasthttp.RequestCtx, request *resolve.Request, domain *link.Domain) {
	if domain == nil || len(domain.AllowedOrigins) == 0 {
		return
	}
	origin := resolve.AllowedOrigin(request, domain)
	if origin != "" {
		ctx.Response.Header.Set(fasthttp.HeaderAccessControlAllowOrigin, origin)
	}
	if origin != link.AnyOrigin {
		ctx.Response.Header.Add(fasthttp.HeaderVary, fasthttp.HeaderOrigin)
	}
}

func writePage(ctx *fasthttp.RequestCtx, page []byte) {
	ctx.SetContentType("text/html; charset=utf-8")
	ctx.Response.Header.SetCanonical([]byte(fasthttp.HeaderContentSecurityPolicy), []byte(pages.SecurityPolicy))
	ctx.Response.SetBodyRaw(page)
}

func (h *handler) writeQR(ctx *fasthttp.RequestCtx, found *table.Found) error {
	format := pages.SVG
	if string(ctx.QueryArgs().Peek("format")) == "png" || pages.Format(ctx.Request.Header.Peek(fasthttp.HeaderAccept)) == pages.PNG {
		format = pages.PNG
	}
	picture, err := h.drawings.qr(found, link.WithoutParameter(string(ctx.URI().QueryString()), "format"), format)
	ctx.SetContentType(string(format))
	ctx.Response.SetBodyRaw(picture)
	// It shows only the short URL, so an edit of the link does not change it.
	ctx.Response.Header.Set(fasthttp.HeaderCacheControl, "public, max-age=3600")
	ctx.Response.Header.Set(fasthttp.HeaderVary, fasthttp.HeaderAccept)
	return err
}
