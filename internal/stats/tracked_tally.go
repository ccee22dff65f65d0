package stats

import (
	"cmp"

	"shortlink.dev/shortlink/api/v1alpha1"
)

// trackedTally is one link's tally, and how far it has been passed on.
type trackedTally struct {
	Tally
	// packed is the stored form, which stands in for the tally's details until the next click. They take ten times the memory.
	packed string
	// restored is set from when a status is found to be ahead until the journal is replayed.
	restored *restoration
	// reported is what the link's status should show.
	reported        *Summary
	queued, unsaved bool
}

// restoration lets the details that a status lacks come from the journal, while the total comes from the status.
type restoration struct {
	// detailsCursor names the last batch in the tally's details.
	detailsCursor string
	traffic       *v1alpha1.Traffic
}

// unpacked returns the tally with its details.
func (a *trackedTally) unpacked() *Tally {
	if a.packed != "" {
		if stored, err := Decode(a.packed); err == nil { // It was decoded or encoded before.
			a.Details = stored.Details
		}
		a.packed = ""
	}
	return &a.Tally
}

// pack returns the stored form, and keeps the details only in that.
func (a *trackedTally) pack() string {
	if a.unsaved || a.packed == "" {
		a.packed = a.unpacked().Encode()
		a.Details = Details{}
	}
	return a.packed
}

// finishRestoring takes from the status what the journal did not have.
func (a *trackedTally) finishRestoring() {
	if a.restored != nil {
		a.unpacked().CatchUp(0, a.restored.traffic)
		a.restored = nil
	}
}

// peek returns the tally with its details for reading, and changes nothing.
func (a *trackedTally) peek() *Tally {
	if a.packed == "" && a.restored == nil {
		return &a.Tally
	}
	copied := trackedTally{Tally: a.Tally, packed: cmp.Or(a.packed, a.marshal()), restored: a.restored}
	copied.finishRestoring()
	return copied.unpacked()
}
