package publish

import (
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
)

// Known implements stats.Links.
func (p *Publisher) Known(id link.ID) bool {
	p.mu.Lock()
	defer p.unlock()
	return p.ledger.Known(id)
}

// Creditor implements stats.Links.
func (p *Publisher) Creditor(id link.ID, path string) link.ID {
	p.mu.Lock()
	defer p.unlock()
	return p.ledger.Creditor(id, path)
}

// Clicked implements stats.Links. Publishing how much of a link's maxClicks is spent moves the position,
// so a Redis that forgets these clicks is noticed and repaired.
func (p *Publisher) Clicked(id link.ID, total int64) (usedUp bool) {
	p.mu.Lock()
	defer p.unlock()
	p.ledger.MarkUsed(id)
	if !id.IsShortLink() {
		p.noteEntryClicked(id)
	}
	if limit := maxClicks(p.ledger, id); limit != 0 {
		usedUp = p.ledger.Spent(id) < limit && total >= limit
		p.ledger.RaiseSpent(id, total)
	}
	if usedUp {
		p.passOnChanges(id)
	} else {
		p.passOnChanges("") // The link's status need not wait for each click to be served.
	}
	return usedUp
}

// maxClicks returns zero unless a link is served with a limit.
func maxClicks(book *ledger.Ledger, id link.ID) int64 {
	if record := book.Record(id); record != nil && record.Route != nil {
		return record.Route.MaxClicks
	}
	return 0
}

// Wake implements stats.Links.
func (p *Publisher) Wake(id link.ID) {
	p.mu.Lock()
	defer p.unlock()
	wakeLive(&p.ledger.Contents, id, p.options.WakeLink)
}
