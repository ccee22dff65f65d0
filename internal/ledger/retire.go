package ledger

import (
	"slices"
	"time"

	"shortlink.dev/shortlink/internal/link"
)

// Retire records that a link was deleted. Its paths stay reserved for their domain's retention.
func (l *Ledger) Retire(id link.ID, now time.Time) {
	if l.records[id] != nil {
		l.replace(id, &link.Record{}, now)
	}
}

// Sweep frees the retired paths whose retention has passed.
func (l *Ledger) Sweep(now time.Time) {
	lapsed := func(held link.Holding) bool {
		domain := l.domains[held.Domain]
		return held.Retired() && domain != nil && now.Unix() >= held.RetiredAt+domain.Retention
	}
	for id := range l.retiring {
		if record := l.records[id]; slices.ContainsFunc(record.Retired, lapsed) {
			l.put(id, without(record, lapsed))
		}
	}
}
