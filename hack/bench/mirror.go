package main

import (
	"context"
	"fmt"
	"net/http"
	"syscall"
	"time"

	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/test/rig"
)

// benchLoad times a redirector and nginx from their start until they answer, and then has the redirector serve.
func benchLoad(r *rig.Rig) {
	large := newTable(r, 1_000_000)
	nginx := newNginx(r, large).write()
	var seconds, memory [2]series
	for range min(*rounds, 5) {
		for i, start := range []func() server{func() server { return redirectorFor(r, large) }, nginx.start} {
			started := time.Now()
			s := start()
			seconds[i].add(time.Since(started).Seconds())
			large.verify(s.addr)
			memory[i].add(peakMiB(s.process))
			s.process.Kill()
		}
	}
	compare("1,000,000 links: ready after, s", seconds[0], "nginx", seconds[1])
	compare("1,000,000 links: peak memory when ready, MiB", memory[0], "nginx", memory[1])

	small := newTable(r, 100_000)
	million := &trial{server: redirectorFor(r, large), workload: newWorkload(r, "million", large.codes)}
	tenth := &trial{server: redirectorFor(r, small), workload: newWorkload(r, "spread", small.codes)}
	takeTurns(million, tenth)
	million.compare("1,000,000 links", "100,000", tenth)
	show("1,000,000 links: peak memory under that load, MiB", series{peakMiB(million.process)})
}

// timeReloads times nginx from the signal until it serves one changed line among many.
func timeReloads(r *rig.Rig, links, times int) (seconds series) {
	nginx := newNginx(r, &table{codes: newCodes(links)})
	nginx.master = "on"
	server := nginx.write().start()
	defer server.process.Stop()
	for i := range times {
		target := fmt.Sprint("https://example.org/edited/", i)
		nginx.further = fmt.Sprintf("    /changed %q;\n", target)
		nginx.write()
		started := time.Now()
		server.process.Signal(syscall.SIGHUP)
		rig.Await("the reload", func() error {
			reply, err := rig.Send(nginx.addr, rig.Request{Target: "/changed"})
			if err == nil && reply.Location != target {
				return fmt.Errorf("it leads to %q", reply.Location)
			}
			return err
		})
		seconds.add(time.Since(started).Seconds())
	}
	return seconds
}

// benchPropagation times new links from before their write until a redirector under full load serves them.
func benchPropagation(r *rig.Rig) {
	t := newTable(r, 100_000)
	redirector := startRedirector(r, t.redis)
	load := newWorkload(r, "spread", t.codes)
	fresh := newCodes(200_000)[100_000:]
	var median, p99 series
	for range *rounds {
		done := make(chan wrkResult, 1)
		go func() { done <- load.run(redirector.Addr, *duration) }()
		var delays series
		for ; len(done) == 0; time.Sleep(5 * time.Millisecond) {
			started := time.Now()
			code := fresh[len(fresh)-1]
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
