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

func TestOverlapIsWhatSomeRequestShows(t *testing.T) {
	var claims []Claim
	for _, text := range []string{"a", "A", "b", "a/b", "A/b", "a/B", "b/a", "é", "É/a", "e\u0301/A"} {
		for _, path := range []Path{Code(text), Slug(text)} {
			claims = append(claims, Claim{Path: path}, Claim{Path: path, Subpaths: true})
		}
	}
	requests := spellings("a", "A", "b", "B", "é", "É", "e\u0301")
	for _, first := range claims {
		matched := slices.DeleteFunc(slices.Clone(requests), func(request string) bool { return !first.Matches(request) })
		for _, second := range claims {
			if want := slices.ContainsFunc(matched, second.Matches); first.Overlaps(second) != want {
				t.Errorf("%+v and %+v: the overlap should be %v", first, second, want)
			}
		}
	}
}

func TestReadingsComeInOrderOfPrecedence(t *testing.T) {
	for sent, want := range map[string]string{
		"Ab/).":       "Ab ab Ab|). ab|).",
		"Ab.QR":       "Ab ab",
		"%C3%89/B/c+": "É/B/c é/b/c É/B|c+ é/b|c+ É|B/c+ é|B/c+",
		"a%2Fb/%zz":   "  a/b|%zz a/b|%zz",
		"a//b/c":      "a//b/c a//b/c a|/b/c a|/b/c",
	} {
		var got []string
		for reading := range Readings([]byte(sent)) {
			text := string(reading.Key)
			if reading.View == Subpath {
				text += "|" + string(reading.Rest)
			}
			got = append(got, text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q is read as %q", sent, got)
		}
	}
}

func TestALongPathHasFewReadings(t *testing.T) {
	count := 0
	for range Readings([]byte(strings.Repeat("%C3%A9/", 400))) {
		count++
	}
	if count < 2*maxSegments || count > 2*maxSegments+2 {
		t.Errorf("it has %d", count)
	}
}
