package controllers

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	"pgregory.net/rapid"
	ctrl "sigs.k8s.io/controller-runtime"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/paths"
	"shortlink.dev/shortlink/internal/store"
	"shortlink.dev/shortlink/test/rig"
)

// Few names and paths, so that they meet often.
var (
	modelIDs   = []link.ID{"default/a", "default/b", "default/c", "kube-public/a", "kube-public/b"}
	modelSlugs = []v1alpha1.Path{"", "wiki", "WIKI", "docs"}
	modelPins  = []v1alpha1.Path{"", "", "", "", "Pin", "pin"}
	modelKeys  = []string{"{model}:table", "{model}:changes", "{model}:sequence:default"}
)

// model drives the real reconciler, syncer, API server and Redis, and checks the promises after each step.
type model struct {
	cluster *rig.Cluster
	redis   *rig.Redis
	store   *store.Store

	links  *linkReconciler
	syncer *syncer
	stop   func()

	// objects are the links as they stood after the last step.
	objects map[link.ID]*v1alpha1.ShortLink
	// lastHolder has who last held each path, for as long as anything could remember that.
	lastHolder map[paths.Path]link.ID
	// generated has the first owner of each generated code, for ever.
	generated map[string]link.ID
	edits     int
}

func TestPromisesHoldThroughAnyHistory(t *testing.T) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "8", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			rig.Check(f.Value.Set(value))
		}
	}
	parts := rig.New("")
	defer parts.Close()
	redis, cluster := parts.StartRedis(), parts.StartCluster()
	table := rig.Must(store.Open(redis.URL(), "model"))
	defer func() { _ = table.Close() }()

	rapid.Check(t, func(t *rapid.T) {
		redis.Do("FLUSHALL")
		m := &model{
			cluster: cluster, redis: redis, store: table, stop: func() {},
			objects: map[link.ID]*v1alpha1.ShortLink{}, lastHolder: map[paths.Path]link.ID{}, generated: map[string]link.ID{},
		}
		defer func() {
			m.stop()
			for _, l := range cluster.Links("") {
				cluster.Delete(&l)
			}
		}()
		m.restart(t)
		t.Repeat(map[string]func(*rapid.T){
			"apply": m.apply, "apply again": m.apply, "apply once more": m.apply, "delete": m.delete,
			"flush": m.flush, "back up": m.backUp, "rewind": m.rewind, "restart": m.restart,
			"crash, losing data": m.crash, "": m.check,
		})
	})
}

func (m *model) apply(t *rapid.T) {
	id := rapid.SampledFrom(modelIDs).Draw(t, "link")
	m.edits++
	spec := v1alpha1.ShortLinkSpec{
		URL:  v1alpha1.URL(fmt.Sprint("https://example.org/", m.edits)),
		Slug: rapid.SampledFrom(modelSlugs).Draw(t, "slug"), Code: rapid.SampledFrom(modelPins).Draw(t, "pin"),
	}
	if object := m.objects[id]; object != nil {
		m.cluster.Edit(object.DeepCopy(), func(s *v1alpha1.ShortLinkSpec) { *s = spec })
		return
	}
	namespace, name := id.Split()
	m.cluster.Create(namespace, name, spec)
}

func (m *model) delete(t *rapid.T) {
	if object := m.objects[rapid.SampledFrom(modelIDs).Draw(t, "link")]; object != nil {
		m.cluster.Delete(object)
	}
}

func (m *model) flush(*rapid.T) { m.redis.Do(append([]string{"DEL"}, modelKeys...)...) }

func (m *model) backUp(*rapid.T) { m.copyKeys("", ":backup") }
func (m *model) rewind(*rapid.T) { m.copyKeys(":backup", "") }

func (m *model) copyKeys(from, to string) {
	const script = `for i = 3, #ARGV do redis.call('DEL', ARGV[i] .. ARGV[2]); redis.call('COPY', ARGV[i] .. ARGV[1], ARGV[i] .. ARGV[2]) end`
	m.redis.Do(append([]string{"EVAL", script, "0", from, to}, modelKeys...)...)
}

// crash loses the manager and some of Redis together, and with them the memory of retired paths.
func (m *model) crash(t *rapid.T) {
	m.stop()
	if rapid.Bool().Draw(t, "rewind") {
		m.rewind(t)
	} else {
		m.flush(t)
	}
	m.delete(t)
	m.lastHolder = nil
	m.restart(t)
}

