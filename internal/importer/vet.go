package importer

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/manifest"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/internal/schema"
)

// mangledNumber is what a spreadsheet makes of a code such as 12e34.
var mangledNumber = regexp.MustCompile(`^\d([.,]\d+)?E[+-]\d\d+$`)

// maxUncheckedAddQuery is a number of parameters that is surely within the schema's limit.
const maxUncheckedAddQuery = 10

// rowChecker rejects the rows that the API server or the manager would reject.
type rowChecker struct {
	urls, descriptions *schema.Schema
}

func newRowChecker() *rowChecker {
	links := schema.ShortLink()
	return &rowChecker{urls: links.SpecField("url"), descriptions: links.SpecField("description")}
}

func checkPath(path string) error {
	switch {
	case path == "" || path == "_root":
		return errors.New("it has no path: a domain's own page is its rootURL")
	case !utf8.ValidString(path):
		return fmt.Errorf("the path %.60q is not UTF-8", path)
	case mangledNumber.MatchString(path):
		return fmt.Errorf("the path %s looks like a number that a spreadsheet has rewritten: use the file as it was exported", path)
	}
	if err := paths.Check(path); err != nil {
		return fmt.Errorf("the path %.60q cannot be used: %w", path, err)
	}
	return nil
}

// spec checks everything except the paths, and truncates a description or tags that are too long.
func (v *rowChecker) spec(row *Row) error {
	spec := &row.spec
	if spec.URL == "" {
		return errors.New("it has no target")
	}
	spec.Description = v.descriptions.Shorten(strings.TrimSpace(spec.Description))
	spec.Tags = tidyTags(spec.Tags)
	spec.PriorClicks = min(max(spec.PriorClicks, 0), v1alpha1.MaxPriorClicks)
	var names []string
	if row.pattern != nil {
		names = row.pattern.Names()
	}
	if row.stem != nil {
		if err := v.address(row, row.stem.url, true, row.stem.pattern.Names()); err != nil {
			return err
		}
	}
	if err := v.address(row, spec.URL, row.pattern != nil, names); err != nil {
		return err
	}
	if err := v.address(row, spec.SubpathURL, true, []string{link.PathName}); err != nil {
		return err
	}
	for _, below := range spec.Patterns {
		pattern, _ := paths.ParsePattern(below.Pattern) // The importer wrote it.
		if err := v.address(row, below.URL, true, pattern.Names()); err != nil {
			return err
		}
	}
	for _, rule := range spec.Rules {
		if err := v.address(row, rule.URL, false, nil); err != nil {
			return err
		}
	}
	// Checking a whole object is slow, and few rows have options that need it.
	if spec.StartsAt != nil || spec.ExpiresAt != nil || spec.MaxClicks != 0 || spec.Rules != nil || len(spec.AddQuery) > maxUncheckedAddQuery {
		l := &v1alpha1.ShortLink{Spec: *spec}
		l.Name = "row"
		if errs := schema.ShortLink().CheckObject(manifest.Link(l)); len(errs) > 0 {
			return errors.New(schema.Describe(errs[0]))
		}
	}
	return nil
}

// address checks a target. If it is a template, the names are those of the captures that it may use.
func (v *rowChecker) address(row *Row, address v1alpha1.URL, isTemplate bool, names []string) error {
	if address == "" {
		return nil
	}
	// These checks are stricter than the schema's, except on length and invisible characters, which are checked below.
	err := parseAddress(row, string(address), isTemplate)
	if err == nil && isTemplate {
		err = link.CheckPlaceholders(string(address), names)
	}
	if err != nil {
		return fmt.Errorf("its target cannot be used: %w", err)
	}
	if v.urls.Shorten(string(address)) != string(address) || strings.ContainsFunc(string(address), paths.IsUnseenOrSpace) {
		if errs := v.urls.CheckText(string(address)); len(errs) > 0 {
			return fmt.Errorf("its target cannot be used: %s", errs[0].Detail)
		}
	}
	return nil
}

func parseAddress(row *Row, address string, isTemplate bool) error {
	parse := link.ParseTarget
	if isTemplate {
		parse = link.ParseTemplate
	}
	target, err := parse(address)
	if err == nil && !target.Web() && !strings.Contains(row.Note, "allowedSchemes") {
		row.note("its target has the scheme %.40q: add that to the domain's allowedSchemes", target.Scheme)
	}
	return err
}

func tidyTags(written []v1alpha1.Tag) (tags []v1alpha1.Tag) {
	for _, tag := range written {
		tag = v1alpha1.Tag(fmt.Sprintf("%.*s", v1alpha1.MaxTagLength, strings.TrimSpace(string(tag))))
		if tag != "" && len(tags) < v1alpha1.MaxTags && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}
