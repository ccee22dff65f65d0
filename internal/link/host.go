package link

import (
	"bytes"
	"unicode/utf8"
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
