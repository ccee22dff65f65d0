package link

import (
	"bytes"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// MaxHostLength is the longest that a host name can be.
const MaxHostLength = 253

// HostOf writes the host of an authority into the buffer, in lower case and with no port or trailing dot.
// It returns nothing for a host that is not ASCII or does not fit.
func HostOf(buffer, authority []byte) []byte {
	if colon := bytes.LastIndexByte(authority, ':'); colon > bytes.LastIndexByte(authority, ']') {
		authority = authority[:colon]
	}
	host := bytes.TrimSuffix(authority, []byte("."))
	if len(host) > len(buffer) {
		return nil
	}
	for i, b := range host {
		if b >= utf8.RuneSelf {
			return nil
		}
		if 'A' <= b && b <= 'Z' {
			b += 'a' - 'A'
		}
		buffer[i] = b
	}
	return buffer[:len(host)]
}

var (
	hostPattern    = regexp.MustCompile(`^[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*$`)
	numericPattern = regexp.MustCompile(`(^|\.)([0-9]+|0x[0-9a-f]*)$`)
	// Browsers allow underscores and any use of hyphens, which the standard IDNA profiles reject.
	browserIDNA = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.Transitional(false),
		idna.StrictDomainName(false), idna.CheckHyphens(false))
)

// ParseHost checks a host with no port, and returns it in the form of Target.Host.
func ParseHost(written string) (string, error) {
	if isOrdinaryHost(written) {
		return written, nil
	}
	return parseAnyHost(written)
}

// isOrdinaryHost reports whether parseAnyHost would return a host unchanged. It accepts most host names in a tenth of the time.
func isOrdinaryHost(host string) bool {
	var label string
	for label = range strings.SplitSeq(host, ".") {
		isUnusual := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' }
		if label == "" || len(label) > 63 || strings.HasPrefix(label, "xn--") || strings.ContainsFunc(label, isUnusual) {
			return false
		}
	}
	return len(host) <= MaxHostLength && isLetter(label[0])
}

func parseAnyHost(written string) (string, error) {
	if inner, bracketed := strings.CutPrefix(written, "["); bracketed {
		inner, closed := strings.CutSuffix(inner, "]")
		address, err := netip.ParseAddr(inner)
		if !closed || err != nil || !address.Is6() || address.Zone() != "" {
			return "", fmt.Errorf("its host %.80q is not an IPv6 address", written)
		}
		return "[" + address.String() + "]", nil
	}
	host, err := browserIDNA.ToASCII(written)
	host = strings.TrimSuffix(host, ".")
	if err != nil || !utf8.ValidString(written) || len(host) > MaxHostLength || !hostPattern.MatchString(host) {
		return "", fmt.Errorf("its host %.80q is not a host name", written)
	}
	// Browsers read a host that ends in a number as IPv4, in forms such as 0x7f.1 that would slip past policy.
	if numericPattern.MatchString(host) {
		if _, err := netip.ParseAddr(host); err != nil {
			return "", fmt.Errorf("its host %.80q is not an IPv4 address of four numbers from 0 to 255", written)
		}
	}
	return host, nil
}

// ForHost returns the value for a host or, if it has none, that of the longest wildcard above it, such as *.example.com.
func ForHost[V any](byHost map[string]V, host string) (value V, found bool) {
	value, found = byHost[host]
	for _, above, more := strings.Cut(host, "."); more && !found; _, above, more = strings.Cut(above, ".") {
		value, found = byHost["*."+above]
	}
	return value, found
}

// HasHost reports whether a list has a host, or a wildcard above it.
func HasHost(hosts []string, host string) bool {
	return slices.ContainsFunc(hosts, func(listed string) bool {
		suffix, isWildcard := strings.CutPrefix(listed, "*")
		return listed == host || isWildcard && strings.HasSuffix(host, suffix)
	})
}
