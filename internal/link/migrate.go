package link

import (
	"encoding/json"
	"strings"
)

// format1Retention is what format 1 stored for a domain that set no retention, in seconds.
const format1Retention = 30 * 24 * 60 * 60

// format1Record had its retired paths and its counter inside it. A deleted link had no domain.
type format1Record struct {
	Record
	Route *struct {
		Route
		Spent int64 `json:"spent"`
	} `json:"route"`
	Retired []Retired `json:"retired"`
}

// InFormat1 reports whether an item needs Migrate.
func (i Item) InFormat1() bool { return strings.HasPrefix(i.Data, `{"v":1,`) }

// Migrate returns what an item of format 1 is in the present format.
func Migrate(item Item) ([]Item, error) {
	if item.Kind == KindDomain {
		return migrateDomain(item)
	}
	var old format1Record
	if err := json.Unmarshal([]byte(item.Data), &old); err != nil {
		return nil, err
	}
	id := ID(item.Name)
	var items []Item
	var lastCodeAt int64
	for _, retired := range old.Retired {
		retired.Link = id
		if retired.Exact {
			// The list's order said which code the link had last. Now the time alone does.
			retired.At = max(retired.At, lastCodeAt+1)
			lastCodeAt = retired.At
		}
		items = append(items, retired.Item())
	}
	if old.Route != nil {
		old.Record.Route = &old.Route.Route
		if old.Route.MaxClicks != 0 {
			items = append(items, Item{Key: id.CounterKey(), Data: EncodeCounter(old.Route.Spent)})
		}
	}
	if old.Domain != "" {
		items = append(items, Item{Key: item.Key, Data: old.Encode()})
	}
	return items, nil
}

func migrateDomain(item Item) ([]Item, error) {
	var domain Domain
	if err := json.Unmarshal([]byte(item.Data), &domain); err != nil {
		return nil, err
	}
	// If its object exists and asks for just this retention, that puts it back.
	if domain.Retention != nil && *domain.Retention == format1Retention {
		domain.Retention = nil
	}
	return []Item{{Key: item.Key, Data: domain.Encode()}}, nil
}

// Format1BatchNumber numbers a batch of clicks that has no sender, by the ID that Redis gave it.
func Format1BatchNumber(id Position) int64 { return int64(id.Epoch<<16 + id.Revision) }
