package stats

import (
	"fmt"
	"slices"
	"testing"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
)

func TestASummaryStaysSmallAndKeepsTheHeavyNames(t *testing.T) {
	tally := &Tally{}
	for day := range int64(400) {
		tally.Add(link.Clicks{Count: 3, Day: 20000 + day, Referrer: "steady.example"})
		tally.Add(link.Clicks{Count: 1, Day: 20000 + day/2, Referrer: fmt.Sprint(day, ".example")})
	}
	summary := tally.Summary()
	if summary.Clicks != 1600 || len(tally.Referrers) > namesKept || len(summary.Referrers) != namesShown ||
		summary.Referrers[0] != (v1alpha1.Count{Name: "steady.example", Clicks: 1200}) {
		t.Errorf("got %+v", summary)
	}
	if days := summary.Days; len(days) != 30 || days[0].Date != "2025-10-09" || days[29] != (v1alpha1.DayCount{Date: "2025-11-07", Clicks: 3}) {
		t.Errorf("the days are %v", days)
	}
}

func batch(millis uint64, ids ...link.ID) link.ClickBatch {
	var rows []byte
	for _, id := range ids {
		rows = link.Clicks{Link: id, Count: 1, Day: 20000}.AppendRow(rows)
	}
	return link.ClickBatch{Cursor: link.Cursor{Millis: millis}, Rows: string(rows) + "not a row\n"}
}

func known(id link.ID) bool { return id != "unknown" }

func TestABatchCountsOnceForEachLink(t *testing.T) {
	book := NewBook()
	book.Observe("a", &v1alpha1.ShortLinkStatus{Clicks: 50, Traffic: v1alpha1.Traffic{Cursor: "9-0"}})
	for range 2 {
		book.Count(batch(9, "a", "b", "b", "unknown"), known)
		book.Count(batch(10, "a"), known)
	}
	if got := [3]int64{book.Clicks("a"), book.Clicks("b"), book.Clicks("unknown")}; got != [3]int64{51, 2, 0} {
		t.Errorf("counted %v", got)
	}
	saved, err := Decode(book.TakeUnsaved(false, known)["b"])
	if err != nil || saved.Clicks != 2 || !saved.Has(link.Cursor{Millis: 9}) {
		t.Errorf("saved %+v, %v", saved, err)
	}
}

func TestABusyLinkDoesNotKeepOthersFromBeingReported(t *testing.T) {
	book := NewBook()
	book.Count(batch(1, "busy", "b", "c"), known)
	var order []link.ID
	for i := range uint64(4) {
		order = append(order, book.ReportNext(1)...)
		book.Count(batch(2+i, "busy"), known)
	}
	if !slices.Equal(order, []link.ID{"busy", "b", "c", "busy"}) || book.Reported("busy").Clicks != 4 {
		t.Errorf("reported %v, and %+v", order, book.Reported("busy"))
	}
}
