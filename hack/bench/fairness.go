package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/translate"
	"shortlink.dev/shortlink/test/rig"
)

const crowdLinks, crowdWaiters = 13_000, 3000

// benchFairness times another team's new links while one namespace keeps the manager busy.
func benchFairness(r *rig.Rig) {
	redis := r.StartRedis()
	cluster := r.StartCluster()
	domain := cluster.CreateDomain("default", v1alpha1.ShortLinkDomainSpec{BaseURL: rig.BaseURL})
	manager := r.StartManager(cluster, redis.URL())
	r.StartRedirector(redis.URL()).AwaitReady()
	publishLinks(cluster, manager, 0, crowdLinks)
	team := cluster.NewNamespace()
	newLinks := func(what string) {
		var seconds series
		for range 10 {
			started := time.Now()
			cluster.Publish(team, fmt.Sprint("link-", started.UnixNano()), v1alpha1.ShortLinkSpec{URL: "https://example.org/"})
			seconds.add(time.Since(started).Seconds())
		}
		show(what+": another team's link, s", seconds)
	}
	newLinks("at rest")

	writes := cluster.StatusWrites()
	patch := client.MergeFrom(domain.DeepCopy())
	domain.Spec.BaseURL = "https://moved.example.com"
	rig.Check(cluster.Client.Patch(context.Background(), domain, patch))
	newLinks("after a baseURL edit over 13,000")
	awaitWrites(cluster, writes+crowdLinks)

	contested := v1alpha1.ShortLinkSpec{URL: "https://example.org/", Slug: "contested"}
	holder := cluster.Publish("default", "holder", contested)
	createAll(crowdWaiters, func(i int) { cluster.Create("default", fmt.Sprint("waiter-", i), contested) })
	awaitMetric(manager, crowdWaiters, "shortlink_manager_links", `state="stalled"`)
	writes = cluster.StatusWrites()
	cluster.Delete(holder)
	newLinks("after a slug is freed for 3,000")
	awaitWrites(cluster, writes+crowdWaiters)

	manager.Stop()
	started := time.Now()
	manager.Start()
	awaitRepairs(manager, 1)
	show("a restart with 16,000, until it publishes, s", series{time.Since(started).Seconds()})
	newLinks("after that restart")
}

func awaitWrites(cluster *rig.Cluster, count int) {
	for cluster.StatusWrites() < count {
		time.Sleep(time.Second)
	}
}

// benchPausedRedirector creates links while one of two redirectors runs for only a tenth of a second at a time.
func benchPausedRedirector(r *rig.Rig) {
	const links = 2000
	redis := r.StartRedis()
	cluster := r.StartCluster()
	manager := r.StartManager(cluster, redis.URL())
	r.StartRedirector(redis.URL()).AwaitReady()
	slow := r.StartRedirector(redis.URL()).AwaitReady()
	made := 0
	rate := func() float64 {
		started := time.Now()
		publishLinks(cluster, manager, made, made+links)
		made += links
		return links / time.Since(started).Seconds()
	}
	var healthy, paused series
	for range min(*rounds, 3) {
		healthy.add(rate())
		ctx, stop := context.WithCancel(context.Background())
		var pausing sync.WaitGroup
		pausing.Go(func() {
			for ctx.Err() == nil {
				slow.Signal(syscall.SIGSTOP)
				time.Sleep(1200 * time.Millisecond)
				slow.Signal(syscall.SIGCONT)
				time.Sleep(100 * time.Millisecond)
			}
		})
		paused.add(rate())
		stop()
		pausing.Wait()
	}
	compare("one redirector paused 1.2 s at a time: links a second", paused, "without", healthy)
}

// benchLargeLinks publishes links that are as large as the limit allows.
func benchLargeLinks(r *rig.Rig) {
	redis := r.StartRedis()
	cluster := r.StartCluster()
	manager := r.StartManager(cluster, redis.URL())
	r.StartRedirector(redis.URL()).AwaitReady()
	address := v1alpha1.URL("https://example.org/" + strings.Repeat("字", translate.MaxLinkBytes/21/3-20))
	condition := &v1alpha1.NameValue{Name: "q", Value: strings.Repeat("字", 512)}
	large := v1alpha1.ShortLinkSpec{URL: address, Rules: slices.Repeat([]v1alpha1.Rule{{Match: v1alpha1.Match{Query: condition}, URL: address}}, 20)}
	team := cluster.NewNamespace()
	done := make(chan struct{}, 1)
	go func() {
		createAll(500, func(i int) { cluster.Create("default", fmt.Sprint("large-", i), large) })
		awaitMetric(manager, 500, "shortlink_manager_links", `state="stalled"`)
		done <- struct{}{}
	}()
	var seconds series
	for len(done) == 0 {
		started := time.Now()
		cluster.Publish(team, fmt.Sprint("link-", len(seconds)), v1alpha1.ShortLinkSpec{URL: "https://example.org/"})
		seconds.add(time.Since(started).Seconds())
	}
	show("beside 500 of the largest links: another team's link, s", seconds)
	show("with them: the manager's peak memory, MiB", series{peakMiB(manager.Process)})
}
