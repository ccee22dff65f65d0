package main

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/test/rig"
	"shortlink.dev/shortlink/test/rig/oidc"
	"shortlink.dev/shortlink/test/rig/traffic"
)

// benchOverview times the pages that add up 100,000 clicked entries. Most have a few clicks, and one in a thousand has a busy year.
func benchOverview(r *rig.Rig) {
	const sets, entriesPerSet, busyShare = 20, 5000, 1000
	in := installForSets(r)
	random, now := rand.New(rand.NewPCG(4, 0)), link.QuarterOf(time.Now())
	var clicks []link.Clicks
	for set := range sets {
		spec := v1alpha1.ShortLinkSetSpec{Defaults: v1alpha1.EntryOptions{Tags: []v1alpha1.Tag{"all"}}}
		for i := set * entriesPerSet; i < (set+1)*entriesPerSet; i++ {
			spec.Links = append(spec.Links, v1alpha1.Entry{Slug: slugOf(i), URL: targetOf(i)})
			id := link.EntryID("default", link.DefaultDomain, paths.Slug(slugOf(i)))
			if i%busyShare == 0 {
				clicks = append(clicks, traffic.RandomClicks(uint64(i), id, 4, now.Time())...)
			}
			for range 1 + random.IntN(4) {
				at := now - link.Quarter(random.IntN(60*24*link.QuartersPerHour))
				clicks = append(clicks, link.Clicks{
					Link: id, Count: 1, Day: link.DayOf(at.Time()), At: at, Path: slugOf(i), Platform: "Desktop", Country: "FR",
					Referrer: fmt.Sprintf("site-%d.example", random.IntN(1000)),
				})
			}
		}
		in.cluster.AwaitSet(in.cluster.CreateSet("default", fmt.Sprint("set-", set), spec), v1alpha1.ReasonPublished)
	}
	traffic.Send(in.redis, clicks)
	rig.Await("the tallies", func() error {
		if saved := in.redis.Do("HLEN", "{shortlink}:tallies"); saved != fmt.Sprint(sets*entriesPerSet) {
			return fmt.Errorf("only %s are saved", saved)
		}
		return nil
	})
	show("a busy link's statistics, KiB", series{float64(rig.Must(strconv.Atoi(in.redis.Do("HSTRLEN", "{shortlink}:tallies", string(clicks[0].Link))))) / 1024})

	provider := oidc.Start(r, rig.Loopback(rig.FreePort()))
	provider.Add(oidc.Account{Email: "cluster@example.com"})
	in.cluster.Grant("", "shortlink-view", rbacv1.UserKind, "oidc:cluster@example.com")
	console := r.StartConsole(in.cluster, rig.Loopback(rig.FreePort()), in.redis.URL(), provider.Flags()...).AwaitReady()
	show("the console's memory before, MiB", series{peakMiB(console.Process)})
	session := provider.NewSession(console.URL, "cluster@example.com")
	for _, path := range []string{"/overview?by=day", "/tag?name=all"} {
		var times series
		for range 40 {
			started := time.Now()
			if page := session.Open(path); !strings.Contains(page.Body, "100,000 links") || strings.Contains(page.Body, "cannot be read") {
				panic(path + " does not have every link.")
			}
			times.add(milliseconds(time.Since(started)))
		}
		// Each new period is added up afresh.
		var uncached series
		for back := range link.Day(10) {
			started := time.Now()
			session.Open(fmt.Sprint(path, "&from=", link.DayOf(started)-30-back-link.Day(len(path))))
			uncached.add(milliseconds(time.Since(started)))
		}
		show(path+" for a new period, ms", uncached)
		fmt.Printf("%-58s median %.1f, p95 %.1f\n", path+", ms", times.quantile(0.5), times.quantile(0.95))
	}
	show("the console's peak memory, MiB", series{peakMiB(console.Process)})
}
