package paths

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// isInvisible reports whether a character is invisible, so that it can get into pasted text unnoticed.
func isInvisible(r rune) bool {
	if r < 0xa0 {
		return r < ' ' || r >= 0x7f
	}
	if 0xad < r && r < 0x34f || 0x3164 < r && r < 0xfe00 || 0x1d17a < r && r < 0xe0000 {
		return false // This covers most letters without searching the Unicode tables.
	}
	return unicode.In(r, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector) &&
		!unicode.Is(unicode.Prepended_Concatenation_Mark, r)
}

// IsUnseenOrSpace reports whether a character is invisible, or is white space other than the ASCII space.
func IsUnseenOrSpace(r rune) bool {
	return (r < ' ' || r > '~') && (isInvisible(r) || unicode.IsSpace(r))
}

// IsStrayOrSpace is like IsUnseenOrSpace, but returns false for joiners, which a URL may need.
func IsStrayOrSpace(r rune) bool { return IsUnseenOrSpace(r) && !isJoiner(r) }

// isJoiner reports whether a character is one of the invisible ones that some scripts and emoji need, such as U+200D.
func isJoiner(r rune) bool {
	return r == 0x200c || r == 0x200d || 0xe0020 <= r && r <= 0xe007f || r >= 0x180b && unicode.Is(unicode.Variation_Selector, r)
}

// isStray reports whether a character is invisible and not a joiner. A link never contains such a character on purpose.
func isStray(r rune) bool { return isInvisible(r) && !isJoiner(r) }

// isTrailer reports whether a character may stick to the end of a link that is copied from text, as a full stop does.
func isTrailer(r rune) bool {
	if r < utf8.RuneSelf {
		return asciiTrailers[r]
	}
	return unicode.IsPunct(r) || unicode.IsSpace(r) || isInvisible(r) || strings.ContainsRune("＜＞｜～´", r)
}

var asciiTrailers = func() (set [utf8.RuneSelf]bool) {
	for r := range rune(utf8.RuneSelf) {
		// These symbols come from markup, such as HTML and Markdown.
		set[r] = unicode.IsPunct(r) || r == ' ' || isInvisible(r) || strings.ContainsRune("<>|~^`", r)
	}
	return set
}()

// without removes the characters for which dropped is true. It must be true only for invisible characters, because visible ASCII
// text is returned unchecked.
func without(text []byte, dropped func(rune) bool) []byte {
	if isVisibleASCII(text) || !bytes.ContainsFunc(text, dropped) {
		return text
	}
	return bytes.Map(func(r rune) rune {
		if dropped(r) {
			return -1
		}
		return r
	}, text)
}

func isVisibleASCII[Text string | []byte](text Text) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// nextParameter returns the index of the first "&name=" at or after from, or -1. Such text is a tracking parameter that was
// appended to a link without a question mark, as in /docs&utm_source=mail.
func nextParameter(text []byte, from int) int {
	for {
		ampersand := bytes.IndexByte(text[from:], '&')
		if ampersand < 0 {
			return -1
		}
		start := from + ampersand
		for from = start + 1; from < len(text) && isNameByte(text[from]); {
			from++
		}
		if from > start+1 && from < len(text) && text[from] == '=' {
			return start
		}
	}
}

func isNameByte(b byte) bool {
	return 'a' <= b|' ' && b|' ' <= 'z' || '0' <= b && b <= '9' || b == '_' || b == '-' || b == '.' || b == ';'
}

// Skeleton returns a path without everything that Readings may remove from a request. If two paths overlap, their skeletons are
// equal or one lies below the other, so an index by skeleton finds every overlap. A query is kept unchanged after the skeleton of
// its path.
func Skeleton(path string) string {
	if isPlain(path) {
		return Fold(path)
	}
	if bare := Bare(path); bare != path {
		return Skeleton(bare) + path[len(bare):]
	}
	text := without([]byte(path), isInvisible)
	if cut := nextParameter(text, 0); cut >= 0 {
		text = text[:cut]
	}
	segments := bytes.Split(text, []byte("/"))
	for i, segment := range segments {
		segments[i] = trimAll(segment)
	}
	return Fold(string(bytes.TrimRight(bytes.Join(segments, []byte("/")), "/")))
}

// isPlain reports whether a path has only ASCII letters and digits, with single slashes or dashes between them.
func isPlain(path string) bool {
	afterWord := false
	for _, b := range []byte(path) {
		inWord := 'a' <= b|' ' && b|' ' <= 'z' || '0' <= b && b <= '9'
		if !inWord && (!afterWord || b != '/' && b != '-') {
			return false
		}
		afterWord = inWord
	}
	return afterWord
}

func trimAll(segment []byte) []byte {
	for {
		stem, view := cutView(bytes.TrimRightFunc(segment, isTrailer))
		if view == Target {
			return stem
		}
		segment = stem
	}
}
