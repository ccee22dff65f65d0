package catalog

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
	"unique"

	"github.com/agnivade/levenshtein"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

const (
	// UnusedDays is how long a link has had no click if it is called unused.
	UnusedDays = 90
	maxWords   = 8
	maxTags    = 100
)

// Query chooses items. Its empty fields choose all.
type Query struct {
	// Words must all be found, in any case.
	Words                  []string
	Domain, Namespace, Tag string
	State                  State
	Mine, Unused           bool

	markedTag string
}

// asksBeyondDirectory reports whether matching an item would tell more of it than a directory does.
func (q *Query) asksBeyondDirectory() bool {
	return q.Namespace != "" || q.Tag != "" || q.Unused || q.State != "" && q.State != Active
}

func (q *Query) matches(hit Hit, visibility *Visibility) bool {
	switch {
	case !hit.Whole && q.asksBeyondDirectory(),
		q.Domain != "" && q.Domain != hit.Home().Domain,
		q.Tag != "" && !strings.Contains(hit.tags.Value(), q.markedTag),
		q.State != "" && hit.Whole && q.State != hit.StateAt(visibility.Now),
		q.Mine && !visibility.Owns(hit.Owner),
		q.Unused && hit.LastDay >= link.DayOf(visibility.Now)-UnusedDays:
		return false
	}
	return !slices.ContainsFunc(q.Words, func(word string) bool { return !strings.Contains(hit.shownWords(), word) })
}

// Search returns the first hits, and how many there are. One whose path is the very word asked for is first, and then the most used.
func (c *Catalog) Search(visibility Visibility, query Query, most int) (hits []Hit, total int) {
	query.Words = slices.Clone(query.Words[:min(len(query.Words), maxWords)])
	for i, word := range query.Words {
		query.Words[i] = paths.Fold(word)
	}
	query.markedTag = tagMark + query.Tag + tagMark
	best := topHits{most: most}
	for hit := range c.visible(visibility, query.Namespace) {
		if !query.matches(hit, &visibility) {
			continue
		}
		distance := 1
		if len(query.Words) == 1 && strings.EqualFold(hit.ShownPath(), query.Words[0]) {
			distance = 0
		}
		best.add(hit, distance)
		total++
	}
	return best.hits(), total
}

// Nearest returns the working links of a domain whose slugs are most like a path that was missed.
func (c *Catalog) Nearest(visibility Visibility, domain, path string, most int) []Hit {
	whole := skeletonOf(string([]rune(path)[:min(paths.MaxLength, utf8.RuneCountInString(path))]))
	first, _, _ := strings.Cut(whole, "/")
	best := topHits{most: most}
	for hit := range c.visible(visibility, "") {
		if domain != "" && hit.Home().Domain != domain || hit.Whole && hit.StateAt(visibility.Now) != Active {
			continue
		}
		nearest := unlikeDistance
		for _, held := range hit.held {
			if !held.Exact {
				nearest = min(nearest, distance(whole, held.skeleton))
			}
			if !held.Exact && first != whole {
				nearest = min(nearest, distance(first, held.skeleton))
			}
		}
		if nearest < unlikeDistance {
			best.add(hit, nearest)
		}
	}
	return best.hits()
}

// These are distances: that of a slug which only holds what was typed, and that of one which is nothing like it.
const (
	containsDistance = 4
	unlikeDistance   = 5
)

// distance counts the slips between what was typed and a slug.
func distance(typed, slug string) int {
	length := utf8.RuneCountInString(typed)
	allowed := min(containsDistance-1, 1+length/4)
	if gap := utf8.RuneCountInString(slug) - length; gap >= -allowed && gap <= allowed && hasFewNewCharacters(typed, slug, allowed) {
		if slips := levenshtein.ComputeDistance(typed, slug); slips <= allowed && slips < length {
			return slips
		}
	}
	if length >= 2 && strings.Contains(slug, typed) {
		return containsDistance
	}
	return unlikeDistance
}

// hasFewNewCharacters spares most slugs the slow comparison: each slip can bring in only one new character.
func hasFewNewCharacters(typed, slug string, slips int) bool {
	for _, character := range slug {
		if !strings.ContainsRune(typed, character) {
			slips--
			if slips < 0 {
				return false
			}
		}
	}
	return true
}

// Facets is what a person can filter by.
type Facets struct{ Domains, Namespaces, Tags []string }

// Facets returns those of the items that a person may see, with only the commonest tags.
func (c *Catalog) Facets(visibility Visibility) Facets {
	domains := map[string]bool{}
	namespaces := map[string]bool{}
	tags := map[string]int{}
	uses := map[unique.Handle[string]]int{}
	var last Hit
	for hit := range c.visible(visibility, "") {
		if last.Item == nil || hit.home != last.home || hit.Whole != last.Whole {
			last, domains[hit.Home().Domain] = hit, true
			if hit.Whole {
				namespaces[hit.Home().Namespace] = true
			}
		}
		if hit.Whole {
			uses[hit.tags]++
		}
	}
	for joined, count := range uses {
		for _, tag := range tagsIn(joined) {
			tags[tag] += count
		}
	}
	commonest := slices.SortedFunc(maps.Keys(tags), func(a, b string) int { return cmp.Or(tags[b]-tags[a], strings.Compare(a, b)) })
	return Facets{
		Domains: slices.Sorted(maps.Keys(domains)), Namespaces: slices.Sorted(maps.Keys(namespaces)),
		Tags: slices.Sorted(slices.Values(commonest[:min(len(commonest), maxTags)])),
	}
}
