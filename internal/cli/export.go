package cli

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/lookup"
	"shortlink.dev/shortlink/internal/manifest"
	"shortlink.dev/shortlink/internal/model"
	"shortlink.dev/shortlink/internal/problem"
)

func exportCommand(c *cluster) *cobra.Command {
	command := &cobra.Command{
		Use:   "export",
		Short: "Print manifests that recreate the same short URLs on an empty cluster",
		Long: "Print clean manifests of the links and sets, with their codes pinned.\n" +
			"The manifests of their domains come first. With -A, their namespaces are included too.",
		Example:           "  kubectl shortlink export -A > links.yaml",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	c.addScopeFlags(command)
	o := addOutput(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		links, scope, err := c.connect()
		if err != nil {
			return err
		}
		// Read everything before writing anything, so that a failure does not leave a partial export.
		objects, err := export(command.Context(), links, scope)
		if err != nil {
			return err
		}
		return o.objects(os.Stdout, objects)
	}
	return command
}

func export(ctx context.Context, links *linkclient.Client, scope lookup.Scope) (iter.Seq[*unstructured.Unstructured], error) {
	var objects []*unstructured.Unstructured
	var chosen []*model.Link
	namespaces, domains := map[string]bool{}, map[string]bool{}
	for object, err := range links.Links(ctx, scope.Namespace) {
		if err != nil {
			return nil, err
		}
		l := model.FromShortLink(object)
		if domain := l.HomeDomain(); scope.Domain == "" || scope.Domain == domain {
			namespaces[l.Namespace] = true
			domains[domain] = true
			chosen = append(chosen, l)
		}
	}
	var sets []*v1alpha1.ShortLinkSet
	for set, err := range links.Sets(ctx, scope.Namespace) {
		if err := unlessForbidden(err, "the ShortLinkSets"); err != nil {
			return nil, err
		}
		if set == nil {
			break
		}
		if domain := (model.Set{ShortLinkSet: set}).HomeDomain(); scope.Domain == "" || scope.Domain == domain {
			pinSet(set)
			namespaces[set.Namespace] = true
			domains[domain] = true
			sets = append(sets, set)
		}
	}
	if scope.Namespace == "" {
		for _, name := range slices.Sorted(maps.Keys(namespaces)) {
			var namespace corev1.Namespace
			if err := unlessForbidden(links.Get(ctx, client.ObjectKey{Name: name}, &namespace), "the labels of the namespace "+name); err != nil {
				return nil, err
			}
			namespace.Name = name
			objects = append(objects, manifest.Namespace(&namespace))
		}
	}
	var list v1alpha1.ShortLinkDomainList
	if err := unlessForbidden(links.List(ctx, &list), "the ShortLinkDomains"); err != nil {
		return nil, err
	}
	for _, domain := range list.Items {
		if domains[domain.Name] || scope.Namespace == "" && scope.Domain == "" {
			escapeInvisible(&domain.Spec.RootURL)
			escapeInvisible(&domain.Spec.NotFoundURL)
			objects = append(objects, manifest.Domain(&domain))
		}
	}
	index := lookup.NewIndex(list.Items)
	index.AddShortLinks(chosen...)
	for _, l := range chosen {
		// The link holds a contested path only because it claimed the path first.
		for _, conflict := range index.Contested(l) {
			noteOn(l, "%s It keeps the path here, but may not get it on an empty cluster.", problem.DescribeConflict(conflict))
		}
		pin(l)
		objects = append(objects, manifest.Link(l.ShortLink))
	}
	return manifestsOf(objects, sets), nil
}

// manifestsOf yields the objects and then the sets. A set's manifest takes several times the memory of the set, so each is made
// only when it is due.
func manifestsOf(objects []*unstructured.Unstructured, sets []*v1alpha1.ShortLinkSet) iter.Seq[*unstructured.Unstructured] {
	return func(yield func(*unstructured.Unstructured) bool) {
		for _, object := range objects {
			if !yield(object) {
				return
			}
		}
		for _, set := range sets {
			if !yield(manifest.Set(set)) {
				return
			}
		}
	}
}

func unlessForbidden(err error, what string) error {
	if apierrors.IsForbidden(err) {
		fmt.Fprintf(os.Stderr, "note: you may not read %s, so they are left out\n", what)
		return nil
	}
	return err
}
