package table

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"shortlink.dev/shortlink/internal/link"
)

var someRecords = []link.Record{
	{Domain: "default", Code: "aB3", Route: &link.Route{URL: "https://example.org/?a=1&b"}},
	{
		Domain: "go",
		Slugs:  []string{"Café", "a,b", "c]"},
		Sets:   []string{"code"},
		Route:  &link.Route{URL: "https://example.org/2", Status: 301, ForwardQuery: true},
	},
	{Domain: "go", Code: "x", Slugs: []string{"y"}, Subpaths: true, Route: &link.Route{URL: "https://example.org/3", SubpathURL: "https://example.org/{path}"}},
	{Domain: "go", Code: "x", Route: &link.Route{URL: `https://example.org/"4"`, Description: `"code":"other"`, PasswordHash: "h"}},
	{Domain: "go", Code: "unserved"},
}

// expectAgreement fails unless the quick way gives nothing, or just what the whole record does.
func expectAgreement(t *testing.T, d *decoder, data string) (quick bool) {
	t.Helper()
	item := link.Item{Key: link.ID("a/b").Key(), Data: data}
	got := d.decodeByFrame(item)
	if got == nil {
		return false
	}
	want, err := decodeWhole(item)
	if err != nil {
		t.Fatalf("%q is taken by its frame, though %v", data, err)
	}
	want.options.digest = got.options.digest
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%q gives %+v with %+v; want %+v with %+v", data, got, got.options, want, want.options)
	}
	return true
}

func TestAFrameGivesWhatTheWholeRecordDoes(t *testing.T) {
	random, d := rand.New(rand.NewPCG(1, 0)), &decoder{}
	for i, record := range someRecords {
		data := record.Encode()
		if quick := expectAgreement(t, d, data); quick != (i < 3) {
			t.Errorf("%s is taken by its frame: %v", data, quick)
		}
		for range 3000 {
			other := someRecords[random.IntN(len(someRecords))].Encode()
			cut, from := random.IntN(len(data)), random.IntN(len(other))
			expectAgreement(t, d, data[:cut]+other[from:min(len(other), from+random.IntN(20))]+data[min(len(data), cut+random.IntN(4)):])
		}
	}
}

func FuzzFrames(f *testing.F) {
	for _, record := range someRecords {
		f.Add(record.Encode())
	}
	d := &decoder{}
	f.Fuzz(func(t *testing.T, data string) { expectAgreement(t, d, data) })
}
