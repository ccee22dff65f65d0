package importer

import (
	"fmt"
	"regexp"
	"strings"
	"text/template"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
)

var (
	templateAction = regexp.MustCompile(`(?s){{-?\s*(.*?)\s*-?}}`)
	// pathAction only asks whether there is a subpath, or puts it in. {path} is escaped for its place anyway.
	pathAction = regexp.MustCompile(`^(end|else|(if|with) +\.Path|((QueryEscape|PathEscape|urlquery) +)?\.(Path)?( *\| *(QueryEscape|PathEscape|urlquery))?)$`)
)

type goLink struct{ Short, Long string }

// subpath is the data of a golink template.
type subpath string

func (s subpath) Path() string { return string(s) }

func (g goLink) fill(row *Row) error {
	// golink ignores hyphens, so people also type the name without.
	row.paths = []string{g.Short}
	if bare := strings.ReplaceAll(g.Short, "-", ""); bare != g.Short && bare != "" {
		row.paths = append(row.paths, bare)
	}
	long := g.Long
	switch {
	case strings.Contains(long, "{{"):
	case strings.HasSuffix(long, "/"):
		long += "{{.Path}}"
	default:
		long += "{{with .Path}}/{{.}}{{end}}"
	}
	for _, action := range templateAction.FindAllStringSubmatch(long, -1) {
		if !pathAction.MatchString(action[1]) {
			return fmt.Errorf("its template has %.60s, and only the path can be put in a target", action[0])
		}
	}
	same := fmt.Sprint
	parsed, err := template.New("Long").Funcs(template.FuncMap{"QueryEscape": same, "PathEscape": same, "urlquery": same}).Parse(long)
	if err != nil {
		return err
	}
	var alone, below strings.Builder
	if err = parsed.Execute(&alone, subpath("")); err == nil {
		err = parsed.Execute(&below, subpath(link.Placeholder))
	}
	row.spec = v1alpha1.ShortLinkSpec{URL: v1alpha1.URL(alone.String()), SubpathURL: v1alpha1.URL(below.String()), ForwardQuery: true}
	return err
}
