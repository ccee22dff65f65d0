package cli

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/lookup"
	"shortlink.dev/shortlink/internal/model"
	"shortlink.dev/shortlink/internal/paths"
)

// ranking holds the most clicked links among those that the flags select.
type ranking struct {
	most      int
	tags      []string
	unusedFor durationFlag
	domain    string

	links []*model.Link
	// chosen and clicks are totals over all selected links, including those that are not shown.
	chosen, clicks int64
}

func statsCommand(c *cluster) *cobra.Command {
	command := &cobra.Command{
		Use:   "stats [NAME|CODE|SLUG|SHORT-URL]",
		Short: "Show the most clicked links, or one link's clicks by day, country, referrer and more",
		Example: "  kubectl shortlink stats -A --top 20\n  kubectl shortlink stats docs\n" +
			"  kubectl shortlink stats --tag spring -o csv\n  kubectl shortlink stats --unused-for 90d",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: c.completion(&v1alpha1.ShortLinkList{}, nameOf),
	}
	c.addScopeFlags(command)
	o := addOutput(command).withCSV(command)
	r := &ranking{}
	flags := command.Flags()
	flags.IntVar(&r.most, "top", 10, "how many links to show; with --tag, --unused-for or -o csv, all are shown unless you set this")
	flags.StringArrayVar(&r.tags, "tag", nil, "only links with this tag; may be repeated")
	flags.Var(&r.unusedFor, "unused-for", "only links with no click for this long, such as 90d")
	command.RunE = func(command *cobra.Command, args []string) error {
		if r.most < 1 {
			return errors.New("--top must be at least 1")
		}
		r.domain = c.domain
		if !flags.Changed("top") && (o.csv || r.filters()) {
			r.most = math.MaxInt
		}
		if len(args) > 0 {
			return showOne(command.Context(), c, o, r, args[0])
		}
		if err := r.addAll(command.Context(), c); err != nil {
			return err
		}
		return writeRanking(o, r)
	}
	return command
}

// showOne shows a link's traffic, or ranks the entries of a set.
func showOne(ctx context.Context, c *cluster, o *output, r *ranking, name string) error {
	match, err := c.find(ctx, name, true)
	if errors.Is(err, lookup.ErrNotFound) || err == nil && match.Entry != nil && match.Name == name {
		if set := c.findSet(ctx, name); set != nil {
			r.addSet(set)
			return writeRanking(o, r)
		}
	}
	switch {
	case err != nil:
		return err
	case r.filters():
		return errors.New("--tag and --unused-for filter a list of links: omit the argument, or name a set")
	case o.csv:
		return writeTrafficCSV(os.Stdout, match.Link)
	case o.chosen():
		return o.print(match.Link)
	}
	return writeTraffic(os.Stdout, match.Link)
}

func (r *ranking) filters() bool { return len(r.tags) > 0 || r.unusedFor != 0 }

func (r *ranking) addAll(ctx context.Context, c *cluster) error {
	links, scope, err := c.connect()
	if err != nil {
		return err
	}
	for object, err := range links.RecentLinks(ctx, scope.Namespace) {
		if err != nil {
			return err
		}
		if l := model.FromShortLink(object); r.choose(l.Status.Domain, l.Spec.Tags, l.Status.Clicks, l.Status.LastClick) {
			r.links = append(r.links, l)
		}
	}
	r.trim()
	for set, err := range links.RecentSets(ctx, scope.Namespace) {
		if err := unlessForbidden(err, "the ShortLinkSets"); err != nil {
			return err
		}
		if set != nil {
			r.addSet(set)
		}
	}
	return nil
}

func (r *ranking) addSet(object *v1alpha1.ShortLinkSet) {
	set := model.FromSet(object)
	least := int64(-1)
	if len(r.links) == r.most {
		least = r.links[r.most-1].Status.Clicks
	}
	for i, state := range set.States {
		entry := &set.Spec.Links[i]
		clicks := state.Clicks + entry.PriorClicks
		if r.choose(set.Status.Domain, set.Spec.TagsOf(entry), clicks, state.LastDay) && clicks > least {
			r.links = append(r.links, set.Link(i))
		}
	}
	r.trim()
}

// choose reports whether the flags select a link, and if so adds it to the totals.
func (r *ranking) choose(domain string, tags []v1alpha1.Tag, clicks int64, lastClick link.Day) bool {
	lacksTag := slices.ContainsFunc(r.tags, func(wanted string) bool {
		return !slices.ContainsFunc(tags, func(tag v1alpha1.Tag) bool { return paths.Fold(string(tag)) == paths.Fold(wanted) })
	})
	// Only the day of the last click is known, so assume that the click came at the end of that day.
	used := r.unusedFor != 0 && lastClick >= link.DayOf(time.Now().Add(-time.Duration(r.unusedFor)))
	if lacksTag || used || r.domain != "" && r.domain != domain {
		return false
	}
	r.chosen, r.clicks = r.chosen+1, r.clicks+clicks
	return true
}

func (r *ranking) trim() {
	slices.SortStableFunc(r.links, func(a, b *model.Link) int { return cmp.Compare(b.Status.Clicks, a.Status.Clicks) })
	r.links = slices.Delete(r.links, min(r.most, len(r.links)), len(r.links))
}
