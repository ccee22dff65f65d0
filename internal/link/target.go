package link

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Target is an address that a browser will open.
type Target struct {
	// Location is the URL as written, except that characters which a header cannot carry are encoded.
	Location string
	// Scheme is in lower case.
	Scheme string
	// Host is in lower-case ASCII with no trailing dot; IPv6 keeps its brackets. Only web addresses have one.
	Host string
	// Port is zero when the address names none.
	Port int
}

// Web reports whether the scheme is http or https.
func (t Target) Web() bool { return t.Scheme == "http" || t.Scheme == "https" }

var unsafeSchemes = []string{"javascript", "vbscript", "data", "file", "blob", "about"}

// ParseTarget checks a URL. It parses only the scheme and the authority, because net/url rejects or rewrites paths that browsers
// accept. Its errors never quote the rest of the URL, which may contain a secret.
func ParseTarget(raw string) (Target, error) {
	if strings.ContainsFunc(raw, func(r rune) bool { return r < ' ' || r == 0x7f }) || strings.HasSuffix(raw, " ") {
		return Target{}, errors.New("it contains a control character or ends in a space")
	}
	scheme, afterScheme, _ := strings.Cut(raw, ":")
	if afterScheme == "" || !isScheme(scheme) {
		return Target{}, errors.New("it must start with a scheme, as in https://example.com/page")
	}
	target := Target{Scheme: strings.ToLower(scheme)}
	if slices.Contains(unsafeSchemes, target.Scheme) {
		return Target{}, fmt.Errorf("browsers do not follow a redirect to a %s: address", target.Scheme)
	}
	if !target.Web() {
		target.Location = EscapeForHeader(raw)
		return target, nil
	}

	authority, rest := splitAuthority(raw)
	if authority == "" || strings.ContainsAny(authority, `@\ `) {
		return Target{}, errors.New("it must have a host straight after ://, with no user name, space or backslash")
	}
	written, port := splitPort(authority)
	var err error
	if target.Port, err = parsePort(port); err != nil {
		return Target{}, err
	}
	if target.Host, err = ParseHost(decodeHost(written)); err != nil {
		return Target{}, err
	}
	if !isASCII(written) || strings.Contains(written, "%") {
		written = target.Host
	}
	target.Location = raw // The manager keeps both, and this way they share their memory.
	if escaped := EscapeForHeader(rest); escaped != rest || written != authority[:len(authority)-len(port)] {
		target.Location = scheme + "://" + written + port + escaped
	}
	return target, nil
}

func isLetter(b byte) bool { return 'a' <= b|' ' && b|' ' <= 'z' }

func isScheme(text string) bool {
	return text != "" && isLetter(text[0]) && !strings.ContainsFunc(text, func(r rune) bool {
		return r >= utf8.RuneSelf || !isLetter(byte(r)) && !strings.ContainsRune("0123456789+.-", r)
	})
}

// splitAuthority returns the text between "scheme://" and the path, and the text after that.
func splitAuthority(raw string) (authority, rest string) {
	_, rest, _ = strings.Cut(raw, ":")
	rest, found := strings.CutPrefix(rest, "//")
	if !found {
		return "", rest
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		return rest[:end], rest[end:]
	}
	return rest, ""
}

// decodeHost undoes percent-encoding, as browsers do before IDNA. If it leaves the host encoded, ParseHost rejects it.
func decodeHost(written string) string {
	decoded, err := url.PathUnescape(written)
	if err != nil || strings.ContainsAny(decoded, "[]") {
		return written
	}
	return decoded
}

// splitPort leaves the colon on the port.
func splitPort(authority string) (host, port string) {
	if colon := strings.LastIndexByte(authority, ':'); colon > strings.LastIndexByte(authority, ']') {
		return authority[:colon], authority[colon:]
	}
	return authority, ""
}

func parsePort(port string) (int, error) {
	if len(port) <= len(":") {
		return 0, nil
	}
	number, err := strconv.ParseUint(port[1:], 10, 16)
	if err != nil || number == 0 {
		return 0, errors.New("its port must be a number from 1 to 65535")
	}
	return int(number), nil
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
