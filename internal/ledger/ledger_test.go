package ledger

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"shortlink.dev/shortlink/internal/format1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

var start = time.Unix(1_800_000_000, 0)

func newLedger(reservations ...link.Reservation) *Ledger {
	claims := New("origin")
	claims.SetDomain("d", &link.Domain{BaseURL: "https://d.example", Retention: new(int64(100)), Reservations: reservations})
	return claims
}

func want(id link.ID, code string, slugs ...string) Want {
	return Want{ID: id, Domain: "d", Codes: []string{code}, Slugs: slugs, Route: &link.Route{URL: "https://example.org/" + string(id)}}
}

func below(w Want) Want {
	w.Subpaths = true
	return w
}

func moved(w Want, to link.ID) Want {
	w.MovedTo = to
	return w
}

func expectHolds(t *testing.T, claims *Ledger, id link.ID, code string, slugs ...string) {
	t.Helper()
	if record := claims.Record(id); record.Code != code || !slices.Equal(record.Slugs, slugs) {
		t.Errorf("%s holds %q and %q; want %q and %q", id, record.Code, record.Slugs, code, slugs)
	}
}

// expectAnswers takes, for each request, the link that answers, "gone", or "" for no one.
func expectAnswers(t *testing.T, claims *Ledger, answers map[string]link.ID) {
	t.Helper()
	for request, want := range answers {
		var got link.ID
		if holder, found := claims.Find("d", request); found.Retired {
			got = "gone"
		} else if found.Held {
			got = holder.Link
		}
		if got != want {
			t.Errorf("/%s is for %q; want %q", request, got, want)
		}
	}
}

func TestTwoLinksConflictInBothOrdersOrInNeither(t *testing.T) {
	for name, c := range map[string]struct {
		one, other Want
		conflict   bool
	}{
		"one code":                              {want("a/1", "Abc"), want("a/2", "Abc"), true},
		"codes in two cases":                    {want("a/1", "Abc"), want("b/2", "ABC"), false},
		"one slug in two cases":                 {want("a/1", "x", "docs"), want("a/2", "y", "DOCS"), true},
		"a slug that is the code":               {want("a/1", "Abc"), want("a/2", "x", "Abc"), true},
		"a slug like the code, in a namespace":  {want("a/1", "Hr"), want("a/2", "x", "hr"), false},
		"a slug like the code, across":          {want("a/1", "Hr"), want("b/2", "x", "hr"), true},
		"below subpaths, in a namespace":        {below(want("a/1", "x", "eng")), want("a/2", "y", "eng/docs"), false},
		"below subpaths, across":                {below(want("a/1", "x", "eng")), want("b/2", "y", "eng/docs"), true},
		"below a plain link":                    {want("a/1", "x", "eng"), want("b/2", "y", "eng/docs"), false},
		"a slug below a code, in another case":  {below(want("a/1", "9BIvWbB")), want("b/2", "y", "9biVwBb/123"), true},
		"a code below a code, in another case":  {below(want("a/1", "9BIvWbB")), want("b/2", "9biVwBb/123"), false},
		"beside subpaths":                       {below(want("a/1", "x", "eng")), want("b/2", "y", "eng-docs"), false},
		"subpaths above another's reservation":  {below(want("b/1", "x", "teams")), want("a/2", "y", "teams/hr/pay"), false},
		"subpaths above, outside a reservation": {below(want("b/1", "x", "teams")), want("a/2", "y", "teams/it"), true},
	} {
		for _, order := range [][2]Want{{c.one, c.other}, {c.other, c.one}} {
			claims := newLedger(link.Reservation{Path: "teams/hr", Namespace: "a"})
			claims.Claim(order[0], start)
			if got := claims.Claim(order[1], start).Conflicts; (len(got) > 0) != c.conflict {
				t.Errorf("%s: %s comes second, and has the conflicts %+v", name, order[1].ID, got)
			}
		}
	}
}

