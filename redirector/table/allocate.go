package table

import (
	"reflect"
	"unsafe"
)

// roomyEntries has the types of an entry that is followed by room for 0, 16, 32 and so on bytes.
var roomyEntries = func() (types [31]reflect.Type) {
	for i := range types {
		types[i] = reflect.StructOf([]reflect.StructField{
			{Name: "Entry", Type: reflect.TypeFor[Entry]()}, {Name: "Room", Type: reflect.ArrayOf(16*i, reflect.TypeFor[byte]())},
		})
	}
	return types
}()

// allocateEntry copies a text of ordinary length right behind its entry. That spares each visit a miss in the
// processor's cache, and the collector half its objects. docs/performance.md has the gain.
func allocateEntry(text []byte) *Entry {
	size := (len(text) + 15) / 16
	if size >= len(roomyEntries) {
		return &Entry{text: string(text)}
	}
	both := reflect.New(roomyEntries[size]).Elem()
	e, room := both.Field(0).Addr().Interface().(*Entry), both.Field(1).Bytes()
	e.text = unsafe.String(unsafe.SliceData(room), copy(room, text))
	return e
}
