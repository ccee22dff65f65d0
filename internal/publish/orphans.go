package publish

import (
	"maps"
	"slices"

	"shortlink.dev/shortlink/internal/link"
)

// Orphan is a link or a set that an earlier cluster published, and that this one has no object for.
type Orphan struct {
	ID link.ID
	// ShortURL is by the code; empty if there is none.
	ShortURL string
	Slugs    []string
	// Entries counts those of a set.
	Entries int
}

// Orphans returns the orphans in order. It fails until the ledger is loaded.
func (p *Publisher) Orphans() (orphans []Orphan, loaded bool) {
	contents := p.snapshot()
	if contents == nil {
		return nil, false
	}
	entries := map[link.ID]int{}
	for _, id := range contents.Orphans() {
		record := contents.Record(id)
		if id.IsEntry() {
			for _, name := range record.Sets {
				entries[link.SetID(id.Namespace(), name)]++
			}
			continue
		}
		orphan := Orphan{ID: id, Slugs: record.Slugs}
		if domain := contents.Domain(record.Domain); domain != nil && record.Code != "" {
			orphan.ShortURL = domain.ShortURL(record.Code)
		}
		orphans = append(orphans, orphan)
	}
	for _, set := range slices.Sorted(maps.Keys(entries)) {
		orphans = append(orphans, Orphan{ID: set, Entries: entries[set]})
	}
	return orphans, true
}

// RetireOrphan retires a link or a set if it is an orphan, and reports whether it was.
func (p *Publisher) RetireOrphan(id link.ID) bool {
	p.mu.Lock()
	defer p.unlock()
	if name, isSet := id.Set(); isSet {
		return p.retireOrphanedSet(id, name)
	}
	if !p.ledger.Orphaned(id) {
		return false
	}
	p.ledger.Retire(id, p.options.Clock.Now())
	p.passOnChanges("")
	return true
}

func (p *Publisher) retireOrphanedSet(set link.ID, name string) (found bool) {
	shareLock := p.lockSharer()
	for _, id := range p.ledger.Members(set) {
		if p.ledger.Orphaned(id) {
			found = true
			p.ledger.LetGo(id, name)
			p.ledger.RetireLoose(id, p.options.Clock.Now())
			shareLock()
		}
	}
	p.passOnChanges("")
	return found
}
