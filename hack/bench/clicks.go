package main

import (
	"fmt"
	"strconv"
	"time"

	"shortlink.dev/shortlink/test/rig"
)

// benchClicks adds a manager, which takes the links for orphans and counts their clicks like any others.
func benchClicks(r *rig.Rig) {
	t := newTable(r, 100_000)
	cluster := r.StartCluster()
	manager := r.StartManager(cluster, t.redis.URL(), "--owner-id", owner)
	awaitRepairs(manager, 1)
	pin(manager.Process, clientCore)
	redirector := startRedirector(r, t.redis)
	load := newWorkload(r, "spread", t.codes)
	var redirectorCPU, redisCPU, managerCPU series
	for range min(*rounds, 3) {
		const lasting = 35 * time.Second // Each round has a checkpoint.
		before := []time.Duration{cpuTime(redirector.Process), cpuTime(t.redis.Process), cpuTime(manager.Process)}
		load.run(redirector.Addr, lasting)
		redirectorCPU.add(float64(cpuTime(redirector.Process)-before[0]) / float64(lasting))
		redisCPU.add(float64(cpuTime(t.redis.Process)-before[1]) / float64(lasting))
		managerCPU.add(float64(cpuTime(manager.Process)-before[2]) / float64(lasting))
	}
	if tallies := t.redis.Do("HLEN", "{shortlink}:tallies"); tallies != strconv.Itoa(len(t.codes)) {
		panic(fmt.Sprintf("the manager has saved the clicks of %s links", tallies))
	}
	compare("full load over 100,000 links: Redis's cores", redisCPU, "redirector", redirectorCPU)
	compare("full load over 100,000 links: the manager's cores", managerCPU, "redirector", redirectorCPU)
	show("Redis: peak memory, MiB", series{peakMiB(t.redis.Process)})
}