func (m *model) restart(*rapid.T) {
	m.stop()
	wall, api, base := clock.RealClock{}, m.cluster.Client, rig.Must(link.ParseBaseURL(rig.BaseURL))
	publisher := newPublisher(func(link.ID) {})
	keeper := &keeper{reader: api, writer: api, clock: wall, name: types.NamespacedName{Namespace: "default", Name: stateSecretName}}
	m.links = &linkReconciler{
		client: api, uncached: api, events: &events.FakeRecorder{}, publisher: publisher, clock: wall,
		sequence: &sequence{store: m.store, keeper: keeper, clock: wall, last: map[string]uint64{}},
	}
	m.syncer = &syncer{
		store: m.store, keeper: keeper, publisher: publisher, clock: wall, log: logr.Discard(),
		loader: &loader{reader: api, store: m.store, base: &base, clock: wall},
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { rig.Check(m.syncer.Start(ctx)) })
	m.stop = func() {
		cancel()
		running.Wait()
	}
}

// settle reconciles every link twice, since the second may get what the first round freed.
func (m *model) settle() map[link.ID]*v1alpha1.ShortLink {
	for _, id := range slices.Concat(modelIDs, modelIDs) {
		namespace, name := id.Split()
		rig.Must(m.links.Reconcile(context.Background(), ctrl.Request{NamespacedName: types.NamespacedName{Namespace: namespace, Name: name}}))
	}
	objects := map[link.ID]*v1alpha1.ShortLink{}
	for _, l := range m.cluster.Links("") {
		objects[link.NewID(l.Namespace, l.Name)] = &l
	}
	return objects
}

// published returns the records in Redis, once the syncer has made up for any loss.
func (m *model) published() map[link.ID]*link.Record {
	stored := snapshot{}
	rig.Await("Redis to equal the ledger", func() error {
		clear(stored)
		rig.Check(m.store.Scan(context.Background(), stored.Put))
		if missing, _ := m.links.publisher.difference(maps.Clone(stored)); len(missing.items) > 0 {
			return fmt.Errorf("it lacks %v", missing.items)
		}
		return nil
	})
	records := map[link.ID]*link.Record{}
	for key, data := range stored {
		if key.Kind == store.KindLink {
			records[link.ID(key.Name)] = rig.Must(link.DecodeRecord(data))
		}
	}
	return records
}

func (m *model) check(t *rapid.T) {
	objects, records := m.settle(), m.published()
	holders, live := map[paths.Path]link.ID{}, map[paths.Path]bool{}
	for id, record := range records {
		if record.Deleted() != (objects[id] == nil) {
			t.Fatalf("%s has the record %+v and the object %v", id, record, objects[id])
		}
		for held := range record.Holdings() {
			path := paths.Path{Text: held.Key(), Exact: held.Exact}
			if other, taken := holders[path]; taken {
				t.Fatalf("%s and %s both have %v", id, other, path)
			}
			holders[path], live[path] = id, !held.Retired()
		}
	}
	for path, last := range m.lastHolder {
		if holders[path].Namespace() != last.Namespace() {
			t.Fatalf("%v went from %s to %q", path, last, holders[path])
		}
	}
	for id, object := range objects {
		m.checkLink(t, id, object, records[id])
		for _, path := range []paths.Path{paths.Code(string(object.Spec.Code)), paths.Slug(paths.Fold(string(object.Spec.Slug)))} {
			if holder := holders[path]; path.Text != "" && !live[path] && (holder == "" || holder.Namespace() == object.Namespace) {
				t.Fatalf("%s did not get %v, which is free", id, path)
			}
		}
	}
	m.objects, m.lastHolder = objects, holders
}

func (m *model) checkLink(t *rapid.T, id link.ID, object *v1alpha1.ShortLink, record *link.Record) {
	spec, status := object.Spec, object.Status
	held := slices.DeleteFunc(append([]string{record.Code}, record.Slugs...), func(path string) bool { return path == "" })
	if record.Route.URL != string(spec.URL) || !slices.Equal(held, status.Paths) {
		t.Fatalf("%s has the status %+v but the record %+v", id, status, record)
	}
	whole := (spec.Slug == "" || len(record.Slugs) == 1) && (spec.Code == "" || record.Code == string(spec.Code))
	if ready := linkclient.Ready(object); whole != (ready.Reason == v1alpha1.ReasonPublished) {
		t.Fatalf("%s asks for %+v and holds %q, yet is %s", id, spec, held, ready.Reason)
	}
	if len(status.Code) == 7 {
		if first, seen := m.generated[status.Code]; seen && first != id {
			t.Fatalf("the code %s went from %s to %s", status.Code, first, id)
		}
		m.generated[status.Code] = id
	}
	before := m.objects[id]
	if before == nil {
		return
	}
	if old := before.Status.Code; old != "" && record.Code != old && (spec.Code == "" || record.Code != string(spec.Code)) {
		t.Fatalf("the code of %s changed from %s to %q", id, old, record.Code)
	}
	if slices.Contains(before.Status.Paths, string(spec.Slug)) && len(record.Slugs) == 0 {
		t.Fatalf("%s lost the slug %s", id, spec.Slug)
	}
}
