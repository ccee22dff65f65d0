package redirector

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"
)

const (
	// maxHeaderBytes leaves room for the cookies of a shared parent domain.
	maxHeaderBytes = 32 << 10
	// maxBodyBytes is how much of an upload is read and dropped, so that its sender gets to see the answer.
	maxBodyBytes = 16 << 20
	// latencySampling times one request in this many, since the clock costs as much as the lookup.
	latencySampling = 32
)

// handler carries requests between fasthttp and the mirror.
type handler struct {
	mirror  *mirror
	counter *counter
	options Options
	// draining is set once the process has been told to stop.
	draining atomic.Bool
}

func (h *handler) newServer() *fasthttp.Server {
	return &fasthttp.Server{
		Handler:                      h.serve,
		ReadBufferSize:               maxHeaderBytes,
		ConnState:                    trackState,
		StreamRequestBody:            true,
		MaxRequestBodySize:           4 << 10,
		DisablePreParseMultipartForm: true,
		NoDefaultServerHeader:        true,
		NoDefaultContentType:         true,
		SecureErrorLogMessage:        true,
		CloseOnShutdown:              true,
		LazyRequestTime:              true,
		Logger:                       slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
	}
}

func (h *handler) serve(ctx *fasthttp.RequestCtx) {
	defer recoverRequest(ctx)
	if (ctx.ConnID()+ctx.ConnRequestNum())%latencySampling == 0 {
		defer observeLatency(time.Now())
	}
	r := h.read(ctx)
	a := answer{result: unavailable}
	f, ok := h.mirror.find(&r)
	if ok {
		a = decide(&r, &f, time.Now)
	}
	if a.click && f.entry.route().MaxClicks != 0 {
		a = h.spend(&r, f.door, a, ctx.Referer())
	} else if a.click {
		h.counter.add(f.door, a.platform, ctx.Referer())
	}
	f.site.count(a.result)
	if err := respond(ctx, &f, &a); err != nil {
		fail(ctx, "error", err)
	}
	if h.options.AccessLog {
		// Neither the query nor the target, which may hold tokens.
		slog.Info("request", "method", string(r.method), "host", string(r.host), "path", "/"+string(r.path),
			"status", ctx.Response.StatusCode(), "result", resultNames[a.result])
	}

	if ctx.Request.Header.ContentLength() != 0 && ctx.RequestBodyStream() != nil {
		_, _ = io.CopyN(io.Discard, ctx.RequestBodyStream(), maxBodyBytes)
	}
	if h.draining.Load() {
		ctx.SetConnectionClose()
	}
}

func (h *handler) read(ctx *fasthttp.RequestCtx) request {
	uri, header := ctx.URI(), &ctx.Request.Header
	r := request{
		method: header.Method(), host: uri.Host(), userAgent: header.UserAgent(), headers: header,
		// Path() would decode %2F and collapse //.
		path: bytes.TrimPrefix(uri.PathOriginal(), []byte("/")), query: uri.QueryString(),
	}
	for _, name := range purposeHeaders {
		r.prefetch = r.prefetch || bytes.HasPrefix(header.PeekCanonical(name), []byte("pre"))
	}
	if h.options.TrustForwardedHost {
		if host, _, _ := bytes.Cut(header.Peek(fasthttp.HeaderXForwardedHost), []byte(",")); len(host) > 0 {
			r.host = bytes.TrimSpace(host)
		}
	}
	return r
}

// purposeHeaders are where browsers say "prefetch" or "preview".
var purposeHeaders = [][]byte{[]byte("Sec-Purpose"), []byte("Purpose"), []byte("X-Purpose"), []byte("X-Moz")}

// recoverRequest keeps one request's panic from ending the process.
func recoverRequest(ctx *fasthttp.RequestCtx) {
	if cause := recover(); cause != nil {
		fail(ctx, "panic", fmt.Errorf("%v\n%s", cause, debug.Stack()))
	}
}

func fail(ctx *fasthttp.RequestCtx, kind string, cause error) {
	slog.Error("cannot answer a request", kind, cause)
	ctx.Response.Reset()
	_ = respond(ctx, nil, &answer{result: unavailable}) // A notice cannot fail.
}
