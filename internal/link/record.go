// Package link holds the published form of links and domains, and the pure rules for paths and targets.
package link

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"

	"shortlink.dev/shortlink/internal/paths"
)

// FormatVersion is the version of what is stored in Redis.
const FormatVersion = 1

// ID is a link's identity: namespace/name.
type ID string

// NewID joins a namespace and a name.
func NewID(namespace, name string) ID { return ID(namespace + "/" + name) }

// Split returns the namespace and the name.
func (id ID) Split() (namespace, name string) {
	namespace, name, _ = strings.Cut(string(id), "/")
	return namespace, name
}

// Namespace returns the link's namespace.
func (id ID) Namespace() string {
	namespace, _ := id.Split()
	return namespace
}

// Record is all that is published about one link. Once shared, it is never changed.
type Record struct {
	// Origin is the UID of the manager's Secret under which the link was last seen.
	Origin string `json:"origin,omitempty"`
	// Domain is empty once the link is deleted and only its retired paths remain.
	Domain string   `json:"domain,omitempty"`
	Code   string   `json:"code,omitempty"`
	Slugs  []string `json:"slugs,omitempty"`
	// Subpaths is true if the link also answers for all below its paths.
	Subpaths bool `json:"subpaths,omitempty"`
	// Route is nil when the link holds its paths but is not served.
	Route   *Route    `json:"route,omitempty"`
	Retired []Holding `json:"retired,omitempty"`
}

// Holding is a path that a link holds or has held.
type Holding struct {
	paths.Path
	Domain   string `json:"domain"`
	Subpaths bool   `json:"subpaths,omitempty"`
	// RetiredAt is in Unix seconds; zero for a live path.
	RetiredAt int64 `json:"at"`
}

// Retired reports whether the path is only reserved.
func (h Holding) Retired() bool { return h.RetiredAt != 0 }

// Deleted reports whether only retired paths remain.
func (r *Record) Deleted() bool { return r.Domain == "" }

// Holdings yields the code, the slugs and then the retired paths.
func (r *Record) Holdings() iter.Seq[Holding] {
	return func(yield func(Holding) bool) {
		live := Holding{Domain: r.Domain, Subpaths: r.Subpaths}
		if live.Path = paths.Code(r.Code); r.Code != "" && !yield(live) {
			return
		}
		for _, slug := range r.Slugs {
			if live.Path = paths.Slug(slug); !yield(live) {
				return
			}
		}
		for _, retired := range r.Retired {
			if !yield(retired) {
				return
			}
		}
	}
}

type storedRecord struct {
	Version int `json:"v"`
	Record
}

// Encode returns the stored form. Equal records give equal text.
func (r *Record) Encode() string { return encode(storedRecord{FormatVersion, *r}) }

// DecodeRecord reads the stored form, and refuses what is not safe to serve.
func DecodeRecord(data string) (*Record, error) {
	var stored storedRecord
	// Decoding is most of a redirector's start, and encoding/json takes twice as long.
	if err := jsonv2.Unmarshal([]byte(data), &stored); err != nil {
		return nil, err
	}
	record := &stored.Record
	if record.Deleted() && len(record.Retired) == 0 {
		return nil, errors.New("it has neither a domain nor a retired path")
	}
	for _, retired := range record.Retired {
		if !retired.Retired() {
			return nil, errors.New("a retired path has no time")
		}
	}
	if record.Route != nil {
		if err := record.Route.check(); err != nil {
			return nil, err
		}
	}
	return record, checkVersion(stored.Version)
}

func encode[T storedRecord | storedDomain](value T) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // These types hold only strings, numbers and booleans.
	}
	return string(data)
}

func checkVersion(version int) error {
	if version != FormatVersion {
		return fmt.Errorf("its format version is %d, and this program reads %d", version, FormatVersion)
	}
	return nil
}
