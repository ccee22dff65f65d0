package link

import (
	"reflect"
	"strings"
	"testing"
)

func TestParseTarget(t *testing.T) {
	for raw, want := range map[string]Target{
		"https://Example.org.:8443/a b":    {Location: "https://Example.org.:8443/a%20b", Scheme: "https", Host: "example.org", Port: 8443},
		"HTTP://münchen.example:":          {Location: "HTTP://xn--mnchen-3ya.example:", Scheme: "http", Host: "xn--mnchen-3ya.example"},
		"http://b%c3%bccher.exampl%65/%c3": {Location: "http://xn--bcher-kva.example/%c3", Scheme: "http", Host: "xn--bcher-kva.example"},
		"http://r3---sn.example/":          {Location: "http://r3---sn.example/", Scheme: "http", Host: "r3---sn.example"},
		"http://[0:0::1]/":                 {Location: "http://[0:0::1]/", Scheme: "http", Host: "[::1]"},
		"http://10.0.0.1":                  {Location: "http://10.0.0.1", Scheme: "http", Host: "10.0.0.1"},
		"mailto:a@b?subject=grüße":         {Location: "mailto:a@b?subject=gr%C3%BC%C3%9Fe", Scheme: "mailto"},
	} {
		if got, err := ParseTarget(raw); got != want || err != nil {
			t.Errorf("ParseTarget(%q) = %+v, %v; want %+v", raw, got, err, want)
		}
	}
}

func TestParseTargetRefusesWithoutQuotingSecrets(t *testing.T) {
	for _, host := range []string{
		"", ":80", "a..b", ".", "a:b", "a:65536", "a:+1", "a%2Fb", "a%40b", "a%2541", "a%ff", "%5B::1%5D", "a|b", "2130706433", "0x7f.1", "1.2.3", "010.0.0.1", "[::1", "[1.2.3.4]",
		"[fe80::1%25eth0]", "xn--a.example", "example.org／x", "example.org＠example.net", "me:token@example.org", strings.Repeat("a", 64) + ".example",
	} {
		if _, err := ParseTarget("https://" + host + "/?token"); err == nil || strings.Contains(err.Error(), "token") {
			t.Errorf("the host %q gave the error %v", host, err)
		}
	}
}

// These texts are what users have stored: they must stay readable.
const (
	storedV1 = `{"v":1,"origin":"u","domain":"default","code":"aB3","slugs":["docs"],"route":{"url":"https://example.org/","status":301,` +
		`"maxClicks":5,"spent":2},"retired":[{"path":"Old","exact":true,"domain":"go","at":1800000000},` +
		`{"path":"Older","exact":true,"domain":"go","at":1800000000},{"path":"Wiki","domain":"go","subpaths":true,"at":1700000000}]}`
	storedV2 = `{"v":2,"origin":"u","domain":"default","code":"aB3","slugs":["docs"],"route":{"url":"https://example.org/","status":301,"maxClicks":5}}`
)

func TestRecordFormat(t *testing.T) {
	want := &Record{Origin: "u", Domain: "default", Code: "aB3", Slugs: []string{"docs"}, Route: &Route{URL: "https://example.org/", Status: 301, MaxClicks: 5}}
	if got, err := DecodeRecord(storedV2); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("decoded %+v, %v", got, err)
	}
	if got := want.Encode(); got != storedV2 {
		t.Errorf("encoded %s", got)
	}
}

func TestMigrateSplitsARecordOfFormat1(t *testing.T) {
	want := []Item{
		{Key{KindRetired, "go/code/Old"}, `{"v":2,"path":"Old","exact":true,"domain":"go","link":"a/b","at":1800000000}`},
		{Key{KindRetired, "go/code/Older"}, `{"v":2,"path":"Older","exact":true,"domain":"go","link":"a/b","at":1800000001}`},
		{Key{KindRetired, "go/slug/wiki"}, `{"v":2,"path":"Wiki","subpaths":true,"domain":"go","link":"a/b","at":1700000000}`},
		{Key{KindCounter, "a/b"}, "2"},
		{Key{KindLink, "a/b"}, storedV2},
	}
	if got, err := Migrate(Item{ID("a/b").Key(), storedV1}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestMigrateKeepsOnlyARetentionThatWasChosen(t *testing.T) {
	for stored, want := range map[string]string{`,"retention":2592000`: ``, `,"retention":60`: `,"retention":60`, `,"retention":0`: `,"retention":0`} {
		got, err := Migrate(Item{DomainKey("go"), `{"v":1,"baseURL":"https://go.example.com"` + stored + "}"})
		if err != nil || got[0].Data != `{"v":2,"baseURL":"https://go.example.com"`+want+"}" {
			t.Errorf("%s became %v, %v", stored, got, err)
		}
	}
}

func TestDecodeRecordRefusesWhatIsNotSafeToServe(t *testing.T) {
	for old, damaged := range map[string]string{
		`"v":2`: `"v":3`, `example.org/`: `example.org/\r\nSet-Cookie: a`, `301`: `200`, `}}`: ``, storedV2: `null`,
	} {
		if _, err := DecodeRecord(strings.Replace(storedV2, old, damaged, 1)); err == nil {
			t.Errorf("accepted %q in place of %q", damaged, old)
		}
	}
}
