package stats

import (
	"strings"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
)

// account is one link's tally, and how far it has been passed on.
type account struct {
	*Tally
	// reported is what the link's status should show.
	reported        *Tally
	queued, unsaved bool
}

// Book is every link's tally. It queues the links whose status is behind, oldest first, so that they can
// be reported at a fixed rate. It is not safe for concurrent use.
type Book struct {
	accounts map[link.ID]*account
	behind   []link.ID
}

// NewBook returns an empty book.
func NewBook() *Book { return &Book{accounts: map[link.ID]*account{}} }

// Load takes in a saved tally.
func (b *Book) Load(id link.ID, saved *Tally) { b.accounts[id] = &account{Tally: saved} }

// Observe compares a link's status with its tally. A status that is ahead restores what Redis has lost.
func (b *Book) Observe(id link.ID, status *v1alpha1.ShortLinkStatus) {
	a := b.accounts[id]
	switch {
	case status.Clicks > b.Clicks(id):
		restored := Of(status)
		if a != nil && a.Has(link.ParseCursor(restored.Cursor)) {
			restored.Cursor = a.Cursor
		}
		b.accounts[id] = &account{Tally: restored, unsaved: true}
	case a != nil && a.reported == nil && status.Clicks < a.Clicks:
		b.queue(id, a)
	}
}

// Clicks returns a link's total.
func (b *Book) Clicks(id link.ID) int64 {
	if a := b.accounts[id]; a != nil {
		return a.Clicks
	}
	return 0
}

// Count adds a batch to the tallies that do not have it yet, and returns their links. Rows of unknown links are dropped.
func (b *Book) Count(batch link.ClickBatch, known func(link.ID) bool) []link.ID {
	var counted []link.ID
	for row := range link.ClickRows(batch.Rows) {
		if !known(row.Link) {
			continue
		}
		a := b.accounts[row.Link]
		if a != nil && a.Has(batch.Cursor) {
			continue
		}
		id := link.ID(strings.Clone(string(row.Link)))
		if a == nil {
			a = &account{Tally: &Tally{}}
			b.accounts[id] = a
		}
		a.Add(row)
		a.Clicks, a.unsaved = max(a.Clicks, batch.Spent), true
		b.queue(id, a)
		counted = append(counted, id)
	}
	cursor := batch.Cursor.String()
	for _, id := range counted {
		b.accounts[id].Cursor = cursor
	}
	return counted
}

func (b *Book) queue(id link.ID, a *account) {
	if !a.queued {
		a.queued, b.behind = true, append(b.behind, id)
	}
}

// Behind counts the links that wait to be reported.
func (b *Book) Behind() int { return len(b.behind) }

// ReportNext brings up to date what is reported for the links that have waited longest, and returns them.
func (b *Book) ReportNext(most int) []link.ID {
	next := b.behind[:min(most, len(b.behind))]
	b.behind = b.behind[len(next):]
	for _, id := range next {
		if a := b.accounts[id]; a != nil {
			a.queued = false
			b.Report(id)
		}
	}
	return next
}

// Report brings up to date what is reported for one link, out of turn.
func (b *Book) Report(id link.ID) {
	if a := b.accounts[id]; a != nil {
		a.reported = a.Summary()
	}
}

// Reported returns what a link's status should show, or nil to leave it. The caller must not change it.
func (b *Book) Reported(id link.ID) *Tally {
	if a := b.accounts[id]; a != nil {
		return a.reported
	}
	return nil
}

// TakeUnsaved returns the stored form of the tallies that have changed, or of all. It forgets the links
// that are no longer known, and returns them with no data.
func (b *Book) TakeUnsaved(all bool, known func(link.ID) bool) map[link.ID]string {
	unsaved := map[link.ID]string{}
	for id, a := range b.accounts {
		switch {
		case !known(id):
			delete(b.accounts, id)
			unsaved[id] = ""
		case all || a.unsaved:
			a.unsaved, unsaved[id] = false, a.Encode()
		}
	}
	return unsaved
}
