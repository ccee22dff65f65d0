package controllers

import (
	"time"

	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/stats"
	"shortlink.dev/shortlink/internal/translate"
)

// state is what the leader decides on. The publisher guards it.
type state struct {
	book    *ledger.Ledger
	domains *translate.Domains
	tallies *stats.Book
}

func (st *state) known(id link.ID) bool { return st.book.Record(id) != nil }

// apply enters a link, with the greater of the clicks that its status and its tally have.
func (st *state) apply(l translate.Link, now time.Time) standing {
	id := l.ID()
	st.tallies.Observe(id, &l.Object.Status)
	l.Clicks = st.tallies.Clicks(id)
	return standing{Outcome: st.domains.Apply(st.book, l, now), clicks: st.tallies.Reported(id)}
}
