// Package clicks counts a redirector's clicks, and sends them to Redis.
package clicks

import (
	"bytes"
	"math"
	"regexp"
	"runtime"
	"sync"
	"time"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/redirector/table"
)

const (
	// maxClickKinds limits the counter's memory. Beyond it, a click is still counted for its link, but without details.
	maxClickKinds = 1 << 18
	maxNames      = math.MaxUint16
	// Anyone can send any Referer, so each link may add only this many new sites and rows between two flushes. Beyond that, its
	// clicks are counted under link.OtherName. Other links are not affected.
	maxSitesPerLink = 128
	maxRowsPerLink  = 2048
	// rowsPerTurn is how many rows are drained before yielding the core to requests.
	rowsPerTurn = 64
)

var siteName = regexp.MustCompile(`^[a-z0-9._-]{1,100}$`)

// clickSet is the clicks between two flushes.
type clickSet struct {
	rows rowList
	// laterRows indexes each link's rows after the first. Most links have only one row, which Entry.ClickRow points to.
	laterRows map[clickKind]uint32
	// names numbers the sites and the rules from 1.
	names map[string]uint16
}

// otherName is the number of link.OtherName.
const otherName = 1

func newClickSet() *clickSet {
	return &clickSet{laterRows: map[clickKind]uint32{}, names: map[string]uint16{link.OtherName: otherName}}
}

// Counter counts clicks in memory.
type Counter struct {
	// filling signals that the set is filling up, and should be flushed early.
	filling chan struct{}
	misses  *missCounter

	mu  sync.Mutex
	set *clickSet
	// now caches the time, so that a click does not read the clock.
	now link.Quarter
}

// NewCounter returns an empty counter.
func NewCounter() *Counter {
	c := &Counter{set: newClickSet(), misses: newMissCounter(), filling: make(chan struct{}, 1)}
	c.setTime(time.Now())
	return c
}

func (c *Counter) setTime(now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = link.QuarterOf(now)
}

// Add counts a click on a path.
func (c *Counter) Add(held table.Holding, visit RequestDetails) { c.add(held, visit, 0) }

func (c *Counter) add(held table.Holding, visit RequestDetails, spent int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	kind := clickKind{
		entry:    held.Entry,
		at:       c.now,
		place:    held.Place(),
		platform: visit.Platform,
		country:  countryOf(visit.Country),
		limited:  spent != 0,
	}
	if len(visit.Referer) > 0 {
		kind.referrer = c.set.number(visit.Referer, c.set.first(held.Entry))
	}
	if visit.Rule != "" {
		kind.rule = c.set.numberOfRule(visit.Rule)
	}
	if c.set.rows.count >= maxClickKinds/2 {
		// The set is half full, as in a long Redis outage. Count by day from now on, so that the remaining room lasts longer.
		kind.at, kind.dayOnly = link.QuarterOf(link.DayOf(c.now.Time()).Time()), true
	}
	if kind.dayOnly || len(c.set.names) >= maxNames/2 {
		select {
		case c.filling <- struct{}{}:
		default:
		}
	}
	row := c.set.find(kind)
	if first := c.set.first(held.Entry); row == nil && first != nil && first.rows >= maxRowsPerLink {
		kind.referrer = min(kind.referrer, otherName)
		row = c.set.find(kind)
	}
	if row == nil && c.set.rows.count >= maxClickKinds {
		kind = clickKind{entry: held.Entry, limited: kind.limited}
		if held.IsPattern() {
			kind.place = held.Place() // Each pattern is a link of its own.
		}
		row = c.set.find(kind)
	}
	if row == nil {
		row = c.set.open(kind)
	}
	row.count++
	row.spent = max(row.spent, spent)
}

// first returns a link's first row, or nil. It checks Entry.ClickRow, which may be left over from an earlier set.
func (s *clickSet) first(e *table.Entry) *clickRow {
	if e.ClickRow < s.rows.count && s.rows.at(e.ClickRow).entry == e {
		return s.rows.at(e.ClickRow)
	}
	return nil
}

func (s *clickSet) find(kind clickKind) *clickRow {
	if first := s.first(kind.entry); first == nil || first.clickKind == kind {
		return first
	}
	if at, ok := s.laterRows[kind]; ok {
		return s.rows.at(at)
	}
	return nil
}

func (s *clickSet) open(kind clickKind) *clickRow {
	at := s.rows.count
	if first := s.first(kind.entry); first == nil {
		kind.entry.ClickRow = at
	} else {
		first.rows++
		s.laterRows[kind] = at
	}
	return s.rows.add(kind)
}

// swap returns the clicks so far, and continues counting in the empty set.
func (c *Counter) swap(empty *clickSet) *clickSet {
	c.mu.Lock()
	defer c.mu.Unlock()
	full := c.set
	c.set = empty
	return full
}

// number returns the number of a Referer's site, or zero. The link's first row may be nil.
func (s *clickSet) number(referer []byte, first *clickRow) uint16 {
	var buffer [link.MaxHostLength]byte
	site := referringSite(buffer[:], referer)
	number, known := s.names[string(site)]
	switch {
	case known || len(site) == 0:
		return number
	case len(s.names) == maxNames || first != nil && first.sites >= maxSitesPerLink || !siteName.MatchString(string(site)):
		return otherName
	case first != nil:
		first.sites++
	}
	return s.addName(string(site))
}

func (s *clickSet) numberOfRule(name string) uint16 {
	if number, known := s.names[name]; known {
		return number
	} else if len(s.names) == maxNames {
		return otherName
	}
	return s.addName(name)
}

func (s *clickSet) addName(name string) uint16 {
	s.names[name] = uint16(len(s.names) + 1)
	return s.names[name]
}

// referringSite returns only the host of a Referer, because the rest may be private. The caller must check it against siteName.
func referringSite(buffer, referer []byte) []byte {
	_, authority, _ := bytes.Cut(referer, []byte("://"))
	if end := bytes.IndexAny(authority, "/?#"); end >= 0 {
		authority = authority[:end]
	}
	return link.HostOf(buffer, authority[bytes.LastIndexByte(authority, '@')+1:])
}

// drain calls send with each kind of click, and empties the set.
func (s *clickSet) drain(now time.Time, send func(link.Clicks)) {
	names := make([]string, len(s.names)+1)
	for name, number := range s.names {
		names[number] = name
	}
	today, sent := link.DayOf(now), 0
	s.rows.drain(func(row *clickRow) {
		if sent++; sent%rowsPerTurn == 0 {
			runtime.Gosched()
		}
		id, path := row.entry.ClickedAt(row.place)
		clicks := link.Clicks{Link: id, Count: row.count, Day: today, Spent: row.spent}
		if !row.dayOnly {
			clicks.At = row.at
		}
		if row.at != 0 {
			clicks.Day, clicks.Path = link.DayOf(row.at.Time()), path
			clicks.Platform = row.platform.String()
			clicks.Referrer, clicks.Rule = names[row.referrer], names[row.rule]
			clicks.Country = row.country.String()
		}
		send(clicks)
	})
	clear(s.laterRows)
	clear(s.names)
	s.names[link.OtherName] = otherName
}
