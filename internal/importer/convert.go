package importer

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// converter turns rows into links. If two rows have the same path, the first one gets it.
type converter struct {
	options Options
	export  *Export
	checker *rowChecker
	// spelling maps each case-folded path to its first spelling. contested marks the paths that also occur in another case.
	spelling  map[string]string
	contested map[string]bool
	// taken maps each path to the row that got it. A row without a path is keyed by its target.
	taken map[string]*Row
	// patternsBelow counts the patterns that have each prefix.
	patternsBelow map[string]int
	// queryShapes has the different sets of parameter names that each folded path's entries ask for.
	queryShapes map[string][]string
	// earlier stays empty unless the source's rules are ordered.
	earlier *earlierRules
	// catchAllLine is the line of the first pattern that has no literal first segment. A redirector tries such patterns last.
	catchAllLine int
	// limitedCopies counts the equal rows that have a click limit and no path.
	limitedCopies map[string]int
	// lostOwners counts the rows with an owner that went into a set.
	lostOwners int
}

// Convert yields the rows in order, with their links.
func (e *Export) Convert() iter.Seq[*Row] {
	c := &converter{
		options:       e.options,
		export:        e,
		checker:       newRowChecker(),
		spelling:      make(map[string]string, len(e.Rows)),
		contested:     map[string]bool{},
		taken:         make(map[string]*Row, len(e.Rows)),
		patternsBelow: map[string]int{},
		queryShapes:   map[string][]string{},
		limitedCopies: map[string]int{},
		earlier:       newEarlierRules(e.behaviour),
	}
	for _, row := range e.Rows {
		if row.Origin != nil {
			row.Origin.Domain = e.options.domainAt(row.Origin.Host)
		}
		if e.ordered && row.Err == nil && row.leadsToItself() {
			row.skip("it leads to the same host and path, and so only changes the scheme: leave that to your proxy")
		}
		c.recordSpellings(row)
	}
	return func(yield func(*Row) bool) {
		for _, row := range e.Rows {
			c.importRow(row)
			if !yield(row) {
				return
			}
			row.Links = nil // There may be millions.
		}
		if c.lostOwners > 0 {
			e.note("an entry of a set has no owner, so owners are left out (rows with one: %d): import without --sets to keep them", c.lostOwners)
		}
	}
}

func (c *converter) importRow(row *Row) {
	if row.Skipped {
		row.Err = nil
		return
	}
	if row.Err == nil {
		row.Err = c.convert(row)
	}
	if c.export.ordered && !errors.Is(row.Err, errShadowed) {
		c.earlier.add(row)
	}
	if c.goesIntoSet(row) && len(row.Links) > 0 {
		c.gather(row)
	}
}

var errShadowed = errors.New("it never applies")

// patternKey keeps a pattern apart from the paths among the keys of taken.
func patternKey(pattern *paths.Pattern) string { return "*" + pattern.String() }

// checkOrder rejects a row that an earlier one hides. A row that repeats an earlier one is no error.
func (c *converter) checkOrder(row *Row) error {
	line := c.earlier.shadowing(row)
	if line == 0 {
		return nil
	}
	var first *Row
	if row.pattern != nil {
		first = c.taken[patternKey(row.pattern)]
	} else {
		first = c.taken[row.paths[0].text+row.querySuffix()]
	}
	switch {
	case first != nil && redirectAlike(first.spec, row.spec):
		return nil
	case first != nil && first.endsInSlash != row.endsInSlash:
		return fmt.Errorf("%w here, since line %d differs from it only in a last slash", errShadowed, first.Line)
	}
	return fmt.Errorf("%w, since line %d matches first", errShadowed, line)
}

// recordSpellings decodes a row's paths and records their spelling. It includes rejected rows, so that a rejected row's path cannot
// lead to another row's target by differing only in case.
func (c *converter) recordSpellings(row *Row) {
	if row.Skipped {
		return
	}
	for i := range row.paths {
		row.endsInSlash = strings.HasSuffix(row.paths[i].text, "/")
		path := strings.Trim(decodePath(row.paths[i].text), "/")
		row.paths[i].text = path
		folded := paths.Fold(path)
		c.spelling[folded] = cmp.Or(c.spelling[folded], path)
		if c.spelling[folded] != path {
			c.contested[folded] = true
		}
	}
}

