package rights

import (
	"slices"
	"strings"

	"shortlink.dev/shortlink/internal/console/signin"
)

const (
	// DefaultPrefix prevents a sign-in provider from impersonating the cluster's own users and groups.
	DefaultPrefix = "oidc:"
	// Everyone is the group that all signed-in users belong to.
	Everyone = "shortlink:signed-in"
	// ReservedPrefix starts the names of Kubernetes's own users and groups.
	ReservedPrefix = "system:"
)

// Identity is a person as RBAC knows them.
type Identity struct {
	User   string
	Groups []string
}

// SubjectOf returns a person's names. Whatever the prefix, a provider cannot put anyone in a group such as system:masters.
func (r *Reviewer) SubjectOf(person signin.Person) Identity {
	subject := Identity{User: r.prefix + person.Email, Groups: []string{Everyone}}
	for _, group := range slices.Compact(slices.Sorted(slices.Values(person.Groups))) {
		if name := r.prefix + group; !strings.HasPrefix(name, ReservedPrefix) {
			subject.Groups = append(subject.Groups, name)
		}
	}
	return subject
}
