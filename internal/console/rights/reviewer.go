// Package rights asks Kubernetes what a person may do, so that RBAC is the one set of permissions.
package rights

import (
	"context"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"
	authorizationv1 "k8s.io/api/authorization/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/console/signin"
)

const (
	// prefix keeps a provider from naming one of the cluster's own users or groups.
	prefix = "oidc:"
	// Everyone is the group of all who sign in.
	Everyone = "shortlink:signed-in"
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
	api     client.Writer
	surveys *lru.Cache[surveyKey, *survey]
}

// NewReviewer calls no server.
func NewReviewer(api client.Writer) *Reviewer {
	surveys, _ := lru.New[surveyKey, *survey](maxSurveys) // The size is valid.
	return &Reviewer{api: api, surveys: surveys}
}

// Allows asks now. With an error, the answer is no.
func (r *Reviewer) Allows(ctx context.Context, person signin.Person, action Action) (bool, error) {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:   prefix + person.Email,
		Groups: []string{Everyone},
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Group:     v1alpha1.GroupVersion.Group,
			Resource:  action.Resource,
			Verb:      action.Verb,
			Namespace: action.Namespace,
			Name:      action.Name,
		},
	}}
	for _, group := range person.Groups {
		review.Spec.Groups = append(review.Spec.Groups, prefix+group)
	}
	if err := r.api.Create(ctx, review); err != nil {
		return false, fmt.Errorf("asking Kubernetes for a person's rights: %w", err)
	}
	return review.Status.Allowed, nil
}
