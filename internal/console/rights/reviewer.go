// Package rights asks Kubernetes what a user may do, so that RBAC is the only source of permissions.
package rights

import (
	"context"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"
	authorizationv1 "k8s.io/api/authorization/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/console/signin"
	"shortlink.dev/shortlink/internal/linkclient"
)

// The resources that are asked about.
const (
	Links   = "shortlinks"
	Sets    = "shortlinksets"
	Domains = "shortlinkdomains"
)

// Action is something that a person may want to do.
type Action struct {
	Verb, Resource string
	// Namespace and Name are empty for all.
	Namespace, Name string
}

// Reviewer makes SubjectAccessReviews.
type Reviewer struct {
	api      client.Writer
	prefix   string
	bindings bindings
	surveys  *lru.Cache[surveyKey, *survey]
	// background limits the number of concurrent background reviews, across all users.
	background *semaphore.Weighted
}

// NewReviewer returns a reviewer that follows the cluster's RoleBindings until the context ends. The prefix goes before
// the names of users and groups.
func NewReviewer(ctx context.Context, api *linkclient.Client, prefix string) *Reviewer {
	surveys, _ := lru.New[surveyKey, *survey](maxSurveys) // The size is valid.
	r := &Reviewer{api: api, prefix: prefix, surveys: surveys, background: semaphore.NewWeighted(reviewsAtOnce)}
	go r.bindings.follow(ctx, api)
	return r
}

// Started reports whether the reviewer has read the RoleBindings, or has found that it must do without them.
func (r *Reviewer) Started() bool {
	r.bindings.mu.RLock()
	defer r.bindings.mu.RUnlock()
	return r.bindings.started
}

// Allows makes a SubjectAccessReview, without any caching. It returns false if there is an error.
func (r *Reviewer) Allows(ctx context.Context, person signin.Person, action Action) (bool, error) {
	return r.review(ctx, r.SubjectOf(person), action)
}

func (r *Reviewer) review(ctx context.Context, subject Identity, action Action) (bool, error) {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:   subject.User,
		Groups: subject.Groups,
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Group:     v1alpha1.GroupVersion.Group,
			Resource:  action.Resource,
			Verb:      action.Verb,
			Namespace: action.Namespace,
			Name:      action.Name,
		},
	}}
	if err := r.api.Create(ctx, review); err != nil {
		return false, fmt.Errorf("asking Kubernetes for a person's rights: %w", err)
	}
	return review.Status.Allowed, nil
}
