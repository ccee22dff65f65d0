package publish

import "shortlink.dev/shortlink/internal/link"

// Orphan is a link that an earlier cluster published, and that this one has no object for.
type Orphan struct {
	ID link.ID
	// ShortURL is by the code; empty if there is none.
	ShortURL string
	Slugs    []string
}

// Orphans returns the orphans in order. It fails until the ledger is loaded.
func (p *Publisher) Orphans() (orphans []Orphan, loaded bool) {
	contents := p.snapshot()
	if contents == nil {
		return nil, false
	}
	for _, id := range contents.Orphans() {
		record := contents.Record(id)
		orphan := Orphan{ID: id, Slugs: record.Slugs}
		if domain := contents.Domain(record.Domain); domain != nil && record.Code != "" {
			orphan.ShortURL = domain.ShortURL(record.Code)
		}
		orphans = append(orphans, orphan)
	}
	return orphans, true
}

// RetireOrphan retires a link if it is an orphan, and reports whether it was.
func (p *Publisher) RetireOrphan(id link.ID) bool {
	p.mu.Lock()
	defer p.unlock()
	if !p.ledger.Orphaned(id) {
		return false
	}
	p.ledger.Retire(id, p.options.Clock.Now())
	p.collect("")
	return true
}
