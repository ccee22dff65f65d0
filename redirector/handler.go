package redirector

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/time/rate"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/resolve"
	"shortlink.dev/shortlink/internal/store"
	"shortlink.dev/shortlink/redirector/clicks"
	"shortlink.dev/shortlink/redirector/events"
	"shortlink.dev/shortlink/redirector/geoip"
	"shortlink.dev/shortlink/redirector/table"
)

// One request in latencySampling is timed, because reading the clock costs as much as the lookup.
const latencySampling = 32

// finder looks up requests. Its methods return false if there is no table, or if the table may be out of date.
type finder interface {
	Find(resolve.Address) (table.Found, bool)
	FindNow(resolve.Address) (table.Found, bool)
	Ready() bool
}

// handler reads requests from fasthttp, looks them up in the table, and writes the responses.
type handler struct {
	links     finder
	store     *store.Store
	counter   *clicks.Counter
	drawings  *drawingCache
	passwords *passwordChecker
	patterns  patternBudgets
	classify  func(userAgent []byte) resolve.Visitor
	// repeatChecks limits how often visitors of used-up links can make us ask Redis.
	repeatChecks *rate.Limiter
	options      Options
	// countryHeader is Options.CountryHeader in fasthttp's canonical form.
	countryHeader []byte
	// countries is nil without --geoip-file, and events is nil without --events-endpoint.
	countries *geoip.File
	events    *events.Exporter
	// draining is set once the process has been told to stop.
	draining atomic.Bool
}

func newHandler(links finder, redis *store.Store, options Options) *handler {
	return &handler{
		links:         links,
		store:         redis,
		counter:       clicks.NewCounter(),
		drawings:      newDrawingCache(),
		passwords:     newPasswordChecker(),
		classify:      newClassifier().classify,
		repeatChecks:  rate.NewLimiter(repeatChecksPerSecond, repeatChecksPerSecond),
		options:       options,
		countryHeader: fasthttp.AppendNormalizedHeaderKey(nil, options.CountryHeader),
	}
}

// answer is the eventloop.Handler of the public port.
func (h *handler) answer(ctx *fasthttp.RequestCtx, uri *fasthttp.URI, mayWait bool) (answered bool) {
	defer h.recoverRequest(ctx, false, &answered)
	if string(uri.PathOriginal()) == "/"+link.ReadyPath {
		h.answerProbe(ctx)
		h.closeIfDraining(ctx)
		return true
	}
	request := h.read(ctx, uri)
	if ctx.IsPost() {
		request.Form = readForm(ctx)
	}
	if h.options.TrustForwardedHost {
		if host := forwardedHost(&ctx.Request.Header); len(host) > 0 {
			request.Host = host
		}
	}
	return h.answerRequest(ctx, &request, mayWait)
}

func (h *handler) closeIfDraining(ctx *fasthttp.RequestCtx) {
	if h.draining.Load() {
		ctx.SetConnectionClose()
	}
}

// couldWait reports whether an answer needs Redis, or must queue for expensive work.
func couldWait(answer *resolve.Answer, found *table.Found) bool {
	switch answer.Result {
	case resolve.Busy, resolve.Previewed, resolve.QRCode:
		return true
	default:
		return answer.Locked || answer.Click && found.Route.MaxClicks != 0
	}
}

