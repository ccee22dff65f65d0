package rights

import (
	"context"
	"iter"
	"log/slog"
	"maps"
	"sync"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/internal/linkclient"
)

const (
	followRetry        = 10 * time.Second
	authorizerInterval = time.Minute
)

// boundName is a user or a group that a RoleBinding names.
type boundName struct{ kind, name string }

// bindings is a copy of the users and groups in the cluster's RoleBindings. It grants nothing. It only selects the namespaces
// in which a SubjectAccessReview is likely to succeed.
type bindings struct {
	mu    sync.RWMutex
	names map[client.ObjectKey][]boundName
	// current is true while the copy follows the cluster.
	current bool
	// onlyRBAC is true if no other authorizer, such as a cloud's webhook, can grant rights in a namespace.
	onlyRBAC bool
	// started is true once the first list has worked or failed.
	started bool
}

// namespacesOf returns the namespaces with a RoleBinding that names a subject, and whether the subject can have
// namespaced rights only there.
func (b *bindings) namespacesOf(subject Identity) (namespaces map[string]bool, exhaustive bool) {
	own := map[boundName]bool{{rbacv1.UserKind, subject.User}: true}
	for _, group := range subject.Groups {
		own[boundName{rbacv1.GroupKind, group}] = true
	}
	namespaces = map[string]bool{}
	b.mu.RLock()
	defer b.mu.RUnlock()
	for key, names := range b.names {
		for _, name := range names {
			if own[name] {
				namespaces[key.Namespace] = true
			}
		}
	}
	return namespaces, b.current && b.onlyRBAC
}

func (b *bindings) follow(ctx context.Context, api *linkclient.Client) {
	b.checkAuthorizers(ctx, api)
	go func() {
		_ = wait.PollUntilContextCancel(ctx, authorizerInterval, false, func(ctx context.Context) (bool, error) { // It ends with the console.
			b.checkAuthorizers(ctx, api)
			return false, nil
		})
	}()
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		err := linkclient.Follow(ctx, api, &rbacv1.RoleBindingList{}, metav1.NamespaceAll, namesIn, b)
		b.change(func() { b.current, b.started = false, true })
		if ctx.Err() == nil {
			slog.Error("cannot follow RoleBindings, so every namespace is reviewed for each person; trying again", "error", err)
		}
	}, followRetry)
}

// checkAuthorizers uses the fact that a list of rules is marked incomplete if the cluster has a webhook authorizer.
func (b *bindings) checkAuthorizers(ctx context.Context, api client.Writer) {
	ctx, cancel := context.WithTimeout(ctx, reviewTimeout)
	defer cancel()
	review := &authorizationv1.SelfSubjectRulesReview{Spec: authorizationv1.SelfSubjectRulesReviewSpec{Namespace: metav1.NamespaceDefault}}
	if err := api.Create(ctx, review); err != nil {
		slog.Warn("cannot tell whether RBAC is the cluster's only authorizer", "error", err)
		return
	}
	b.change(func() { b.onlyRBAC = !review.Status.Incomplete })
}

// namesIn leaves out service accounts, which most bindings are for and which no person can be.
func namesIn(object client.Object) (names []boundName) {
	for _, subject := range object.(*rbacv1.RoleBinding).Subjects {
		if subject.Kind != rbacv1.ServiceAccountKind {
			names = append(names, boundName{subject.Kind, subject.Name})
		}
	}
	return names
}

func (b *bindings) change(apply func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	apply()
}

// The rest implements linkclient.Store.

func (b *bindings) Replace(all iter.Seq2[client.ObjectKey, []boundName]) {
	names := maps.Collect(all)
	b.change(func() { b.names, b.current, b.started = names, true, true })
}

func (b *bindings) Put(key client.ObjectKey, names []boundName) {
	b.change(func() { b.names[key] = names })
}

func (b *bindings) Remove(key client.ObjectKey) { b.change(func() { delete(b.names, key) }) }
