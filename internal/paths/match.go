package paths

import (
	"bytes"
	"iter"
	"net/url"
	"sync"
	"unicode/utf8"
)

const (
	// maxSentRunes leaves room for accents that are sent apart from their letters.
	maxSentRunes = 3 * MaxLength
	// maxSentBytes is the longest that a code or slug can be when it is percent-encoded.
	maxSentBytes = MaxLength * utf8.UTFMax * len("%00") * 2
	// maxSegments follows from MaxLength, since no segment is empty.
	maxSegments = (MaxLength + 1) / 2
)

// View is what a request asks of the link that answers it.
type View uint8

// The views.
const (
	// Target is the link itself.
	Target View = iota
	// Subpath is a path below the link's. Only a link that holds its subpaths answers it.
	Subpath
	// Preview is PATH+.
	Preview
	// QR is PATH.qr.
	QR
)

// Reading is one code or slug that a request could mean.
type Reading struct {
	// Key is what Path.Key gives for that code or slug. It is valid only until the next reading.
	Key   []byte
	Exact bool
	View  View
	// Rest is what follows the link's path in the Subpath view, as it was sent.
	Rest []byte
}

// Readings yields all that a request could mean, in order of precedence: the whole path, and then its
// prefixes from the longest, each first as a code and then as a slug. The path is as sent, without its
// leading slash. The work is linear in its length, and a plain ASCII path allocates nothing.
func Readings(sent []byte) iter.Seq[Reading] {
	return func(yield func(Reading) bool) {
		if readWhole(sent, yield) {
			readPrefixes(sent, yield)
		}
	}
}

// scratch is the memory in which one request is decoded and folded.
type scratch struct {
	decoded, folded []byte
	prefixes        []prefixEnds
}

// prefixEnds is where one prefix ends in each form of the path.
type prefixEnds struct{ sent, decoded, folded int }

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func readWhole(sent []byte, yield func(Reading) bool) bool {
	if len(sent) > maxSentBytes {
		return true
	}
	// No code or slug ends in what is trimmed or cut here, so none can be hidden by it.
	path, view := cutView(bytes.TrimRight(decode(sent), TrailingPunctuation+"/"))
	if !yield(Reading{Key: path, Exact: true, View: view}) {
		return false
	}
	if utf8.RuneCount(path) > maxSentRunes {
		return true
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.folded = appendFolded(s.folded[:0], path)
	return yield(Reading{Key: s.folded, View: view})
}

func cutView(path []byte) ([]byte, View) {
	if stem, found := bytes.CutSuffix(path, []byte("+")); found {
		return stem, Preview
	}
	if dot := len(path) - len(".qr"); dot > 0 && path[dot] == '.' && bytes.EqualFold(path[dot:], []byte(".qr")) {
		return path[:dot], QR
	}
	return path, Target
}

func readPrefixes(sent []byte, yield func(Reading) bool) {
	if bytes.IndexByte(sent, '/') < 0 {
		return
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.splitPrefixes(sent[:min(len(sent), maxSentBytes)])
	for i := len(s.prefixes) - 1; i >= 0; i-- {
		ends := s.prefixes[i]
		rest := sent[ends.sent+1:]
		if !yield(Reading{Key: s.decoded[:ends.decoded], Exact: true, View: Subpath, Rest: rest}) {
			return
		}
		if !yield(Reading{Key: s.folded[:ends.folded], View: Subpath, Rest: rest}) {
			return
		}
	}
}

// splitPrefixes decodes and folds each segment once, for as long as a code or slug could go on.
func (s *scratch) splitPrefixes(sent []byte) {
	s.decoded, s.folded, s.prefixes = s.decoded[:0], s.folded[:0], s.prefixes[:0]
	for start, runes := 0, 0; len(s.prefixes) < maxSegments; {
		length := bytes.IndexByte(sent[start:], '/')
		if length <= 0 {
			return
		}
		segment := decode(sent[start : start+length])
		runes += utf8.RuneCount(segment)
		if len(segment) == 0 || runes > maxSentRunes {
			return
		}
		s.decoded, s.folded = append(s.decoded, segment...), appendFolded(s.folded, segment)
		s.prefixes = append(s.prefixes, prefixEnds{sent: start + length, decoded: len(s.decoded), folded: len(s.folded)})
		s.decoded, s.folded = append(s.decoded, '/'), append(s.folded, '/')
		start += length + 1
	}
}

// decode returns nothing for a broken escape, which no code or slug holds.
func decode(sent []byte) []byte {
	if bytes.IndexByte(sent, '%') < 0 {
		return sent
	}
	decoded, _ := url.PathUnescape(string(sent))
	return []byte(decoded)
}

// appendFolded is Fold, with no allocation for ASCII.
func appendFolded(folded, text []byte) []byte {
	start := len(folded)
	for _, b := range text {
		if b >= utf8.RuneSelf {
			return append(folded[:start], Fold(string(text))...)
		}
		if 'A' <= b && b <= 'Z' {
			b += 'a' - 'A'
		}
		folded = append(folded, b)
	}
	return folded
}
