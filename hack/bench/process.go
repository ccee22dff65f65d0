package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"shortlink.dev/shortlink/test/rig"
)

// The server under test has one core to itself. wrk and Redis share the other.
const serverCore, clientCore = "0", "1"

func pin(p *rig.Process, core string) {
	rig.Run(exec.Command("taskset", "--all-tasks", "-pc", core, strconv.Itoa(p.PID())))
}

// startRedirector pins it from its start, so that Go sees one core.
func startRedirector(r *rig.Rig, redis *rig.Redis, flags ...string) *rig.Redirector {
	r.Launcher = []string{"taskset", "-c", serverCore}
	defer func() { r.Launcher = nil }()
	return r.StartRedirector(redis.URL(), append([]string{"--country-header=CF-IPCountry"}, flags...)...).AwaitReady()
}

// cpuTime adds up a process's threads, in user and kernel mode.
func cpuTime(p *rig.Process) (total time.Duration) {
	for _, file := range rig.Must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p.PID()))) {
		var ran time.Duration
		if data, err := os.ReadFile(file); err == nil {
			rig.Must(fmt.Sscan(string(data), &ran))
		}
		total += ran
	}
	return total
}

var peakPattern = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakMiB is the most that a process has ever had resident.
func peakMiB(p *rig.Process) float64 {
	status := rig.Must(os.ReadFile(fmt.Sprintf("/proc/%d/status", p.PID())))
	return rig.Must(strconv.ParseFloat(string(peakPattern.FindSubmatch(status)[1]), 64)) / 1024
}

// secondsUntilIdle waits until a process uses less than a twentieth of a core, and returns how long it was busy.
func secondsUntilIdle(p *rig.Process) float64 {
	const interval = 2 * time.Second
	for started := time.Now(); ; {
		busy, before := time.Since(started), cpuTime(p)
		time.Sleep(interval)
		if cpuTime(p)-before < interval/20 {
			return busy.Seconds()
		}
	}
}
