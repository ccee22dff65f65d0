package link

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	jsonv2 "github.com/go-json-experiment/json"
)

// FormatVersion is the version of what is stored, in Redis and in the manager's ConfigMaps.
const FormatVersion = 2

// Kind says what an item is. It is a letter and a colon, and starts the item's key.
type Kind string

// The kinds. A later release may add others, which a reader counts and otherwise ignores.
const (
	KindDomain  Kind = "d:"
	KindLink    Kind = "l:"
	KindRetired Kind = "r:"
	// KindCounter is how many of a link's MaxClicks are spent, in decimal. It never falls.
	KindCounter Kind = "c:"
)

// Key names an item.
type Key struct {
	Kind Kind
	Name string
}

// ParseKey fails for text that names no item.
func ParseKey(text string) (Key, bool) {
	if len(text) < len("k:") || text[1] != ':' {
		return Key{}, false
	}
	return Key{Kind: Kind(text[:2]), Name: text[2:]}, true
}

func (k Key) String() string { return string(k.Kind) + k.Name }

// Key returns the key of the link's record.
func (id ID) Key() Key { return Key{KindLink, string(id)} }

// CounterKey returns the key of the link's counter.
func (id ID) CounterKey() Key { return Key{KindCounter, string(id)} }

// DomainKey returns the key of a domain.
func DomainKey(name string) Key { return Key{KindDomain, name} }

// Item is one thing that is published, in its stored form. Empty data means that it is removed.
type Item struct {
	Key
	Data string
}

// Digest is a hash of an item's data. It is the same in every process.
type Digest uint64

// Digest returns the hash of the item's data.
func (i Item) Digest() Digest { return Digest(xxhash.Sum64String(i.Data)) }

// Satisfies reports whether stored data needs no write. A stored counter may be ahead, and is never lowered.
func (i Item) Satisfies(stored string) bool {
	if i.Kind != KindCounter || i.Data == "" {
		return stored == i.Data
	}
	known, _ := DecodeCounter(i.Data)
	spent, err := DecodeCounter(stored)
	return err == nil && spent >= known
}

// EncodeCounter returns the stored form.
func EncodeCounter(spent int64) string { return strconv.FormatInt(spent, 10) }

// DecodeCounter reads the stored form.
func DecodeCounter(data string) (int64, error) { return strconv.ParseInt(data, 10, 64) }

// versioned starts every item that is stored as JSON.
type versioned struct {
	Version int `json:"v"`
}

var thisVersion = versioned{FormatVersion}

func (v versioned) check() error {
	if v != thisVersion {
		return fmt.Errorf("its format version is %d, and this program reads %d", v.Version, FormatVersion)
	}
	return nil
}

type stored interface {
	storedRecord | storedDomain | storedRetired
	check() error
}

func encode[T stored](value T) string {
	var data strings.Builder
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false) // Or each & in a target would take six bytes.
	if err := encoder.Encode(value); err != nil {
		panic(err) // These types hold only strings, numbers and booleans.
	}
	return strings.TrimSuffix(data.String(), "\n")
}

func decode[T stored](data string) (*T, error) {
	value := new(T)
	// Decoding is most of a redirector's start, and encoding/json takes twice as long.
	if err := jsonv2.Unmarshal([]byte(data), value); err != nil {
		return nil, err
	}
	return value, (*value).check()
}
