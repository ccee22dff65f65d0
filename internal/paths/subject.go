package paths

import (
	"encoding/hex"
	"strings"
)

const (
	// MaxSubjectBytes is the longest path, as sent, that patterns are tried on.
	MaxSubjectBytes = 2 << 10
	// maxPatternWork bounds one request. Each try takes the pattern's steps times the length of the path.
	maxPatternWork = 2 << 20
)

// Subject is a path that patterns are tried on.
type Subject struct {
	// Both start with a slash. An encoded slash stays encoded, since it divides no segments.
	sent, decoded string
	// offsets has the place in sent of each byte of decoded, and of its end. It is nil if the two are equal.
	offsets []uint16
	work    int
	// prefix is the last that the path was found to lie below, and prefixEnd where it ends.
	prefix    string
	prefixEnd int
	// TooLong is set once a pattern was not tried, since the path is too long for it.
	TooLong bool
}

// NewSubject takes a path as sent, without its leading slash.
func NewSubject(sent []byte) *Subject {
	s := &Subject{sent: "/" + string(sent), TooLong: len(sent) > MaxSubjectBytes}
	if s.decoded = s.sent; s.TooLong || !strings.Contains(s.sent, "%") {
		return s
	}
	decoded := make([]byte, 0, len(s.sent))
	s.offsets = make([]uint16, 0, len(s.sent)+1)
	for i := 0; i < len(s.sent); i++ {
		b := s.sent[i]
		s.offsets = append(s.offsets, uint16(i))
		if b == '%' && i+2 < len(s.sent) {
			var escaped [1]byte
			if _, err := hex.Decode(escaped[:], sent[i:i+2]); err == nil && escaped[0] != '/' {
				b, i = escaped[0], i+2
			}
		}
		decoded = append(decoded, b)
	}
	s.decoded, s.offsets = string(decoded), append(s.offsets, uint16(len(s.sent)))
	return s
}

// skip returns where a folded prefix of some segments ends, if the path lies at or below it.
func (s *Subject) skip(depth int, prefix string) (end int, below bool) {
	if s.TooLong {
		return 0, false
	}
	if prefix == s.prefix {
		return s.prefixEnd, true
	}
	for ; depth > 0 && end < len(s.decoded); depth-- {
		segment, _, _ := strings.Cut(s.decoded[end+1:], "/")
		end += len("/") + len(segment)
	}
	written := without([]byte(strings.TrimPrefix(s.decoded[:end], "/")), isStray)
	if len(written) > maxSentRunes*4 || Fold(string(written)) != prefix {
		return 0, false
	}
	s.prefix, s.prefixEnd = prefix, end
	return end, true
}

func (s *Subject) afford(steps, start int) bool {
	s.work += steps * (len(s.decoded) - start + 1)
	s.TooLong = s.work > maxPatternWork
	return !s.TooLong
}

func (s *Subject) asSent(start, end int) string {
	if s.offsets == nil {
		return s.sent[start:end]
	}
	return s.sent[s.offsets[start]:s.offsets[end]]
}
