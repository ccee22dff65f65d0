package main

import (
	"fmt"
	"slices"
	"time"
)

// series has one figure from each round.
type series []float64

func (s *series) add(figure float64) { *s = append(*s, figure) }

func (s series) quantile(q float64) float64 {
	return slices.Sorted(slices.Values(s))[int(q*float64(len(s)-1)+0.5)]
}

// over divides round by round, so that a machine that slows down for a while affects both sides.
func (s series) over(baseline series) series {
	var ratios series
	for i := range s {
		ratios.add(s[i] / baseline[i])
	}
	return ratios
}

func (s series) String() string {
	format := "%.2f (%.2f - %.2f)"
	if s.quantile(0.5) >= 100 {
		format = "%.0f (%.0f - %.0f)"
	} else if s.quantile(0.5) < 0.2 {
		format = "%.3f (%.3f - %.3f)"
	}
	return fmt.Sprintf(format, s.quantile(0.5), slices.Min(s), slices.Max(s))
}

func show(what string, s series) { fmt.Printf("%-58s %s\n", what, s) }

// compare shows a figure, its baseline, and their ratio.
func compare(what string, s series, baselineName string, baseline series) {
	fmt.Printf("%-58s %-26s %s: %-26s ratio %s\n", what, s, baselineName, baseline, s.over(baseline))
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
