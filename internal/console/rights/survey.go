package rights

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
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
	reviewTimeout = 15 * time.Second
	// A page always waits for up to maxAwaited reviews of likely namespaces. It waits at most sweepWait for the others.
	maxAwaited = 128
	sweepWait  = 200 * time.Millisecond
	// An answer about a likely namespace stays fresh for timePerReview times the number of likely namespaces, up to maxFresh.
	// This limits the load on the API server. An answer is still used until it is twice that old.
	timePerReview = 50 * time.Millisecond
	maxFresh      = 15 * time.Second
	// unlikelyFresh is how long a denial stays fresh in a namespace where no RoleBinding names the user.
	unlikelyFresh = 15 * time.Minute
)

// Grant is the set of namespaces in which a user may do something. The zero value is empty.
type Grant struct {
	everywhere bool
	namespaces map[string]bool
	// Partial is true if some namespaces are still being reviewed. The grant does not cover those.
	Partial bool
}

// In reports whether the grant covers a namespace.
func (g Grant) In(namespace string) bool { return g.everywhere || g.namespaces[namespace] }

type surveyKey struct {
	subject [sha256.Size]byte
	action  Action
}

// survey caches, for one user and one action, the latest answer in each namespace. Each answer is stored as it arrives.
type survey struct {
	subject Identity
	action  Action

	mu      sync.Mutex
	answers map[string]answer
	// swept is closed when the reviews in the background end. It is nil if there are none.
	swept chan struct{}
}

type answer struct {
	allowed bool
	// asked is the time since the program started, which takes a third of the memory of a time.Time.
	asked time.Duration
}

var programStart = time.Now()

// scope is the namespaces that one page asks about.
type scope struct {
	// likely holds the namespaces where a RoleBinding names the user, or where the last review allowed the action. unlikely
	// holds the rest, and is empty if RBAC is the only authorizer.
	likely, unlikely []string
	now              time.Duration
}

// findings classifies the namespaces of a scope by the state of their cached answers.
type findings struct {
	grant                                  Grant
	missingLikely, missingUnlikely, ageing []string
}

// Where returns the given namespaces in which a user may do something. The answer may be up to 30 s old, so use it only to
// decide what to offer, and call Allows before acting. The grant is empty if there is an error.
func (r *Reviewer) Where(ctx context.Context, person signin.Person, verb, resource string, namespaces []string) (Grant, error) {
	subject, action := r.SubjectOf(person), Action{Verb: verb, Resource: resource}
	if everywhere, err := r.review(ctx, subject, action); everywhere || err != nil {
		return Grant{everywhere: everywhere}, err
	}
	s := r.surveyOf(subject, action)
	bound, exhaustive := r.bindings.namespacesOf(subject)
	asked := s.scopeOf(namespaces, bound, exhaustive)
	missing := s.find(asked).missingLikely
	if err := askEach(ctx, missing[:min(len(missing), maxAwaited)], func(ctx context.Context, namespace string) error {
		return r.record(ctx, s, namespace)
	}); err != nil {
		return Grant{}, err
	}
	found := s.find(asked)
	swept := r.sweep(context.WithoutCancel(ctx), s, slices.Concat(found.missingLikely, found.ageing, found.missingUnlikely))
	if !found.grant.Partial {
		return found.grant, nil
	}
	select {
	case <-swept:
	case <-time.After(sweepWait):
	}
	return s.find(asked).grant, nil
}

func (r *Reviewer) surveyOf(subject Identity, action Action) *survey {
	key := surveyKey{sha256.Sum256(fmt.Appendf(nil, "%q", subject)), action}
	if known, found := r.surveys.Get(key); found {
		return known
	}
	s := &survey{subject: subject, action: action, answers: map[string]answer{}}
	if known, found, _ := r.surveys.PeekOrAdd(key, s); found {
		return known
	}
	return s
}

func (s *survey) scopeOf(namespaces []string, bound map[string]bool, exhaustive bool) scope {
	s.mu.Lock()
	defer s.mu.Unlock()
	asked := scope{now: time.Since(programStart)}
	for _, namespace := range namespaces {
		switch {
		case bound[namespace], !exhaustive && s.answers[namespace].allowed:
			asked.likely = append(asked.likely, namespace)
		case !exhaustive:
			asked.unlikely = append(asked.unlikely, namespace)
		}
	}
	// Denials that are too old to use are dropped, since their namespaces may be gone.
	maps.DeleteFunc(s.answers, func(_ string, a answer) bool { return !a.allowed && asked.now-a.asked > 2*unlikelyFresh })
	return asked
}

func (s *survey) find(asked scope) findings {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := findings{grant: Grant{namespaces: map[string]bool{}}}
	sort := func(namespaces []string, fresh time.Duration) (missing []string) {
		for _, namespace := range namespaces {
			last, known := s.answers[namespace]
			age := asked.now - last.asked
			if !known || age > 2*fresh {
				missing = append(missing, namespace)
				continue
			}
			if age > fresh {
				found.ageing = append(found.ageing, namespace)
			}
			if last.allowed {
				found.grant.namespaces[namespace] = true
			}
		}
		return missing
	}
	found.missingLikely = sort(asked.likely, min(time.Duration(len(asked.likely))*timePerReview, maxFresh))
	found.missingUnlikely = sort(asked.unlikely, unlikelyFresh)
	found.grant.Partial = len(found.missingLikely)+len(found.missingUnlikely) > 0
	return found
}

// sweep reviews some namespaces in the background, unless the survey is already doing that. The channel is closed at the end.
func (r *Reviewer) sweep(ctx context.Context, s *survey, namespaces []string) <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.swept != nil || len(namespaces) == 0 {
		return s.swept
	}
	s.swept = make(chan struct{})
	go func() {
		if err := askEach(ctx, namespaces, func(ctx context.Context, namespace string) error {
			if err := r.background.Acquire(ctx, 1); err != nil {
				return err
			}
			defer r.background.Release(1)
			return r.record(ctx, s, namespace)
		}); err != nil {
			slog.Warn("cannot review all namespaces; the person's next page continues", "user", s.subject.User, "error", err)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		close(s.swept)
		s.swept = nil
	}()
	return s.swept
}

// record reviews one namespace, and keeps the answer.
func (r *Reviewer) record(ctx context.Context, s *survey, namespace string) error {
	ctx, cancel := context.WithTimeout(ctx, reviewTimeout)
	defer cancel()
	asked := time.Since(programStart)
	allowed, err := r.review(ctx, s.subject, Action{Verb: s.action.Verb, Resource: s.action.Resource, Namespace: namespace})
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if asked >= s.answers[namespace].asked {
		s.answers[namespace] = answer{allowed: allowed, asked: asked}
	}
	return nil
}

func askEach(ctx context.Context, namespaces []string, ask func(context.Context, string) error) error {
	reviews, ctx := errgroup.WithContext(ctx)
	reviews.SetLimit(reviewsAtOnce)
	for _, namespace := range namespaces {
		reviews.Go(func() error { return ask(ctx, namespace) })
	}
	return reviews.Wait()
}
