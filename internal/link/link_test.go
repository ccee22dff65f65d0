package link

import (
	"reflect"
	"strings"
	"testing"

	"shortlink.dev/shortlink/internal/paths"
)

func TestParseTarget(t *testing.T) {
	for raw, want := range map[string]Target{
		"https://Example.org.:8443/a b": {Location: "https://Example.org.:8443/a%20b", Scheme: "https", Host: "example.org", Port: 8443},
		"HTTP://münchen.example:":       {Location: "HTTP://xn--mnchen-3ya.example:", Scheme: "http", Host: "xn--mnchen-3ya.example"},
		"http://r3---sn.example/":       {Location: "http://r3---sn.example/", Scheme: "http", Host: "r3---sn.example"},
		"http://[0:0::1]/":              {Location: "http://[0:0::1]/", Scheme: "http", Host: "[::1]"},
		"http://10.0.0.1":               {Location: "http://10.0.0.1", Scheme: "http", Host: "10.0.0.1"},
		"mailto:a@b?subject=grüße":      {Location: "mailto:a@b?subject=gr%C3%BC%C3%9Fe", Scheme: "mailto"},
	} {
		if got, err := ParseTarget(raw); got != want || err != nil {
			t.Errorf("ParseTarget(%q) = %+v, %v; want %+v", raw, got, err, want)
		}
	}
}

func TestParseTargetRefusesWithoutQuotingSecrets(t *testing.T) {
	for _, host := range []string{
		"", ":80", "a..b", ".", "a:b", "a:65536", "a:+1", "a%41", "a|b", "2130706433", "0x7f.1", "1.2.3", "010.0.0.1", "[::1", "[1.2.3.4]",
		"[fe80::1%25eth0]", "xn--a.example", "example.org／x", "example.org＠example.net", "me:token@example.org", strings.Repeat("a", 64) + ".example",
	} {
		if _, err := ParseTarget("https://" + host + "/?token"); err == nil || strings.Contains(err.Error(), "token") {
			t.Errorf("the host %q gave the error %v", host, err)
		}
	}
}

// This text is what users have in Redis: it must stay readable.
const storedV1 = `{"v":1,"origin":"u","domain":"default","code":"aB3","slugs":["docs"],` +
	`"route":{"url":"https://example.org/","status":301,"expiresAt":1900000000},"retired":[{"path":"Old","exact":true,"domain":"go","at":1800000000}]}`

func TestRecordFormat(t *testing.T) {
	want := &Record{
		Origin: "u", Domain: "default", Code: "aB3", Slugs: []string{"docs"},
		Route:   &Route{URL: "https://example.org/", Status: 301, ExpiresAt: 1900000000},
		Retired: []Holding{{Path: paths.Code("Old"), Domain: "go", RetiredAt: 1800000000}},
	}
	if got, err := DecodeRecord(storedV1); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("decoded %+v, %v", got, err)
	}
	if got := want.Encode(); got != storedV1 {
		t.Errorf("encoded %s", got)
	}
}

func TestDecodeRecordRefusesWhatIsNotSafeToServe(t *testing.T) {
	for old, damaged := range map[string]string{
		`"v":1`: `"v":2`, `example.org/`: `example.org/\r\nSet-Cookie: a`, `301`: `200`, `1800000000`: `0`, `}]}`: ``, storedV1: `null`,
	} {
		if _, err := DecodeRecord(strings.Replace(storedV1, old, damaged, 1)); err == nil {
			t.Errorf("accepted %q in place of %q", damaged, old)
		}
	}
}
