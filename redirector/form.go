package redirector

import (
	"bytes"
	"io"

	"github.com/valyala/fasthttp"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/resolve"
	"shortlink.dev/shortlink/redirector/pages"
)

// maxFormBytes is far more than our forms send.
const maxFormBytes = 4 << 10

// readForm reads the start of a POST's body as one of our forms.
func readForm(ctx *fasthttp.RequestCtx) (form resolve.Form) {
	stream := ctx.RequestBodyStream()
	if ctx.Request.Header.ContentLength() == 0 || stream == nil {
		return form
	}
	body, _ := io.ReadAll(io.LimitReader(stream, maxFormBytes)) // If the body is cut short, use what has arrived.
	form.HasBody = len(body) > 0
	if !bytes.Contains(body, []byte("=")) || bytes.Count(body, []byte("&")) > link.MaxParameters {
		return form
	}
	var fields fasthttp.Args
	fields.ParseBytes(body)
	form.Ours = fields.Has(pages.FormMark)
	if nonce := fields.Peek(pages.FormMark); pages.IsNonce(nonce) {
		form.Nonce = string(nonce)
	}
	form.Password = fields.Peek("password")
	return form
}
