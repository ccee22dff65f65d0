// Package signin signs users in through an OIDC provider, and stores their sessions in cookies.
package signin

import (
	"cmp"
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
	attemptLifetime = 30 * time.Minute
	// This many cookies take 6 KiB, which fits the 8 KiB that proxies allow for a header.
	maxAttempts = 20
	// A tab may wait at the provider for days, and should then still lead to its page.
	stateLifetime  = 30 * 24 * time.Hour
	maxReturnBytes = 1500
)

type session struct {
	ID string `json:"id"`
	Person
}

// attempt holds the secrets of a sign-in that is in progress. Its cookie proves that the sign-in began in this browser.
type attempt struct {
	Nonce    string `json:"nonce"`
	Verifier string `json:"verifier"`
}

// state is the encrypted OAuth state parameter. It outlives the attempt's cookie, so the page to return to is still known
// after the user presses Back.
type state struct {
	Attempt string `json:"attempt"`
	// ReturnTo is the path and query that were asked for.
	ReturnTo string `json:"returnTo"`
}

// Authenticator signs people in and out.
type Authenticator struct {
	options  Options
	client   *http.Client
	provider atomic.Pointer[provider]
	sessions sealedCookies[session]
	attempts sealedCookies[attempt]
	states   sealer[state]
	// ended holds the sessions that were signed out on this replica, so that a copied cookie stops working here.
	ended *expirable.LRU[string, struct{}]
}

// NewAuthenticator checks the options, and calls no server.
func NewAuthenticator(options Options) (*Authenticator, error) {
	options, err := options.checked()
	if err != nil {
		return nil, err
	}
	client, err := newProviderClient(options.CAFile)
	if err != nil {
		return nil, err
	}
	states, statesErr := newSealer[state](options, stateLifetime)
	sessions, sessionsErr := newSealedCookies[session](options, options.SessionLifetime)
	attempts, attemptsErr := newSealedCookies[attempt](options, attemptLifetime)
	return &Authenticator{
		options:  options,
		client:   client,
		states:   states,
		sessions: sessions,
		attempts: attempts,
		ended:    expirable.NewLRU[string, struct{}](10_000, nil, options.SessionLifetime),
	}, errors.Join(statesErr, sessionsErr, attemptsErr)
}

// Origin returns where browsers reach the console.
func (g *Authenticator) Origin() string { return g.options.ExternalURL }

// Discover reads the provider's configuration. No one can sign in until that has worked.
func (g *Authenticator) Discover(ctx context.Context) error {
	found, err := discover(oidc.ClientContext(ctx, g.client), g.options)
	if err != nil {
		return fmt.Errorf("--oidc-issuer-url: %w", err)
	}
	g.provider.Store(found)
	return nil
}

// Discovered reports whether Discover has worked.
func (g *Authenticator) Discovered() bool { return g.provider.Load() != nil }

// Person returns who has sent a request, if it has a session.
func (g *Authenticator) Person(r *http.Request) (Person, bool) {
	s, valid := g.sessions.get(r, sessionCookie)
	return s.Person, valid && !g.ended.Contains(s.ID)
}

