package code

import (
	"crypto/sha3"
	"encoding/binary"
	"slices"
)

const feistelRounds = 10

// permute maps digit strings one-to-one onto others of the same length. It is a Feistel network on
// the digits themselves, so it fits any base and length with no values to skip.
func permute(digits []byte, base int, key []byte) {
	left, right := digits[:len(digits)/2], digits[len(digits)/2:]
	for round := range byte(feistelRounds) {
		for i, offset := range hashDigits(slices.Concat(key, []byte{round}, right), base, len(left)) {
			left[i] = (left[i] + offset) % byte(base)
		}
		left, right = right, left
	}
}

// hashDigits returns the first digits of an endless hash of the seed.
func hashDigits(seed []byte, base, count int) []byte {
	// Four bytes a digit make the bias of the remainder negligible.
	hash := sha3.SumSHAKE256(seed, 4*count)
	digits := make([]byte, count)
	for i := range digits {
		digits[i] = byte(binary.BigEndian.Uint32(hash[4*i:]) % uint32(base))
	}
	return digits
}
