package ledger

import (
	"slices"
	"testing"
	"time"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

var start = time.Unix(1_800_000_000, 0)

func newLedger() *Ledger {
	book := New("origin")
	book.SetDomain("d", &link.Domain{Retention: 100})
	return book
}

func want(id link.ID, code string, slugs ...string) Want {
	return Want{ID: id, Domain: "d", Codes: []string{code}, Slugs: slugs}
}

func expectHolds(t *testing.T, book *Ledger, id link.ID, code string, slugs ...string) {
	t.Helper()
	if record := book.Record(id); record.Code != code || !slices.Equal(record.Slugs, slugs) {
		t.Errorf("%s holds %q and %q; want %q and %q", id, record.Code, record.Slugs, code, slugs)
	}
}

func TestWhoGetsAPath(t *testing.T) {
	for name, c := range map[string]struct {
		retired  bool
		second   Want
		conflict bool
	}{
		"the same code":                      {second: want("a/2", "Abc"), conflict: true},
		"a code in another case":             {second: want("b/2", "ABC")},
		"the slug in another case":           {second: want("a/2", "x", "DOCS"), conflict: true},
		"a code that folds to the slug":      {second: want("a/2", "Docs"), conflict: true},
		"a slug that is the code":            {second: want("a/2", "x", "Abc"), conflict: true},
		"a slug like the code":               {second: want("b/2", "x", "abc")},
		"the same paths in another domain":   {second: Want{ID: "b/2", Domain: "e", Codes: []string{"Abc"}, Slugs: []string{"docs"}}},
		"retired paths, from the namespace":  {retired: true, second: want("a/2", "Abc", "docs")},
		"a retired slug, from outside":       {retired: true, second: want("b/2", "x", "docs"), conflict: true},
		"a retired code as slug, in outside": {retired: true, second: want("b/2", "x", "Abc"), conflict: true},
	} {
		book := newLedger()
		book.Claim(want("a/1", "Abc", "docs"), start)
		if c.retired {
			book.Retire("a/1", start)
		}
		if conflicts := book.Claim(c.second, start); (len(conflicts) > 0) != c.conflict {
			t.Errorf("%s: conflicts are %+v", name, conflicts)
		}
	}
}

func TestASlugCannotBeRespelledIntoAnotherLinksCode(t *testing.T) {
	book := newLedger()
	book.Claim(want("a/1", "Abc"), start)
	book.Claim(want("b/2", "x", "abc"), start)
	if len(book.Claim(want("b/2", "x", "Abc"), start)) == 0 {
		t.Error("the short URL would lead to the other link")
	}
}

func TestALinkKeepsItsCodeWhileThePinnedOneIsTaken(t *testing.T) {
	book := newLedger()
	book.Claim(want("a/1", "one"), start)
	book.Claim(want("a/2", "two"), start)
	if len(book.Claim(Want{ID: "a/2", Domain: "d", Codes: []string{"one", "two"}}, start)) != 1 {
		t.Error("no conflict")
	}
	expectHolds(t, book, "a/2", "two")
}

func TestRetiredPathsLastForTheRetention(t *testing.T) {
	book := newLedger()
	book.Claim(want("a/1", "Abc", "docs"), start)
	book.Retire("a/1", start)
	book.Retire("a/1", start.Add(50*time.Second))
	book.Sweep(start.Add(99 * time.Second))
	if book.RememberedCode("a/1") != "Abc" || book.Unused(want("a/2", ""), "Abc") {
		t.Error("the code was not kept for its name")
	}
	book.Sweep(start.Add(100 * time.Second))
	if book.Record("a/1") != nil || len(book.Claim(want("b/2", "Abc", "docs"), start)) > 0 {
		t.Error("the paths were not freed")
	}
}

func TestAnUnchangedClaimChangesNothing(t *testing.T) {
	book := newLedger()
	book.Claim(want("a/1", "old", "former"), start)
	book.Claim(want("a/1", "Abc", "docs", "DOCS"), start)
	book.TakeChanges()
	book.Restore([]Status{{ID: "a/1", Domain: "d", Paths: []paths.Path{paths.Code("Abc"), paths.Slug("docs")}}}, start.Add(time.Second))
	book.Claim(want("a/1", "Abc", "docs", "DOCS"), start.Add(time.Second))
	if changes := book.TakeChanges(); len(changes.Links) > 0 {
		t.Errorf("changed %v", changes.Links)
	}
}

func TestRestoreWeighsStatusesAgainstRecords(t *testing.T) {
	book := newLedger()
	book.Claim(want("a/stale", "one", "moved"), start)
	book.Claim(want("a/original", "two"), start)
	book.Restore([]Status{
		{ID: "b/clone", Domain: "d", Paths: []paths.Path{paths.Code("two"), paths.Slug("own")}},
		{ID: "a/original", Domain: "d", Paths: []paths.Path{paths.Code("two")}},
		{ID: "b/heir", Domain: "d", Paths: []paths.Path{paths.Code("three"), paths.Slug("moved")}},
		{ID: "b/late", Domain: "d", Paths: []paths.Path{paths.Code("three")}},
		{ID: "a/stale", Domain: "d", Paths: []paths.Path{paths.Code("one")}},
	}, start)
	expectHolds(t, book, "a/original", "two")
	expectHolds(t, book, "b/clone", "", "own")
	expectHolds(t, book, "b/heir", "three", "moved")
	expectHolds(t, book, "b/late", "")
	expectHolds(t, book, "a/stale", "one")
}
