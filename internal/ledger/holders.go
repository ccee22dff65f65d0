package ledger

import (
	"cmp"
	"iter"
	"strings"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// Holder is a link that has a path, or has retired it. One path may be both live and retired: a link can
// hold it without the subpaths that an earlier one had.
type Holder struct {
	Link link.ID
	link.Holding
	// Retirement is nil for a live path.
	Retirement *link.Retired
	// folded orders the index, so that all spellings of a path lie together, and so does all below it.
	folded string
}

func newHolder(id link.ID, held link.Holding, retirement *link.Retired) *Holder {
	return &Holder{Link: id, Holding: held, Retirement: retirement, folded: paths.Fold(held.Text)}
}

// Retired reports whether the path was given up.
func (h *Holder) Retired() bool { return h.Retirement != nil }

// spelling tells apart the holders of one folded path. A slug's is empty, so it comes first.
func (h *Holder) spelling() string {
	if h.Exact {
		return h.Text
	}
	return ""
}

func compareHolders(a, b *Holder) int {
	if order := cmp.Or(strings.Compare(a.Domain, b.Domain), strings.Compare(a.folded, b.folded)); order != 0 {
		return order
	}
	switch order := strings.Compare(a.spelling(), b.spelling()); {
	case order != 0 || a.Retired() == b.Retired():
		return order
	case a.Retired():
		return 1
	}
	return -1
}

func holdingOf(domain string, path paths.Path) link.Holding {
	return link.Holding{Domain: domain, Claim: paths.Claim{Path: path}}
}

// liveHolder returns who holds a code or slug now, or nil.
func (l *Ledger) liveHolder(domain string, path paths.Path) *Holder {
	holder, _ := l.holders.Get(newHolder("", holdingOf(domain, path), nil))
	return holder
}

// holdersFrom yields a domain's holders in order, from a folded path on and for as long as theirs are wanted.
func (l *Ledger) holdersFrom(domain, folded string, wanted func(folded string) bool) iter.Seq[*Holder] {
	return func(yield func(*Holder) bool) {
		l.holders.Ascend(&Holder{Holding: link.Holding{Domain: domain}, folded: folded}, func(holder *Holder) bool {
			return holder.Domain == domain && wanted(holder.folded) && yield(holder)
		})
	}
}

// holdersAt yields the holders of every spelling of a path.
func (l *Ledger) holdersAt(domain, folded string) iter.Seq[*Holder] {
	return l.holdersFrom(domain, folded, func(other string) bool { return other == folded })
}

// nearby yields the only holders that can overlap a holding: those at its path, above it and, if it has
// subpaths, below it. Their order is fixed, so a conflict always names the same one.
func (l *Ledger) nearby(held link.Holding) iter.Seq[*Holder] {
	folded := paths.Fold(held.Text)
	var ranges []iter.Seq[*Holder]
	for end := len(folded); end > 0; end = strings.LastIndexByte(folded[:end], '/') {
		ranges = append(ranges, l.holdersAt(held.Domain, folded[:end]))
	}
	if held.Subpaths {
		ranges = append(ranges, l.holdersFrom(held.Domain, folded+"/", func(other string) bool { return paths.Within(other, folded) }))
	}
	return func(yield func(*Holder) bool) {
		for _, holders := range ranges {
			for holder := range holders {
				if !yield(holder) {
					return
				}
			}
		}
	}
}
