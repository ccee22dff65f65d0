package cli

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"shortlink.dev/shortlink/internal/cli/importer"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/manifest"
)

func importCommand(c *cluster) *cobra.Command {
	command := &cobra.Command{
		Use: "import FILE", Short: "Turn another shortener's export into manifests; needs no cluster",
		Long: "Print manifests that keep an export's paths working. FILE may be - for standard input.\n" +
			"Shlink, YOURLS, Bitly, Dub, Kutt, golink, Netlify's _redirects and CSV with slug and url columns are recognised.\n" +
			"Each row that cannot be carried over is reported, and the exit status is then 1.",
		Example: "  kubectl shortlink import shlink.csv -n marketing --domain go > links.yaml",
		Args:    cobra.ExactArgs(1),
	}
	o := addOutput(command)
	var options importer.Options
	command.Flags().StringVar(&options.Domain, "domain", link.DefaultDomain, "the ShortLinkDomain that the old host will point at")
	command.Flags().StringVar(&options.OnlyHost, "only-host", "", `take only the rows of this host; "default" for those that name none`)
	command.RunE = func(_ *cobra.Command, args []string) error {
		options.Namespace = *c.flags.Namespace
		if len(validation.IsDNS1123Subdomain(options.Domain)) > 0 {
			return fmt.Errorf("--domain takes the name of a ShortLinkDomain, and %q is none", options.Domain)
		}
		export, err := readExport(args[0])
		if err != nil {
			return err
		}
		return convert(args[0], export, options, o)
	}
	return command
}

func readExport(name string) (export *importer.Export, err error) {
	file := os.Stdin
	if name != "-" {
		if file, err = os.Open(name); err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
	}
	text, err := manifest.ReadText(file)
	if err == nil {
		export, err = importer.Read(text)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return export, nil
}

func convert(name string, export *importer.Export, options importer.Options, o *output) error {
	rows := export.Convert(options)
	if len(export.Rows) == 0 {
		return fmt.Errorf("%s: read as %s, it has no rows to import", name, export.Format)
	}
	// With the manifests on the same terminal, they are progress enough.
	status := progress{shown: isTerminal(os.Stderr) && !isTerminal(os.Stdout)}
	var done, links, refused int
	err := o.objects(os.Stdout, func(yield func(*unstructured.Unstructured) bool) {
		for row := range rows {
			done++
			status.show(done, len(export.Rows))
			if row.Err != nil {
				refused++
				status.say("%s:%d: %s", name, row.Line, strings.ReplaceAll(row.Err.Error(), "\n", "; "))
			} else if row.Note != "" {
				status.say("%s:%d: note: %s", name, row.Line, row.Note)
			}
			for _, l := range row.Links {
				if links++; !yield(manifest.Link(l)) {
					return
				}
			}
		}
	})
	if err != nil {
		return err
	}
	if export.Note != "" {
		status.say("%s: note: %s", name, export.Note)
	}
	status.say("Read as %s. Rows: %d. Links: %d.", export.Format, done, links)
	if refused > 0 {
		return fmt.Errorf("%d of %d rows could not be carried over", refused, done)
	}
	return nil
}

// progress is a line on standard error that is written over.
type progress struct {
	shown bool
	next  time.Time
}

const clearLine = "\r\x1b[K"

func (p *progress) show(done, total int) {
	if p.shown && time.Now().After(p.next) {
		p.next = time.Now().Add(100 * time.Millisecond)
		fmt.Fprintf(os.Stderr, "%s%d of %d rows", clearLine, done, total)
	}
}

func (p *progress) say(format string, args ...any) {
	if p.shown {
		format = clearLine + format
	}
	fmt.Fprintf(os.Stderr, format+"\n", args...)
}
