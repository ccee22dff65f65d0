package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/durable"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/test/rig"
)

func benchMillion(r *rig.Rig) {
	in := installForSets(r)
	imported, applied, served := in.moveIn(1_000_000)
	show("1,000,000 rows: imported after, s", series{imported})
	show("applied after, s", series{applied})
	show("all served after, s", series{served})
	show("the API server's CPU for that, s", series{in.cluster.Metrics().Sum("process_cpu_seconds_total")})
	show("the manager's CPU, s", series{cpuTime(in.manager.Process).Seconds()})
	show("the manager's peak memory, MiB", series{peakMiB(in.manager.Process)})
	show("the redirector's peak memory, MiB", series{peakMiB(in.redirector.Process)})
	show("Redis's peak memory, MiB", series{peakMiB(in.redis.Process)})
	set, statuses, mebibytes := in.storedObjects()
	show("objects in etcd, MiB", series{mebibytes})
	in.timeEdits(set)
	in.timeCommands(1_000_000)

	writes := in.cluster.SetWrites()
	in.manager.Stop()
	in.timeRepair("a restart of the manager", 1, in.manager.Start)
	show("it has read the postponed sets after a further, s", series{secondsUntilIdle(in.manager.Process)})
	show("its peak memory, MiB", series{peakMiB(in.manager.Process)})
	in.timeRepair("a refill of an emptied Redis", 2, func() { in.redis.Do("FLUSHALL", "ASYNC") })
	show("writes to sets in both", series{float64(in.cluster.SetWrites() - writes)})
	show("the manager's peak memory in both, MiB", series{peakMiB(in.manager.Process)})

	in.manager.Stop() // Its audits would slow down the baseline.
	alone, apiServerCPU := in.timeWritesAlone(statuses)
	compare("from the export to served, s", series{served}, "the same writes with no manager", series{alone})
	compare("from the manifests to served, s", series{served - imported}, "the same writes with no manager", series{alone})
	show("the API server's CPU for those writes alone, s", series{apiServerCPU})
}

// timeWritesAlone repeats moveIn's writes in a new cluster where no manager runs. It runs the same kubectl apply, and patches each
// set's status as soon as kubectl has created the set.
func (in *setsInstallation) timeWritesAlone(statuses map[string]v1alpha1.ShortLinkSetStatus) (seconds, apiServerCPU float64) {
	runPart(func(r *rig.Rig) {
		cluster := r.StartCluster()
		apply := cluster.Kubectl("apply", "-o", "name", "-f", in.manifests())
		created := bufio.NewScanner(rig.Must(apply.StdoutPipe()))
		started := time.Now()
		rig.Check(apply.Start())
		var patches errgroup.Group
		patches.SetLimit(apiClients)
		for created.Scan() {
			_, name, _ := strings.Cut(created.Text(), "/")
			patches.Go(func() error {
				set := metadataOf(&v1alpha1.ShortLinkSet{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name}})
				patch := fmt.Appendf(nil, `[{"op": "add", "path": "/status", "value": %s}]`, rig.Must(json.Marshal(statuses[name])))
				return cluster.Client.Status().Patch(context.Background(), set, client.RawPatch(types.JSONPatchType, patch))
			})
		}
		rig.Check(errors.Join(apply.Wait(), patches.Wait()))
		seconds, apiServerCPU = time.Since(started).Seconds(), cluster.Metrics().Sum("process_cpu_seconds_total")
		if written := cluster.SetWrites(); written != len(statuses) {
			panic(fmt.Sprintf("The baseline has written %d of %d statuses.", written, len(statuses)))
		}
	})
	return seconds, apiServerCPU
}

// storedObjects adds up the sets and the manager's ConfigMaps, as they are encoded for etcd, and returns one set and
// every set's status by its name.
func (in *setsInstallation) storedObjects() (last *v1alpha1.ShortLinkSet, statuses map[string]v1alpha1.ShortLinkSetStatus, mebibytes float64) {
	statuses = map[string]v1alpha1.ShortLinkSetStatus{}
	links := rig.Must(linkclient.NewClient(in.cluster.Config))
	bytes := 0
	for set, err := range links.Sets(context.Background(), metav1.NamespaceAll) {
		last = rig.Must(set, err)
		statuses[set.Name] = set.Status
		bytes += len(rig.Must(json.Marshal(set)))
	}
	for page, err := range durable.ListPages(context.Background(), links, metav1.NamespaceDefault) {
		bytes += rig.Must(page, err).Size()
	}
	return last, statuses, float64(bytes) / (1 << 20)
}

func (in *setsInstallation) timeEdits(set *v1alpha1.ShortLinkSet) {
	var writes, edits, links, changes series
	team := in.cluster.NewNamespace()
	for i := range 11 {
		target := fmt.Sprint("https://example.org/edited/", i)
		started := time.Now()
		patch := fmt.Appendf(nil, `[{"op": "replace", "path": "/spec/links/0/url", "value": %q}]`, target)
		rig.Check(in.cluster.Client.Patch(context.Background(), metadataOf(set), client.RawPatch(types.JSONPatchType, patch)))
		writes.add(time.Since(started).Seconds())
		in.awaitLocation(set.Spec.Links[0].Code, target)
		edits.add(time.Since(started).Seconds())
		in.cluster.AwaitSet(set, v1alpha1.ReasonPublished) // Writing its status would slow down what follows.

		slug := fmt.Sprint("new-", i)
		started = time.Now()
		l := in.cluster.Create(team, slug, v1alpha1.ShortLinkSpec{URL: v1alpha1.URL(target), Slug: v1alpha1.Path(slug)})
		in.awaitLocation(slug, target)
		links.add(time.Since(started).Seconds())

		in.cluster.AwaitReason(l, v1alpha1.ReasonPublished).Spec.URL += "/changed"
		started = time.Now()
		rig.Check(in.cluster.Client.Update(context.Background(), l))
		in.awaitLocation(slug, string(l.Spec.URL))
		changes.add(time.Since(started).Seconds())
	}
	show("then one edited entry: served after, s", edits)
	show("a new ShortLink in another namespace: served after, s", links)
	reloads := timeReloads(in.Rig, 1_000_000, len(changes))
	compare("nginx reloads one change, s", reloads, "a changed ShortLink", changes)
	compare("nginx reloads one change, s", reloads, "an edited entry", edits)
	compare("nginx reloads one change, s", reloads, "the API server's write of that set alone", writes)
}

// metadataOf stands for a set in a call whose reply is not needed, and would take long to decode.
func metadataOf(set *v1alpha1.ShortLinkSet) *metav1.PartialObjectMetadata {
	metadata := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: set.Namespace, Name: set.Name}}
	metadata.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.KindShortLinkSet))
	return metadata
}

func (in *setsInstallation) awaitLocation(path, target string) {
	for deadline := time.Now().Add(10 * time.Minute); in.redirector.Head(path).Location != target; time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			panic("/" + path + " is never served.")
		}
	}
}

// timeRepair times a loss until a link that is made after it is served.
func (in *setsInstallation) timeRepair(what string, round int, lose func()) {
	started := time.Now()
	slug := fmt.Sprint("after-repair-", round)
	lose()
	in.cluster.Create(in.cluster.NewNamespace(), slug, v1alpha1.ShortLinkSpec{URL: "https://example.org/", Slug: v1alpha1.Path(slug)})
	in.awaitLocation(slug, "https://example.org/")
	show(what+": a new link is served after, s", series{time.Since(started).Seconds()})
	time.Sleep(3 * time.Second) // For any write that is still to come.
}
