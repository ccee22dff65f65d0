package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/cli-runtime/pkg/printers"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/translate"
)

const (
	barWidth    = 40
	targetWidth = 80
)

func statsCommand(c *cluster) *cobra.Command {
	command := &cobra.Command{
		Use: "stats [NAME|CODE|SLUG|SHORT-URL]", Short: "Show the links with most clicks, or one link's days and visitors",
		Example: "  kubectl shortlink stats -A --top 20\n  kubectl shortlink stats docs",
		Args:    cobra.MaximumNArgs(1), ValidArgsFunction: c.completion(&v1alpha1.ShortLinkList{}, nameOf),
	}
	c.addScopeFlags(command)
	o := addOutput(command)
	top := command.Flags().Int("top", 10, "how many links to show")
	command.RunE = func(command *cobra.Command, args []string) error {
		if *top < 1 {
			return errors.New("--top must be at least 1")
		}
		if len(args) == 0 {
			return showTop(command.Context(), c, o, *top)
		}
		match, err := c.find(command.Context(), args[0], true)
		if errors.Is(err, linkclient.ErrNotFound) || match.Set != nil && match.Set.Name == args[0] {
			if set := c.findSet(command.Context(), args[0]); set != nil {
				return writeTop(o, topEntries(nil, set, *top))
			}
		}
		if err != nil {
			return err
		}
		if o.chosen() {
			return o.match(os.Stdout, match)
		}
		return writeTraffic(os.Stdout, match.ShortLink)
	}
	return command
}

func showTop(ctx context.Context, c *cluster, o *output, most int) error {
	links, scope, err := c.connect()
	if err != nil {
		return err
	}
	var top []linkclient.Match
	for l, err := range links.Links(ctx, client.InNamespace(scope.Namespace)) {
		if err != nil {
			return err
		}
		if scope.Domain == "" || scope.Domain == l.Status.Domain {
			top = append(top, linkclient.Match{ShortLink: l})
		}
	}
	top = keepTop(top, most)
	for set, err := range links.Sets(ctx, client.InNamespace(scope.Namespace)) {
		if err := unlessForbidden(err, "the ShortLinkSets"); err != nil {
			return err
		}
		if set != nil && (scope.Domain == "" || scope.Domain == set.Status.Domain) {
			top = topEntries(top, set, most)
		}
	}
	return writeTop(o, top)
}

func keepTop(links []linkclient.Match, most int) []linkclient.Match {
	slices.SortStableFunc(links, func(a, b linkclient.Match) int { return cmp.Compare(b.Status.Clicks, a.Status.Clicks) })
	return links[:min(most, len(links))]
}

// topEntries adds a set's entries to the links with most clicks.
func topEntries(top []linkclient.Match, object *v1alpha1.ShortLinkSet, most int) []linkclient.Match {
	set, least := translate.ReadSet(object), int64(-1)
	if len(top) == most {
		least = top[most-1].Status.Clicks
	}
	for i, state := range set.States {
		if state.Clicks+set.Spec.Links[i].PriorClicks > least {
			top = append(top, linkclient.Match{ShortLink: set.Link(i), Set: object})
		}
	}
	return slices.Clone(keepTop(top, most))
}

func writeTop(o *output, top []linkclient.Match) error {
	if o.chosen() {
		var objects []*unstructured.Unstructured
		printed := map[*v1alpha1.ShortLinkSet]bool{}
		for _, l := range top {
			if l.Set == nil || !printed[l.Set] {
				objects, printed[l.Set] = append(objects, objectOf(l)), true
			}
		}
		return o.objects(os.Stdout, slices.Values(objects))
	}
	if len(top) == 0 {
		_, err := fmt.Fprintln(os.Stderr, "No links found.")
		return err
	}
	table := printers.GetNewTabWriter(os.Stdout)
	_, _ = fmt.Fprintln(table, "CLICKS\tNAMESPACE\tNAME\tSHORT URL\tTARGET")
	for _, l := range top {
		target := []rune(linkclient.TargetOf(l.ShortLink))
		name := l.Name
		if l.Set != nil {
			name = "sls/" + name
		}
		if len(target) > targetWidth {
			target = append(target[:targetWidth-1], '…')
		}
		_, _ = fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\n", l.Status.Clicks, l.Namespace, name, l.Status.ShortURL, string(target))
	}
	return table.Flush()
}

func writeTraffic(w io.Writer, l *v1alpha1.ShortLink) error {
	_, _ = fmt.Fprintf(w, "%s -> %s\nClicks: %d\n", l.Status.ShortURL, linkclient.TargetOf(l), l.Status.Clicks)
	table, traffic := printers.GetNewTabWriter(w), l.Status.Traffic
	writeChart(table, "DAY (UTC)", everyDay(traffic.Days))
	writeChart(table, "PATH", traffic.Paths)
	writeChart(table, "PLATFORM", traffic.Platforms)
	writeChart(table, "REFERRER", traffic.Referrers)
	return table.Flush()
}

// everyDay fills in the days with no clicks between the first and the last.
func everyDay(days []v1alpha1.DayCount) []v1alpha1.Count {
	var counts []v1alpha1.Count
	var next time.Time
	for i, day := range days {
		date, _ := time.Parse(time.DateOnly, day.Date)
		for ; i > 0 && next.Before(date) && len(counts) < 31; next = next.AddDate(0, 0, 1) {
			counts = append(counts, v1alpha1.Count{Name: next.Format(time.DateOnly)})
		}
		counts, next = append(counts, v1alpha1.Count{Name: day.Date, Clicks: day.Clicks}), date.AddDate(0, 0, 1)
	}
	return counts
}

func writeChart(table io.Writer, heading string, counts []v1alpha1.Count) {
	if len(counts) == 0 {
		return
	}
	most := slices.MaxFunc(counts, func(a, b v1alpha1.Count) int { return cmp.Compare(a.Clicks, b.Clicks) }).Clicks
	_, _ = fmt.Fprintf(table, "\n%s\tCLICKS\n", heading)
	for _, count := range counts {
		bar := ""
		if count.Clicks > 0 {
			bar = strings.Repeat("█", int(max(1, count.Clicks*barWidth/most)))
		}
		_, _ = fmt.Fprintf(table, "%s\t%d\t%s\n", count.Name, count.Clicks, bar)
	}
}
