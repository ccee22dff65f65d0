package main

import (
	"context"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

const createdLinks = 5000

// createFigures are those of one way to make links Ready.
type createFigures struct{ seconds, apiServerCPU, productCPU series }

// benchCreates gives each side a new cluster in each round, and has the sides take turns to go first.
func benchCreates(*rig.Rig) {
	var bare, watching, managed, tenth createFigures
	sides := []func(*rig.Rig){
		bare.withBareClient,
		watching.withWatchingClient,
		func(r *rig.Rig) { managed.withManager(r, createdLinks) },
		func(r *rig.Rig) { tenth.withManager(r, createdLinks/10) },
	}
	for range *rounds {
		for _, side := range sides {
			runPart(side)
		}
		slices.Reverse(sides)
	}
	compare("5,000 links from first create to all Ready, s", managed.seconds, "bare client", bare.seconds)
	compare("a bare client that also watches, as an operator must, s", watching.seconds, "one that does not", bare.seconds)
	compare("the API server's CPU for that, s", managed.apiServerCPU, "bare client", bare.apiServerCPU)
	show("that of the manager, Redis and the redirectors, s", managed.productCPU)
	compare("5,000 links against a tenth of them, s", managed.seconds, "500", tenth.seconds)
}

func (f *createFigures) measure(cluster *rig.Cluster, product []*rig.Process, work func()) {
	cpuSeconds := func() (apiServer, ours float64) {
		for _, process := range product {
			ours += cpuTime(process).Seconds()
		}
		return cluster.Metrics().Sum("process_cpu_seconds_total"), ours
	}
	apiServerBefore, oursBefore := cpuSeconds()
	started := time.Now()
	work()
	f.seconds.add(time.Since(started).Seconds())
	apiServer, ours := cpuSeconds()
	f.apiServerCPU.add(apiServer - apiServerBefore)
	f.productCPU.add(ours - oursBefore)
}

func (f *createFigures) withBareClient(r *rig.Rig) {
	cluster := r.StartCluster()
	createLinks(cluster, 0, 1, markReady(cluster))
	f.measure(cluster, nil, func() { createLinks(cluster, 1, createdLinks+1, markReady(cluster)) })
}

func (f *createFigures) withWatchingClient(r *rig.Rig) {
	cluster := r.StartCluster()
	createLinks(cluster, 0, 1, markReady(cluster))
	changes := rig.Must(cluster.Client.Watch(context.Background(), &v1alpha1.ShortLinkList{}))
	defer changes.Stop()
	f.measure(cluster, nil, func() {
		var creating sync.WaitGroup
		defer creating.Wait()
		creating.Go(func() { createLinks(cluster, 1, createdLinks+1, markReady(cluster)) })
		for ready := 0; ready < createdLinks; {
			if change := <-changes.ResultChan(); change.Type == watch.Modified {
				ready++
			} else if change.Type != watch.Added {
				panic("The watch has ended.")
			}
		}
	})
}

func (f *createFigures) withManager(r *rig.Rig, links int) {
	cluster := r.StartCluster()
	redis := r.StartRedis()
	manager := r.StartManager(cluster, redis.URL())
	product := []*rig.Process{manager.Process, redis.Process}
	for range 2 {
		product = append(product, r.StartRedirector(redis.URL()).AwaitReady().Process)
	}
	cluster.Publish("default", "first", v1alpha1.ShortLinkSpec{URL: "https://example.org/"})
	f.measure(cluster, product, func() { publishLinks(cluster, manager, 1, links+1) })
}

// markReady writes the status that the manager would.
func markReady(cluster *rig.Cluster) func(*v1alpha1.ShortLink) {
	return func(l *v1alpha1.ShortLink) {
		patch := client.MergeFrom(l.DeepCopy())
		code := l.Name[len("link-"):]
		l.Status = v1alpha1.ShortLinkStatus{
			Code:      code,
			ShortURL:  rig.BaseURL + "/" + code,
			TargetURL: string(l.Spec.URL),
			Paths:     []string{code},
			Domain:    "default",
		}
		l.Status.ObservedGeneration = 1
		l.Status.Conditions = []metav1.Condition{{
			Type:               v1alpha1.ConditionReady,
			Status:             metav1.ConditionTrue,
			ObservedGeneration: 1,
			LastTransitionTime: metav1.Now(),
			Reason:             v1alpha1.ReasonPublished,
			Message:            "The link is published.",
		}}
		rig.Check(cluster.Client.Status().Patch(context.Background(), l, patch))
	}
}
