package rig

import (
	"slices"
	"strconv"
	"strings"
)

// Metrics is a page in the Prometheus text format.
type Metrics string

// Scrape reads the metrics served at an address.
func Scrape(addr string) Metrics {
	return Metrics(Must(Send(addr, Request{Target: "/metrics"})).Body)
}

// Sum adds up the samples of a metric that have all the labels, each written as name="value".
func (m Metrics) Sum(name string, labels ...string) float64 {
	sum := 0.0
	for line := range strings.Lines(string(m)) {
		rest, found := strings.CutPrefix(line, name)
		lacks := func(label string) bool { return !strings.Contains(rest, label) }
		if found && strings.IndexAny(rest, "{ ") == 0 && !slices.ContainsFunc(labels, lacks) {
			sum += Must(strconv.ParseFloat(strings.TrimSpace(rest[strings.LastIndexByte(rest, ' '):]), 64))
		}
	}
	return sum
}
