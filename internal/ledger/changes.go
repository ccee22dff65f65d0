package ledger

import "shortlink.dev/shortlink/internal/link"

// Changes is what has happened in a ledger.
type Changes struct {
	// Keys name the items that were put or removed, in order.
	Keys []link.Key
	// Links are those whose record or retired paths have changed.
	Links     []link.ID
	Transfers []Transfer
}

// Transfer is a path that a link took or lost.
type Transfer struct {
	Kind TransferKind
	Link link.ID
	link.DomainPath
	// From is the link that had a path before it was taken, if any.
	From link.ID
}

// TransferKind says what became of a path, in words for a log.
type TransferKind string

// The kinds of transfer.
const (
	Took     TransferKind = "a link took a path"
	GaveUp   TransferKind = "a link gave up a path, which is now retired"
	Withdrew TransferKind = "a catch-all or a link that was never Ready gave up a path, which is now free"
	Evicted  TransferKind = "a retired path is free, since its namespace has too many"
	Lapsed   TransferKind = "a retired path is free, since its retention has ended"
	Released TransferKind = "a retired path is free, since an administrator released it"
)

// TrackChanges has the ledger note what changes from now on. Until then it notes nothing, so that a load takes no memory for that.
func (l *Ledger) TrackChanges() { l.changes = &Changes{} }

// TakeChanges returns what has changed since it was last called. It needs TrackChanges.
func (l *Ledger) TakeChanges() Changes {
	changes := *l.changes
	*l.changes = Changes{}
	return changes
}

func (l *Ledger) noteChange(key link.Key, id link.ID) {
	if l.changes == nil {
		return
	}
	l.changes.Keys = append(l.changes.Keys, key)
	if id != "" {
		l.changes.Links = append(l.changes.Links, id)
	}
}

func (l *Ledger) noteTransfer(transfer Transfer) {
	if l.changes != nil {
		l.changes.Transfers = append(l.changes.Transfers, transfer)
	}
}
