package cli

import (
	"context"
	"fmt"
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
	"shortlink.dev/shortlink/internal/manifest"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/internal/translate"
)

func exportCommand(c *cluster) *cobra.Command {
	command := &cobra.Command{
		Use: "export", Short: "Print manifests that give the same short URLs on an empty cluster",
		Long:    "Print clean manifests of the links, with their codes pinned, after those of their domains and, with -A, their namespaces.",
		Example: "  kubectl shortlink export -A > links.yaml",
		Args:    cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}
	c.addScopeFlags(command)
	o := addOutput(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		links, scope, err := c.connect()
		if err != nil {
			return err
		}
		// All is read before anything is written, so that a failure leaves no half backup.
		objects, err := export(command.Context(), links, scope)
		if err != nil {
			return err
		}
		return o.objects(os.Stdout, slices.Values(objects))
	}
	return command
}

func export(ctx context.Context, links *linkclient.Client, scope linkclient.Scope) ([]*unstructured.Unstructured, error) {
	// Links with subpaths come last, since they keep other namespaces from the paths below theirs.
	var first, plain, last []*unstructured.Unstructured
	namespaces, domains := map[string]bool{}, map[string]bool{}
	for l, err := range links.Links(ctx, client.InNamespace(scope.Namespace)) {
		if err != nil {
			return nil, err
		}
		if domain := translate.DomainName(&l.Spec); scope.Domain == "" || scope.Domain == domain {
			namespaces[l.Namespace], domains[domain] = true, true
			if pin(l); l.Spec.SubpathURL == "" {
				plain = append(plain, manifest.Link(l))
			} else {
				last = append(last, manifest.Link(l))
			}
		}
	}
	if scope.Namespace == "" {
		for _, name := range slices.Sorted(maps.Keys(namespaces)) {
			var namespace corev1.Namespace
			if err := unlessForbidden(links.Get(ctx, client.ObjectKey{Name: name}, &namespace), "the labels of the namespace "+name); err != nil {
				return nil, err
			}
			namespace.Name = name
			first = append(first, manifest.Namespace(&namespace))
		}
	}
	var list v1alpha1.ShortLinkDomainList
	if err := unlessForbidden(links.List(ctx, &list), "the ShortLinkDomains"); err != nil {
		return nil, err
	}
	for _, domain := range list.Items {
		if domains[domain.Name] || scope.Namespace == "" && scope.Domain == "" {
			first = append(first, manifest.Domain(&domain))
		}
	}
	return slices.Concat(first, plain, last), nil
}

func unlessForbidden(err error, what string) error {
	if apierrors.IsForbidden(err) {
		fmt.Fprintf(os.Stderr, "note: you may not read %s, so the export lacks them\n", what)
		return nil
	}
	return err
}

// pin changes a spec so that it asks for what the link has, in whatever order links are applied.
func pin(l *v1alpha1.ShortLink) {
	note := func(format string, args ...any) {
		fmt.Fprintf(os.Stderr, "note: %s: %s\n", client.ObjectKeyFromObject(l), fmt.Sprintf(format, args...))
	}
	spec, held := &l.Spec, translate.HeldPaths(&l.Status)
	lacks := func(path paths.Path) bool {
		if !linkclient.Stalled(l) || path.Text == "" || slices.ContainsFunc(held, path.Same) {
			return false
		}
		note("left out %q, which it does not hold and could take from another link", path.Text)
		return true
	}
	if lacks(paths.Slug(string(spec.Slug))) {
		spec.Slug = ""
	}
	spec.Aliases = slices.DeleteFunc(spec.Aliases, func(alias v1alpha1.Path) bool { return lacks(paths.Slug(string(alias))) })
	if spec.Code == "" || lacks(paths.Code(string(spec.Code))) {
		if spec.Code = ""; slices.Contains(held, paths.Code(l.Status.Code)) {
			spec.Code = v1alpha1.Path(l.Status.Code)
		} else {
			note("it has no code to pin")
		}
	}
	switch {
	case linkclient.Ready(l).Reason == v1alpha1.ReasonUsedUp:
		spec.Disabled = true // An empty cluster would count from nothing.
	case spec.MaxClicks != 0 && l.Status.Clicks > 0:
		note("it has used %d of its maxClicks, which an empty cluster would not know", l.Status.Clicks)
	}
}
