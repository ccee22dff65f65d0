package clicks

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"
	"time"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/resolve"
	"shortlink.dev/shortlink/redirector/table"
)

// someHoldings returns the code and the slug of each of a number of links.
func someHoldings(count int) (holdings []table.Holding) {
	links, domain := table.New(nil), link.Domain{BaseURL: "https://s.example.com"}
	links.Put(link.Item{Key: link.Key{Kind: link.KindDomain, Name: link.DefaultDomain}, Data: domain.Encode()})
	for i := range count {
		record := link.Record{Domain: link.DefaultDomain, Code: fmt.Sprint("c", i), Slugs: []string{fmt.Sprint("s", i)}}
		links.Put(link.Item{Key: link.Key{Kind: link.KindLink, Name: fmt.Sprint("a/", i)}, Data: record.Encode()})
		for _, path := range []string{record.Code, record.Slugs[0]} {
			holdings = append(holdings, links.Find(resolve.Address{Path: []byte(path)}).Holding)
		}
	}
	return holdings
}

func TestEachFlushHasItsClicksInOneRowForEachKind(t *testing.T) {
	random, holdings := rand.New(rand.NewPCG(1, 0)), someHoldings(20)
	c, spare := NewCounter(), newClickSet()
	for round := range 50 {
		want, got := map[link.Clicks]int64{}, map[link.Clicks]int64{}
		for range random.IntN(200) {
			held := holdings[random.IntN(len(holdings))]
			platform := link.Platform(random.IntN(2))
			site := []string{"", "a.example", "b.example"}[random.IntN(3)]
			country := []string{"", "FR"}[random.IntN(2)]
			rule := []string{"", "main", "b"}[random.IntN(3)]
			c.Add(held, RequestDetails{Platform: platform, Referer: []byte("https://" + site), Country: []byte(country), Rule: rule})
			want[link.Clicks{
				Link: held.Entry.ID(), Day: link.DayOf(c.now.Time()), At: c.now,
				Path: held.Path(), Platform: platform.String(), Referrer: site, Country: country, Rule: rule,
			}]++
		}
		spare = c.swap(spare)
		for _, row := range drained(spare) {
			count := row.Count
			row.Count = 0
			got[row] = count
		}
		if !maps.Equal(got, want) {
			t.Fatalf("flush %d has %v; want %v", round, got, want)
		}
	}
}

func TestTheCounterKeepsEveryClickInBoundedMemory(t *testing.T) {
	c, holdings := NewCounter(), someHoldings(100)
	const clicks = 2 * maxClickKinds
	for i := range clicks {
		c.Add(holdings[i%len(holdings)], RequestDetails{Platform: link.IOS, Referer: fmt.Appendf(nil, "https://site-%d.example/private", i/len(holdings))})
	}
	if int(c.set.rows.count) > maxClickKinds+len(holdings) || len(c.set.names) > maxNames {
		t.Errorf("it keeps %d kinds and %d sites", c.set.rows.count, len(c.set.names))
	}
	total := int64(0)
	for _, row := range drained(c.set) {
		total += row.Count
	}
	if total != clicks {
		t.Errorf("it has %d of %d clicks", total, clicks)
	}
}

func TestOnlyTwoLettersAreACountry(t *testing.T) {
	for header, want := range map[string]string{"FR": "FR", "de": "DE", "": "", "XX": "", "T1": "", "FRA": "", "\t\n": "", "{a": "", "\xc6\xd2": ""} {
		if got := countryOf([]byte(header)).String(); got != want {
			t.Errorf("%q is %q", header, got)
		}
	}
}

func TestAFloodOfMissesDoesNotHideAFrequentOne(t *testing.T) {
	c := NewCounter()
	for i := range 100_000 {
		c.AddMiss("go", fmt.Append(nil, "random-", i))
		if i%100 == 99 {
			c.AddMiss("go", []byte("hnadbook"))
		}
	}
	c.AddMiss("go", []byte("a\tb"))
	rows := c.misses.drain(1)
	if first := rows[0]; len(rows) > missesSent || first.Link != link.MissesID("go") || first.Path != "hnadbook" || first.Count < 990 || first.Count > 1000 {
		t.Errorf("%d rows, of which the first is %+v", len(rows), first)
	}
}

func TestAFloodOfReferrersOnOneLinkCostsOtherLinksNothing(t *testing.T) {
	c, holdings := NewCounter(), someHoldings(2)
	flooded, other := holdings[0], holdings[2]
	for i := range 2 * maxClickKinds {
		c.Add(flooded, RequestDetails{Referer: fmt.Appendf(nil, "https://site-%d.example/", i%100_000), Country: []byte{'A' + byte(i%26), 'A' + byte(i/26%26)}})
	}
	c.Add(other, RequestDetails{Referer: []byte("https://news.example/")})
	rows := drained(c.set)
	if last := rows[len(rows)-1]; last.Link != other.Entry.ID() || last.Referrer != "news.example" || len(rows) > 2*maxRowsPerLink {
		t.Errorf("the last of %d rows is %+v", len(rows), last)
	}
}

func drained(set *clickSet) (rows []link.Clicks) {
	set.drain(time.Now(), func(row link.Clicks) { rows = append(rows, row) })
	return rows
}
