package link

import (
	"cmp"
	"slices"
	"strings"

	"shortlink.dev/shortlink/internal/paths"
)

// MaxQueryShapes bounds the different sets of parameter names among the entries of one path. A request is looked up
// once for each such set, however many entries have it.
const MaxQueryShapes = 64

// QueryShapes records which sets of query parameters the entries of each path in a domain match on. The zero value is empty.
type QueryShapes struct {
	// byPath lists each path's shapes. Shapes with more names come first.
	byPath map[paths.Path][]queryShape
}

// queryShape is a sorted set of encoded parameter names, and the number of entries that have exactly those names.
type queryShape struct {
	names   []string
	entries int
}

func compareShapes(a, b queryShape) int {
	return cmp.Or(cmp.Compare(len(b.names), len(a.names)), slices.Compare(a.names, b.names))
}

// find returns a path's key in byPath, its shape, and the index at which that shape is or belongs. The path must have a query.
func (s *QueryShapes) find(path paths.Path) (key paths.Path, shape queryShape, place int, found bool) {
	bare, query, _ := strings.Cut(strings.Clone(path.Key()), "?")
	for pair := range strings.SplitSeq(query, "&") {
		name, _, _ := strings.Cut(pair, "=")
		shape.names = append(shape.names, name)
	}
	key = paths.Path{Text: bare, Exact: path.Exact}
	place, found = slices.BinarySearchFunc(s.byPath[key], shape, compareShapes)
	return key, shape, place, found
}

// Count adds change, which is 1 or -1, to the number of entries with a path's shape. It ignores a path with no query.
func (s *QueryShapes) Count(path paths.Path, change int) {
	if !path.HasQuery() {
		return
	}
	if s.byPath == nil {
		s.byPath = map[paths.Path][]queryShape{}
	}
	key, shape, place, found := s.find(path)
	if !found {
		s.byPath[key] = slices.Insert(s.byPath[key], place, shape)
	}
	if s.byPath[key][place].entries += change; s.byPath[key][place].entries <= 0 {
		s.byPath[key] = slices.Delete(s.byPath[key], place, place+1)
	}
	if len(s.byPath[key]) == 0 {
		delete(s.byPath, key)
	}
}

// HasRoomFor reports whether a path with a query would stay within MaxQueryShapes.
func (s *QueryShapes) HasRoomFor(path paths.Path) bool {
	key, _, _, found := s.find(path)
	return found || len(s.byPath[key]) < MaxQueryShapes
}

// Readings returns the paths with a query that a request could mean, the most specific first. The path and the query are as sent.
func (s *QueryShapes) Readings(dialect paths.Dialect, path, query []byte) (readings []paths.Reading) {
	if len(s.byPath) == 0 || len(query) == 0 {
		return nil
	}
	var values map[string]string
	for bare := range dialect.Readings(path) {
		if bare.View != paths.Target {
			break
		}
		// A path that is too long, or has a broken escape, reads as empty.
		if len(bare.Key) == 0 && len(path) > 0 {
			continue
		}
		for _, shape := range s.byPath[paths.Path{Text: string(bare.Key), Exact: bare.Exact}] {
			if values == nil {
				values = encodedValues(string(query))
			}
			if key := shape.keyFor(bare.Key, values); key != nil {
				readings = append(readings, paths.Reading{Key: key, Exact: bare.Exact})
			}
		}
	}
	return readings
}

// keyFor returns nil if a request lacks one of the shape's parameters.
func (s queryShape) keyFor(bare []byte, values map[string]string) []byte {
	key, separator := append(make([]byte, 0, len(bare)+64), bare...), byte('?')
	for _, name := range s.names {
		value, found := values[name]
		if !found {
			return nil
		}
		key, separator = append(append(append(append(key, separator), name...), '='), value...), '&'
	}
	return key
}

// encodedValues returns the first value of each parameter, with names and values as EncodeQuery writes them.
func encodedValues(query string) map[string]string {
	values := map[string]string{}
	for name, raw := range parameters(query) {
		name = escape(name, unreservedBytes)
		if _, seen := values[name]; !seen && len(values) < MaxParameters {
			_, value, _ := strings.Cut(raw, "=")
			values[name] = escape(decodeQueryText(value), unreservedBytes)
		}
	}
	return values
}

// MaxParameters limits the number of a request's query parameters.
const MaxParameters = 256
