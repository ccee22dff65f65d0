package publish

import (
	"time"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/stats"
	"shortlink.dev/shortlink/internal/translate"
)

// Sets publishes ShortLinkSets. All methods except Marks and AllMarks require a loaded ledger.
type Sets struct {
	guard   *guard
	waiting *waitlist
	marks   *setMarks
	tallies *stats.Tallies
}

// Marks returns the sets of a namespace that have been entered. Its errors are those of Links.Apply, for the namespace.
func (p Sets) Marks(namespace string) (map[string]SetMark, error) {
	if err := p.waiting.untilLoaded(link.SetID(namespace, "")); err != nil {
		return nil, err
	}
	return p.marks.in(namespace), nil
}

// AllMarks returns the marks of all sets, by namespace.
func (p Sets) AllMarks() map[string][]SetMark { return p.marks.all() }

// Apply enters a set, a few entries at a time. bytes is the size of its JSON. The set turns stale when whatever stands in its way
// changes.
func (p Sets) Apply(s translate.Set, bytes int) *translate.SetOutcome {
	g, id, mark := p.guard, s.ID(), markOf(s, bytes)
	g.lock()
	p.waiting.forget(id)
	p.marks.mark(id, mark)
	takeTurns := g.turnTaker()
	outcome := applySet(g.ledger, g.domains, p.tallies, s, g.now(), func(awaited []link.ID) {
		p.waiting.forRecords(awaited, id)
		takeTurns()
	})
	contents, members := g.ledger.Snapshot(), g.ledger.Members(id)
	g.unlock()

	if outcome.IsFlawless() {
		records := contents.DigestOfRecords(members)
		p.marks.update(id, func(mark SetMark) SetMark {
			mark.records = records
			return mark
		})
	}
	return outcome
}

// Drop records that a set was deleted. Its entries are served until RetireLoose.
func (p Sets) Drop(namespace, name string) {
	g := p.guard
	g.lock()
	defer g.unlock()
	id := link.SetID(namespace, name)
	takeTurns := g.turnTaker()
	p.waiting.forget(id)
	p.marks.forget(id)
	for _, member := range g.ledger.MembersToRemove(id) {
		if !g.ledger.OrphanedIn(member, name) {
			g.ledger.LetGo(member, name)
			takeTurns()
		}
	}
}

// RetireLoose retires the entries that a namespace's sets have let go, unless a link may be about to take one.
// It returns how soon to call again, if at all, and the version that has all changes so far.
func (p Sets) RetireLoose(namespace string) (again time.Duration, version uint64) {
	g := p.guard
	g.lock()
	defer g.unlock()
	takeTurns := g.turnTaker()
	for _, id := range g.ledger.MembersToRemove(link.SetID(namespace, "")) {
		if left := p.waiting.handOverLeft(id); left > 0 {
			again = max(again, left)
			continue
		}
		g.ledger.RetireLoose(id, g.now())
		takeTurns()
	}
	g.passOnChanges("")
	return again, g.version
}

// Progress returns nil if a version is served. Its errors are those of Links.Apply, for the namespace.
func (p Sets) Progress(namespace string, version uint64) error {
	return p.waiting.progressFor(link.SetID(namespace, ""), version)
}

// NoteStatus records a write of a set's status, so that this does not pass for an edit.
func (p Sets) NoteStatus(object *v1alpha1.ShortLinkSet) {
	p.marks.update(link.SetID(object.Namespace, object.Name), func(mark SetMark) SetMark { return mark.withStatusOf(object) })
}
