package console

import (
	"context"
	"net/http"
	"time"

	"shortlink.dev/shortlink/internal/console/signin"
)

const (
	// maxFormBytes holds the largest link, even with every character escaped.
	maxFormBytes = 512 << 10
	// The policy has no form-action, which browsers would also apply to the way through the provider after a search.
	securityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; frame-ancestors 'none'"
)

// handler answers one request. What it returns is shown as a page.
type handler func(*visit) error

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	open := func(pattern string, handle handler) { mux.Handle(pattern, s.answer(handle)) }
	private := func(pattern string, handle handler) { open(pattern, signedIn(handle)) }

	mux.Handle("GET /assets/", assets)
	open("GET /healthz", (*visit).health)
	open("GET /favicon.ico", (*visit).noIcon)
	open("GET /opensearch.xml", (*visit).openSearch)
	open("GET "+signin.CallbackPath, (*visit).finishSignIn)
	open("POST /auth/sign-out", (*visit).signOut)
	open("GET /auth/signed-out", (*visit).signedOut)

	private("/", func(*visit) error { return errNoPage })
	private("GET /{$}", (*visit).home)
	private("GET /suggest", (*visit).suggest)
	private("GET /find", (*visit).find)
	private("GET /missed", (*visit).missed)
	private("GET /tag", (*visit).tagPage)
	private("GET /tag/clicks.csv", (*visit).tagCSV)
	private("GET /new", (*visit).newForm)
	private("POST /new", (*visit).create)
	private("POST /new/check", (*visit).checkNew)
	for _, base := range []string{"/links/{namespace}/{name}", "/sets/{namespace}/{name}/{entry}"} {
		private("GET "+base, about((*visit).linkPage))
		private("GET "+base+"/clicks.csv", about((*visit).linkCSV))
		private("GET "+base+"/qr.svg", about((*visit).qrCode))
		private("GET "+base+"/qr.png", about((*visit).qrCode))
		private("GET "+base+"/edit", about((*visit).editForm))
		private("POST "+base+"/edit", about((*visit).save))
		private("POST "+base+"/edit/check", about((*visit).checkEdit))
		private("POST "+base+"/disable", about((*visit).disable))
		private("POST "+base+"/restore", about((*visit).restore))
		private("POST "+base+"/hand-over", about((*visit).handOver))
		private("POST "+base+"/delete", about((*visit).delete))
	}

	forgeries := http.NewCrossOriginProtection()
	_ = forgeries.AddTrustedOrigin(s.auth.Origin()) // The authenticator has checked it.
	forgeries.SetDenyHandler(s.answer(func(*visit) error { return errForged }))
	return forgeries.Handler(mux)
}

// answer gives every page its headers, its limits and its way to fail.
func (s *Server) answer(handle handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", securityPolicy)
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Opener-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
		defer cancel()
		v := &visit{Server: s, w: w, r: r.WithContext(ctx), now: time.Now()}
		if err := handle(v); err != nil {
			v.fail(err)
		}
	})
}

func signedIn(handle handler) handler {
	return func(v *visit) error {
		if v.unready() != nil {
			return errStarting
		}
		person, valid := v.auth.Person(v.r)
		if !valid {
			return v.beginSignIn()
		}
		v.person = person
		if err := v.readForm(); err != nil {
			return err
		}
		release, err := v.limiter.take(v.r.Context(), person.Email)
		if err != nil {
			return errTooMany
		}
		defer release()
		return handle(v)
	}
}

// health is for load balancers that can ask only the public port.
func (v *visit) health() error {
	if v.unready() != nil {
		return errStarting
	}
	return v.send("text/plain; charset=utf-8", []byte("ok\n"))
}

func (v *visit) noIcon() error {
	v.w.WriteHeader(http.StatusNoContent)
	return nil
}

func (v *visit) beginSignIn() error {
	mode := v.r.Header.Get("Sec-Fetch-Mode")
	if v.r.Method == http.MethodPost || mode != "" && mode != "navigate" {
		return errSessionEnded // The way through the provider would lose the form, and only a page can go it.
	}
	return v.auth.Begin(v.w, v.r)
}

func (v *visit) finishSignIn() error {
	if !v.auth.Discovered() {
		return errStarting
	}
	if err := v.auth.Finish(v.w, v.r); err != nil {
		return &failure{status: http.StatusForbidden, Title: "You are not signed in", Text: sentence(err.Error()), Way: "Try again"}
	}
	return nil
}

func (v *visit) signOut() error {
	v.auth.End(v.w, v.r)
	return v.seeOther("/auth/signed-out")
}

func (v *visit) signedOut() error {
	return &failure{
		status: http.StatusOK,
		Title:  "You have signed out",
		Text:   "You may still be signed in at your provider.",
		Way:    "Sign in again",
	}
}