// Begin redirects the browser to the provider. After signing in, the user returns to the page that was requested.
func (g *Authenticator) Begin(w http.ResponseWriter, r *http.Request) error {
	g.dropOldAttempts(w, r)
	begun := attempt{Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
	asked := state{Attempt: rand.Text(), ReturnTo: r.URL.RequestURI()}
	if len(asked.ReturnTo) > maxReturnBytes || !strings.HasPrefix(asked.ReturnTo, "/") {
		asked.ReturnTo = "/"
	}
	sealedState, err := g.states.seal(asked)
	if err != nil {
		return err
	}
	if err := g.attempts.put(w, r, attemptCookie+asked.Attempt, begun); err != nil {
		return err
	}
	address := g.provider.Load().AuthCodeURL(sealedState, oidc.Nonce(begun.Nonce), oauth2.S256ChallengeOption(begun.Verifier))
	http.Redirect(w, r, address, http.StatusFound)
	return nil
}

// dropOldAttempts deletes the cookies of abandoned sign-ins, which would otherwise make requests too large. Browsers send the
// oldest cookies first.
func (g *Authenticator) dropOldAttempts(w http.ResponseWriter, r *http.Request) {
	begun := slices.DeleteFunc(r.Cookies(), func(cookie *http.Cookie) bool { return !strings.Contains(cookie.Name, attemptCookie) })
	for _, old := range begun[:max(0, len(begun)+1-maxAttempts)] {
		http.SetCookie(w, &http.Cookie{Name: old.Name, Path: "/", Secure: g.options.isSecure(), MaxAge: -1})
	}
}

// Finish handles the provider's callback: it starts a session and redirects to the original page. If that fails, it logs and
// returns the reason.
func (g *Authenticator) Finish(w http.ResponseWriter, r *http.Request) *Rejection {
	asked, _ := g.states.open(r.URL.Query().Get("state")) // A state that is not ours names no attempt, which is rejected below.
	// With the origin in front, no path can lead to another site.
	returnTo := g.Origin() + cmp.Or(asked.ReturnTo, "/")
	person, claimed, rejection := g.identify(w, r, asked)
	if rejection == nil {
		rejection = g.startSession(w, r, person, claimed)
	} else if current, signedIn := g.Person(r); signedIn {
		// Going Back repeats an answer that was already used, and another tab may have signed in meanwhile.
		slog.Info("ignored a sign-in from a browser that has a session", "email", current.Email, "cause", rejection.Error())
		rejection = nil
	}
	if rejection != nil {
		slog.Warn("a sign-in was rejected", "email", person.Email, "cause", rejection.Error())
		rejection.ReturnTo = returnTo
		return rejection
	}
	w.Header().Set("Location", returnTo)
	w.WriteHeader(http.StatusSeeOther)
	return nil
}

func (g *Authenticator) identify(w http.ResponseWriter, r *http.Request, asked state) (Person, claims, *Rejection) {
	query, name := r.URL.Query(), attemptCookie+asked.Attempt
	begun, valid := g.attempts.get(r, name)
	if !valid {
		return Person{}, claims{}, &Rejection{
			Text:  "This sign-in took too long, or was not started in this browser. Make sure that cookies are allowed, and try again.",
			cause: "the browser has no cookie for this sign-in: it has expired, was already used, or began at another address than --external-url",
		}
	}
	g.attempts.clearFrom(w, r, name, 0)
	if denial := query.Get("error"); denial != "" {
		cause := fmt.Sprintf("the provider answered %.40q: %.300q", denial, query.Get("error_description"))
		if denial == "invalid_scope" {
			cause += "; set --oidc-scopes to the scopes that the client has"
		}
		return Person{}, claims{}, &Rejection{
			Text:  fmt.Sprintf("Your sign-in provider answered %.40q. If this happens again, ask an administrator to check the console's log.", denial),
			cause: cause,
		}
	}
	person, claimed, err := g.provider.Load().identify(oidc.ClientContext(r.Context(), g.client), query.Get("code"), begun)
	if err != nil {
		return person, claimed, &Rejection{
			Text:  "Your sign-in provider's answer could not be verified. If this happens again, ask an administrator to check the console's log.",
			cause: err.Error(),
		}
	}
	return person, claimed, nil
}

func (g *Authenticator) startSession(w http.ResponseWriter, r *http.Request, person Person, claimed claims) *Rejection {
	if rejection := g.options.admit(person, claimed); rejection != nil {
		return rejection
	}
	switch err := g.sessions.put(w, r, sessionCookie, session{ID: rand.Text(), Person: person}); {
	case errors.Is(err, errTooLarge):
		return &Rejection{
			Text:  fmt.Sprintf("You are in %d groups, which is more than a session can hold. Ask an administrator to have fewer sent.", len(person.Groups)),
			cause: fmt.Sprintf("%d groups do not fit in cookies; have the provider send only those that matter here", len(person.Groups)),
		}
	case err != nil:
		return &Rejection{Text: "Your session could not be started.", cause: err.Error()}
	}
	return nil
}

// End signs a person out.
func (g *Authenticator) End(w http.ResponseWriter, r *http.Request) {
	if s, valid := g.sessions.get(r, sessionCookie); valid {
		g.ended.Add(s.ID, struct{}{})
	}
	g.sessions.clearFrom(w, r, sessionCookie, 0)
}
