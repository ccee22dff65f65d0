package importer

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// The limits on an entry's query. The length is that of its percent-encoded form.
const (
	maxParameters = 8
	maxQueryBytes = 1024
)

const catchAllNote = "so it is served only if the domain's catchAllNamespace is this namespace"

// checkEntry rejects a row with a pattern or a query that no entry can express.
func (c *converter) checkEntry(row *Row) error {
	_, hasNameless := row.query[""]
	switch {
	case row.pattern == nil && len(row.query) == 0:
	case row.spec.MaxClicks != 0:
		return errors.New("it has a click limit, which a rule with a pattern or a query cannot have")
	case row.pattern != nil && len(row.query) > 0:
		return errors.New("it has both a pattern and a query, and an entry can have only one of them: write it by hand, with rules")
	case hasNameless || len(row.query) > maxParameters || len(row.querySuffix()) > maxQueryBytes:
		return fmt.Errorf("its query may have at most %d parameters and %d bytes, and each parameter needs a name", maxParameters, maxQueryBytes)
	case row.pattern != nil && c.patternsBelow[paths.PrefixOf(row.pattern.String()).Key()] >= link.MaxPatternsPerPrefix:
		return fmt.Errorf("%d earlier patterns have the same prefix, which is the limit", link.MaxPatternsPerPrefix)
	}
	return nil
}

func (c *converter) convertPattern(row *Row) error {
	if free, err := c.take(patternKey(row.pattern), row); !free {
		return err
	}
	if paths.PrefixOf(row.pattern.String()).IsRoot() {
		row.note("it has no literal first segment, " + catchAllNote)
		if c.catchAllLine == 0 && row.pattern.String() != "/" {
			c.catchAllLine = row.Line
		}
	} else if c.catchAllLine != 0 && c.export.ordered {
		row.note("line %d came first in the source, but has no literal first segment: a path that both match now gets this rule", c.catchAllLine)
	}
	entry := v1alpha1.EntryOf(&row.spec)
	if stem := row.stem; stem != nil && c.taken[patternKey(stem.pattern)] == nil && c.earlier.shadowingPattern(stem.pattern) == 0 {
		c.taken[patternKey(stem.pattern)] = row
		stemEntry := entry
		stemEntry.URL, stemEntry.PriorClicks = string(stem.url), 0
		c.addPattern(stem.pattern, stemEntry)
	}
	c.addPattern(row.pattern, entry)
	c.countLostOwner(row)
	return nil
}

func (c *converter) addPattern(pattern *paths.Pattern, entry v1alpha1.Entry) {
	entry.Pattern = pattern.String()
	c.patternsBelow[paths.PrefixOf(entry.Pattern).Key()]++
	c.export.patterns = append(c.export.patterns, pack(entry))
}

func (c *converter) convertQuery(row *Row) error {
	path := row.paths[0].text
	if path != "" {
		if err := checkPath(path); err != nil {
			return err
		}
	}
	folded := paths.Fold(path)
	shape := strings.Join(slices.Sorted(maps.Keys(row.query)), "&")
	if shapes := c.queryShapes[folded]; !slices.Contains(shapes, shape) {
		if len(shapes) == link.MaxQueryShapes {
			return fmt.Errorf("earlier rules for its path ask for %d different sets of parameter names, which is the limit", link.MaxQueryShapes)
		}
		if path == "" && len(shapes) == 0 {
			row.note("it is for the root, like any later rule for /?…, " + catchAllNote)
		}
		c.queryShapes[folded] = append(shapes, shape)
	}
	if free, err := c.take(path+row.querySuffix(), row); !free {
		return err
	}
	entry := v1alpha1.EntryOf(&row.spec)
	entry.Query = row.query
	if c.contested[folded] || c.export.caseSensitive {
		entry.Code = path
	} else {
		entry.Slug = path
	}
	c.export.entries = append(c.export.entries, pack(entry))
	c.countLostOwner(row)
	return nil
}

// goesIntoSet reports whether a row's links become entries. A link stays a ShortLink if it has a click limit or needs a generated code.
func (c *converter) goesIntoSet(row *Row) bool {
	return c.options.Sets && row.spec.MaxClicks == 0 && row.paths != nil
}

// gather moves a row's links into the sets.
func (c *converter) gather(row *Row) {
	for _, l := range row.Links {
		c.export.entries = append(c.export.entries, pack(v1alpha1.EntryOf(&l.Spec)))
	}
	row.Links = nil
	c.countLostOwner(row)
}

func (c *converter) countLostOwner(row *Row) {
	if row.owner != "" {
		c.lostOwners++
	}
}
