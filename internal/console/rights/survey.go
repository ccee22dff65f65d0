package rights

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"shortlink.dev/shortlink/internal/console/signin"
)

const (
	maxSurveys    = 4096
	reviewsAtOnce = 8
	// A survey is made again after this long for each review in it, which bounds the load on the API server.
	// For as long again, the old one is used while the new one is made.
	timePerReview = 50 * time.Millisecond
	maxFresh      = 15 * time.Second
)

// Grant is where a person may do something. The zero value is nowhere.
type Grant struct {
	everywhere bool
	// answers never changes.
	answers map[string]bool
}

// In reports whether the grant covers a namespace.
func (g Grant) In(namespace string) bool { return g.everywhere || g.answers[namespace] }

type surveyKey struct {
	person         [sha256.Size]byte
	verb, resource string
}

// survey is the last answers to one question for each namespace.
type survey struct {
	mu       sync.Mutex
	grant    Grant
	asked    time.Time
	renewing bool
}

// Where returns those of some namespaces in which a person may do something. Asking for each takes long, so the answers
// may be up to 30 s old: use them to choose what to offer, and Allows before acting. With an error, the grant is empty.
func (r *Reviewer) Where(ctx context.Context, person signin.Person, verb, resource string, namespaces []string) (Grant, error) {
	s := &survey{}
	if known, found, _ := r.surveys.PeekOrAdd(surveyKey{sha256.Sum256(fmt.Appendf(nil, "%q", person)), verb, resource}, s); found {
		s = known
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	action := Action{Verb: verb, Resource: resource}
	now := time.Now()
	fresh := min(time.Duration(len(s.grant.answers))*timePerReview, maxFresh)
	age := now.Sub(s.asked)
	var err error
	if age >= 2*fresh {
		s.grant, err = r.ask(ctx, person, action, namespaces)
		s.asked = now
		return s.grant, err
	}
	if age >= fresh && !s.renewing {
		s.renewing = true
		go r.renew(context.WithoutCancel(ctx), s, person, action, namespaces)
	}
	s.grant, err = r.complete(ctx, person, action, namespaces, s.grant)
	return s.grant, err
}

func (r *Reviewer) renew(ctx context.Context, s *survey, person signin.Person, action Action, namespaces []string) {
	ctx, cancel := context.WithTimeout(ctx, maxFresh)
	defer cancel()
	asked := time.Now()
	grant, _ := r.ask(ctx, person, action, namespaces) // The grant is then empty, and the next caller asks again.
	s.mu.Lock()
	defer s.mu.Unlock()
	s.renewing = false
	if asked.After(s.asked) {
		s.grant, s.asked = grant, asked
	}
}

func (r *Reviewer) ask(ctx context.Context, person signin.Person, action Action, namespaces []string) (Grant, error) {
	if everywhere, err := r.Allows(ctx, person, action); everywhere || err != nil {
		return Grant{everywhere: everywhere}, err
	}
	return r.complete(ctx, person, action, namespaces, Grant{})
}

// complete asks about the namespaces that a grant has no answer for.
func (r *Reviewer) complete(ctx context.Context, person signin.Person, action Action, namespaces []string, known Grant) (Grant, error) {
	missing := slices.DeleteFunc(slices.Clone(namespaces), func(namespace string) bool {
		_, answered := known.answers[namespace]
		return answered
	})
	if len(missing) == 0 {
		return known, nil
	}
	allowed := make([]bool, len(missing))
	reviews, ctx := errgroup.WithContext(ctx)
	reviews.SetLimit(reviewsAtOnce)
	for i, namespace := range missing {
		reviews.Go(func() (err error) {
			allowed[i], err = r.Allows(ctx, person, Action{Verb: action.Verb, Resource: action.Resource, Namespace: namespace})
			return err
		})
	}
	if err := reviews.Wait(); err != nil {
		return Grant{}, err
	}
	grant := Grant{answers: make(map[string]bool, len(namespaces))}
	maps.Copy(grant.answers, known.answers)
	for i, namespace := range missing {
		grant.answers[namespace] = allowed[i]
	}
	return grant, nil
}
