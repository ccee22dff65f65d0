package main

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

const apiClients = 16

// createLinks creates the links from first up to end, and hands each to then.
func createLinks(cluster *rig.Cluster, first, end int, then func(*v1alpha1.ShortLink)) {
	createAll(end-first, func(i int) {
		then(cluster.Create("default", fmt.Sprintf("link-%07d", first+i), v1alpha1.ShortLinkSpec{URL: v1alpha1.URL(targetOf(first + i))}))
	})
}

// createAll shares a number of calls among the clients.
func createAll(count int, create func(i int)) {
	var clients sync.WaitGroup
	for offset := range apiClients {
		clients.Go(func() {
			for i := offset; i < count; i += apiClients {
				create(i)
			}
		})
	}
	clients.Wait()
}

func awaitMetric(manager *rig.Manager, want int, name string, labels ...string) {
	rig.Await(name, func() error {
		time.Sleep(100 * time.Millisecond) // A scrape counts every link.
		reply, err := rig.Send(manager.MetricsAddr, rig.Request{Target: "/metrics"})
		if got := rig.Metrics(reply.Body).Sum(name, labels...); err == nil && got < float64(want) {
			return fmt.Errorf("it is %v, not %d", got, want)
		}
		return err
	})
}

func awaitRepairs(manager *rig.Manager, count int) {
	awaitMetric(manager, count, "shortlink_manager_repairs_total")
}

func publishLinks(cluster *rig.Cluster, manager *rig.Manager, first, end int) {
	createLinks(cluster, first, end, func(*v1alpha1.ShortLink) {})
	awaitMetric(manager, end, "shortlink_manager_links", `state="ready"`)
}

// benchCreates gives each side a new cluster in each round.
func benchCreates(*rig.Rig) {
	var bare, managed, tenth series
	timed := func(seconds *series, prepare func(*rig.Rig, *rig.Cluster) func()) {
		runPart(func(r *rig.Rig) {
			work := prepare(r, r.StartCluster())
			started := time.Now()
			work()
			seconds.add(time.Since(started).Seconds())
		})
	}
	withManager := func(links int) func(*rig.Rig, *rig.Cluster) func() {
		return func(r *rig.Rig, cluster *rig.Cluster) func() {
			redis := r.StartRedis()
			manager := r.StartManager(cluster, redis.URL())
			for range 2 {
				r.StartRedirector(redis.URL()).AwaitReady()
			}
			cluster.Publish("default", "first", v1alpha1.ShortLinkSpec{URL: "https://example.org/"})
			return func() { publishLinks(cluster, manager, 1, links+1) }
		}
	}
	for range min(*rounds, 5) {
		timed(&bare, func(_ *rig.Rig, cluster *rig.Cluster) func() {
			createLinks(cluster, 0, 1, markReady(cluster))
			return func() { createLinks(cluster, 1, 5001, markReady(cluster)) }
		})
		timed(&managed, withManager(5000))
		timed(&tenth, withManager(500))
	}
	compare("5,000 links from first create to all Ready, s", managed, "bare client", bare)
	compare("the same against a tenth of the links, s", managed, "500", tenth)
}

// markReady writes the status that the manager would.
func markReady(cluster *rig.Cluster) func(*v1alpha1.ShortLink) {
	return func(l *v1alpha1.ShortLink) {
		patch, code := client.MergeFrom(l.DeepCopy()), l.Name[len("link-"):]
		l.Status = v1alpha1.ShortLinkStatus{Code: code, ShortURL: rig.BaseURL + "/" + code, TargetURL: string(l.Spec.URL), Paths: []string{code}, Domain: "default"}
		l.Status.ObservedGeneration, l.Status.Conditions = 1, []metav1.Condition{{
			Type: v1alpha1.ConditionReady, Status: metav1.ConditionTrue, ObservedGeneration: 1, LastTransitionTime: metav1.Now(),
			Reason: v1alpha1.ReasonPublished, Message: "The link is published.",
		}}
		rig.Check(cluster.Client.Status().Patch(context.Background(), l, patch))
	}
}

type restartFigures struct{ seconds, memory, writes, refill series }

func benchRestart(r *rig.Rig) {
	redis, cluster := r.StartRedis(), r.StartCluster()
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
	writes, started := cluster.StatusWrites(), time.Now()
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
