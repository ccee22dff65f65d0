package redirector

import (
	"bytes"
	"iter"
	"regexp"
	"sync"
	"time"

	"shortlink.dev/shortlink/internal/link"
)

const (
	// maxClickKinds bounds the counter's memory. Past it, a click keeps its link and loses its details.
	maxClickKinds = 1 << 18
	maxReferrers  = 4096
)

var siteName = regexp.MustCompile(`^[a-z0-9._-]{1,100}$`)

// clickKind is clicks that are alike, in 16 bytes.
type clickKind struct {
	entry *entry
	// day is zero once the details are lost.
	day      uint16
	referrer uint16
	path     uint8
	platform link.Platform
}

// clickSet is the clicks between two flushes.
type clickSet struct {
	counts map[clickKind]int64
	// referrers numbers the sites from 1.
	referrers map[string]uint16
}

func newClickSet() *clickSet {
	return &clickSet{counts: map[clickKind]int64{}, referrers: map[string]uint16{}}
}

// counter counts clicks in memory.
type counter struct {
	// filling asks for an early flush.
	filling chan struct{}

	mu  sync.Mutex
	set *clickSet
	// today spares each click a look at the clock.
	today uint16
}

func newCounter() *counter {
	c := &counter{set: newClickSet(), filling: make(chan struct{}, 1)}
	c.setDay(time.Now())
	return c
}

func dayOf(now time.Time) int64 { return now.Unix() / link.SecondsPerDay }

func (c *counter) setDay(now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.today = uint16(dayOf(now))
}

func (c *counter) add(d door, platform link.Platform, referer []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	kind := clickKind{entry: d.entry, day: c.today, path: d.path, platform: platform}
	if len(referer) > 0 {
		kind.referrer = c.set.number(referer)
	}
	if size := len(c.set.counts); size >= maxClickKinds/2 {
		select {
		case c.filling <- struct{}{}:
		default:
		}
		if size >= maxClickKinds && c.set.counts[kind] == 0 {
			kind = clickKind{entry: d.entry}
		}
	}
	c.set.counts[kind]++
}

// swap returns the clicks so far, and goes on in an empty set.
func (c *counter) swap(empty *clickSet) *clickSet {
	c.mu.Lock()
	defer c.mu.Unlock()
	full := c.set
	c.set = empty
	return full
}

// number returns the number of a Referer's site, or zero.
func (s *clickSet) number(referer []byte) uint16 {
	var buffer [maxHost]byte
	site := referringSite(buffer[:], referer)
	number, known := s.referrers[string(site)]
	if !known && len(s.referrers) < maxReferrers {
		if name := string(site); siteName.MatchString(name) {
			number = uint16(len(s.referrers) + 1)
			s.referrers[name] = number
		}
	}
	return number
}

// referringSite returns a Referer's host alone, since the rest may be private. It is yet to be checked against siteName.
func referringSite(buffer, referer []byte) []byte {
	_, authority, _ := bytes.Cut(referer, []byte("://"))
	if end := bytes.IndexAny(authority, "/?#"); end >= 0 {
		authority = authority[:end]
	}
	site, _ := lowerASCII(buffer, hostname(authority[bytes.LastIndexByte(authority, '@')+1:]))
	return site
}

// drain yields the clicks and empties the set, which keeps its memory for the next round.
func (s *clickSet) drain(now time.Time) iter.Seq[link.Clicks] {
	return func(yield func(link.Clicks) bool) {
		sites := make([]string, len(s.referrers)+1)
		for site, number := range s.referrers {
			sites[number] = site
		}
		for kind, count := range s.counts {
			row := link.Clicks{Link: kind.entry.id, Count: count, Day: dayOf(now)}
			if kind.day != 0 {
				row.Day, row.Path, row.Platform, row.Referrer = int64(kind.day), kind.entry.path(kind.path), kind.platform.String(), sites[kind.referrer]
			}
			if !yield(row) {
				return
			}
		}
		clear(s.counts)
		clear(s.referrers)
	}
}
