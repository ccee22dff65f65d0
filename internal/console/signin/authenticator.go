// Package signin has people sign in at an OIDC provider, and keeps their sessions in cookies.
package signin

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/hashicorp/golang-lru/v2/expirable"
	"golang.org/x/oauth2"
)

const (
	// CallbackPath is where the provider sends a person back to.
	CallbackPath = "/auth/callback"

	sessionCookie = "shortlink-session"
	// Each attempt has a cookie of its own, so that several tabs can sign in at once.
	attemptCookie   = "shortlink-signin-"
	attemptLifetime = 10 * time.Minute
	maxAttempts     = 4
	maxReturnBytes  = 1500
	providerTimeout = 10 * time.Second
)

type session struct {
	ID string `json:"id"`
	Person
}

// attempt is a sign-in that has begun.
type attempt struct {
	Nonce    string `json:"nonce"`
	Verifier string `json:"verifier"`
	// ReturnTo is the path and query that were asked for.
	ReturnTo string `json:"returnTo"`
}

type provider struct {
	oauth2.Config
	verifier *oidc.IDTokenVerifier
}

// Authenticator signs people in and out.
type Authenticator struct {
	options  Options
	client   *http.Client
	provider atomic.Pointer[provider]
	sessions sealedCookies[session]
	attempts sealedCookies[attempt]
	// ended has the sessions that were signed out of at this replica, in case a cookie was copied.
	ended *expirable.LRU[string, struct{}]
}

// NewAuthenticator checks the options, and calls no server.
func NewAuthenticator(options Options) (*Authenticator, error) {
	options, err := options.checked()
	if err != nil {
		return nil, err
	}
	sessions, sessionsErr := newSealedCookies[session](options, options.SessionLifetime)
	attempts, attemptsErr := newSealedCookies[attempt](options, attemptLifetime)
	return &Authenticator{
		options:  options,
		client:   &http.Client{Timeout: providerTimeout},
		sessions: sessions,
		attempts: attempts,
		ended:    expirable.NewLRU[string, struct{}](10_000, nil, options.SessionLifetime),
	}, errors.Join(sessionsErr, attemptsErr)
}

// Origin returns where browsers reach the console.
func (g *Authenticator) Origin() string { return g.options.ExternalURL }

// Discover reads the provider's configuration. No one can sign in until that has worked.
func (g *Authenticator) Discover(ctx context.Context) error {
	found, err := oidc.NewProvider(oidc.ClientContext(ctx, g.client), g.options.IssuerURL)
	if err != nil {
		return fmt.Errorf("--oidc-issuer-url: %w", err)
	}
	var offered struct {
		Scopes []string `json:"scopes_supported"`
	}
	if err := found.Claims(&offered); err != nil {
		return fmt.Errorf("--oidc-issuer-url: %w", err)
	}
	scopes := []string{oidc.ScopeOpenID, "email", "profile"}
	if slices.Contains(offered.Scopes, "groups") { // Some providers refuse a scope that they do not know.
		scopes = append(scopes, "groups")
	}
	g.provider.Store(&provider{
		Config: oauth2.Config{
			ClientID:     g.options.ClientID,
			ClientSecret: g.options.ClientSecret,
			Endpoint:     found.Endpoint(),
			RedirectURL:  g.Origin() + CallbackPath,
			Scopes:       scopes,
		},
		verifier: found.Verifier(&oidc.Config{ClientID: g.options.ClientID}),
	})
	return nil
}

// Discovered reports whether Discover has worked.
func (g *Authenticator) Discovered() bool { return g.provider.Load() != nil }

// Person returns who has sent a request, if it has a session.
func (g *Authenticator) Person(r *http.Request) (Person, bool) {
	s, valid := g.sessions.get(r, sessionCookie)
	return s.Person, valid && !g.ended.Contains(s.ID)
}

