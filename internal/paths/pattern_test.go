package paths

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func mustParse(t *testing.T, text string) *Pattern {
	t.Helper()
	pattern, err := ParsePattern(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return pattern
}

func TestPatternsMatch(t *testing.T) {
	const none = "no match"
	for _, c := range [][3]string{
		{"/", "", "[]"}, {"/", "a", none}, {"/a", "A/", "[]"}, {"/a/", "a", none}, {"/a", "ab", none},
		{"/{x}", "", none}, {"/{x}", "a%2Fb", "[{x a%2Fb}]"}, {"/{x}", "%zz%", "[{x %zz%}]"}, {"/{x}", "a/b", none},
		{"/a/{x...}", "a", "[{x }]"}, {"/a/{x...}", "a/b%0A/", "[{x b%0A/}]"}, {"/a{x...}", "ab/c", "[{x b/c}]"}, {"/{x...}/z", "a/b/z", "[{x a/b}]"},
		{"/{x}.{y}", "a.b.c", "[{x a.b} {y c}]"}, {"/{x:(a|b)+}/{y:[0-9]{2}}", "ab/%312", "[{x ab} {y %312}]"}, {"/{x:[a-z]+}", "A", none},
		{"/{x:a/b|c}", "a/b", "[{x a/b}]"}, {`/{x:\Q)}-{y}`, ")-1", "[{x )} {y 1}]"}, {"/{x:(?i)a}{y:b}", "AB", none}, {"/{x:.}", "%C3%A9", "[{x %C3%A9}]"},
	} {
		got := none
		if captures, matched := mustParse(t, c[0]).Match(NewSubject([]byte(c[1]), Thorough)); matched {
			got = fmt.Sprint(captures)
		}
		if got != c[2] {
			t.Errorf("%s on /%s gives %s; want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestBadPatternsAreRefusedWithTheCause(t *testing.T) {
	for text, cause := range map[string]string{
		"a": "start with /", "/{a": "never closed", "/a}": "closes nothing", "/{}": "placeholder must", "/{a}/{a}": "twice", "/{a:(}": "missing closing",
		"/{a:^b}": "^ or $", "/{a:}": "empty", "/a?b": "holds ?", "/a//b": "empty, . or ..", "/{a}/../b": "empty, . or ..", "//": "empty, . or ..", "//{a}": "empty, . or ..",
		"/{a:x{700}}": "too large", "/" + strings.Repeat("a", MaxPatternLength): "at most 256",
	} {
		if _, err := ParsePattern(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives %v; want %q", text, err, cause)
		}
	}
}

func TestTheWorkForOnePathIsBounded(t *testing.T) {
	pattern := mustParse(t, "/{x:a{500}b}")
	if _, matched := mustParse(t, "/{x...}").Match(NewSubject(make([]byte, MaxSubjectBytes+1), Thorough)); matched {
		t.Error("a path past the limit is matched")
	}
	subject, tries := NewSubject(make([]byte, MaxSubjectBytes), Thorough), 0
	for ; !subject.GivenUp; tries++ {
		pattern.Match(subject)
	}
	if tries != 3 {
		t.Errorf("the longest path was stopped at try %d of a large pattern", tries)
	}
}

func TestAShadowedPatternMatchesNothingOfItsOwn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	join := func(choices ...string) string {
		var segments []string
		for i := range 1 + random.IntN(3) {
			segments = append(segments, strings.ReplaceAll(choices[random.IntN(len(choices))], "n", fmt.Sprint("n", i)))
		}
		return strings.Join(segments, "/") + []string{"", "", "/"}[random.IntN(3)]
	}
	pattern := func() *Pattern {
		return mustParse(t, "/"+join("a", "A", "b", "{n}", "{n...}", "a{n}", "{n:[0-9]+}", "{n:a/b|}"))
	}
	shadowed := 0
	for range 3000 {
		earlier, later := pattern(), pattern()
		if !earlier.Shadows(later) {
			continue
		}
		shadowed++
		for range 50 {
			path := []byte(join("a", "b", "ab", "7"))
			_, first := earlier.Match(NewSubject(path, Thorough))
			if _, second := later.Match(NewSubject(path, Thorough)); second && !first {
				t.Fatalf("%s is said to shadow %s, which alone matches /%s", earlier, later, path)
			}
		}
	}
	if shadowed < 100 {
		t.Errorf("only %d pairs were shadowed", shadowed)
	}
}
