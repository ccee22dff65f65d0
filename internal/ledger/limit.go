package ledger

import (
	"cmp"
	"strings"

	"github.com/tidwall/btree"

	"shortlink.dev/shortlink/internal/link"
)

// RetiredLimit bounds the retired paths of each namespace. The zero value sets no bound.
type RetiredLimit struct {
	PerNamespace int
	// Clicked reports whether a link's path may have had visitors.
	Clicked func(id link.ID, path string) bool
}

// SetRetiredLimit applies to paths that are retired from now on. A namespace that is past the limit loses one
// path for each that it retires: its oldest that was never clicked or, with none such, its oldest.
func (l *Ledger) SetRetiredLimit(limit RetiredLimit) { l.limit = limit }

func compareByNamespace(a, b *link.Retired) int {
	if order := cmp.Or(strings.Compare(a.Link.Namespace(), b.Link.Namespace()), cmp.Compare(a.At, b.At)); order != 0 {
		return order
	}
	return comparePaths(a, b)
}

// makeRoom frees up to a number of a namespace's retired paths, as far as it is past the limit.
func (l *Ledger) makeRoom(namespace string, most int) {
	for ; most > 0 && l.limit.PerNamespace > 0 && l.retiredInNamespace[namespace] > l.limit.PerNamespace; most-- {
		l.free(l.leastNeeded(namespace), Evicted)
	}
}

func (l *Ledger) leastNeeded(namespace string) *link.Retired {
	// Clicks are looked at only now, since the last ones arrive after a path is retired.
	for retired := oldest(l.unclicked, namespace); retired != nil; retired = oldest(l.unclicked, namespace) {
		if !l.limit.Clicked(retired.Link, retired.Text) {
			return retired
		}
		l.unclicked.Delete(retired)
		l.clicked.Set(retired)
	}
	return oldest(l.clicked, namespace)
}

func oldest(byNamespace *btree.BTreeG[*link.Retired], namespace string) (found *link.Retired) {
	byNamespace.Ascend(&link.Retired{Link: link.NewID(namespace, "")}, func(retired *link.Retired) bool {
		if retired.Link.Namespace() == namespace {
			found = retired
		}
		return false
	})
	return found
}
