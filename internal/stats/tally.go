// Package stats adds up a link's clicks in bounded space.
package stats

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
)

const (
	daysKept = 30
	// More names are kept than shown, so that a newcomer has room to rise.
	namesShown = 5
	namesKept  = 32
)

// Tally is a link's clicks.
type Tally struct {
	Clicks int64 `json:"clicks"`
	v1alpha1.Traffic
}

// Of returns the tally in a status.
func Of(status *v1alpha1.ShortLinkStatus) *Tally {
	t := &Tally{Clicks: status.CountedClicks(), Traffic: *status.Traffic.DeepCopy()}
	t.Prior = 0
	return t
}

// Add counts a row.
func (t *Tally) Add(row link.Clicks) {
	if row.Spent == 0 {
		t.Clicks += row.Count
	}
	t.Clicks = max(t.Clicks, row.Spent)
	t.addDay(time.Unix(row.Day*link.SecondsPerDay, 0).UTC().Format(time.DateOnly), row.Count)
	t.Paths = addName(t.Paths, row.Path, row.Count)
	t.Platforms = addName(t.Platforms, row.Platform, row.Count)
	t.Referrers = addName(t.Referrers, row.Referrer, row.Count)
}

// merge adds another link's clicks.
func (t *Tally) merge(other *Tally) {
	t.Clicks += other.Clicks
	for _, day := range other.Days {
		t.addDay(day.Date, day.Clicks)
	}
	t.Paths, t.Platforms, t.Referrers = addNames(t.Paths, other.Paths), addNames(t.Platforms, other.Platforms), addNames(t.Referrers, other.Referrers)
}

func addNames(counts, more []v1alpha1.Count) []v1alpha1.Count {
	for _, count := range more {
		counts = addName(counts, count.Name, count.Clicks)
	}
	return counts
}

func (t *Tally) addDay(date string, count int64) {
	i, found := slices.BinarySearchFunc(t.Days, date, func(d v1alpha1.DayCount, date string) int { return strings.Compare(d.Date, date) })
	if found {
		t.Days[i].Clicks += count
		return
	}
	t.Days = slices.Insert(t.Days, i, v1alpha1.DayCount{Date: date, Clicks: count})
	latest, _ := time.Parse(time.DateOnly, t.Days[len(t.Days)-1].Date)
	first := latest.AddDate(0, 0, 1-daysKept).Format(time.DateOnly)
	t.Days = slices.DeleteFunc(t.Days, func(d v1alpha1.DayCount) bool { return d.Date < first })
	t.Days = t.Days[max(0, len(t.Days)-daysKept):]
}

// addName keeps the counts in order. When they are full, a new name replaces the last and starts from
// nothing, so a count may be too low but never too high.
func addName(counts []v1alpha1.Count, name string, clicks int64) []v1alpha1.Count {
	if name == "" {
		return counts
	}
	i := slices.IndexFunc(counts, func(c v1alpha1.Count) bool { return c.Name == name })
	if i < 0 {
		i = min(len(counts), namesKept-1)
		counts = append(counts[:i], v1alpha1.Count{Name: strings.Clone(name)}) // The name is part of a large batch.
	}
	counts[i].Clicks += clicks
	slices.SortFunc(counts, func(a, b v1alpha1.Count) int {
		return cmp.Or(cmp.Compare(b.Clicks, a.Clicks), strings.Compare(a.Name, b.Name))
	})
	return counts
}

// Summary returns a copy that fits in a status.
func (t *Tally) Summary() *Tally {
	top := func(counts []v1alpha1.Count) []v1alpha1.Count {
		return slices.Clone(counts[:min(len(counts), namesShown)])
	}
	return &Tally{Clicks: t.Clicks, Traffic: v1alpha1.Traffic{
		Days: slices.Clone(t.Days), Paths: top(t.Paths), Platforms: top(t.Platforms), Referrers: top(t.Referrers), Cursor: t.Cursor,
		MovedFrom: slices.Clone(t.MovedFrom),
	}}
}

// Encode returns the stored form.
func (t *Tally) Encode() string {
	data, _ := json.Marshal(t) // It holds only strings and numbers.
	return string(data)
}

// Decode reads the stored form.
func Decode(data string) (*Tally, error) {
	t := &Tally{}
	return t, json.Unmarshal([]byte(data), t)
}
