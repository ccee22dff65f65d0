package ledger

import (
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// movedTo returns the link that a holder has granted its path to, if any.
func (l *Ledger) movedTo(holder *Holder) link.ID {
	if record := l.Record(holder.Link); record != nil {
		return record.MovedTo
	}
	return holder.Retirement.MovedTo
}

// grants reports whether a link may have a holder's path.
func (l *Ledger) grants(holder *Holder, heir link.ID) bool {
	return l.movedTo(holder) == heir || holder.Link.Namespace() == heir.Namespace() && l.isUnwanted(holder)
}

// inherits reports whether a link may use a grant. It must be served, or the move would leave a gap. And
// it must not be moving on, or links that name each other would pass a path round for ever.
func (w Want) inherits() bool { return w.Route != nil && w.MovedTo == "" }

// grantor returns the namespace that has granted a link the very path that it asks for, if any.
func (l *Ledger) grantor(want Want, asked link.DomainPath) string {
	if !want.inherits() {
		return ""
	}
	for holder := range l.holdersAt(asked.Domain, asked.Text) {
		if holder.Clashes(asked.Path) && l.movedTo(holder) == want.ID {
			return holder.Link.Namespace()
		}
	}
	return ""
}

// mayTake reports whether a holder's namespace has agreed to a link's claim.
func (l *Ledger) mayTake(want Want, asked paths.Path, holder *Holder, grantor string) bool {
	if !want.inherits() {
		return false
	}
	if l.grants(holder, want.ID) {
		return true
	}
	// A team moves its links one by one. So a granted path is not held up by the team's paths above or below
	// it that are retired or are going to the same namespace.
	if holder.Link.Namespace() != grantor || grantor == want.ID.Namespace() {
		return false
	}
	return holder.Retired() || l.movedTo(holder).Namespace() == want.ID.Namespace() && !holder.Clashes(asked)
}
