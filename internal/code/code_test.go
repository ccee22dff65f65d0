package code

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
)

func counting(key string) Request {
	number := uint64(0)
	return Request{Domain: "default", Key: []byte(key), Next: func() (uint64, error) { number++; return number, nil }}
}

func mustDraw(t *testing.T, scheme Scheme, request Request) string {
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
		scheme := Scheme{Alphabet: Base62[:2+random.IntN(61)], Length: 1}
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
	request, otherKey, previous, shared := counting("a"), counting("b"), "0000000", 0
	for range 1000 {
		code := mustDraw(t, Default, request)
		if code == mustDraw(t, Default, otherKey) {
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
