package main

import (
	"encoding/json"
	"fmt"
	"time"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

type restartFigures struct{ seconds, memory, writes, refill series }

func benchRestart(r *rig.Rig) {
	redis := r.StartRedis()
	cluster := r.StartCluster()
	var figures [2]restartFigures
	made := 0
	for i, links := range []int{2000, 20_000} {
		manager := r.StartManager(cluster, redis.URL())
		publishLinks(cluster, manager, made, links)
		made = links
		manager.Stop()
		for range min(*rounds, 5) {
			figures[i].round(r, cluster, redis, links)
		}
	}
	small, large := figures[0], figures[1]
	compare("20,000 links: restart until all are reconciled, s", large.seconds, "2,000", small.seconds)
	compare("20,000 links: the manager's peak memory, MiB", large.memory, "2,000", small.memory)
	var perLink series
	for i := range large.memory {
		perLink.add((large.memory[i] - small.memory[i]) * 1024 / 18_000)
	}
	show("the manager's peak memory for each further link, KiB", perLink)
	compare("20,000 links: refilling an emptied Redis, s", large.refill, "2,000", small.refill)
	show("20,000 links: writes to links in a restart and a refill", large.writes)
	stored := rig.Must(json.Marshal(cluster.Refresh(rig.NewLink("default", "link-0000000", v1alpha1.ShortLinkSpec{}))))
	show("a link's size as JSON, which etcd keeps, bytes", series{float64(len(stored))})
}

func (f *restartFigures) round(r *rig.Rig, cluster *rig.Cluster, redis *rig.Redis, links int) {
	writes := cluster.StatusWrites()
	started := time.Now()
	manager := r.StartManager(cluster, redis.URL())
	awaitRepairs(manager, 1)
	awaitMetric(manager, links, "controller_runtime_reconcile_total", `controller="shortlink"`)
	f.seconds.add(time.Since(started).Seconds())

	redis.Do("FLUSHALL")
	started = time.Now()
	awaitRepairs(manager, 2)
	f.refill.add(time.Since(started).Seconds())
	if size := redis.Do("HGET", "{shortlink}:table", "size"); size != fmt.Sprint(links+1) {
		panic("Redis was refilled with " + size + " items")
	}
	time.Sleep(3 * time.Second) // Time for a write that should not come.
	f.memory.add(peakMiB(manager.Process))
	manager.Stop()
	f.writes.add(float64(cluster.StatusWrites() - writes))
}