func TestARetiredPathIsItsNamespaces(t *testing.T) {
	for claimant, conflicts := range map[link.ID]int{"a/2": 0, "b/2": 3} {
		claims := newLedger()
		claims.Claim(below(want("a/1", "Abc", "docs")), start)
		claims.Retire("a/1", start)
		if got := claims.Claim(want(claimant, "Abc", "DOCS", "docs/x"), start).Conflicts; len(got) != conflicts {
			t.Errorf("%s has the conflicts %+v", claimant, got)
		}
	}
}

func TestNoLinkAboveAReservationAnswersInIt(t *testing.T) {
	claims := newLedger(link.Reservation{Path: "teams/hr", Namespace: "a"})
	claims.Claim(below(want("b/1", "x", "teams")), start)
	expectAnswers(t, claims, map[string]link.ID{"teams/it": "b/1", "teams/hrm": "b/1", "teams/hr": "", "Teams/HR/pay": "", "teams/hr%2Fpay": "", "teams/hr/%zz": ""})
}

func TestASlugCannotBeRespelledIntoAnotherLinksCode(t *testing.T) {
	claims := newLedger()
	claims.Claim(want("a/1", "Abc"), start)
	claims.Claim(want("a/2", "x", "abc"), start)
	if len(claims.Claim(want("a/2", "x", "Abc"), start).Conflicts) == 0 {
		t.Error("the short URL would lead to the other link")
	}
}

func TestALinkKeepsItsCodeWhileThePinnedOneIsTaken(t *testing.T) {
	claims := newLedger()
	claims.Claim(want("a/1", "one"), start)
	claims.Claim(want("a/2", "two"), start)
	if len(claims.Claim(Want{ID: "a/2", Domain: "d", Codes: []string{"one", "two"}}, start).Conflicts) != 1 {
		t.Error("no conflict")
	}
	expectHolds(t, claims, "a/2", "two")
}

func TestLinksOfANamespaceTradeCodesInARing(t *testing.T) {
	claims := newLedger()
	ids, codes := []link.ID{"a/1", "a/2", "a/3"}, []string{"one", "two", "three", "one"}
	for i, id := range ids {
		claims.Claim(want(id, codes[i]), start)
	}
	for i, id := range ids {
		claims.Claim(Want{ID: id, Domain: "d", Codes: []string{codes[i+1], codes[i]}}, start)
	}
	expectAnswers(t, claims, map[string]link.ID{"two": "a/1", "three": "a/2", "one": "a/3"})
	if claims.RetiredCount() != 0 {
		t.Error("a code was left retired")
	}
}

func TestAskingForSubpathsCostsALinkNoPath(t *testing.T) {
	claims := newLedger()
	claims.Claim(want("a/1", "x", "eng"), start)
	claims.Claim(want("b/1", "y", "eng/docs"), start)
	if len(claims.Claim(below(want("a/1", "x", "eng")), start).Conflicts) != 1 {
		t.Error("no conflict")
	}
	expectAnswers(t, claims, map[string]link.ID{"eng": "a/1", "eng/docs": "b/1", "eng/other": ""})
}

func TestSubpathsThatAreGivenUpAreRetired(t *testing.T) {
	claims := newLedger()
	claims.Claim(below(want("a/1", "Eng")), start)
	claims.Claim(want("a/1", "x", "Eng"), start)
	expectAnswers(t, claims, map[string]link.ID{"Eng": "a/1", "Eng/docs": "gone"})
	if len(claims.Claim(want("b/1", "y", "Eng/docs"), start).Conflicts) != 1 {
		t.Error("another namespace got a path that the link had answered")
	}
}