// Begin sends the browser to the provider, from where it comes back to what it asked for.
func (g *Authenticator) Begin(w http.ResponseWriter, r *http.Request) error {
	g.dropOldAttempts(w, r)
	state := rand.Text()
	begun := attempt{Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier(), ReturnTo: r.URL.RequestURI()}
	if len(begun.ReturnTo) > maxReturnBytes || !strings.HasPrefix(begun.ReturnTo, "/") {
		begun.ReturnTo = "/"
	}
	if err := g.attempts.put(w, r, attemptCookie+state, begun); err != nil {
		return err
	}
	http.Redirect(w, r, g.provider.Load().AuthCodeURL(state, oidc.Nonce(begun.Nonce), oauth2.S256ChallengeOption(begun.Verifier)), http.StatusFound)
	return nil
}

// dropOldAttempts keeps abandoned sign-ins from filling the browser's requests. It sends the oldest cookies first.
func (g *Authenticator) dropOldAttempts(w http.ResponseWriter, r *http.Request) {
	begun := slices.DeleteFunc(r.Cookies(), func(cookie *http.Cookie) bool { return !strings.Contains(cookie.Name, attemptCookie) })
	for _, old := range begun[:max(0, len(begun)+1-maxAttempts)] {
		http.SetCookie(w, &http.Cookie{Name: old.Name, Path: "/", Secure: g.options.isSecure(), MaxAge: -1})
	}
}

// Finish takes the provider's answer, starts a session and sends the browser on. Its errors are fit to show.
func (g *Authenticator) Finish(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	name := attemptCookie + query.Get("state")
	begun, valid := g.attempts.get(r, name)
	if !valid {
		return errors.New("this sign-in has taken too long, or was not begun in this browser")
	}
	g.attempts.clearFrom(w, r, name, 0)
	if refusal := query.Get("error"); refusal != "" {
		return fmt.Errorf("the provider answered %.40q", refusal)
	}
	said, err := g.redeem(oidc.ClientContext(r.Context(), g.client), query.Get("code"), begun)
	if err != nil {
		slog.Warn("cannot sign someone in", "error", err)
		return errors.New("the provider's answer could not be verified; the console's log has the cause")
	}
	person, err := said.person(g.options.AssumeVerified)
	if err != nil {
		return err
	}
	if err := g.sessions.put(w, r, sessionCookie, session{ID: rand.Text(), Person: person}); errors.Is(err, errTooLarge) {
		return fmt.Errorf("you are in %d groups, which is more than a session holds; have the provider send only those that matter here",
			len(person.Groups))
	} else if err != nil {
		return err
	}
	// With the origin in front, no path can lead to another site.
	w.Header().Set("Location", g.Origin()+begun.ReturnTo)
	w.WriteHeader(http.StatusSeeOther)
	return nil
}

func (g *Authenticator) redeem(ctx context.Context, code string, begun attempt) (said claims, err error) {
	p := g.provider.Load()
	tokens, err := p.Exchange(ctx, code, oauth2.VerifierOption(begun.Verifier))
	if refusal, refused := errors.AsType[*oauth2.RetrieveError](err); refused {
		// The rest of the answer may quote the client's secret.
		return said, fmt.Errorf("the provider refused the code with %s, %.40q", refusal.Response.Status, refusal.ErrorCode)
	} else if err != nil {
		return said, fmt.Errorf("redeeming the code: %w", err)
	}
	raw, _ := tokens.Extra("id_token").(string)
	token, err := p.verifier.Verify(ctx, raw)
	if err != nil {
		return said, fmt.Errorf("verifying the ID token: %w", err)
	}
	if token.Nonce != begun.Nonce {
		return said, errors.New("the ID token is for another sign-in")
	}
	return said, token.Claims(&said)
}

// End signs a person out.
func (g *Authenticator) End(w http.ResponseWriter, r *http.Request) {
	if s, valid := g.sessions.get(r, sessionCookie); valid {
		g.ended.Add(s.ID, struct{}{})
	}
	g.sessions.clearFrom(w, r, sessionCookie, 0)
}
