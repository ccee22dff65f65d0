package redirector

import (
	"bytes"
	"net/url"
	"unicode/utf8"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

// maxRawPath is the longest that a code or slug can be as a browser sends it, with room for decomposed accents.
const maxRawPath = paths.MaxLength * utf8.UTFMax * len("%00") * 2

// view is what a visitor asks to see of a link.
type view uint8

const (
	targetView view = iota
	subpathView
	previewView
	qrView
)

// found is what the table has for a request. It stays valid after the table changes.
type found struct {
	// site and domain are nil if no domain answers the host.
	site   *site
	domain *link.Domain
	// door has no entry if no link has the path.
	door
	view view
	// subpath is what follows the link's path, as sent.
	subpath []byte
}

func (t *table) find(host, rawPath []byte) (f found) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	if f.site = t.siteFor(host); f.site != nil {
		f.domain = f.site.domain
		f.door, f.view, f.subpath = f.site.find(rawPath)
	}
	return f
}

// siteFor chooses the domain by a Host header, in any case and with any port.
func (t *table) siteFor(host []byte) *site {
	var buffer [maxHost]byte
	if lower, ok := lowerASCII(buffer[:], hostname(host)); ok {
		if s := t.hosts[string(lower)]; s != nil {
			return s
		}
	}
	return t.fallback
}

const maxHost = 253

// hostname drops a port and a trailing dot.
func hostname(authority []byte) []byte {
	if colon := bytes.LastIndexByte(authority, ':'); colon > bytes.LastIndexByte(authority, ']') {
		authority = authority[:colon]
	}
	return bytes.TrimSuffix(authority, []byte("."))
}

func (s *site) find(raw []byte) (door, view, []byte) {
	// No code or slug ends in what is trimmed or cut here, so none can be hidden by it.
	path, wanted := bytes.TrimRight(decodePath(raw), paths.TrailingPunctuation+"/"), targetView
	if stem, ok := bytes.CutSuffix(path, []byte("+")); ok {
		path, wanted = stem, previewView
	} else if dot := len(path) - len(".qr"); dot > 0 && path[dot] == '.' && bytes.EqualFold(path[dot:], []byte(".qr")) {
		path, wanted = path[:dot], qrView
	}
	if d := s.match(path); d.entry != nil {
		return d, wanted, nil
	}
	head := raw[:min(len(raw), maxRawPath)]
	for end := bytes.LastIndexByte(head, '/'); end > 0; end = bytes.LastIndexByte(head[:end], '/') {
		if d := s.match(decodePath(raw[:end])); d.subpaths {
			return d, subpathView, raw[end+1:]
		}
	}
	return door{}, targetView, nil
}

// match looks up a decoded path: a code exactly, then a slug after folding.
func (s *site) match(path []byte) door {
	if d := s.codes.get(path); d.entry != nil {
		return d
	}
	var buffer [paths.MaxLength]byte
	if lower, ok := lowerASCII(buffer[:], path); ok {
		return s.slugs.get(lower)
	}
	// Folding is slow, and a path with many segments would ask for it again and again.
	if utf8.RuneCount(path) > 3*paths.MaxLength {
		return door{}
	}
	return s.slugs.get([]byte(paths.Fold(string(path))))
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
