package paths

import (
	"cmp"
	"iter"
	"strings"
)

// PatternList is patterns in order, found by their prefixes. The zero value is empty.
type PatternList struct {
	patterns []*Pattern
	byPrefix map[string][]int
}

// Add puts a pattern last.
func (l *PatternList) Add(p *Pattern) {
	if l.byPrefix == nil {
		l.byPrefix = map[string][]int{}
	}
	prefix := PrefixOf(p.text).Key()
	l.byPrefix[prefix] = append(l.byPrefix[prefix], len(l.patterns))
	l.patterns = append(l.patterns, p)
}

// Shadowing returns the place of the first pattern that shadows one, or -1.
func (l *PatternList) Shadowing(later *Pattern) int {
	return l.first(PrefixOf(later.text).Key(), func(p *Pattern) bool { return p.Shadows(later) })
}

// Matching returns the place of the first pattern that matches a path with no leading slash or escape, or -1.
func (l *PatternList) Matching(path string) int {
	return l.first(Fold(path)+"/", func(p *Pattern) bool {
		_, matched := p.Match(NewSubject([]byte(path), Thorough))
		return matched
	})
}

func (l *PatternList) first(prefix string, wanted func(*Pattern) bool) int {
	first := -1
	look := func(prefix string) {
		for _, i := range l.byPrefix[prefix] {
			if (first < 0 || i < first) && wanted(l.patterns[i]) {
				first = i
			}
		}
	}
	look(prefix)
	for above := range PrefixesAbove(prefix) {
		look(above)
	}
	return first
}

// PrefixesAbove yields a/ and then / for a/b/.
func PrefixesAbove(prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for prefix != root {
			prefix = cmp.Or(prefix[:strings.LastIndexByte(prefix[:len(prefix)-1], '/')+1], root)
			if !yield(prefix) {
				return
			}
		}
	}
}
