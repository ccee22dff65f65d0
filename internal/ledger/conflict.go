package ledger

import (
	"slices"
	"strings"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// Conflict is a path that a link asked for and did not get.
type Conflict struct {
	Path paths.Path
	// Holder is in the way, unless a reservation is.
	Holder *Holder
	// ReservedFor is the namespace of a reservation that is in the way; empty for the one of link.WellKnown.
	ReservedFor string
	// Blocked is true if the domain has taken the path down.
	Blocked bool
}

// Conflict returns what keeps a link from a path, or nil.
func (l *Ledger) Conflict(want Want, path paths.Path) *Conflict {
	asked := want.holding(path)
	if l.isBlocked(want, path) {
		return &Conflict{Path: path, Blocked: true}
	}
	reservation := l.reservation(asked)
	reserved := reservation != nil && reservation.Namespace != want.ID.Namespace()
	// A link keeps what it holds, even if it could not get it today. Only a new spelling can clash.
	if !reserved || !reservation.IsWellKnown() {
		for held := range l.Record(want.ID).Holdings() {
			if held.Domain == want.Domain && held.Same(path) && (held.Subpaths || !asked.Subpaths) {
				if held.Text == path.Text {
					return nil
				}
				return l.clash(want, asked)
			}
		}
	}
	if reserved {
		return &Conflict{Path: path, ReservedFor: reservation.Namespace}
	}
	return l.holderConflict(want, asked)
}

// holderConflict returns the first holder that keeps a link from a new path, or nil.
func (l *Ledger) holderConflict(want Want, asked link.DomainPath) *Conflict {
	path, grantor := asked.Path, l.grantor(want, asked)
	for holder := range l.nearby(asked) {
		if holder.Link != want.ID && !l.mayTake(want, path, holder, grantor) &&
			(l.standsInTheWay(holder, want.ID, asked) || l.looksAlike(holder, want, asked)) {
			return &Conflict{Path: path, Holder: holder}
		}
	}
	return nil
}

// isBlocked lets a link keep a code that differs from a blocked one only in case, since that is another link's.
// A new code cannot be had in any spelling, or it would be a way around the block.
func (l *Ledger) isBlocked(want Want, path paths.Path) bool {
	blocks := l.Domain(want.Domain).Blocked()
	if blocks == nil {
		return false
	}
	bare := paths.Bare(path.Text)
	if path.Exact && l.Record(want.ID).Holds(path) {
		return blocks.HasPath(bare, true)
	}
	return blocks.HasPath(paths.Fold(bare), false) || blocks.HasPath(paths.Skeleton(bare), false)
}

// clash finds the link whose code would hide a slug that is respelled.
func (l *Ledger) clash(want Want, asked link.DomainPath) *Conflict {
	for holder := range l.holdersAt(asked.Domain, asked.Text) {
		if holder.Link != want.ID && holder.Text == asked.Text && l.standsInTheWay(holder, want.ID, asked) {
			return &Conflict{Path: asked.Path, Holder: holder}
		}
	}
	return nil
}

// standsInTheWay reports whether a holder keeps a claimant from a path. For live paths the result is the same with the two sides
// swapped, so links that do not conflict can be applied in any order.
func (l *Ledger) standsInTheWay(holder *Holder, claimant link.ID, asked link.DomainPath) bool {
	namespace := claimant.Namespace()
	if holder.Link.Namespace() == namespace {
		// The order of lookup settles the rest: a code, then a slug, then the longest prefix.
		return !holder.Retired() && holder.Clashes(asked.Path)
	}
	if !l.overlap(holder, asked) {
		return false
	}
	// The two meet at the deeper of their paths, so the reservation there counts.
	upper := holder.DomainPath
	upperNamespace := holder.Link.Namespace()
	lower := asked
	if paths.Depth(asked.Text) < paths.Depth(holder.Text) {
		upper, upperNamespace, lower = asked, namespace, holder.DomainPath
	}
	reservation := l.reservation(lower)
	if reservation.Hides(paths.Depth(upper.Text), upperNamespace) {
		return false
	}
	// A reservation hands over what is retired, and nothing that is live.
	return !holder.Retired() || reservation == nil || reservation.Namespace != namespace
}

// looksAlike reports whether the clean-up of pasted links turns one of two live paths into the other, as it does with
// "handbook。" and "handbook". The first would catch visitors of the second, and many people may share a namespace.
// It allows two entries of one set, which have one author, and two ASCII codes, as other shorteners generate them.
// A slug such as "q&a=day" is an ordinary name too, so a team may have it beside its own "q". A person's link may not.
func (l *Ledger) looksAlike(holder *Holder, want Want, asked link.DomainPath) bool {
	addsParameters := func(long, short string) bool { return strings.HasPrefix(long, short+"&") }
	folded := paths.FoldPath(asked.Text)
	switch {
	case holder.Retired() || holder.IsPrefix() || asked.IsPrefix(),
		holder.skeleton != paths.Skeleton(asked.Text) || holder.folded == folded,
		holder.Exact && asked.Exact && link.FitsHeader(holder.Text+asked.Text),
		len(want.Sets) > 0 && slices.Equal(want.Sets, l.Record(holder.Link).Sets),
		holder.Link.Namespace() == want.ID.Namespace() && (addsParameters(holder.folded, folded) || addsParameters(folded, holder.folded) && !want.Owned):
		return false
	}
	return l.Domain(asked.Domain).Reads().Overlap(paths.Claim{Path: holder.Path}, paths.Claim{Path: asked.Path})
}

// reservation returns the one that a path lies in, or nil.
func (l *Ledger) reservation(held link.DomainPath) *link.Reservation {
	domain := l.Domain(held.Domain)
	// By its skeleton too, or a path that only looks different would lock the reservation's namespace out.
	text := paths.Bare(held.Text)
	written := domain.ReservationOf(paths.Fold(text))
	bare := domain.ReservationOf(paths.Skeleton(text))
	if written == nil || bare != nil && paths.Depth(bare.Path) > paths.Depth(written.Path) {
		return bare
	}
	return written
}

func (l *Ledger) overlap(holder *Holder, asked link.DomainPath) bool {
	return l.Domain(asked.Domain).Reads().Overlap(holder.Claim, asked.Claim)
}

// Unused reports whether a generated code may go to a link. Unlike a chosen one, it overlaps nothing at all.
func (l *Ledger) Unused(want Want, code string) bool {
	asked := want.holding(paths.Code(code))
	for holder := range l.nearby(asked) {
		if holder.Link != want.ID && l.overlap(holder, asked) {
			return false
		}
	}
	return l.Conflict(want, asked.Path) == nil
}

// Contested returns what would keep a link from one of its own paths if it had to ask for it anew, or nil.
// Earlier releases let such paths in, and a later reservation makes one.
func (l *Ledger) Contested(id link.ID, held link.DomainPath) *Conflict {
	if reservation := l.reservation(held); reservation != nil && reservation.Namespace != id.Namespace() {
		return &Conflict{Path: held.Path, ReservedFor: reservation.Namespace}
	}
	for holder := range l.nearby(held) {
		if holder.Link != id && (l.standsInTheWay(holder, id, held) || l.looksAlike(holder, Want{ID: id, Sets: l.Record(id).Sets}, held)) {
			return &Conflict{Path: held.Path, Holder: holder}
		}
	}
	return nil
}
