package stats

import (
	"slices"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
)

// MissDaysKept is how long a missed path is remembered.
const MissDaysKept = 30

// missedDay has the paths of one day that no link had.
type missedDay struct {
	_     struct{} `cbor:",toarray"`
	Day   link.Day
	Paths Ranking
}

func (d *Details) addMiss(row link.Clicks) {
	i := slices.IndexFunc(d.Misses, func(missed missedDay) bool { return missed.Day == row.Day })
	if i < 0 {
		i = len(d.Misses)
		d.Misses = append(d.Misses, missedDay{Day: row.Day})
	}
	d.Misses[i].Paths.add(row.Path, row.Count)
	latest := slices.MaxFunc(d.Misses, func(a, b missedDay) int { return int(a.Day - b.Day) }).Day
	d.Misses = slices.DeleteFunc(d.Misses, func(missed missedDay) bool { return missed.Day <= latest-MissDaysKept })
}

// MostMissed returns the paths, as they were sent, that a domain's visitors missed most in the days up to today.
func (d *Details) MostMissed(today link.Day, most int) []v1alpha1.Count {
	sums := map[string]int64{}
	for _, missed := range d.Misses {
		if missed.Day > today-MissDaysKept {
			for _, path := range missed.Paths.Names {
				sums[path.Name] += path.Clicks
			}
		}
	}
	var counts []v1alpha1.Count
	for path, misses := range sums {
		counts = append(counts, v1alpha1.Count{Name: path, Clicks: misses})
	}
	return highest(counts, most)
}
