package paths

import "strings"

// Claim is a path, with or without all that lies below it.
type Claim struct {
	Path
	Subpaths bool `json:"subpaths,omitempty"`
}

// Matches reports whether the claim answers for a request's path, which is as sent.
func (c Claim) Matches(sent string) bool {
	key := c.Key()
	for reading := range Readings([]byte(sent)) {
		if reading.Exact == c.Exact && string(reading.Key) == key && (c.Subpaths || reading.View != Subpath) {
			return true
		}
	}
	return false
}

// Overlaps reports whether some request matches both claims. It asks the matcher, so the two cannot disagree.
func (c Claim) Overlaps(other Claim) bool {
	// A code matches one spelling alone. So if any request matches both, one of these does: the longer path,
	// as it is or with its start spelled as the shorter one.
	for _, request := range []string{c.Text, other.Text, respell(c.Text, other.Text), respell(other.Text, c.Text)} {
		if c.Matches(request) && other.Matches(request) {
			return true
		}
	}
	return false
}

// respell replaces as many segments of a path as the start has.
func respell(path, start string) string {
	segments := strings.SplitN(path, "/", Depth(start)+1)
	if len(segments) <= Depth(start) {
		return start
	}
	return start + "/" + segments[len(segments)-1]
}

// Clashes reports whether two paths cannot both be reached, even in one namespace: they are one path, or
// one is a code that is spelled as the other.
func (p Path) Clashes(other Path) bool { return p.Text == other.Text || p.Same(other) }

// Includes reports whether p matches every spelling that the other path does.
func (p Path) Includes(other Path) bool {
	if p.Exact {
		return p == other
	}
	return p.Key() == Fold(other.Text)
}

// Depth counts the segments of a path.
func Depth(path string) int { return strings.Count(path, "/") + 1 }

// Within reports whether a path is a root or lies below it. Both are folded.
func Within(path, root string) bool {
	rest, found := strings.CutPrefix(path, root)
	return found && (rest == "" || rest[0] == '/')
}
