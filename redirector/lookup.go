package redirector

import (
	"bytes"
	"net/url"
	"unicode/utf8"

	"shortlink.dev/shortlink/internal/link"
)

// maxRawPath is the longest that a code or slug can be as a browser sends it, with room for decomposed accents.
const maxRawPath = link.MaxPathLength * utf8.UTFMax * len("%00") * 2

// siteFor chooses the domain by a Host header, in any case and with any port.
func (t *table) siteFor(host []byte) *site {
	if colon := bytes.LastIndexByte(host, ':'); colon > bytes.LastIndexByte(host, ']') {
		host = host[:colon]
	}
	var buffer [253]byte
	if lower, ok := lowerASCII(buffer[:], bytes.TrimSuffix(host, []byte("."))); ok {
		if s := t.hosts[string(lower)]; s != nil {
			return s
		}
	}
	return t.fallback
}

// find looks up a raw path, forgiving a trailing slash or the punctuation of a sentence.
func (s *site) find(raw []byte) door {
	path := decodePath(raw)
	// No code or slug ends in these, so trimming cannot hide one.
	return s.match(bytes.TrimRight(path, link.TrailingPunctuation+"/"))
}

// match looks up a decoded path: a code exactly, then a slug after folding.
func (s *site) match(path []byte) door {
	if found := s.codes[string(path)]; found.entry != nil {
		return found
	}
	var buffer [link.MaxPathLength]byte
	if lower, ok := lowerASCII(buffer[:], path); ok {
		return s.slugs[string(lower)]
	}
	return s.slugs[link.Fold(string(path))]
}

// decodePath returns nil for what cannot be a code or slug.
func decodePath(raw []byte) []byte {
	if len(raw) > maxRawPath {
		return nil
	}
	if bytes.IndexByte(raw, '%') < 0 {
		return raw
	}
	decoded, _ := url.PathUnescape(string(raw))
	return []byte(decoded)
}

// lowerASCII lowers text into the buffer, so that the common case allocates nothing. It fails if the
// text is not ASCII or does not fit.
func lowerASCII(buffer, text []byte) ([]byte, bool) {
	if len(text) > len(buffer) {
		return nil, false
	}
	for i, b := range text {
		if b >= utf8.RuneSelf {
			return nil, false
		}
		if 'A' <= b && b <= 'Z' {
			b += 'a' - 'A'
		}
		buffer[i] = b
	}
	return buffer[:len(text)], true
}
