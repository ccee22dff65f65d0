package catalog

import (
	"cmp"
	"slices"
	"strings"
)

// topHits keeps the best of many hits: the nearest, and of those the most used.
type topHits struct {
	most int
	kept []rankedHit
	// full is true once the first most of the kept are in order.
	full bool
}

type rankedHit struct {
	Hit
	distance int
}

func compareHits(a, b rankedHit) int {
	if order := cmp.Or(a.distance-b.distance, cmp.Compare(b.Clicks, a.Clicks)); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(a.ShownPath(), b.ShownPath()), strings.Compare(string(a.ID), string(b.ID)))
}

func (l *topHits) add(hit Hit, distance int) {
	ranked := rankedHit{hit, distance}
	if l.full && compareHits(ranked, l.kept[l.most-1]) > 0 {
		return
	}
	ranked.Item = new(*hit.Item)
	l.kept = append(l.kept, ranked)
	if len(l.kept)/2 >= l.most {
		l.trim()
	}
}

func (l *topHits) trim() {
	slices.SortFunc(l.kept, compareHits)
	l.full = len(l.kept) >= l.most
	l.kept = l.kept[:min(l.most, len(l.kept))]
}

func (l *topHits) hits() (hits []Hit) {
	l.trim()
	for _, ranked := range l.kept {
		hits = append(hits, ranked.Hit)
	}
	return hits
}
