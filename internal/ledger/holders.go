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
	link.DomainPath
	// Retirement is nil for a live path.
	Retirement *link.Retired
	// These order the index, so that all that a path can overlap lies in a few runs.
	skeleton, folded string
}

func newHolder(id link.ID, held link.DomainPath, retirement *link.Retired) Holder {
	h := Holder{Link: id, DomainPath: held, Retirement: retirement, skeleton: paths.Skeleton(held.Text), folded: paths.FoldPath(held.Text)}
	if h.skeleton == h.folded {
		h.skeleton = h.folded // One copy will do.
	}
	return h
}

// Retired reports whether the path was given up.
func (h *Holder) Retired() bool { return h.Retirement != nil }

func holdingOf(domain string, path paths.Path) link.DomainPath {
	return link.DomainPath{Domain: domain, Claim: paths.Claim{Path: path}}
}

// holdersAt yields the holders of a path in any case of letters.
func (l *Ledger) holdersAt(domain, text string) iter.Seq[*Holder] {
	folded := paths.FoldPath(text)
	return l.holdersFrom(domain, paths.Skeleton(text), folded, func(holder indexedHolder) bool { return holder.folded() == folded })
}

// nearby yields the only holders that can overlap a holding: those with its skeleton, above it and, if it has
// subpaths, below it. Their order is fixed, so a conflict always names the same one.
func (l *Ledger) nearby(held link.DomainPath) iter.Seq[*Holder] {
	skeleton := paths.Skeleton(paths.Bare(held.Text))
	ranges := []iter.Seq[*Holder]{l.firstWithQuery(held.Domain, skeleton)}
	if held.HasQuery() {
		whole := paths.Skeleton(held.Text)
		ranges = append(ranges, l.holdersFrom(held.Domain, whole, "", func(holder indexedHolder) bool { return holder.skeleton == whole }))
	}
	for end := len(skeleton); end >= 0; end = strings.LastIndexByte(skeleton[:end], '/') {
		ranges = append(ranges, l.holdersFrom(held.Domain, skeleton[:end], "", func(holder indexedHolder) bool { return holder.skeleton == skeleton[:end] }))
	}
	if held.Subpaths {
		isBelow := func(holder indexedHolder) bool { return paths.Within(holder.skeleton, skeleton) }
		ranges = append(ranges, l.holdersFrom(held.Domain, skeleton+"/", "", isBelow))
	}
	return concat(ranges)
}

// firstWithQuery yields one of a path's entries with a query. There may be thousands, and one stands for them all:
// they overlap each other, so they are in one namespace.
func (l *Ledger) firstWithQuery(domain, skeleton string) iter.Seq[*Holder] {
	return func(yield func(*Holder) bool) {
		if l.queries[domain] == nil && l.retiredInDomain[domain] == 0 {
			return
		}
		start := skeleton + "?"
		for holder := range l.holdersFrom(domain, start, "", func(holder indexedHolder) bool { return strings.HasPrefix(holder.skeleton, start) }) {
			yield(holder)
			return
		}
	}
}

// countQuery notes that a live path is added or, with a change of -1, removed.
func (l *Ledger) countQuery(held link.DomainPath, change int) {
	if held.HasQuery() {
		l.queries[held.Domain] = cmp.Or(l.queries[held.Domain], &link.QueryShapes{})
		l.queries[held.Domain].Count(held.Path, change)
	}
}

// HasRoomForQuery reports whether a domain can take a path with a query. See link.MaxQueryShapes.
func (l *Ledger) HasRoomForQuery(domain string, path paths.Path) bool {
	return l.queries[domain] == nil || l.queries[domain].HasRoomFor(path)
}
