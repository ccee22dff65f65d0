package backup

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/durable"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/model"
)

// saver copies a cluster into a file.
//
// It reads every object at one resourceVersion. The file is then what a crash at that instant would have left, which
// the manager is built to start from. Separate lists could miss a path that moves from a set to a link between them.
type saver struct {
	api       *linkclient.Client
	observer  Observer
	namespace string
	version   string
	out       *writer
	// occupied has the namespaces with a link or a set, and selectors those of the domains.
	occupied  sets.Set[string]
	selectors []labels.Selector
}

// Save writes a backup of the installation whose manager is in a namespace.
func Save(ctx context.Context, api *linkclient.Client, managerNamespace, path string, observer Observer) (Counts, error) {
	s := &saver{api: api, observer: observer, namespace: managerNamespace, occupied: sets.New[string]()}
	err := replaceFile(path, func(out io.Writer) error { return s.save(ctx, out) })
	if apierrors.IsResourceExpired(err) {
		err = fmt.Errorf("the API server no longer has the version at which the backup began, so try again: %w", err)
	}
	if err != nil {
		return Counts{}, err
	}
	return s.out.counts, nil
}

func (s *saver) save(ctx context.Context, out io.Writer) (err error) {
	if _, err := s.readState(ctx); err != nil {
		return err
	}
	if s.version, err = presentVersion(ctx, s.api); err != nil {
		return err
	}
	header := Header{Format: formatName, Version: formatVersion, ID: rand.Text(), TakenAt: time.Now().UTC(), ManagerNamespace: s.namespace}
	if s.out, err = newWriter(out, header); err != nil {
		return err
	}
	if err := s.copyObjects(ctx); err != nil {
		return err
	}
	// A ceiling is raised before its numbers are used and never falls, so one that is read last covers every code in the file.
	state, err := s.readState(ctx)
	if err != nil {
		return err
	}
	return s.out.finish(state)
}

func (s *saver) readState(ctx context.Context) (durable.LeaderState, error) {
	secret, err := durable.ReadSecret(ctx, managerAPI(s.api, s.namespace))
	switch {
	case err != nil:
		return durable.LeaderState{}, err
	case !secret.Exists():
		return durable.LeaderState{}, fmt.Errorf("the namespace %s has no Secret %s: check that the manager runs, or give --manager-namespace",
			s.namespace, durable.SecretName)
	case secret.Restoring() != "":
		return durable.LeaderState{}, fmt.Errorf("%w, so a backup would be incomplete: run the restore again first", durable.ErrRestoring)
	}
	return secret.State(), nil
}

func (s *saver) copyObjects(ctx context.Context) error {
	all := func([]byte) (bool, error) { return true, nil }
	for _, part := range []struct {
		kind      kind
		namespace string
		options   metav1.ListOptions
		// inspect reports whether an object belongs in the file.
		inspect func([]byte) (bool, error)
	}{
		{kindConfigMap, s.namespace, pagesOnly, all},
		{kindConfigMap, s.namespace, metav1.ListOptions{FieldSelector: "metadata.name=" + durable.SendersName}, all},
		{kind: kindDomain, inspect: s.inspectDomain},
		{kind: kindLink, inspect: s.noteNamespace},
		{kind: kindSet, inspect: s.inspectSet},
		{kind: kindNamespace, inspect: s.concernsLinks},
	} {
		part.options.ResourceVersion, part.options.ResourceVersionMatch = s.version, metav1.ResourceVersionMatchExact
		err := list(ctx, s.api, part.kind, part.namespace, part.options, func(object []byte) error {
			if wanted, err := part.inspect(object); err != nil || !wanted {
				return err
			}
			s.observer.Progress(s.out.counts.Total()+1, 0)
			return s.out.add(part.kind, object)
		})
		if err != nil {
			return fmt.Errorf("saving the %ss: %w", part.kind, err)
		}
	}
	return nil
}

func (s *saver) noteNamespace(object []byte) (bool, error) {
	metadata, err := metadataOf(object)
	s.occupied.Insert(metadata.Namespace)
	return true, err
}

func (s *saver) inspectDomain(object []byte) (bool, error) {
	var domain v1alpha1.ShortLinkDomain
	_ = json.Unmarshal(object, &domain) // One that cannot be decoded is saved all the same.
	if selector, err := metav1.LabelSelectorAsSelector(domain.Spec.NamespaceSelector); err == nil && !selector.Empty() {
		s.selectors = append(s.selectors, selector)
	}
	return true, nil
}

// inspectSet warns of entries that are served with an earlier target. A link's status has that target, but a set's has no room for it.
func (s *saver) inspectSet(object []byte) (bool, error) {
	var typed v1alpha1.ShortLinkSet
	_ = json.Unmarshal(object, &typed) // One that cannot be decoded is saved all the same.
	set, atRisk := model.FromSet(&typed), 0
	for i, state := range set.States {
		if state.Flawed && state.Served && set.Link(i).Status.TargetURL == "" {
			atRisk++
		}
	}
	if atRisk > 0 {
		s.observer.warnf("The ShortLinkSet %s/%s has entries that are served despite a problem (%d). If one still leads to an earlier target, "+
			"only Redis has that target. Fix the set, and take another backup.", set.Namespace, set.Name, atRisk)
	}
	return s.noteNamespace(object)
}

// concernsLinks reports whether a namespace has links or is set up for them. A restore must not create the cluster's other namespaces.
func (s *saver) concernsLinks(namespace []byte) (bool, error) {
	metadata, err := metadataOf(namespace)
	selects := func(selector labels.Selector) bool { return selector.Matches(labels.Set(metadata.Labels)) }
	isOurs := func(key string) bool { return strings.HasPrefix(key, v1alpha1.GroupVersion.Group+"/") }
	keys := slices.AppendSeq(slices.Collect(maps.Keys(metadata.Labels)), maps.Keys(metadata.Annotations))
	return s.occupied.Has(metadata.Name) || slices.ContainsFunc(s.selectors, selects) || slices.ContainsFunc(keys, isOurs), err
}
