package publish

import (
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
)

// unlock releases the lock, and then does the slow work that was put off while it was held.
func (p *Publisher) unlock() {
	deferred := p.deferred
	p.deferred = nil
	p.mu.Unlock()
	for _, work := range deferred {
		work()
	}
}

// passOnChanges passes on what has changed in the ledger. The cause is the link whose reconcile changed it, if any.
func (p *Publisher) passOnChanges(cause link.ID) {
	changes := p.ledger.TakeChanges()
	if len(changes.Keys) == 0 {
		return
	}
	p.version++
	for _, key := range changes.Keys {
		p.unwritten.add(key)
		if key.Kind != link.KindCounter {
			p.unsaved.add(key)
			signal(p.unsavedSignal)
		}
		if key.Kind == link.KindDomain {
			p.domainsVersion = p.version
		}
	}
	signal(p.unwrittenSignal)
	if cause != "" {
		p.unserved[cause] = p.version
	}
	for _, id := range changes.Links {
		if id.IsEntry() {
			p.noteEntryChanged(id)
		} else {
			p.unserved[id] = p.version
		}
		p.waiting.holderChanged(id)
		if id != cause {
			wakeLive(&p.ledger.Contents, id, p.options.WakeLink)
		}
	}
	p.logTransfers(changes.Transfers)
}

func signal(channel chan<- struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}

func (p *Publisher) wakeAll() { p.wakeWhere(func(*link.Record) bool { return true }) }

// wakeWhere wakes some ShortLinks, once the lock is released.
func (p *Publisher) wakeWhere(affected func(*link.Record) bool) {
	contents := p.ledger.Snapshot()
	p.deferred = append(p.deferred, func() {
		for id, record := range contents.Records() {
			if id.IsShortLink() && affected(record) && !contents.Orphaned(id) {
				p.options.WakeLink(id)
			}
		}
	})
}

// wakeLive wakes a link only if it should have an object, since waking an orphan would retire it.
func wakeLive(contents *ledger.Contents, id link.ID, wake func(link.ID)) {
	if id.IsShortLink() && contents.Record(id) != nil && !contents.Orphaned(id) {
		wake(id)
	}
}
