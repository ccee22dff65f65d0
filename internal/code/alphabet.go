// Package code turns numbers and names into short codes.
package code

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// Alphabet is the characters of a code, in the order of their values. All are ASCII.
type Alphabet string

// The named alphabets. Each is in ASCII order, so that codes of one length sort as their numbers do.
const (
	Base62    Alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	Base58    Alphabet = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
	NewBase60 Alphabet = "0123456789ABCDEFGHJKLMNPQRSTUVWXYZ_abcdefghijkmnopqrstuvwxyz"
)

// NewAlphabet returns the alphabet of the characters if there are any, else the named one, else Base62.
func NewAlphabet(name, characters string) (Alphabet, error) {
	for i := range len(characters) {
		if strings.IndexByte(characters, characters[i]) != i {
			return "", fmt.Errorf("it has %q twice", characters[i])
		}
	}
	named := map[string]Alphabet{"Base58": Base58, "NewBase60": NewBase60}
	return cmp.Or(Alphabet(characters), named[name], Base62), nil
}

// digits returns the number in the alphabet's base, most significant first, padded to a width.
func (a Alphabet) digits(number uint64, width int) []byte {
	var digits []byte
	for base := uint64(len(a)); number > 0 || len(digits) < width; number /= base {
		digits = append(digits, byte(number%base))
	}
	slices.Reverse(digits)
	return digits
}

func (a Alphabet) spell(digits []byte) string {
	text := make([]byte, len(digits))
	for i, digit := range digits {
		text[i] = a[digit]
	}
	return string(text)
}

// capacity returns how many codes of a length there are, or the largest uint64 if there are more.
func (a Alphabet) capacity(length int) uint64 {
	count := uint64(1)
	for range length {
		overflow, product := bits.Mul64(count, uint64(len(a)))
		if overflow != 0 {
			return math.MaxUint64
		}
		count = product
	}
	return count
}
