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
	mirror *mirror
	// draining is set once the process has been told to stop.
	draining atomic.Bool
}

func (h *handler) newServer() *fasthttp.Server {
	return &fasthttp.Server{
		Handler:                      h.serve,
		ReadBufferSize:               maxHeaderBytes,
		ReadTimeout:                  10 * time.Second,
		WriteTimeout:                 10 * time.Second,
		IdleTimeout:                  120 * time.Second, // Longer than proxies keep theirs, so that they close first.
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
	// Path() would decode %2F and collapse //.
	uri := ctx.URI()
	r := request{method: ctx.Method(), host: uri.Host(), path: bytes.TrimPrefix(uri.PathOriginal(), []byte("/"))}
	a := h.mirror.decide(&r)
	a.count()
	respond(ctx, &a)

	if ctx.Request.Header.ContentLength() != 0 && ctx.RequestBodyStream() != nil {
		_, _ = io.CopyN(io.Discard, ctx.RequestBodyStream(), maxBodyBytes)
	}
	if h.draining.Load() {
		ctx.SetConnectionClose()
	}
}

// recoverRequest keeps one request's panic from ending the process.
func recoverRequest(ctx *fasthttp.RequestCtx) {
	if cause := recover(); cause != nil {
		slog.Error("panic while answering", "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
		ctx.Response.Reset()
		respond(ctx, &answer{result: unavailable})
	}
}