func (h *handler) answerRequest(ctx *fasthttp.RequestCtx, request *resolve.Request, mayWait bool) bool {
	if rand.Uint32()%latencySampling == 0 {
		defer observeLatency(time.Now())
	}
	answer := resolve.Answer{Result: resolve.Unavailable}
	found, trusted := h.links.FindNow(request.Address())
	if !trusted && mayWait {
		found, trusted = h.links.Find(request.Address())
	}
	if trusted {
		answer = resolve.Decide(request, &found.Selection, time.Now)
	}
	if !mayWait && (!trusted || couldWait(&answer, &found)) {
		return false
	}
	if answer.Result == resolve.Busy {
		found, answer = h.patterns.finish(*request, found)
	}
	if answer.Locked {
		answer = h.unlock(request, &found, answer)
	}
	if answer.Click {
		answer = h.click(request, &found, answer, clicks.RequestDetails{Platform: answer.Platform, Referer: ctx.Referer(), Country: request.Country, Rule: answer.Rule})
		if h.events != nil && answer.Click {
			h.export(ctx, request, &found, &answer)
		}
	} else if trusted && request.IsMiss(&found.Selection, answer.Result) {
		h.counter.AddMiss(found.DomainName(), request.Path)
	}
	if request.ForSite {
		answer = resolve.ForSite(answer)
	}
	if err := h.respond(ctx, &found, &answer); err != nil {
		answer = h.fail(ctx, err)
	}
	if answer.Result != resolve.Passed {
		allowOrigin(ctx, request, found.Domain)
	}
	h.closeIfDraining(ctx)
	found.CountAnswer(answer.Result)
	if h.options.AccessLog {
		// Do not log the query or the target, because they may contain tokens.
		slog.Info("request", "method", string(request.Method), "host", string(request.Host), "path", "/"+string(request.Path),
			"status", ctx.Response.StatusCode(), "result", answer.Result.String())
	}
	return true
}

// unlock returns the answer if the visitor gave the link's password, and otherwise the rejection.
func (h *handler) unlock(request *resolve.Request, found *table.Found, answer resolve.Answer) resolve.Answer {
	switch rejection, ok := h.passwords.check(found.Holding.Entry.ID(), found.Route.PasswordHash, request.Form.Password); {
	case ok:
		return answer
	case answer.OnlyIfRepeated:
		return resolve.Ended(request, found.Route)
	default:
		return resolve.Answer{Result: rejection}
	}
}

func (h *handler) whyUnready() error {
	switch {
	case h.draining.Load():
		return errors.New("stopping")
	case !h.links.Ready():
		return errors.New("waiting for a complete table, from Redis or from a snapshot")
	}
	return nil
}

func (h *handler) answerProbe(ctx *fasthttp.RequestCtx) {
	if err := h.whyUnready(); err != nil {
		ctx.Error(err.Error(), fasthttp.StatusServiceUnavailable)
	} else {
		ctx.SuccessString("text/plain; charset=utf-8", "ok\n")
	}
	ctx.Response.Header.Set(fasthttp.HeaderCacheControl, "no-store")
}

func (h *handler) read(ctx *fasthttp.RequestCtx, uri *fasthttp.URI) resolve.Request {
	header := &ctx.Request.Header
	r := resolve.Request{
		Method:    header.Method(),
		Host:      uri.Host(),
		UserAgent: header.UserAgent(),
		Headers:   header,
		Classify:  h.classify,
		// Path() would decode %2F and collapse //.
		Path:  bytes.TrimPrefix(uri.PathOriginal(), []byte("/")),
		Query: uri.QueryString(),
	}
	h.locate(&r, header)
	for _, name := range purposeHeaders {
		r.Prefetch = r.Prefetch || bytes.HasPrefix(header.PeekCanonical(name), []byte("pre"))
	}
	return r
}

// purposeHeaders are where browsers say "prefetch" or "preview".
var purposeHeaders = [][]byte{[]byte("Sec-Purpose"), []byte("Purpose"), []byte("X-Purpose"), []byte("X-Moz")}

// recoverRequest keeps one request's panic from ending the process.
func (h *handler) recoverRequest(ctx *fasthttp.RequestCtx, forSite bool, answered *bool) {
	if cause := recover(); cause != nil {
		h.fail(ctx, fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))
		if forSite {
			ctx.Response.Reset()
			writePass(ctx)
		}
		*answered = true
	}
}

// fail replaces the response with an error page, and returns the answer that describes that page.
func (h *handler) fail(ctx *fasthttp.RequestCtx, cause error) resolve.Answer {
	notice := resolve.Answer{Result: resolve.Unavailable}
	switch {
	case errors.Is(cause, errBusy):
		notice.Result = resolve.Busy
	case errors.Is(cause, errTooLong):
		notice.Result = resolve.TooLong
	default:
		slog.Error("cannot answer a request", "error", cause)
	}
	ctx.Response.Reset()
	_ = h.respond(ctx, nil, &notice) // A notice cannot fail.
	return notice
}