func (c *converter) convert(row *Row) error {
	c.export.applyDefaults(row)
	if err := cmp.Or(row.completeTargets(c.options.Site), c.checkEntry(row)); err != nil {
		return err
	}
	if err := c.checker.spec(row); err != nil {
		return err
	}
	if err := c.checkOrder(row); err != nil {
		return err
	}
	if row.pattern != nil {
		return c.convertPattern(row)
	}
	if len(row.query) > 0 {
		return c.convertQuery(row)
	}
	if row.Origin != nil {
		return c.convertFromConsole(row)
	}
	if row.paths == nil {
		identity := c.pathlessIdentity(row)
		if free, err := c.take("#"+identity, row); !free {
			return err
		}
		row.Links = append(row.Links, c.newLink("", identity, row))
		return nil
	}
	var errs []error
	for _, source := range row.paths {
		path := source.text
		if err := checkPath(path); err != nil {
			errs = append(errs, err)
		} else if free, err := c.take(path, row); free {
			c.place(path, row)
		} else {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// pathlessIdentity returns a key that identifies a row without a path. The key stays the same in a later export.
func (c *converter) pathlessIdentity(row *Row) string {
	if !c.options.LinkPerRow {
		return link.JoinQuery(string(row.spec.URL), link.EncodeQuery(row.spec.AddQuery), link.KeepTarget)
	}
	spec := row.spec
	spec.PriorClicks = 0
	encoded, _ := json.Marshal(spec) // Its times were checked.
	if spec.MaxClicks == 0 {
		return string(encoded)
	}
	// Two people must not be handed the same one-time link.
	c.limitedCopies[string(encoded)]++
	return fmt.Sprint(string(encoded), c.limitedCopies[string(encoded)])
}

// take gives a path to a row. If an earlier row has the path and redirects in the same way, that is not an error.
func (c *converter) take(path string, row *Row) (free bool, err error) {
	first := c.taken[path]
	switch {
	case first == nil:
		c.taken[path] = row
		return true, nil
	case redirectAlike(first.spec, row.spec):
		row.Repeats = first
		return false, nil
	case !strings.EqualFold(first.host, row.host):
		return false, fmt.Errorf("line %d has the path %q too, on another host: import each host to a domain of its own, with --only-host",
			first.Line, strings.TrimPrefix(path, "*"))
	}
	return false, fmt.Errorf("line %d has the path %q too, with another target or other options",
		first.Line, strings.TrimPrefix(path, "*"))
}

func redirectAlike(a, b v1alpha1.ShortLinkSpec) bool {
	a.Description = b.Description
	a.Tags = b.Tags
	a.PriorClicks = b.PriorClicks
	return equality.Semantic.DeepEqual(a, b)
}

// place makes a path a code if its case matters, and otherwise a slug. A link has only one code.
func (c *converter) place(path string, row *Row) {
	first := len(row.Links) == 0
	exact := c.contested[paths.Fold(path)] || first && c.export.caseSensitive
	if first || exact || len(row.Links[0].Spec.Aliases) == v1alpha1.MaxAliases {
		row.Links = append(row.Links, c.newLink(path, path, row))
		if spec := &row.Links[len(row.Links)-1].Spec; exact {
			spec.Code = v1alpha1.Path(path)
		} else {
			spec.Slug = v1alpha1.Path(path)
		}
	} else if spec := &row.Links[0].Spec; spec.Slug == "" {
		spec.Slug = v1alpha1.Path(path)
	} else {
		spec.Aliases = append(spec.Aliases, v1alpha1.Path(path))
	}
}

// newLink names a link by its path and domain alone, so that no other row can change the name.
func (c *converter) newLink(path, identity string, row *Row) *v1alpha1.ShortLink {
	l := &v1alpha1.ShortLink{ObjectMeta: metav1.ObjectMeta{Namespace: c.options.Namespace}, Spec: row.spec}
	if !c.goesIntoSet(row) {
		l.Name = fmt.Sprintf("%s-%.6x", cmp.Or(readableName(path, 40), "link"), sha256.Sum256([]byte(c.options.Domain+"/"+identity)))
	}
	l.Spec.DomainRef = c.options.domainRef()
	if len(row.Links) > 0 {
		l.Spec.PriorClicks = 0 // The row's first link has them.
	}
	if row.owner != "" {
		l.Annotations = map[string]string{v1alpha1.OwnerAnnotation: row.owner}
	}
	return l
}

func readableName(text string, length int) string {
	readable := notInName.ReplaceAllString(strings.ToLower(text), "-")
	return strings.Trim(readable[:min(len(readable), length)], "-")
}
