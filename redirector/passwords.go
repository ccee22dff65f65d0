package redirector

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/crypto/bcrypt"
	"golang.org/x/time/rate"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/resolve"
)

const (
	// A link takes this many wrong passwords at once, and then one in each guessInterval.
	guessBurst    = 10
	guessInterval = 6 * time.Second
	// passwordPatience is how long a visitor waits for others at the same link, and then again for the budget.
	passwordPatience = 2 * time.Second
	maxGuessedLinks  = 16384
	// bcryptLength is how much of a password bcrypt reads.
	bcryptLength = 72
)

// passwordChecker checks visitors' passwords. Hashing gets a quarter of a core in all.
type passwordChecker struct {
	budget *budget
	byLink *lru.Cache[guessesKey, *linkGuesses]
	// secret keeps what is remembered of a right password from being a quick hash of it.
	secret []byte
}

type guessesKey struct {
	link link.ID
	hash string
}

// linkGuesses is what is known of the guesses at one link's password.
type linkGuesses struct {
	// turn is held for each guess, so that right ones which come together use up no allowance.
	turn    chan struct{}
	guesses *rate.Limiter
	// right is set once the password has been given, so that a crowd with it needs no more hashing.
	right []byte
}

func newPasswordChecker() *passwordChecker {
	byLink, _ := lru.New[guessesKey, *linkGuesses](maxGuessedLinks) // The size is valid.
	return &passwordChecker{budget: newBudget(4, time.Second, passwordPatience, 16), byLink: byLink, secret: []byte(rand.Text())}
}

// check returns ok for the right password, and otherwise the result that the visitor gets.
func (p *passwordChecker) check(id link.ID, hash string, password []byte) (refusal resolve.Result, ok bool) {
	if len(password) == 0 {
		return resolve.WrongPassword, false
	}
	g := p.guessesAt(guessesKey{id, hash})
	select {
	case g.turn <- struct{}{}:
		defer func() { <-g.turn }()
	case <-time.After(passwordPatience):
		return resolve.Busy, false
	}
	// The right password is refused too, or the answer would tell it from a wrong one.
	if g.guesses.Tokens() < 1 {
		return resolve.TooManyGuesses, false
	}
	password = password[:min(len(password), bcryptLength)]
	digest := hmac.New(sha256.New, p.secret)
	digest.Write(password)
	given := digest.Sum(nil)
	verify := func() {
		if bcrypt.CompareHashAndPassword([]byte(hash), password) == nil {
			g.right = given
		}
	}
	if g.right == nil && !p.budget.spend(verify) {
		return resolve.Busy, false
	}
	if !hmac.Equal(given, g.right) {
		g.guesses.Allow()
		return resolve.WrongPassword, false
	}
	return 0, true
}

func (p *passwordChecker) guessesAt(key guessesKey) *linkGuesses {
	if g, known := p.byLink.Get(key); known {
		return g
	}
	fresh := &linkGuesses{turn: make(chan struct{}, 1), guesses: rate.NewLimiter(rate.Every(guessInterval), guessBurst)}
	if g, known, _ := p.byLink.PeekOrAdd(key, fresh); known {
		return g
	}
	return fresh
}
