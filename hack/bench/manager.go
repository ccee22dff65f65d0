package main

import (
	"fmt"
	"sync"
	"time"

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
