package publish

import (
	"maps"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/translate"
)

// linkSet is ready for use when nil.
type linkSet map[link.ID]struct{}

func (s *linkSet) add(id link.ID) {
	if *s == nil {
		*s = linkSet{}
	}
	(*s)[id] = struct{}{}
}

// waitlist has the links that are to be woken, by what they wait for. Each is woken once, and signs up
// again if it must wait longer.
type waitlist struct {
	wake func(link.ID)
	// byHolder has the links that wait for a path of another.
	byHolder map[link.ID]linkSet
	// holders has the same, by the link that waits.
	holders map[link.ID][]link.ID
	// forOutage waits for the first load, or for an outage to change or end.
	forOutage linkSet
	// forDomain has the domain that each link with a problem asks for, or anyDomain.
	forDomain map[link.ID]string
	// forVersion has the version that each link waits to see served.
	forVersion map[link.ID]uint64
	// domains is true while the domains' statuses wait for a version or an outage.
	domains bool
}

func newWaitlist(wake func(link.ID)) waitlist {
	return waitlist{
		wake:       wake,
		byHolder:   map[link.ID]linkSet{},
		holders:    map[link.ID][]link.ID{},
		forDomain:  map[link.ID]string{},
		forVersion: map[link.ID]uint64{},
	}
}

func (w *waitlist) forHolder(holder, waiter link.ID) {
	waiters := w.byHolder[holder]
	waiters.add(waiter)
	w.byHolder[holder] = waiters
	w.holders[waiter] = append(w.holders[waiter], holder)
}

// anyDomain is what a link waits for if its problem may come from any domain.
const anyDomain = ""

// forget takes a link off the lists that it could otherwise stay on for ever.
func (w *waitlist) forget(id link.ID) {
	for _, holder := range w.holders[id] {
		delete(w.byHolder[holder], id)
		if len(w.byHolder[holder]) == 0 {
			delete(w.byHolder, holder)
		}
	}
	delete(w.holders, id)
	delete(w.forDomain, id)
	delete(w.forOutage, id)
}

func (w *waitlist) domainsChanged(difference translate.Difference) {
	for id, name := range w.forDomain {
		if name == anyDomain || difference.Changed(name) {
			delete(w.forDomain, id)
			w.wake(id)
		}
	}
}

func (w *waitlist) holderChanged(holder link.ID) {
	waiters := w.byHolder[holder]
	delete(w.byHolder, holder)
	w.release(&waiters)
}

func (w *waitlist) release(waiters *linkSet) {
	for id := range *waiters {
		w.wake(id)
	}
	*waiters = nil
}

func (w *waitlist) releaseUpTo(served uint64) {
	w.forVersion = withoutVersionsUpTo(w.forVersion, served, w.wake)
}

// withoutVersionsUpTo removes the links whose version is reached, and hands each to removed, which may be nil.
func withoutVersionsUpTo(versions map[link.ID]uint64, reached uint64, removed func(link.ID)) map[link.ID]uint64 {
	maps.DeleteFunc(versions, func(id link.ID, version uint64) bool {
		if version <= reached && removed != nil {
			removed(id)
		}
		return version <= reached
	})
	if len(versions) == 0 {
		return map[link.ID]uint64{} // An emptied map stays as slow to walk as it was when full.
	}
	return versions
}
