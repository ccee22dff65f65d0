package importer

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

const maxAliases = 32

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// converter hands out paths, first come first served.
type converter struct {
	options       Options
	caseSensitive bool
	vetter        *vetter
	// spelling has a path as first written, by its folded form. Those that are also written otherwise are contested.
	spelling  map[string]string
	contested map[string]bool
	// taken has the row that each path, or each target with no path, went to.
	taken map[string]*Row
}

// Convert yields the rows in order, with their links.
func (e *Export) Convert(options Options) iter.Seq[*Row] {
	c := &converter{
		options: options, caseSensitive: e.caseSensitive, vetter: newVetter(),
		spelling: map[string]string{}, contested: map[string]bool{}, taken: map[string]*Row{},
	}
	e.Rows = slices.DeleteFunc(e.Rows, func(row Row) bool {
		return options.OnlyHost != "" && !strings.EqualFold(cmp.Or(row.host, noHost), options.OnlyHost)
	})
	for i := range e.Rows {
		c.survey(&e.Rows[i])
	}
	return func(yield func(*Row) bool) {
		for i := range e.Rows {
			row := &e.Rows[i]
			if row.Err == nil {
				row.Err = c.convert(row)
			}
			if !yield(row) {
				return
			}
		}
	}
}

// noHost stands for the host of rows that name none, which is the source's default.
const noHost = "default"

// survey decodes a row's paths and notes their spelling, even if it is refused: its path must not lead to another's target.
func (c *converter) survey(row *Row) {
	for i, path := range row.paths {
		if decoded, err := url.PathUnescape(path); err == nil {
			path = decoded
		}
		path = strings.Trim(path, "/")
		row.paths[i] = path
		folded := paths.Fold(path)
		if c.spelling[folded] = cmp.Or(c.spelling[folded], path); c.spelling[folded] != path {
			c.contested[folded] = true
		}
	}
}

func (c *converter) convert(row *Row) error {
	if err := c.vetter.spec(row); err != nil {
		return err
	}
	if row.paths == nil {
		if free, err := c.take("?"+string(row.spec.URL), row); !free {
			return err
		}
		row.Links = append(row.Links, c.newLink("", string(row.spec.URL), row))
		return nil
	}
	var errs []error
	for _, path := range row.paths {
		if err := c.vetter.path(path); err != nil {
			errs = append(errs, err)
		} else if free, err := c.take(path, row); free {
			c.place(path, row)
		} else {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

// take gives a path to a row. A second row that says the same is no error.
func (c *converter) take(path string, row *Row) (free bool, err error) {
	holder := c.taken[path]
	switch {
	case holder == nil:
		c.taken[path] = row
		return true, nil
	case leadAlike(holder.spec, row.spec):
		return false, nil
	case !strings.EqualFold(holder.host, row.host):
		return false, fmt.Errorf("line %d has the path %q too, on another host: import each host to a domain of its own, with --only-host", holder.Line, path)
	}
	return false, fmt.Errorf("line %d has the path %q too, with another target or other options", holder.Line, path)
}

func leadAlike(a, b v1alpha1.ShortLinkSpec) bool {
	a.Description, b.Description = "", ""
	return equality.Semantic.DeepEqual(a, b)
}

// place makes a path a code if its case matters, and otherwise a slug. A link has only one code.
func (c *converter) place(path string, row *Row) {
	first := len(row.Links) == 0
	exact := c.contested[paths.Fold(path)] || first && c.caseSensitive
	if first || exact || len(row.Links[0].Spec.Aliases) == maxAliases {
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
	readable := notInName.ReplaceAllString(strings.ToLower(path), "-")
	readable = cmp.Or(strings.Trim(readable[:min(len(readable), 40)], "-"), "link")
	name := fmt.Sprintf("%s-%.6x", readable, sha256.Sum256([]byte(c.options.Domain+"/"+identity)))
	l := &v1alpha1.ShortLink{ObjectMeta: metav1.ObjectMeta{Namespace: c.options.Namespace, Name: name}, Spec: row.spec}
	if c.options.Domain != link.DefaultDomain {
		l.Spec.DomainRef = &v1alpha1.DomainRef{Name: c.options.Domain}
	}
	return l
}
