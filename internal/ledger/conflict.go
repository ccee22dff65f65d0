package ledger

import (
	"strings"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// Reservation keeps a path, and all below it, for one namespace.
type Reservation struct {
	// Path is folded.
	Path      string
	Namespace string
}

// Conflict is a path that a link asked for and did not get.
type Conflict struct {
	Path paths.Path
	// Holder is the link in the way, and Held the path of its that is.
	Holder link.ID
	Held   link.Holding
	// ReservedFor is set instead if a reservation is in the way.
	ReservedFor string
}

// Conflict returns what keeps a link from a path, or nil.
func (l *Ledger) Conflict(want Want, path paths.Path) *Conflict {
	namespace, reservedFor := want.ID.Namespace(), reservedFor(want.Reservations, path)
	own := l.holders[slotOf(want.Domain, path)]
	mine := own.id == want.ID && own.Path == path
	// A reservation takes no path from the link that holds it, however that spells it.
	if reservedFor != "" && reservedFor != namespace && (own.id != want.ID || own.Retired()) {
		return &Conflict{Path: path, ReservedFor: reservedFor}
	}
	if mine {
		return nil
	}
	rivals := l.rivals(want.ID, want.Domain, path)
	if parent, found := l.parent(want.Domain, path); found && own.id != want.ID && parent.id.Namespace() != namespace {
		rivals = append(rivals, parent)
	}
	for _, rival := range rivals {
		if !rival.Retired() || rival.id.Namespace() != namespace && reservedFor == "" {
			return &Conflict{Path: path, Holder: rival.id, Held: rival.Holding}
		}
	}
	return nil
}

// Unused reports whether a generated code may go to a link: unlike a chosen one, it never takes a retired path.
func (l *Ledger) Unused(want Want, code string) bool {
	return len(l.rivals(want.ID, want.Domain, paths.Code(code))) == 0 && l.Conflict(want, paths.Code(code)) == nil
}

// rivals returns the other links that answer for the text of a path: by that code, or by a slug that it folds to.
func (l *Ledger) rivals(id link.ID, domain string, path paths.Path) []holder {
	var rivals []holder
	for _, reading := range []paths.Path{paths.Code(path.Text), paths.Slug(path.Text)} {
		if rival, taken := l.holders[slotOf(domain, reading)]; taken && rival.id != id {
			rivals = append(rivals, rival)
		}
	}
	return rivals
}

// parent returns the nearest link above a path that answers for subpaths.
func (l *Ledger) parent(domain string, path paths.Path) (holder, bool) {
	for end := strings.LastIndexByte(path.Text, '/'); end > 0; end = strings.LastIndexByte(path.Text[:end], '/') {
		for _, above := range l.rivals("", domain, paths.Code(path.Text[:end])) {
			if above.Subpaths {
				return above, true
			}
		}
	}
	return holder{}, false
}

// reservedFor returns the namespace of the longest reservation that covers a path.
func reservedFor(reservations []Reservation, path paths.Path) string {
	var longest Reservation
	folded := paths.Fold(path.Text) + "/"
	for _, reservation := range reservations {
		if len(reservation.Path) > len(longest.Path) && strings.HasPrefix(folded, reservation.Path+"/") {
			longest = reservation
		}
	}
	return longest.Namespace
}
