package ledger

import (
	"cmp"
	"slices"
	"time"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// Want is what a link asks for.
type Want struct {
	ID     link.ID
	Domain string
	// Codes are in order of preference. The link gets the first that it can, and conflicts unless that is the first.
	Codes []string
	Slugs []string
	// OwnSlug is the one among the Slugs that is no alias, if any.
	OwnSlug string
	// Subpaths is true if the link asks for all below its paths.
	Subpaths bool
	// MovedTo may take this link's paths.
	MovedTo link.ID
	// Sets declare the link, if it is an entry, and BySet is the one among them that asks.
	Sets  []string
	BySet string
	// Owned is true if the link belongs to people, who may share its namespace with others.
	Owned bool
	// Imported is true if the link had clicks in another shortener.
	Imported bool
	// Route is nil for a link that must not be served.
	Route *link.Route
	// Unproven is true if the link has never been Ready or clicked. Flawed is true if it will not be Ready now,
	// whatever paths it gets.
	Unproven, Flawed bool
}

func (w Want) holding(path paths.Path) link.DomainPath {
	return link.DomainPath{Domain: w.Domain, Claim: paths.Claim{Path: path, Subpaths: w.Subpaths}}
}

// ClaimResult is the result of a claim.
type ClaimResult struct {
	// Conflicts are the paths that the link waits for.
	Conflicts []Conflict
	// Ceded is true if a path that the link asks for has gone to the link that it moved to.
	Ceded bool
}

// Claim gives a link the paths that it may have, and retires those that it no longer has.
func (l *Ledger) Claim(want Want, now time.Time) ClaimResult {
	// Links that trade codes all give theirs up first, and then each claims its new one.
	ring := l.swapRing(want)
	for _, member := range ring {
		l.replace(member.ID, l.Record(member.ID).Without(func(held link.DomainPath) bool { return held.Exact }), now)
	}
	grant := l.claim(want, now)
	for _, member := range slices.Backward(ring) {
		if member.ID != want.ID {
			l.claim(member, now)
		}
	}
	return grant
}

func (l *Ledger) claim(want Want, now time.Time) ClaimResult {
	record, grant := l.choose(want)
	if old := l.Record(want.ID); want.Subpaths && old != nil && !old.Subpaths && old.Domain == want.Domain {
		// Asking for subpaths must not cost a link a path that it has. If it would, the link goes without them.
		narrowed := want
		narrowed.Subpaths = false
		narrow, _ := l.choose(narrowed)
		for held := range narrow.Holdings() {
			if old.Holds(held.Path) && !record.Holds(held.Path) {
				record = narrow
			}
		}
	}
	record.Provisional = want.Unproven && (want.Flawed || len(grant.Conflicts) > 0)
	l.replace(want.ID, record, now)
	delete(l.blockedPins, want.ID)
	delete(l.formerPatterns, want.ID)
	if len(grant.Conflicts) > 0 && grant.Conflicts[0].Path.Exact && record.Code != "" && !want.ID.IsEntry() {
		l.blockedPins[want.ID] = want
	}
	return grant
}

// choose returns the record that a link would get.
func (l *Ledger) choose(want Want) (*link.Record, ClaimResult) {
	var grant ClaimResult
	record := &link.Record{
		Origin:   l.origin,
		Domain:   want.Domain,
		Subpaths: want.Subpaths,
		MovedTo:  want.MovedTo,
		Sets:     want.Sets,
		Imported: want.Imported,
		Route:    want.Route,
	}
	try := func(path paths.Path, reported bool) bool {
		conflict := cmp.Or(l.Conflict(want, path), l.hyphenConflict(want, path))
		switch {
		case conflict == nil:
			record.Add(path)
		case conflict.Holder != nil && conflict.Holder.Link == want.MovedTo:
			grant.Ceded = true
		case reported:
			grant.Conflicts = append(grant.Conflicts, *conflict)
		}
		return conflict == nil
	}
	for i, code := range want.Codes {
		if try(paths.Code(code), i == 0) {
			break
		}
	}
	for _, slug := range want.Slugs {
		try(paths.Slug(slug), true)
	}
	for _, slug := range record.Slugs {
		if joined, exists := l.withoutHyphens(want.Domain, paths.Slug(slug)); exists && l.Conflict(want, joined) == nil {
			record.Add(joined)
		}
	}
	record.AliasesOnly = len(record.Slugs) > 0 && record.Slugs[0] != want.OwnSlug && !want.ID.IsPrefix()
	if l.Orphaned(want.ID) {
		l.settleOrigin(record, l.Record(want.ID), want.BySet)
	}
	return record, grant
}

// replace gives a link the paths of a record, or deletes the link if the record is nil. If the link or an earlier holder of
// these paths answered a request that the new record does not answer, that path is retired.
func (l *Ledger) replace(id link.ID, record *link.Record, now time.Time) {
	old := l.Record(id)
	before := slices.Collect(old.Holdings())
	after := slices.Collect(record.Holdings())
	if old != nil && record != nil {
		record.MovedFrom, record.Succeeds = old.MovedFrom, old.Succeeds
	}
	if record != nil && (old == nil || isLoose(id, old)) {
		l.dismissSuccessor(id)
	}
	var displaced []*Holder
	for _, held := range after {
		if slices.Contains(before, held) {
			continue
		}
		previous := l.displacedBy(id, held)
		displaced = append(displaced, previous...)
		l.noteTaken(id, record, held, previous)
	}
	if len(displaced) > 0 {
		record.Provisional = false // It has paths that others have served.
	}
	retiredBefore := l.retiredInNamespace[id.Namespace()]
	for _, holder := range displaced {
		l.noteChange(id.Key(), id) // The taker goes first, so that a reader who gets the changes in two parts sees no gap.
		l.evict(holder)
	}
	l.putRecord(id, record)
	for _, holder := range displaced {
		l.retireUncovered(link.Retired{DomainPath: holder.DomainPath, Link: id}, after, now)
	}
	for _, held := range before {
		given := link.Retired{DomainPath: held, Link: id, Main: record == nil && old.IsMain(held.Path), Imported: old.Imported}
		switch {
		case slices.Contains(after, held):
		case old.Provisional || held.IsRoot() || paths.Bare(held.Text) == "":
			l.noteTransfer(Transfer{Kind: Withdrew, Link: id, DomainPath: held})
		case l.retireUncovered(given, after, now):
			l.noteTransfer(Transfer{Kind: GaveUp, Link: id, DomainPath: held})
		}
	}
	for _, holder := range displaced {
		l.dropCounterIfForgotten(holder.Link)
	}
	l.makeRoom(id.Namespace(), l.retiredInNamespace[id.Namespace()]-retiredBefore)
}

// displacedBy returns the holders that make way when a link gets a path.
func (l *Ledger) displacedBy(id link.ID, held link.DomainPath) []*Holder {
	var displaced []*Holder
	for holder := range l.holdersAt(held.Domain, held.Text) {
		own := holder.Link == id
		// A retired code would answer 410 in front of the link's own slug.
		if own && holder.Retired() && held.Includes(holder.Path) || holder.Clashes(held.Path) && (!own || holder.Retired()) {
			displaced = append(displaced, holder)
		}
	}
	return displaced
}

// noteTaken records where a path came from: for the log and, if clicks come with it, in the record.
func (l *Ledger) noteTaken(id link.ID, record *link.Record, held link.DomainPath, previous []*Holder) {
	transfer := Transfer{Kind: Took, Link: id, DomainPath: held}
	for _, holder := range previous {
		transfer.From = holder.Link
		switch {
		case holder.Link == id:
		case l.movedTo(holder) == id:
			record.MovedFrom = withRecent(record.MovedFrom, holder.Link)
		case l.isReplacedBy(holder, id):
			record.Succeeds = withRecent(record.Succeeds, holder.Link)
		}
	}
	l.noteTransfer(transfer)
}

// withRecent returns a list that has a link, and has dropped its oldest if it was full.
func withRecent(ids []link.ID, id link.ID) []link.ID {
	if slices.Contains(ids, id) {
		return ids
	}
	return append(slices.Clone(ids[max(0, len(ids)+1-link.MaxMovedFrom):]), id)
}

// evict takes one path from its holder.
func (l *Ledger) evict(holder *Holder) {
	if holder.Retired() {
		l.removeRetired(holder.RetiredKey())
		return
	}
	l.putRecord(holder.Link, l.Record(holder.Link).Without(func(held link.DomainPath) bool { return held == holder.DomainPath }))
}
