package main

import (
	"context"
	"net/http"
	"time"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/test/rig"
)

// benchLoad times a redirector from its start until it is ready.
func benchLoad(r *rig.Rig) {
	tables := []*table{newTable(r, 100_000), newTable(r, 1_000_000)}
	var seconds, memory [2]series
	for range *rounds {
		for i, t := range tables {
			started := time.Now()
			redirector := startRedirector(r, t.redis)
			seconds[i].add(time.Since(started).Seconds())
			t.verify(redirector.Addr)
			memory[i].add(peakMiB(redirector.Process))
			redirector.Kill()
		}
	}
	compare("1,000,000 links: ready after, s", seconds[1], "100,000", seconds[0])
	compare("1,000,000 links: peak memory when ready, MiB", memory[1], "100,000", memory[0])
}

// benchPropagation times new links from before their write until a redirector under full load serves them.
func benchPropagation(r *rig.Rig) {
	t := newTable(r, 100_000)
	redirector, load := startRedirector(r, t.redis), newWorkload(r, "spread", t.codes)
	fresh := newCodes(200_000)[100_000:]
	var median, p99 series
	for range *rounds {
		done := make(chan wrkResult, 1)
		go func() { done <- load.run(redirector.Addr, *duration) }()
		var delays series
		for ; len(done) == 0; time.Sleep(5 * time.Millisecond) {
			started, code := time.Now(), fresh[len(fresh)-1]
			fresh = fresh[:len(fresh)-1]
			rig.Check(t.writer.Write(context.Background(), []link.Item{linkItem(len(t.codes)+len(fresh), code)}))
			for redirector.Head(code).Status != http.StatusFound {
				if time.Since(started) > time.Minute {
					panic(code + " is not served")
				}
			}
			delays.add(milliseconds(time.Since(started)))
		}
		median.add(delays.quantile(0.5))
		p99.add(delays.quantile(0.99))
	}
	show("from a write to its being served: median, ms", median)
	show("from a write to its being served: p99, ms", p99)
}
