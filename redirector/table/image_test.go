package table

import (
	"bytes"
	"fmt"
	"reflect"
	"strconv"
	"testing"

	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/internal/resolve"
)

func linkItem(name string, record link.Record) link.Item {
	return link.Item{Key: link.NewID("team", name).Key(), Data: record.Encode()}
}

func domainItem(name string) link.Item {
	domain := link.Domain{BaseURL: "https://" + name + ".example", Hosts: []string{name + ".example"}}
	return link.Item{Key: link.DomainKey(name), Data: domain.Encode()}
}

func retiredItem(path paths.Path) link.Item {
	retired := link.Retired{DomainPath: link.DomainPath{Domain: "go", Claim: paths.Claim{Path: path}}, Link: link.NewID("team", "deleted")}
	return link.Item{Key: retired.RetiredKey(), Data: retired.Encode()}
}

// everyKindOfItem has more links than fit in one block.
func everyKindOfItem() []link.Item {
	items := []link.Item{
		domainItem("default"), domainItem("go"), retiredItem(paths.Slug("Gone")), retiredItem(paths.Code("g0ne")),
		{Key: link.NewID("team", "limited").CounterKey(), Data: "7"},
		{Key: link.Key{Kind: "z:", Name: "from a later release"}, Data: "{}"},
		{Key: link.NewID("team", "damaged").Key(), Data: "{"},
		{Key: link.DomainKey("damaged"), Data: "{"},
		{Key: link.NewID("team", "rich").Key(), Data: `{"v":2,"domain":"go","slugs":["rich","page?id=7"],"subpaths":true,"route":{"url":"https://example.org/",` +
			`"maxClicks":9,"passwordHash":"h","needs":["password"],"tags":["a"],"fallbackURL":"https://example.org/over","expiresAt":5,` +
			`"patterns":[{"pattern":"/{n:[0-9]+}","route":{"url":"https://example.org/{n}"}}]}}`},
	}
	for i, record := range someRecords {
		record.Code += strconv.Itoa(i)
		items = append(items, linkItem(fmt.Sprint("some-", i), record))
	}
	for i := range entriesPerBlock + 10 {
		items = append(items, linkItem(fmt.Sprint("plain-", i), link.Record{Domain: "default", Code: fmt.Sprint("c", i), Route: &link.Route{URL: fmt.Sprint("https://example.org/", i)}}))
	}
	return items
}

func tableOf(previous *Table, items ...link.Item) *Table {
	t := New(previous)
	for _, item := range items {
		t.Put(item)
	}
	return t
}

func throughAnImage(g *WithT, t *Table) *Table {
	var image bytes.Buffer
	g.Expect(t.Capture().Encode(&image)).To(Succeed())
	copied, err := ReadImage(&image)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(image.Len()).To(BeZero())
	return copied
}

func TestAnImageHasTheWholeTable(t *testing.T) {
	g := NewWithT(t)
	original := tableOf(nil, everyKindOfItem()...)
	g.Expect(original.links.get([]byte("team/rich")).Entry.options.route.Patterns).To(HaveLen(1))
	copied := throughAnImage(g, throughAnImage(g, original))
	g.Expect(copied.Len()).To(Equal(len(everyKindOfItem())))
	g.Expect(copied.spent).To(Equal(original.spent))
	g.Expect(copied.domains).To(Equal(original.domains))
	for _, byName := range [][2]*index{{&original.links, &copied.links}, {&original.retired, &copied.retired}} {
		for _, e := range byName[0].entries() {
			twin := byName[1].get([]byte(e.ID())).Entry
			if !reflect.DeepEqual(twin, e) {
				t.Fatalf("%s is %+v with %+v; want %+v with %+v", e.ID(), twin, twin.options, e, e.options)
			}
			for h := range twin.holdings() {
				g.Expect(copied.indexOf(h).get([]byte(h.key())).Entry).To(BeIdenticalTo(twin))
			}
		}
	}
	g.Expect(copied.Find(resolve.Address{Host: []byte("go.example"), Path: []byte("page"), Query: []byte("id=7")}).Held).To(BeTrue())
}

func TestALoadFromRedisSharesTheEntriesOfAnImage(t *testing.T) {
	g := NewWithT(t)
	copied := throughAnImage(g, tableOf(nil, everyKindOfItem()...))
	loaded := tableOf(copied, everyKindOfItem()...)
	for _, e := range copied.links.entries() {
		g.Expect(loaded.links.get([]byte(e.ID())).Entry).To(BeIdenticalTo(e), "or the table would be in memory twice")
	}
}

func TestAPathSurvivesAHandoverThatIsLoadedHalfway(t *testing.T) {
	g := NewWithT(t)
	holder := func(name string) link.Item {
		return linkItem(name, link.Record{Domain: "go", Slugs: []string{"docs"}, Route: &link.Route{URL: "https://example.org/" + name}})
	}
	for _, order := range [][2]string{{"old", "new"}, {"new", "old"}} {
		table := tableOf(nil, domainItem("go"), holder(order[0]), holder(order[1]))
		docs := resolve.Address{Host: []byte("go.example"), Path: []byte("docs")}
		table.Put(link.Item{Key: holder("old").Key})
		g.Expect(table.Find(docs).Location).To(Equal("https://example.org/new"))
		table.Put(link.Item{Key: holder("new").Key})
		g.Expect(table.Find(docs).Held).To(BeFalse())
		g.Expect(table.displaced).To(BeEmpty())
	}
}
