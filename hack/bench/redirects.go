package main

import (
	"regexp"
	"slices"
	"strconv"
	"time"

	"shortlink.dev/shortlink/test/rig"
)

type server struct {
	process *rig.Process
	addr    string
	table   *table
	// counts is true of a redirector.
	counts bool
}

func redirectorFor(r *rig.Rig, t *table) server {
	redirector := startRedirector(r, t.redis)
	return server{process: redirector.Process, addr: redirector.Addr, table: t, counts: true}
}

// startServer starts a baseline on the server's core.
func startServer(r *rig.Rig, addr string, t *table, command ...string) server {
	process := r.Start("taskset", append([]string{"-c", serverCore}, command...)...)
	rig.Await(command[0], func() error {
		_, err := rig.Send(addr, rig.Request{Target: "/"})
		return err
	})
	return server{process: process, addr: addr, table: t}
}

// trial is one server under one workload.
type trial struct {
	server
	workload
	rate, cpu, p99, redisCalls series
}

func (t *trial) round(lasting time.Duration) {
	cpu, calls := cpuTime(t.process), redisCalls(t.table.redis)
	result := t.run(t.addr, lasting)
	t.redisCalls.add((redisCalls(t.table.redis) - calls) / lasting.Seconds())
	// The last flush belongs to this round's CPU, and must not slow down the next.
	if t.counts && !t.misses {
		t.table.takeClicks(result.requests)
	}
	t.rate.add(result.rate)
	t.p99.add(milliseconds(result.p99))
	t.cpu.add(float64((cpuTime(t.process) - cpu).Microseconds()) / float64(result.requests))
	t.table.verify(t.addr)
}

var callsPattern = regexp.MustCompile(`total_commands_processed:(\d+)`)

func redisCalls(redis *rig.Redis) float64 {
	return rig.Must(strconv.ParseFloat(callsPattern.FindStringSubmatch(redis.Do("INFO", "stats"))[1], 64))
}

func benchRedirects(r *rig.Rig) {
	small, large := newTable(r, 100_000), newTable(r, 1_000_000)
	nginx, ours, oursLarge := startNginx(r, small), redirectorFor(r, small), redirectorFor(r, large)
	unknown := newWorkload(r, "unknown", newCodes(200_000)[100_000:])
	unknown.misses = true
	names := []string{"100,000 links", "unknown codes", "one hot link"}
	var trials []*trial
	for _, w := range []workload{newWorkload(r, "spread", small.codes), unknown, newWorkload(r, "hot", small.codes[:1])} {
		trials = append(trials, &trial{server: nginx, workload: w}, &trial{server: ours, workload: w})
	}
	million := &trial{server: oursLarge, workload: newWorkload(r, "million", large.codes)}
	floor := &trial{server: startFloor(r, small), workload: trials[4].workload}
	order := slices.Concat(trials[:2], []*trial{million}, trials[2:], []*trial{floor})
	for range *rounds {
		for _, t := range order {
			t.round(*duration)
		}
		slices.Reverse(order)
	}

	for i, name := range names {
		baseline, t := trials[2*i], trials[2*i+1]
		compare(name+": answers a second", t.rate, "nginx", baseline.rate)
		compare(name+": CPU an answer, µs", t.cpu, "nginx", baseline.cpu)
		compare(name+": p99, ms", t.p99, "nginx", baseline.p99)
		show(name+": Redis commands a second", t.redisCalls)
	}
	compare("bare fasthttp, one answer: answers a second", floor.rate, "nginx", trials[4].rate)
	compare("bare fasthttp, one answer: CPU an answer, µs", floor.cpu, "nginx", trials[4].cpu)
	compare("bare fasthttp, one answer: p99, ms", floor.p99, "nginx", trials[4].p99)
	compare("1,000,000 links: answers a second", million.rate, "100,000", trials[1].rate)
	compare("1,000,000 links: CPU an answer, µs", million.cpu, "100,000", trials[1].cpu)
	compare("1,000,000 links: p99, ms", million.p99, "100,000", trials[1].p99)
	compare("100,000 links: peak memory, MiB", series{peakMiB(ours.process)}, "nginx", series{peakMiB(nginx.process)})
	compare("1,000,000 links: peak memory, MiB", series{peakMiB(oursLarge.process)}, "100,000", series{peakMiB(ours.process)})
}
