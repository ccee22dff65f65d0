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

// count replays a batch with one click for each link.
func count(tallies *Tallies, revision uint64, ids ...link.ID) {
	var rows []link.Clicks
	for _, id := range ids {
		rows = append(rows, link.Clicks{Link: id, Count: 1, Day: 20000})
	}
	tallies.Count(link.ClickBatch{BatchID: link.BatchID{Sender: "s", Number: 1}, Position: link.Position{Epoch: 1, Revision: revision}}, rows, true)
}

func total(tallies *Tallies, id link.ID) int64 {
	return tallies.Observe(id, &v1alpha1.ShortLinkStatus{})
}

func TestAReplayedBatchCountsOnceForEachLink(t *testing.T) {
	tallies := NewTallies()
	tallies.Observe("a", &v1alpha1.ShortLinkStatus{Clicks: 50, Traffic: v1alpha1.Traffic{Cursor: "journal:1-9"}})
	for range 2 {
		count(tallies, 9, "a", "b", "b")
		count(tallies, 10, "a")
	}
	if got := [2]int64{total(tallies, "a"), total(tallies, "b")}; got != [2]int64{51, 2} {
		t.Errorf("counted %v", got)
	}
	saved, err := Decode(tallies.TakeUnsaved(false, nil)["b"])
	if err != nil || saved.Clicks != 2 || saved.Cursor != "journal:1-9" {
		t.Errorf("saved %+v, %v", saved, err)
	}
}

func TestACursorFromTheFutureDropsNoNewBatch(t *testing.T) {
	for _, cursor := range []string{"journal:99-1", "9999999999999-0"} {
		tallies := NewTallies()
		tallies.Observe("a", &v1alpha1.ShortLinkStatus{Clicks: 1, Traffic: v1alpha1.Traffic{Cursor: cursor}})
		batch := link.ClickBatch{BatchID: link.BatchID{Sender: "s", Number: 1}, Position: link.Position{Epoch: 1, Revision: 1}}
		if got := tallies.Count(batch, []link.Clicks{{Link: "a", Count: 1}}, false)["a"]; got != 2 {
			t.Errorf("after %s, counted %d", cursor, got)
		}
	}
}

func TestALimitedClickCountsOnceThoughItComesTwoWays(t *testing.T) {
	tallies := NewTallies()
	tallies.Raise("a", 2)
	rows := []link.Clicks{{Link: "a", Count: 3, Spent: 3, Path: "x"}}
	tallies.Count(link.ClickBatch{BatchID: link.BatchID{Sender: "s", Number: 1}}, rows, false)
	if got := tallies.Raise("a", 3); got != 3 || !tallies.MayHaveClicks("a", "x") || tallies.MayHaveClicks("a", "y") {
		t.Errorf("counted %d", got)
	}
}

func TestClicksMoveOnceAndBackAgain(t *testing.T) {
	tallies := NewTallies()
	count(tallies, 1, "old", "old", "new")
	tallies.Inherit("new", []link.ID{"old"})
	if got := [2]int64{tallies.Inherit("new", []link.ID{"old"}), tallies.Inherit("old", []link.ID{"new"})}; got != [2]int64{3, 3} {
		t.Errorf("counted %v", got)
	}
}

func TestABusyLinkDoesNotKeepOthersFromBeingReported(t *testing.T) {
	tallies := NewTallies()
	count(tallies, 1, "busy", "b", "c")
	var order []link.ID
	for i := range uint64(4) {
		order = append(order, tallies.ReportNext(1)...)
		count(tallies, 2+i, "busy")
	}
	if !slices.Equal(order, []link.ID{"busy", "b", "c", "busy"}) || tallies.Reported("busy").Clicks != 4 {
		t.Errorf("reported %v, and %+v", order, tallies.Reported("busy"))
	}
}
