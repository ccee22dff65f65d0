package publish

import (
	"encoding/json"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
)

// Clicks implements stats.LinkSource.
type Clicks struct {
	guard   *guard
	waiting *waitlist
	marks   *setMarks
}

// Healthy implements stats.LinkSource.
func (c Clicks) Healthy() bool { return c.waiting.isHealthy() }

// KeepsClicks implements stats.LinkSource.
func (c Clicks) KeepsClicks(id link.ID) bool {
	c.guard.lock()
	defer c.guard.unlock()
	return c.guard.ledger.KeepsClicks(id)
}

// Creditor implements stats.LinkSource.
func (c Clicks) Creditor(id link.ID, path string) (link.ID, *time.Location) {
	c.guard.lock()
	defer c.guard.unlock()
	claims := c.guard.ledger
	creditor := claims.Creditor(id, path)
	domain := creditor.Domain()
	if record := claims.Record(creditor); record != nil {
		domain = record.Domain
	}
	return creditor, claims.Domain(domain).Zone()
}

// Clicked implements stats.LinkSource. Publishing how much of a link's maxClicks is spent moves the position,
// so a Redis that forgets these clicks is noticed and repaired.
func (c Clicks) Clicked(id link.ID, total int64) (usedUp bool) {
	g := c.guard
	g.lock()
	defer g.unlock()
	g.ledger.MarkUsed(id)
	_, recordID := id.Pattern()
	if record := g.ledger.Record(recordID); record != nil {
		c.marks.noteClicked(id.Namespace(), record.Sets)
	}
	if limit := maxClicks(g.ledger, id); limit != 0 {
		usedUp = g.ledger.Spent(id) < limit && total >= limit
		g.ledger.RaiseSpent(id, total)
	}
	// Only the last click must be served before the link's status is written.
	if usedUp {
		g.passOnChanges(id)
	}
	return usedUp
}

// maxClicks returns zero unless a link is served with a limit.
func maxClicks(claims *ledger.Ledger, id link.ID) int64 {
	if record := claims.Record(id); record != nil && record.Route != nil {
		return record.Route.MaxClicks
	}
	return 0
}

// Wake implements stats.LinkSource.
func (c Clicks) Wake(id link.ID) {
	if _, isSet := id.Set(); isSet {
		c.marks.wake(id)
		return
	}
	c.guard.lock()
	defer c.guard.unlock()
	c.guard.wakeLive(id)
}

// TakeClickedSets implements stats.LinkSource.
func (c Clicks) TakeClickedSets() []link.ID { return c.marks.takeClicked() }

// managedFieldsBytes stands for what the manager's copy of a link lacks.
const managedFieldsBytes = 1 << 10

// StoredBytes implements stats.LinkSource.
func (c Clicks) StoredBytes(id link.ID) int {
	namespace, name := id.Split()
	if name, isSet := id.Set(); isSet {
		return c.marks.in(namespace)[name].bytes
	}
	object := c.guard.options.CachedLink(client.ObjectKey{Namespace: namespace, Name: name})
	if object == nil {
		return 0
	}
	// The spec counts twice, since kubectl apply keeps a copy of it in an annotation.
	return jsonBytes(object) + jsonBytes(&object.Spec) + managedFieldsBytes
}

func jsonBytes[T v1alpha1.ShortLink | v1alpha1.ShortLinkSpec](object *T) int {
	data, _ := json.Marshal(object) // It fails only for a time that cannot be written, and then counts as small.
	return len(data)
}
