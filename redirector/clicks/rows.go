package clicks

import (
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/redirector/table"
)

// clickKind is the key under which clicks with the same details are counted together.
type clickKind struct {
	entry *table.Entry
	// at is zero if the details were dropped to save memory.
	at link.Quarter
	// referrer and rule are numbers from clickSet.names.
	referrer, rule uint16
	place          uint16
	country        countryCode
	platform       link.Platform
	// limited is true for clicks that were spent from a counter.
	limited bool
	// dayOnly is true if at stands for its whole day.
	dayOnly bool
}

type clickRow struct {
	clickKind
	count int64
	// spent is the counter after the last limited click.
	spent int64
	// rows and sites are used only in a link's first row. They count the further rows and the sites that the link has added to the
	// set.
	rows, sites int32
}

const rowsPerBlock = 1024

// rowList is a list of rows that grows by whole blocks. A slice that grew by append would leave four times its size as garbage.
type rowList struct {
	blocks []*[rowsPerBlock]clickRow
	count  uint32
}

func (l *rowList) at(i uint32) *clickRow { return &l.blocks[i/rowsPerBlock][i%rowsPerBlock] }

func (l *rowList) add(kind clickKind) *clickRow {
	if int(l.count) == len(l.blocks)*rowsPerBlock {
		l.blocks = append(l.blocks, new([rowsPerBlock]clickRow))
	}
	row := l.at(l.count)
	*row = clickRow{clickKind: kind}
	l.count++
	return row
}

// clear keeps the blocks for the next rows, but lets go of the entries that they refer to.
func (l *rowList) clear() {
	for _, block := range l.blocks[:(l.count+rowsPerBlock-1)/rowsPerBlock] {
		clear(block[:])
	}
	l.count = 0
}