func TestAMoveHandsOverOnlyWhatIsAskedFor(t *testing.T) {
	claims := newLedger()
	old := moved(below(want("a/old", "Abc", "docs", "kept")), "b/new")
	claims.Claim(old, start)
	if len(claims.Claim(want("b/other", "x", "docs"), start).Conflicts) != 1 {
		t.Error("a link that was not named got the path")
	}
	unserved := want("b/new", "Abc", "docs")
	unserved.Route = nil
	if len(claims.Claim(unserved, start).Conflicts) != 2 {
		t.Error("a link that is not served got a path")
	}
	claims.Claim(want("b/new", "Abc", "docs"), start)
	if grant := claims.Claim(old, start); !grant.Ceded || len(grant.Conflicts) > 0 {
		t.Errorf("the old link has %+v", grant)
	}
	expectAnswers(t, claims, map[string]link.ID{"Abc": "b/new", "docs": "b/new", "docs/x": "gone", "kept": "a/old"})
	if got := [2]link.ID{claims.Creditor("a/old", "docs"), claims.Creditor("a/old", "kept")}; got != [2]link.ID{"b/new", "a/old"} {
		t.Errorf("late clicks count for %v", got)
	}

	claims.Retire("a/old", start)
	claims.Claim(want("b/new", "Abc", "docs", "kept"), start)
	expectAnswers(t, claims, map[string]link.ID{"kept": "b/new"})
}

func TestATeamMovesNestedLinksOneByOne(t *testing.T) {
	claims := newLedger()
	claims.Claim(moved(below(want("a/eng", "x", "eng")), "b/eng"), start)
	claims.Claim(want("a/docs", "y", "eng/docs"), start)
	if len(claims.Claim(below(want("b/eng", "x", "eng")), start).Conflicts) != 1 {
		t.Error("the move put another namespace above a link that stays")
	}
	claims.Claim(moved(want("a/docs", "y", "eng/docs"), "b/docs"), start)
	claims.Claim(below(want("b/eng", "x", "eng")), start)
	claims.Claim(want("b/docs", "y", "eng/docs"), start)
	expectAnswers(t, claims, map[string]link.ID{"eng/x": "b/eng", "eng/docs": "b/docs"})
}

func TestRetiredPathsLastForTheRetention(t *testing.T) {
	claims := newLedger()
	claims.Claim(want("a/1", "Old"), start)
	claims.Claim(want("a/1", "Abc", "docs"), start)
	claims.RaiseSpent("a/1", 1)
	claims.Retire("a/1", start)
	claims.Retire("a/1", start.Add(50*time.Second))
	claims.Sweep(start.Add(99 * time.Second))
	if claims.RememberedCode("a/1") != "Abc" || claims.Unused(want("a/2", ""), "Abc") {
		t.Error("the code was not kept for its name")
	}
	claims.Sweep(start.Add(101 * time.Second))
	if claims.Len() != 1 || len(claims.Claim(want("b/2", "Abc", "docs"), start).Conflicts) > 0 {
		t.Error("the paths were not freed")
	}
}

func TestWithNoRetentionOnlyAReleaseFreesAPath(t *testing.T) {
	claims := newLedger()
	claims.SetDomain("d", &link.Domain{})
	claims.Claim(want("a/1", "Abc"), start)
	claims.Retire("a/1", start)
	seen, _ := claims.Find("d", "Abc")
	claims.Claim(want("a/1", "Abc"), start)
	claims.Retire("a/1", start.Add(time.Hour))
	claims.Sweep(start.AddDate(100, 0, 0))
	claims.Release(seen.Retirement)
	expectAnswers(t, claims, map[string]link.ID{"Abc": "gone"})
	seen, _ = claims.Find("d", "Abc")
	claims.Release(seen.Retirement)
	expectAnswers(t, claims, map[string]link.ID{"Abc": ""})
}

func TestAnUnchangedClaimChangesNothing(t *testing.T) {
	claims := newLedger()
	claims.Claim(want("a/1", "old", "former"), start)
	claims.Claim(want("a/1", "Abc", "docs", "DOCS"), start)
	claims.TrackChanges()
	claims.Claim(want("a/1", "Abc", "docs", "DOCS"), start.Add(time.Second))
	if changes := claims.TakeChanges(); len(changes.Keys)+len(changes.Transfers) > 0 {
		t.Errorf("changed %+v", changes)
	}
}

func TestASnapshotDoesNotChange(t *testing.T) {
	claims := newLedger()
	claims.Claim(want("a/1", "Abc"), start)
	snapshot := claims.Snapshot()
	claims.Retire("a/1", start)
	if snapshot.Record("a/1") == nil || snapshot.RetiredCount() != 0 {
		t.Error("it shows the later deletion")
	}
}

