package publish

import "shortlink.dev/shortlink/internal/link"

// Known implements stats.Links.
func (p *Publisher) Known(id link.ID) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.ledger.Record(id) != nil
}

// Clicked implements stats.Links. Publishing how much of a link's maxClicks is spent moves the position,
// so a Redis that forgets these clicks is noticed and repaired.
func (p *Publisher) Clicked(id link.ID, total int64) (usedUp bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	record := p.ledger.Record(id)
	if record == nil || record.Route == nil || record.Route.MaxClicks == 0 {
		return false
	}
	p.ledger.SetSpent(id, total)
	p.collect()
	return record.Route.Spent < record.Route.MaxClicks && total >= record.Route.MaxClicks
}

// Wake implements stats.Links.
func (p *Publisher) Wake(id link.ID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.wakeLive(id)
}
