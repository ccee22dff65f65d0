package code

import (
	"crypto/rand"
	"errors"
	"math"
	"slices"
	"sync"
	"time"
)

// ErrExhausted means that a scheme has no free code left.
var ErrExhausted = errors.New("no free code is left")

// Generator is a way of choosing codes.
type Generator string

// The generators.
const (
	Scrambled  Generator = "Scrambled"
	Sequential Generator = "Sequential"
	Hash       Generator = "Hash"
	Random     Generator = "Random"
	Snowflake  Generator = "Snowflake"
)

// DefaultLength is longer for Random, whose codes are meant to be secret.
func (g Generator) DefaultLength() int {
	if g == Random {
		return 16
	}
	return 7
}

// maxAttempts limits the attempts of a generator that cannot tell whether any code is still free.
const maxAttempts = 1000

// Scheme is how a domain's codes are made.
type Scheme struct {
	Generator Generator
	Alphabet  Alphabet
	Length    int
}

// Capacity returns how many codes the scheme has.
func (s Scheme) Capacity() uint64 { return s.Alphabet.capacity(s.Length) }

// Inputs is what a code is generated from.
type Inputs struct {
	// Link is namespace/name.
	Domain, Link string
	// Attempt is how many earlier candidates for this link were already taken.
	Attempt int
	// Key is the secret of the permutation.
	Key []byte
	// Next returns the domain's next sequence number, counting from 1.
	Next func() (uint64, error)
	// Flakes and Now are for Snowflake.
	Flakes *Flakes
	Now    time.Time
}

// Draw returns a candidate code. If the code is taken, the caller draws again.
func (s Scheme) Draw(request Inputs) (string, error) {
	digits, err := s.draw(request)
	return s.Alphabet.spell(digits), err
}

func (s Scheme) draw(request Inputs) ([]byte, error) {
	base := len(s.Alphabet)
	switch {
	case s.Generator == Scrambled || s.Generator == Sequential:
		return s.count(request)
	case request.Attempt >= maxAttempts:
		return nil, ErrExhausted
	case s.Generator == Hash:
		return hashDigits([]byte(request.Domain+"/"+request.Link), base, (request.Attempt+1)*s.Length)[request.Attempt*s.Length:], nil
	case s.Generator == Random:
		return hashDigits(randomSeed(), base, s.Length), nil
	}
	// With a fixed width, codes sort in the same order as their numbers.
	width := max(s.Length, len(s.Alphabet.digits(maxFlake, 0)))
	return s.Alphabet.digits(request.Flakes.next(request.Now), width), nil
}

func (s Scheme) count(request Inputs) ([]byte, error) {
	number, err := request.Next()
	switch {
	case err != nil:
		return nil, err
	case s.Generator == Sequential && number < s.Capacity():
		return s.Alphabet.digits(number, 0), nil
	case s.Generator == Scrambled && number <= s.Capacity():
		digits := s.Alphabet.digits(number-1, s.Length)
		permute(digits, len(s.Alphabet), slices.Concat(request.Key, []byte(request.Domain+"/")))
		return digits, nil
	}
	return nil, ErrExhausted
}

func randomSeed() []byte {
	seed := make([]byte, 64)
	_, _ = rand.Read(seed) // It cannot fail.
	return seed
}

// A flake is 43 bits of Unix milliseconds, enough until the year 2248, and then 10 of sequence.
const (
	flakeSequenceBits = 10
	maxFlake          = math.MaxUint64 >> (64 - 43 - flakeSequenceBits)
)

// Flakes generates increasing Snowflake numbers, whose high bits are the time. Its zero value is ready for use.
type Flakes struct {
	mu   sync.Mutex
	last uint64
}

func (f *Flakes) next(now time.Time) uint64 {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.last = max(f.last+1, uint64(now.UnixMilli())<<flakeSequenceBits)
	return f.last
}