func TestRestoreWeighsStatusesAgainstRecords(t *testing.T) {
	claims := newLedger()
	claims.Claim(want("a/stale", "one", "moved"), start)
	claims.Claim(want("a/original", "two"), start)
	claims.Restore([]ReportedPaths{
		{ID: "b/clone", Domain: "d", Paths: []paths.Path{paths.Code("two"), paths.Slug("own")}},
		{ID: "a/original", Domain: "d", Paths: []paths.Path{paths.Code("two")}},
		{ID: "b/heir", Domain: "d", Paths: []paths.Path{paths.Code("three"), paths.Slug("moved")}},
		{ID: "b/late", Domain: "d", Paths: []paths.Path{paths.Code("three")}},
		{ID: "a/stale", Domain: "d", Paths: []paths.Path{paths.Code("one")}},
	}, start)
	expectHolds(t, claims, "a/original", "two")
	expectHolds(t, claims, "b/clone", "", "own")
	expectHolds(t, claims, "b/heir", "three", "moved")
	expectHolds(t, claims, "b/late", "")
	expectHolds(t, claims, "a/stale", "one")
}

func TestPairsFromFormat1KeepWhatTheyHold(t *testing.T) {
	claims := newLedger()
	claims.SetUpgrade(format1.UpgradeItem)
	err := claims.Load(slices.Values([]link.Item{
		{Key: link.ID("a/1").Key(), Data: `{"v":1,"origin":"origin","domain":"d","code":"x","slugs":["eng/docs"]}`},
		{Key: link.ID("b/1").Key(), Data: `{"v":1,"origin":"origin","domain":"d","code":"y","slugs":["eng"],"subpaths":true}`},
	}), start)
	for _, w := range []Want{want("a/1", "x", "eng/docs"), below(want("b/1", "y", "eng"))} {
		if conflicts := claims.Claim(w, start).Conflicts; err != nil || len(conflicts) > 0 {
			t.Errorf("%s has %+v, %v", w.ID, conflicts, err)
		}
		if claims.Contested(w.ID, w.holding(paths.Slug(w.Slugs[0]))) == nil {
			t.Errorf("the path of %s is not known to be contested", w.ID)
		}
	}
	expectAnswers(t, claims, map[string]link.ID{"eng/docs": "a/1", "eng/x": "b/1"})
}

func TestANamespaceCanRemoveAllThatItHadLive(t *testing.T) {
	limit := RetiredLimit{PerNamespace: 3, Clicked: func(link.ID, paths.Path) bool { return false }}
	claims := newLedger()
	claims.SetRetiredLimit(limit)
	for i := range 20 {
		claims.Claim(want(link.NewID("a", fmt.Sprint(i)), fmt.Sprint("code", i)), start)
	}
	for i := range 20 {
		if i == 15 {
			contents := claims.Snapshot()
			claims = New("origin")
			claims.SetRetiredLimit(limit)
			_ = claims.Load(func(yield func(link.Item) bool) {
				contents.Digests(Published)(func(key link.Key, _ link.Digest) bool { return yield(contents.Item(key, Published)) })
			}, start)
		}
		claims.Retire(link.NewID("a", fmt.Sprint(i)), start)
	}
	if kept := claims.RetiredCount(); kept != 20 {
		t.Errorf("%d of 20 paths are kept", kept)
	}
}

func TestAnImportedPathOutlastsUnclickedOnes(t *testing.T) {
	claims := newLedger()
	claims.SetRetiredLimit(RetiredLimit{PerNamespace: 3, Clicked: func(link.ID, paths.Path) bool { return false }})
	for i := range 20 {
		churned := want("a/link", fmt.Sprint("code", i))
		churned.Imported = i == 0
		claims.Claim(churned, start.Add(time.Duration(i)*time.Second))
	}
	if _, found := claims.Find("d", "code0"); !found.Retired || claims.RetiredCount() != 4 {
		t.Errorf("the imported code gives %+v, among %d retired paths", found, claims.RetiredCount())
	}
}
