package paths

import (
	"slices"
	"strings"
	"testing"
)

// spellings returns every path of up to three segments from a few.
func spellings(segments ...string) []string {
	all := slices.Clone(segments)
	for _, path := range all {
		for _, second := range segments {
			all = append(all, path+"/"+second)
			for _, third := range segments {
				all = append(all, path+"/"+second+"/"+third)
			}
		}
	}
	return all
}

// overlapsShownBy returns the pairs of claims that one of the requests matches both of.
func overlapsShownBy(d Dialect, requests []string, claims []Claim) map[[2]Claim]bool {
	byKey := map[Path][]Claim{}
	for _, claim := range claims {
		key := Path{Text: claim.Key(), Exact: claim.Exact}
		byKey[key] = append(byKey[key], claim)
	}
	shown := map[[2]Claim]bool{}
	for _, request := range requests {
		var matched []Claim
		for reading := range d.Readings([]byte(request)) {
			for _, claim := range byKey[Path{Text: string(reading.Key), Exact: reading.Exact}] {
				if (claim.Subpaths || reading.View != Subpath) && !slices.Contains(matched, claim) {
					matched = append(matched, claim)
				}
			}
		}
		for _, first := range matched {
			for _, second := range matched {
				shown[[2]Claim{first, second}] = true
			}
		}
	}
	return shown
}

func TestOverlapIsWhatSomeRequestShows(t *testing.T) {
	var claims []Claim
	for _, text := range []string{"a", "A", "b", "a/b", "A/b", "a/B", "b/a", "é", "É/a", "e\u0301/A", "a*", "A-", "a*/b", "a/*", "*", "*/a", "a&b=c", "a+*"} {
		for _, path := range []Path{Code(text), Slug(text)} {
			claims = append(claims, Claim{Path: path}, Claim{Path: path, Subpaths: true})
		}
	}
	requests := spellings("a", "A", "b", "B", "é", "É", "e\u0301", "a*", "A*", "a-", "A-", "*", "a&b=c", "A&b=c", "a+*", "A+*")
	for _, d := range []Dialect{{}, DialectOf("ab-")} {
		shown := overlapsShownBy(d, requests, claims)
		for _, first := range claims {
			for _, second := range claims {
				// Where codes match in either case, those that differ only in case are all taken to overlap.
				want := shown[[2]Claim{first, second}]
				if got := d.Overlap(first, second); got != want && (want || d.Case == "") {
					t.Errorf("in %+v, %+v and %+v: the overlap should be %v", d, first, second, want)
				}
				if one, other := Skeleton(first.Text), Skeleton(second.Text); want && !Within(one, other) && !Within(other, one) {
					t.Errorf("%q and %q overlap, but have the skeletons %q and %q", first.Text, second.Text, one, other)
				}
			}
		}
	}
}

func TestPathsThatLookAlikeOverlap(t *testing.T) {
	for _, pair := range [][2]string{{"pay", "pay\u200b"}, {"p\u2060ay", "pa\u00ady"}, {"می\u200cخواهم", "میخواهم"}, {"❤\ufe0f", "❤"}} {
		if !(Dialect{}).Overlap(Claim{Path: Slug(pair[0])}, Claim{Path: Slug(pair[1])}) || Skeleton(pair[0]) != Skeleton(pair[1]) {
			t.Errorf("%+q do not", pair)
		}
	}
}

func TestWhichOfSeveralPathsARequestFinds(t *testing.T) {
	held := map[string]bool{"faq": false, "faq…": false, "q&a=day": false, "q": false, "pr": true, "pr/docs": false, "می\u200cخواهم": false, "❤\ufe0f": false}
	for sent, want := range map[string]string{
		"faq。": "faq", "FAQ…": "faq…", "faq…）。": "faq…", "faq**_~%20%C2%A0": "faq", "f%E2%80%8Baq%0A": "faq", "f\u200daq": "faq", "faq%": "faq", "faq/。": "faq",
		"faq+。": "faq", "faq.qr”": "faq", "faqs": "", "faq%20x": "", "faq😀": "", "faq&x": "", "faq&amp;utm=1": "faq", "faq.&u=https://a/%zz": "faq",
		"q&a=day&utm=1&b=2&c=3&d=4": "q&a=day", "q&a=night": "q", "faq&utm=" + strings.Repeat("x", 4000): "faq",
		"می\u200cخواهم\u200b،": "می\u200cخواهم", "❤\ufe0f\u200b！": "❤\ufe0f",
		"pr/docs。": "pr/docs", "pr/1。": "pr|1。", "pr/*": "pr|*", "pr/1&a=b": "pr|1&a=b", "pr%E2%80%8B/a%E2%80%8B": "pr|a%E2%80%8B", "pr/%zz": "pr|%zz", "pr/).": "pr",
	} {
		got := ""
		for reading := range (Dialect{}).Readings([]byte(sent)) {
			if subpaths, found := held[string(reading.Key)]; found && !reading.Exact && (subpaths || reading.View != Subpath) {
				got = strings.TrimSuffix(string(reading.Key)+"|"+string(reading.Rest), "|")
				break
			}
		}
		if got != want {
			t.Errorf("%.40q finds %q; want %q", sent, got, want)
		}
	}
}

func TestAnAlphabetBearsOnHowItsCodesAreRead(t *testing.T) {
	for _, c := range []struct {
		alphabet, code, sent string
		matches              bool
	}{
		{"ab01", "ab1", "AB1", true}, {"AB01", "AB1", "ab1。", true}, {"ab01", "ab1", "AB1/x", true}, {"abAB", "ab", "AB", false},
		{"ab", "ab", "ab_", true}, {"ab_", "ab", "ab_", false}, {"ab_", "ab_", "ab_*", true},
	} {
		if DialectOf(c.alphabet).Matches(Claim{Path: Code(c.code), Subpaths: true}, c.sent) != c.matches {
			t.Errorf("%+v is wrong", c)
		}
	}
}

func TestALongPathHasFewReadings(t *testing.T) {
	count := 0
	for range (Dialect{}).Readings([]byte(strings.Repeat("%C3%A9/", 400))) {
		count++
	}
	if count < 3*maxSegments || count > 3*maxSegments+3+2*(maxOwnTrailers+1) {
		t.Errorf("it has %d", count)
	}
}
