package cli

import (
	"context"
	"fmt"
	"iter"
	"os"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/cli/check"
	"shortlink.dev/shortlink/internal/linkclient"
)

// readCluster reads the objects that can affect links in the given namespaces. It prints a note about anything that the caller
// may not read.
func readCluster(ctx context.Context, links *linkclient.Client, namespaces []string) (read check.Cluster, err error) {
	var domains v1alpha1.ShortLinkDomainList
	listErr := links.List(ctx, &domains)
	if err := unlessForbidden(listErr, "the ShortLinkDomains"); err != nil {
		return read, err
	}
	read = check.Cluster{Domains: domains.Items, AllDomains: listErr == nil, Namespaces: map[string]labels.Set{}}
	// A change to a domain can affect links in every namespace.
	var all corev1.NamespaceList
	if err := links.List(ctx, &all); err != nil && !apierrors.IsForbidden(err) {
		return read, err
	}
	for _, namespace := range all.Items {
		read.Namespaces[namespace.Name] = namespace.Labels
	}
	for _, name := range namespaces {
		if _, known := read.Namespaces[name]; known {
			continue
		}
		var namespace corev1.Namespace
		if err := links.Get(ctx, client.ObjectKey{Name: name}, &namespace); err == nil {
			read.Namespaces[name] = namespace.Labels
		} else if !apierrors.IsForbidden(err) && !apierrors.IsNotFound(err) {
			return read, err
		}
	}
	var unseen []string
	var whole bool
	if read.Links, whole, err = readWidest(ctx, namespaces, links.RecentLinks); err != nil {
		return read, err
	} else if !whole {
		unseen = append(unseen, "other namespaces' links")
	}
	if read.Sets, whole, err = readWidest(ctx, namespaces, links.RecentSets); err != nil {
		return read, err
	} else if !whole {
		unseen = append(unseen, "other namespaces' sets")
	}
	remembered, err := findArchive(ctx, links, "")
	if err != nil {
		unseen = append(unseen, "the retired paths")
		remembered = &archive{}
	}
	for _, retired := range remembered.retired {
		read.Retired = append(read.Retired, retired.Item())
	}
	if len(unseen) > 0 {
		fmt.Fprintf(os.Stderr, "note: some path conflicts may be missed, because you cannot read %s\n", strings.Join(unseen, ", "))
	}
	return read, nil
}

// readWidest lists the objects in all namespaces. If that is forbidden, it lists them in each given namespace that the caller
// may read, and whole is false.
func readWidest[T client.Object](
	ctx context.Context, namespaces []string, list func(context.Context, string) iter.Seq2[T, error],
) (objects []T, whole bool, err error) {
	for _, namespace := range append([]string{metav1.NamespaceAll}, namespaces...) {
		forbidden := false
		for object, err := range list(ctx, namespace) {
			forbidden = apierrors.IsForbidden(err)
			if forbidden {
				break
			} else if err != nil {
				return nil, false, err
			}
			object.SetManagedFields(nil) // They are larger than the link itself.
			objects = append(objects, object)
		}
		if namespace == metav1.NamespaceAll && !forbidden {
			return objects, true, nil
		}
	}
	return objects, false, nil
}
