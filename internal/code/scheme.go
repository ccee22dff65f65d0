package code

import (
	"errors"
	"slices"
)

// ErrExhausted means that a scheme has no free code left.
var ErrExhausted = errors.New("no free code is left")

// Scheme is how a domain's codes are made.
type Scheme struct {
	Alphabet Alphabet
	Length   int
}

// Default gives 7 base62 characters.
var Default = Scheme{Alphabet: Base62, Length: 7}

// Capacity returns how many codes the scheme has.
func (s Scheme) Capacity() uint64 { return s.Alphabet.capacity(s.Length) }

// Request is what a code is drawn from.
type Request struct {
	Domain string
	// Key is the secret of the permutation.
	Key []byte
	// Next returns the domain's next sequence number, counting from 1.
	Next func() (uint64, error)
}

// Draw returns a candidate. The caller draws again if it is taken.
func (s Scheme) Draw(request Request) (string, error) {
	number, err := request.Next()
	if err != nil {
		return "", err
	}
	if number > s.Capacity() {
		return "", ErrExhausted
	}
	digits := s.Alphabet.digits(number-1, s.Length)
	permute(digits, len(s.Alphabet), slices.Concat(request.Key, []byte(request.Domain+"/")))
	return s.Alphabet.spell(digits), nil
}
