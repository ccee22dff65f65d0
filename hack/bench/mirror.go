package main

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"shortlink.dev/shortlink/test/rig"
)

// benchLoad times a redirector and nginx from their start until they answer, and then has the redirector serve.
func benchLoad(r *rig.Rig) {
	large := newTable(r, 1_000_000)
	nginx := newNginx(r, large).write()
	file := filepath.Join(r.Dir, "snapshot")
	// The peer writes the file as it stops.
	peer := r.StartRedirector(large.redis.URL(), rig.SharedKeyFlag, "--snapshot-file", file).AwaitReady()
	peer.Stop()
	peer = r.StartRedirector(large.redis.URL(), rig.SharedKeyFlag).AwaitReady()
	pin(peer.Process, clientCore)
	show("1,000,000 links: the snapshot, MiB", series{float64(rig.Must(os.Stat(file)).Size()) / (1 << 20)})
	sources := []string{"Redis", "a file", "a peer"}
	var seconds, memory [4]series
	for range min(*rounds, 5) {
		for i, start := range []func() server{
			func() server { return redirectorFor(r, large) },
			func() server { return redirectorFor(r, large, rig.SharedKeyFlag, "--snapshot-file", file) },
			func() server { return redirectorFor(r, large, rig.SharedKeyFlag, "--peers", peer.AdminAddr) },
			nginx.start,
		} {
			started := time.Now()
			s := start()
			seconds[i].add(time.Since(started).Seconds())
			large.verify(s.addr)
			memory[i].add(peakMiB(s.process))
			s.process.Kill()
		}
	}
	for i, source := range sources {
		compare("1,000,000 links from "+source+": ready after, s", seconds[i], "nginx", seconds[len(sources)])
		compare("1,000,000 links from "+source+": peak memory when ready, MiB", memory[i], "nginx", memory[len(sources)])
	}
	peer.Kill()

	small := newTable(r, 100_000)
	million := &trial{server: redirectorFor(r, large, rig.SharedKeyFlag, "--snapshot-file", file), workload: newWorkload(r, "million", large.codes)}
	tenth := &trial{server: redirectorFor(r, small), workload: newWorkload(r, "spread", small.codes)}
	takeTurns(million, tenth)
	million.compare("1,000,000 links", "100,000", tenth)
	nginxMemory := series{memory[len(sources)].quantile(0.5)}
	compare("1,000,000 links from a file: peak memory under that load, MiB", series{peakMiB(million.process)}, "nginx when ready", nginxMemory)
	million.process.Kill()
	million.server = redirectorFor(r, large)
	takeTurns(million)
	compare("1,000,000 links from Redis: peak memory under that load, MiB", series{peakMiB(million.process)}, "nginx when ready", nginxMemory)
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
			code := fresh[len(fresh)-1]
			fresh = fresh[:len(fresh)-1]
			delays.add(milliseconds(t.timeUntilServed(redirector, len(t.codes)+len(fresh), code)))
		}
		median.add(delays.quantile(0.5))
		p99.add(delays.quantile(0.99))
	}
	show("from a write to its being served: median, ms", median)
	show("from a write to its being served: p99, ms", p99)
}
