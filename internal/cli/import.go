package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"shortlink.dev/shortlink/internal/importer"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/manifest"
)

func importCommand(c *cluster) *cobra.Command {
	command := &cobra.Command{
		Use:   "import FILE",
		Short: "Convert another shortener's export or a site's redirects to manifests, without a cluster",
		Long: "Print manifests that keep an export's paths working. FILE may be - for standard input.\n" +
			"The format is recognised by its content: Shlink, YOURLS, Bitly, Dub, Kutt, golink, an nginx map, _redirects,\n" +
			"netlify.toml, vercel.json, Cloudflare's bulk redirects, WordPress Redirection, the console's links.csv,\n" +
			"any CSV or .xlsx sheet with a header, or cells copied from a spreadsheet.\n" +
			"Each row that cannot be imported is reported, and the exit status is then 1.",
		Example: "  kubectl shortlink import shlink.json -n marketing --domain go --sets > links.yaml\n" +
			"  kubectl shortlink import redirects.map --site https://www.example.com --domain www --sets\n" +
			`  kubectl shortlink import sheet.csv --column slug=Name --column "url=Landing page"`,
		Args: cobra.ExactArgs(1),
	}
	o := addOutput(command)
	var options importer.Options
	command.Flags().StringVar(&options.Domain, "domain", link.DefaultDomain, "the ShortLinkDomain that the old host will point at")
	command.Flags().StringVar(&options.OnlyHost, "only-host", "", `import only the rows for this host; use "default" for rows without a host`)
	command.Flags().StringVar(&options.Site, "site", "", "the base URL for relative targets")
	command.Flags().BoolVar(&options.Sets, "sets", false, "write ShortLinkSets, which hold thousands of links each, instead of one ShortLink per link")
	command.Flags().StringVar(&options.Name, "name", "", "the prefix of the sets' names (default: made from the source, the host and the domain)")
	columns := command.Flags().StringArray("column", nil, "map a CSV column to a field, as FIELD=HEADER; may be repeated. The fields are "+importer.ColumnFields())
	command.Flags().Int32Var(&options.RedirectStatus, "redirect-status", 0, "the redirect status for rows that have none (default: the source's default)")
	forwardQuery := command.Flags().Bool("forward-query", false, "whether to add the visitor's query to the target (default: as the source did)")
	command.Flags().StringVar(&options.Sheet, "sheet", "", "the sheet of an .xlsx workbook to read (default: the first that has cells)")
	zone := command.Flags().String("time-zone", "", "the time zone for times in a table that have no zone, such as Europe/Berlin")
	assumeOpen := command.Flags().Bool("assume-open", false, "treat every link as active and public if the format cannot show passwords or expiry")
	command.RunE = func(_ *cobra.Command, args []string) error {
		options.Namespace = *c.flags.Namespace
		if command.Flags().Changed("forward-query") {
			options.ForwardQuery = forwardQuery
		}
		for _, text := range *columns {
			column, err := importer.ParseColumn(text)
			if err != nil {
				return fmt.Errorf("--column: %w", err)
			}
			options.Columns = append(options.Columns, column)
		}
		if *zone != "" {
			var err error
			if options.Zone, err = link.LoadZone(*zone); err != nil {
				return fmt.Errorf("--time-zone: %w", err)
			}
		}
		if err := checkImportOptions(options); err != nil {
			return err
		}
		export, err := readExport(args[0], options)
		if err != nil {
			return err
		}
		if export.MissingInfo != "" && !*assumeOpen {
			return fmt.Errorf("%s: %s, so a restricted link would be imported without its restriction; remove such rows, and then give --assume-open",
				args[0], export.MissingInfo)
		}
		return convert(args[0], export, options, o)
	}
	return command
}

func readExport(name string, options importer.Options) (export *importer.Export, err error) {
	file := os.Stdin
	if name != "-" {
		if file, err = os.Open(name); err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
	}
	data, err := io.ReadAll(file)
	if err == nil {
		export, err = importer.ReadFile(data, options)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return export, nil
}

// manyLinks is the number of links at which applying one ShortLink for each takes minutes.
const manyLinks = 5000

func convert(name string, export *importer.Export, options importer.Options, o *output) error {
	rows := export.Convert()
	if len(export.Rows) == 0 {
		return errors.New(strings.Join(append([]string{fmt.Sprintf("%s: read as %s, it has no rows to import", name, export.Format)}, export.Notes...), "; "))
	}
	// With the manifests on the same terminal, they are progress enough.
	status := progress{shown: isTerminal(os.Stderr) && !isTerminal(os.Stdout)}
	var done, links, entries, rejected int
	err := o.objects(os.Stdout, func(yield func(*unstructured.Unstructured) bool) {
		for row := range rows {
			done++
			status.show("%d of %d rows", done, len(export.Rows))
			if row.Err != nil {
				rejected++
				status.say("%s:%d: %s", name, row.Line, strings.ReplaceAll(row.Err.Error(), "\n", "; "))
			} else if row.Note != "" {
				status.say("%s:%d: note: %s", name, row.Line, row.Note)
			}
			for _, l := range row.Links {
				links++
				if !yield(manifest.Link(l)) {
					return
				}
			}
		}
		export.Rows = nil // They take more memory than the sets.
		for set := range export.Sets() {
			entries += len(set.Spec.Links)
			if !yield(manifest.Set(set)) {
				return
			}
		}
	})
	if err != nil {
		return err
	}
	for _, note := range export.Notes {
		status.say("%s: note: %s", name, note)
	}
	if links >= manyLinks && !options.Sets {
		status.say("%s: note: this many ShortLinks take minutes to apply; with --sets they take seconds", name)
	}
	if entries > 0 && options.Name == "" {
		status.say("%s: note: these sets replace those of an earlier import from this source; to add to them, give --name", name)
	}
	status.say("Read as %s. Rows: %d. Links: %d. Entries in sets: %d.", export.Format, done, links, entries)
	if rejected > 0 {
		err = fmt.Errorf("%d of %d rows could not be carried over", rejected, done)
	}
	return errors.Join(err, export.Err)
}

func checkImportOptions(options importer.Options) error {
	if len(validation.IsDNS1123Subdomain(options.Domain)) > 0 {
		return fmt.Errorf("--domain takes the name of a ShortLinkDomain, and %q is not a valid name", options.Domain)
	}
	if options.Name != "" && len(validation.IsDNS1123Label(options.Name)) > 0 {
		return errors.New("--name must be lower-case letters, digits and dashes")
	}
	if options.RedirectStatus != 0 && !slices.Contains(importer.RedirectStatuses, options.RedirectStatus) {
		return errors.New("--redirect-status must be 301, 302, 303, 307 or 308")
	}
	return importer.CheckSite(options.Site)
}
