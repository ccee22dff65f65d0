package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/internal/durable"
	"shortlink.dev/shortlink/internal/link"
)

const usualManagerNamespace = "shortlink-system"

// archive is what the manager keeps in its ConfigMaps.
type archive struct {
	// namespace is the manager's.
	namespace string
	retired   []*link.Retired
	domains   map[string]*link.Domain
}

func addManagerNamespaceFlag(command *cobra.Command) *string {
	return command.Flags().String("manager-namespace", "",
		"where the manager runs (default: "+usualManagerNamespace+", or else any namespace)")
}

// findArchive reads the archive in a namespace or, with none given, wherever it is.
func findArchive(ctx context.Context, reader client.Reader, namespace string) (*archive, error) {
	m, err := readArchive(ctx, reader, cmp.Or(namespace, usualManagerNamespace))
	if err == nil && m.namespace == "" && namespace == "" {
		m, err = readArchive(ctx, reader, "")
	}
	switch {
	case apierrors.IsForbidden(err):
		return nil, fmt.Errorf("this is for administrators, who may read the ConfigMaps in the manager's namespace: %w", err)
	case err == nil && m.namespace == "":
		return nil, errors.New("found no ConfigMap of the manager's: check that it runs, or give --manager-namespace")
	}
	return m, err
}

func readArchive(ctx context.Context, reader client.Reader, namespace string) (*archive, error) {
	m := &archive{domains: map[string]*link.Domain{}}
	for page, err := range durable.ListPages(ctx, reader, namespace) {
		if err != nil {
			return nil, err
		}
		if m.namespace != "" && m.namespace != page.Namespace {
			// Any team can label a ConfigMap.
			return nil, fmt.Errorf("both %s and %s have ConfigMaps like the manager's: give --manager-namespace",
				m.namespace, page.Namespace)
		}
		m.namespace = page.Namespace
		items, err := durable.Items(page)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			if err := m.add(item); err != nil {
				return nil, fmt.Errorf("reading %s: %w", item.Key, err)
			}
		}
	}
	slices.SortFunc(m.retired, func(a, b *link.Retired) int { return cmp.Compare(a.RetiredKey().Name, b.RetiredKey().Name) })
	return m, nil
}

func (m *archive) add(item link.Item) (err error) {
	switch item.Kind {
	case link.KindDomain:
		m.domains[item.Name], err = link.DecodeDomain(item.Data)
	case link.KindRetired:
		var retired *link.Retired
		retired, err = link.DecodeRetired(item.Data)
		m.retired = append(m.retired, retired)
	}
	return err
}
