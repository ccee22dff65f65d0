package publish

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/model"
	"shortlink.dev/shortlink/internal/translate"
)

// restore updates a loaded ledger from the links, sets and domains in the cluster.
func (l *loader) restore(ctx context.Context, state *loadedState) error {
	objects, err := l.listLinks(ctx)
	if err != nil {
		return err
	}
	var domains v1alpha1.ShortLinkDomainList
	var namespaces corev1.NamespaceList
	if err := errors.Join(l.reader.List(ctx, &domains), l.reader.List(ctx, &namespaces)); err != nil {
		return fmt.Errorf("listing domains and namespaces: %w", err)
	}
	namespaceLabels := map[string]labels.Set{}
	for _, namespace := range namespaces.Items {
		namespaceLabels[namespace.Name] = namespace.Labels
	}

	claims, now := state.claims, l.Clock.Now()
	applyDomains := func() { state.domains = translate.ApplyDomains(claims, l.BaseURL, domains.Items) }
	translate.Restore(claims, objects, now)
	applyDomains()
	enter := func(set linkclient.StoredSet, settled bool) {
		if home := set.Status.Domain; state.domains.InForce(home) == nil && claims.Domain(home) != nil {
			applyDomains() // The set's status has brought it back.
		}
		l.enterSet(state, translate.Set{Object: set.ShortLinkSet, NamespaceLabels: namespaceLabels[set.Namespace]}, set.Bytes, settled)
	}
	for _, id := range claims.Sets() {
		state.sets.mark(id, SetMark{Stale: true}) // It may have been deleted.
	}
	// Only the sets that may take a new path are kept for later, since all of them would not fit in memory.
	var unsettled []linkclient.StoredSet
	var waiting []*v1alpha1.ShortLinkSet
	err = l.eachChangedSet(ctx, state, namespaceLabels, func(set linkclient.StoredSet) {
		if translate.RestoreSet(claims, set.ShortLinkSet, now) {
			enter(set, true)
		} else {
			unsettled, waiting = append(unsettled, set), append(waiting, set.ShortLinkSet)
		}
	})
	if err != nil {
		return fmt.Errorf("reading the ShortLinkSets: %w", err)
	}
	translate.Remind(claims, objects, waiting, now)
	applyDomains()

	translate.SortForApply(objects)
	for _, object := range objects {
		restored := translate.Link{Link: model.FromShortLink(object), NamespaceLabels: namespaceLabels[object.Namespace]}
		if ref := object.Spec.TargetRef; ref != nil {
			// Use the last known address until the link is reconciled, so that reading the referenced object cannot delay a repair.
			restored.Resolved = translate.Resolved{URL: object.Status.TargetURL, Problem: translate.TargetNotFound(ref)}
		}
		applyLink(claims, state.domains, l.Tallies, restored, now)
	}
	for _, set := range unsettled {
		enter(set, false)
	}
	return nil
}

// enterSet applies a set. It marks the set for a reconcile unless the set is settled and its status is already correct.
func (l *loader) enterSet(state *loadedState, s translate.Set, bytes int, settled bool) {
	stored := s.Object.Status
	mark := markOf(s, bytes)
	outcome := applySet(state.claims, state.domains, l.Tallies, s, l.Clock.Now(), func([]link.ID) {})
	outcome.Describe(s.Object)
	mark.Stale = !settled || !equality.Semantic.DeepEqual(stored, s.Object.Status)
	if outcome.IsFlawless() {
		mark.records = state.claims.DigestOfRecords(state.claims.Members(s.ID()))
	}
	state.sets.mark(s.ID(), mark)
}

// If more than one set in this many has changed, listing all sets is quicker than reading the changed ones one by one.
const changedShareForList = 2

// eachChangedSet visits the sets that have no matching fingerprint, and postpones the others. If too few match, it visits all sets.
func (l *loader) eachChangedSet(
	ctx context.Context, state *loadedState, namespaceLabels map[string]labels.Set, visit func(linkclient.StoredSet),
) error {
	encoded, err := l.store.Fingerprints(ctx)
	if err != nil {
		return err
	}
	if len(encoded) == 0 || !state.isIntact {
		return l.eachSet(ctx, visit)
	}
	listed, err := l.CachedSets(ctx)
	if err != nil {
		return err
	}
	unchanged, changed := decodeFingerprints(encoded).match(listed, state.claims.DigestsOfSets())
	if len(changed) > len(listed)/changedShareForList {
		return l.eachSet(ctx, visit)
	}
	for id, mark := range unchanged {
		mark.NamespaceLabels = namespaceLabels[id.Namespace()].String()
		state.sets.postpone(id, mark)
	}
	for _, key := range changed {
		set, err := l.links.GetSet(ctx, key, "")
		if client.IgnoreNotFound(err) != nil {
			return err
		} else if err == nil {
			visit(set)
		}
	}
	return nil
}

// eachSet visits every set. Another goroutine reads and decodes the next set during each visit.
func (l *loader) eachSet(ctx context.Context, visit func(linkclient.StoredSet)) (failure error) {
	sets := make(chan linkclient.StoredSet, 1)
	go func() {
		defer close(sets)
		for set, err := range l.links.StoredSets(ctx, metav1.NamespaceAll) {
			if failure = err; err == nil {
				sets <- set
			}
		}
	}()
	for set := range sets {
		visit(set)
	}
	return failure
}

// listLinks returns the current version of every link. It takes the cache's copy if that is the same, which saves memory.
func (l *loader) listLinks(ctx context.Context) (objects []*v1alpha1.ShortLink, _ error) {
	for listed, err := range l.links.Links(ctx, metav1.NamespaceAll) {
		if err != nil {
			return nil, fmt.Errorf("listing ShortLinks: %w", err)
		}
		object := l.CachedLink(client.ObjectKeyFromObject(listed))
		if object == nil || object.ResourceVersion != listed.ResourceVersion {
			listed.ManagedFields, listed.Annotations = nil, nil // They are larger than the link itself.
			object = listed
		}
		objects = append(objects, object)
	}
	return objects, nil
}
