package link

import (
	"net/url"
	"strings"
	"testing"
)

func FuzzParseTarget(f *testing.F) {
	for _, seed := range []string{"https://example.org/a b?c#d", "HTTP://bücher.example.:80\\x", "http://[::1]:1/%", "tel:+1 2", "https://a@b/", "http://A0000\xef\xef\xef\xef00"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		target, err := ParseTarget(raw)
		if err != nil {
			return
		}
		if err := checkLocations(target.Location); err != nil {
			t.Fatal(err)
		}
		if again, err := ParseTarget(target.Location); again != target || err != nil {
			t.Fatalf("%+v reads back as %+v, %v", target, again, err)
		}
		if isASCII(raw) && !strings.ContainsAny(raw, " %") && target.Location != raw {
			t.Fatalf("rewritten to %q", target.Location)
		}
		// Policy must judge the host that another parser would visit.
		if other, err := url.Parse(target.Location); err == nil && target.Web() && !strings.HasPrefix(target.Host, "[") &&
			!strings.EqualFold(strings.TrimSuffix(other.Hostname(), "."), target.Host) {
			t.Fatalf("we read the host %q and net/url reads %q", target.Host, other.Hostname())
		}
	})
}

func FuzzDecodeRecord(f *testing.F) {
	f.Add(storedV2)
	f.Add(`{"v":2,"domain":"d","route":{}}`)
	f.Add(`{"v":2,"baseURL":"https://s.example.com","hosts":["s.example.com"]}`)
	f.Fuzz(func(t *testing.T, data string) {
		if record, err := DecodeRecord(data); err == nil {
			if again, err := DecodeRecord(record.Encode()); err != nil || again.Encode() != record.Encode() {
				t.Fatalf("%s reads back as %+v, %v", record.Encode(), again, err)
			}
		}
		if domain, err := DecodeDomain(data); err == nil {
			if again, err := DecodeDomain(domain.Encode()); err != nil || again.Encode() != domain.Encode() {
				t.Fatalf("%s reads back as %+v, %v", domain.Encode(), again, err)
			}
		}
	})
}

func FuzzOrdinaryHost(f *testing.F) {
	for _, seed := range []string{"www.example.org", "a-.-b.c9", "example.0x7f", "1.2.3.4", "xn--bcher-kva.example", "ab--c.example", "a..b", "a.", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		if host, err := parseAnyHost(written); isOrdinaryHost(written) && (host != written || err != nil) {
			t.Fatalf("it passes as ordinary, but the full check gives %q, %v", host, err)
		}
	})
}
