package paths

import "testing"

func TestFoldJoinsSpellings(t *testing.T) {
	for _, pair := range [][2]string{{"DOCS", "docs"}, {"É", "e\u0301"}, {"Straße", "STRASSE"}, {"ΟΔΟΣ", "οδος"}, {"\u212a", "k"}, {"Ꭰ", "ꭰ"}} {
		if Fold(pair[0]) != Fold(pair[1]) {
			t.Errorf("%q and %q fold apart", pair[0], pair[1])
		}
	}
	if Fold("é") == Fold("e") {
		t.Error("folding drops accents")
	}
}
