package ledger

import (
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// swapRing returns the links of a namespace that each wait for the next one's code, if the want closes
// such a ring. A link keeps its code until it gets another, so they would otherwise wait for ever.
func (l *Ledger) swapRing(want Want) []Want {
	if len(l.blockedPins) == 0 {
		return nil
	}
	var ring []Want
	for member, waits := want, len(want.Codes) > 0; waits && len(ring) <= len(l.blockedPins); {
		pinned := paths.Code(member.Codes[0])
		holder := l.liveHolder(member.Domain, pinned)
		if holder == nil || holder.Link == member.ID || holder.Link.Namespace() != want.ID.Namespace() {
			return nil
		}
		// The trade must be sure to work, so the holder must be all that is in the way.
		if l.Contested(holder.Link, member.holding(pinned)) != nil {
			return nil
		}
		ring = append(ring, member)
		if holder.Link == want.ID {
			return unlessSlugsClash(ring)
		}
		member, waits = l.blockedPins[holder.Link]
	}
	return nil
}

// unlessSlugsClash returns nil if one member asks for another's code as a slug, and so might get it first.
func unlessSlugsClash(ring []Want) []Want {
	pinnedBy := map[string]link.ID{}
	for _, member := range ring {
		pinnedBy[member.Codes[0]] = member.ID
	}
	for _, member := range ring {
		for _, slug := range member.Slugs {
			if id, pinned := pinnedBy[slug]; pinned && id != member.ID {
				return nil
			}
		}
	}
	return ring
}
