package code

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

func counting(key string) Inputs {
	number := uint64(0)
	return Inputs{Domain: "default", Key: []byte(key), Next: func() (uint64, error) { number++; return number, nil }}
}

func mustDraw(t *testing.T, scheme Scheme, request Inputs) string {
	t.Helper()
	code, err := scheme.Draw(request)
	if err != nil {
		t.Fatal(err)
	}
	return code
}

func TestScrambledUsesEveryCodeOnceAndThenRunsOut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		scheme := Scheme{Generator: Scrambled, Alphabet: Base62[:2+random.IntN(61)], Length: 1}
		for scheme.Capacity()*uint64(len(scheme.Alphabet)) < 2000 && random.IntN(5) > 0 {
			scheme.Length++
		}
		request, seen := counting(string(rune(random.IntN(1000)))), map[string]bool{}
		for range scheme.Capacity() {
			code := mustDraw(t, scheme, request)
			if seen[code] || len(code) != scheme.Length || strings.Trim(code, string(scheme.Alphabet)) != "" {
				t.Fatalf("%+v gave %q, which is repeated or malformed", scheme, code)
			}
			seen[code] = true
		}
		if _, err := scheme.Draw(request); !errors.Is(err, ErrExhausted) {
			t.Fatalf("%+v gave %v past its last code", scheme, err)
		}
	}
}

func TestScrambledCannotBeWalkedByCounting(t *testing.T) {
	scheme := Scheme{Scrambled, Base62, 7}
	request, otherKey, previous, shared := counting("a"), counting("b"), "0000000", 0
	for range 1000 {
		code := mustDraw(t, scheme, request)
		if code == mustDraw(t, scheme, otherKey) {
			t.Fatalf("two keys both gave %q", code)
		}
		for i := range code {
			if code[i] == previous[i] {
				shared++
			}
		}
		previous = code
	}
	if shared > 2*7000/62 {
		t.Errorf("neighbours share %d of 7000 characters; chance gives %d", shared, 7000/62)
	}
}

func TestEncodingsRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for alphabet, base := range map[Alphabet]int{Base62: 62, Base58: 58, NewBase60: 60, "01": 2} {
		if _, err := NewAlphabet("", string(alphabet)); err != nil || len(alphabet) != base || !slices.IsSorted([]byte(alphabet)) {
			t.Errorf("%s is not %d different characters in order", alphabet, base)
		}
		for range 1000 {
			number, decoded := random.Uint64()>>random.IntN(64), uint64(0)
			text := alphabet.spell(alphabet.digits(number, random.IntN(20)))
			for _, character := range text {
				decoded = decoded*uint64(base) + uint64(strings.IndexRune(string(alphabet), character))
			}
			if decoded != number {
				t.Fatalf("%d became %s, which is %d", number, text, decoded)
			}
		}
	}
}

func TestSequentialGivesTheShortestCodesUpToItsLength(t *testing.T) {
	scheme, request := Scheme{Sequential, "abc", 2}, counting("")
	for want := range strings.FieldsSeq("b c ba bb bc ca cb cc") {
		if got := mustDraw(t, scheme, request); got != want {
			t.Errorf("got %s for %s", got, want)
		}
	}
	if _, err := scheme.Draw(request); !errors.Is(err, ErrExhausted) {
		t.Errorf("got %v past the last code", err)
	}
}

// Users rely on these codes coming from Git alone, so they may never change.
func TestHashIsFixed(t *testing.T) {
	for attempt, want := range []string{"eVvAi8W", "RbGI0TA"} {
		if got := mustDraw(t, Scheme{Hash, Base62, 7}, Inputs{Domain: "default", Link: "team/docs", Attempt: attempt}); got != want {
			t.Errorf("attempt %d gave %s; want %s", attempt, got, want)
		}
	}
}

func TestGeneratorsWithoutASequenceGiveUp(t *testing.T) {
	for _, generator := range []Generator{Hash, Random, Snowflake} {
		if _, err := (Scheme{generator, "ab", 1}).Draw(Inputs{Attempt: maxAttempts}); !errors.Is(err, ErrExhausted) {
			t.Errorf("%s gave %v", generator, err)
		}
	}
}

func TestSnowflakesSortByAgeWhateverTheClockDoes(t *testing.T) {
	random, previous := rand.New(rand.NewPCG(5, 6)), ""
	request := Inputs{Flakes: &Flakes{}, Now: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)}
	for i := range 5000 {
		if i > 2000 {
			request.Now = request.Now.Add(time.Duration(random.IntN(1000)-100) * time.Hour)
		}
		code := mustDraw(t, Scheme{Snowflake, Base62, 7}, request)
		if code <= previous || len(code) != 9 {
			t.Fatalf("%s follows %s", code, previous)
		}
		previous = code
	}
}
