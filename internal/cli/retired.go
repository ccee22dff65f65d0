package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/cli-runtime/pkg/printers"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/internal/durable"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/linkclient"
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
	return command.Flags().String("manager-namespace", "", "where the manager runs (default: "+usualManagerNamespace+", or else any namespace)")
}

// findArchive reads the memory in a namespace or, with none given, wherever it is.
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
			return nil, fmt.Errorf("both %s and %s have ConfigMaps like the manager's: give --manager-namespace", m.namespace, page.Namespace)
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

// retiredRow is one line of the listing, and its form in JSON.
type retiredRow struct {
	Domain   string    `json:"domain"`
	Path     string    `json:"path"`
	Kind     string    `json:"kind"`
	Subpaths bool      `json:"subpaths"`
	Link     link.ID   `json:"link"`
	Retired  time.Time `json:"retired"`
	// Until is zero if the path is kept until it is released.
	Until time.Time `json:"until,omitzero"`
}

func (m *archive) row(retired *link.Retired) retiredRow {
	row := retiredRow{
		Domain: retired.Domain, Path: retired.Text, Kind: "slug", Subpaths: retired.Subpaths, Link: retired.Link.Public(), Retired: time.Unix(retired.At, 0).UTC(),
	}
	if retired.Exact {
		row.Kind = "code"
	} else if retired.IsPrefix() {
		row.Kind = "patterns"
	}
	row.Until, _ = m.domains[retired.Domain].KeepsUntil(retired)
	return row
}

func retiredCommand(c *cluster) *cobra.Command {
	command := &cobra.Command{
		Use: "retired", Short: "List the paths that were given up, and are kept for their namespaces",
		Long:    "List retired paths: of all namespaces, or with -n of one. It reads ConfigMaps in the manager's namespace, so it is for administrators.",
		Example: "  kubectl shortlink retired\n  kubectl shortlink retired -n marketing --domain go -o json",
		Args:    cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}
	c.addScopeFlags(command)
	managerNamespace := addManagerNamespaceFlag(command)
	format := command.Flags().StringP("output", "o", "", "json, in place of a table")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if *format != "" && *format != "json" {
			return errors.New("-o must be json")
		}
		links, scope, err := c.connect()
		if err != nil {
			return err
		}
		m, err := findArchive(command.Context(), links, *managerNamespace)
		if err != nil {
			return err
		}
		rows := []retiredRow{}
		for _, retired := range m.retired {
			if inScope(scope, retired) {
				rows = append(rows, m.row(retired))
			}
		}
		if *format == "json" {
			return json.NewEncoder(os.Stdout).Encode(rows)
		}
		return writeRetired(rows)
	}
	return command
}

// inScope takes no namespace from the kubeconfig: an administrator's own says nothing about whose paths are meant.
func inScope(scope linkclient.Scope, retired *link.Retired) bool {
	return (scope.Domain == "" || scope.Domain == retired.Domain) && (scope.Widen || scope.Namespace == "" || scope.Namespace == retired.Link.Namespace())
}

func writeRetired(rows []retiredRow) error {
	if len(rows) == 0 {
		_, err := fmt.Fprintln(os.Stderr, "No retired paths found.")
		return err
	}
	table := printers.GetNewTabWriter(os.Stdout)
	_, _ = fmt.Fprintln(table, "DOMAIN\tPATH\tKIND\tLINK\tRETIRED\tUNTIL")
	for _, row := range rows {
		until := "released"
		if !row.Until.IsZero() {
			until = row.Until.Format(time.RFC3339)
		}
		if row.Subpaths {
			row.Kind += "+subpaths"
		}
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", row.Domain, row.Path, row.Kind, row.Link, row.Retired.Format(time.RFC3339), until)
	}
	return table.Flush()
}
