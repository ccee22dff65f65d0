package link

import "fmt"

// Position is a point in the history of what is published. Each leader and each repair starts an epoch,
// and each write within it is a revision.
type Position struct{ Epoch, Revision uint64 }

// ParsePosition returns the zero position for text that is none.
func ParsePosition(text string) Position {
	id := ParseCursor(text)
	return Position{Epoch: id.Millis, Revision: id.Sequence}
}

// After reports whether p is later than other.
func (p Position) After(other Position) bool {
	return p.Epoch > other.Epoch || p.Epoch == other.Epoch && p.Revision > other.Revision
}

// Next returns the position after one more write.
func (p Position) Next() Position { return Position{p.Epoch, p.Revision + 1} }

func (p Position) String() string { return fmt.Sprintf("%d-%d", p.Epoch, p.Revision) }
