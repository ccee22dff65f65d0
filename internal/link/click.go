package link

import (
	"cmp"
	"fmt"
	"iter"
	"strconv"
	"strings"
)

// Platform is the kind of a visitor's device.
type Platform uint8

// The platforms.
const (
	OtherPlatform Platform = iota
	IOS
	Android
	Desktop
)

func (p Platform) String() string { return [...]string{"Other", "iOS", "Android", "Desktop"}[p] }

// SecondsPerDay turns Unix time into the days of Clicks.
const SecondsPerDay = 24 * 60 * 60

// Clicks is a number of clicks that are alike. Path, Platform and Referrer are empty when not known.
type Clicks struct {
	Link  ID
	Count int64
	// Day counts UTC days from 1970.
	Day                      int64
	Path, Platform, Referrer string
}

// AppendRow adds the clicks to a batch, as a line of tab-separated fields.
func (c Clicks) AppendRow(batch []byte) []byte {
	batch = append(append(batch, c.Link...), '\t')
	batch = append(strconv.AppendInt(batch, c.Count, 10), '\t')
	batch = strconv.AppendInt(batch, c.Day, 10)
	for _, field := range [...]string{c.Path, c.Platform, c.Referrer} {
		batch = append(append(batch, '\t'), field...)
	}
	return append(batch, '\n')
}

// ClickRows yields a batch's rows, and passes over any that is malformed.
func ClickRows(batch string) iter.Seq[Clicks] {
	return func(yield func(Clicks) bool) {
		for row := range strings.SplitSeq(batch, "\n") {
			var fields [6]string
			for i := range fields {
				fields[i], row, _ = strings.Cut(row, "\t")
			}
			count, _ := strconv.ParseInt(fields[1], 10, 64)
			day, err := strconv.ParseInt(fields[2], 10, 32)
			if count > 0 && err == nil && !yield(Clicks{ID(fields[0]), count, day, fields[3], fields[4], fields[5]}) {
				return
			}
		}
	}
}

// ClickBatch is rows of clicks, as Redis has queued them.
type ClickBatch struct {
	Cursor Cursor
	Rows   string
	// Spent is set for a click on a link with MaxClicks: its counter after that click.
	Spent int64
}

// Cursor orders batches. It is Redis's stream ID.
type Cursor struct{ Millis, Sequence uint64 }

// ParseCursor returns the zero cursor for text that is none.
func ParseCursor(text string) Cursor {
	first, second, _ := strings.Cut(text, "-")
	millis, _ := strconv.ParseUint(first, 10, 64)
	sequence, _ := strconv.ParseUint(second, 10, 64)
	return Cursor{millis, sequence}
}

// After reports whether c is later than other.
func (c Cursor) After(other Cursor) bool {
	return cmp.Or(cmp.Compare(c.Millis, other.Millis), cmp.Compare(c.Sequence, other.Sequence)) > 0
}

func (c Cursor) String() string { return fmt.Sprintf("%d-%d", c.Millis, c.Sequence) }
