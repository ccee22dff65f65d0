package translate

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"time"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/model"
)

type (
	linkSpec   = v1alpha1.ShortLinkSpec
	domainSpec = v1alpha1.ShortLinkDomainSpec
)

var flagBase, _ = link.ParseBaseURL("https://s.example.com")

// world is a cluster and its manager's ledger, with none of the servers between them.
type world struct {
	links   map[link.ID]*v1alpha1.ShortLink
	sets    map[link.ID]*v1alpha1.ShortLinkSet
	specs   map[string]domainSpec
	claims  *ledger.Ledger
	domains *Domains
	origin  string
	now     time.Time
	// draw returns a candidate for a generated code.
	draw func() string
	// afterChange is called whenever the ledger may have changed.
	afterChange func()
	// publish is given each change to the ledger, as the manager could send it to Redis.
	publish func(keys []link.Key)
	// random orders the reconciles; by name, if it is nil.
	random *rand.Rand
}

func newWorld() *world {
	codes := 0
	w := &world{
		links: map[link.ID]*v1alpha1.ShortLink{}, sets: map[link.ID]*v1alpha1.ShortLinkSet{},
		specs: map[string]domainSpec{}, claims: ledger.New("first"), origin: "first",
		now: time.Unix(1_800_000_000, 0), afterChange: func() {}, publish: func([]link.Key) {},
		draw: func() string {
			codes++
			return "g" + link.EncodeCounter(int64(codes))
		},
	}
	w.claims.TrackChanges()
	w.applyDomains()
	return w
}

func (w *world) applyDomains() {
	var objects []v1alpha1.ShortLinkDomain
	for name, spec := range w.specs {
		object := v1alpha1.ShortLinkDomain{Spec: spec}
		object.Name, object.Generation = name, 1
		objects = append(objects, object)
	}
	w.domains = ApplyDomains(w.claims, &flagBase, objects)
}

func (w *world) setDomain(name string, spec domainSpec) {
	spec.BaseURL = cmp.Or(spec.BaseURL, "https://"+name+".example.com")
	w.specs[name] = spec
	w.applyDomains()
	w.settle()
}

func (w *world) deleteDomain(name string) {
	delete(w.specs, name)
	w.applyDomains()
	w.settle()
}

// write changes an object with no reconcile. Its target is https://example.org/ID unless the spec has one.
func (w *world) write(id link.ID, spec linkSpec) {
	if w.links[id] == nil {
		w.links[id] = &v1alpha1.ShortLink{}
		w.links[id].Namespace, w.links[id].Name = id.Split()
		w.now = w.now.Add(time.Second)
		w.links[id].CreationTimestamp.Time = w.now
	}
	spec.URL = cmp.Or(spec.URL, v1alpha1.URL("https://example.org/"+id))
	w.links[id].Spec = spec
	w.links[id].Generation++
}

func (w *world) apply(id link.ID, spec linkSpec) *v1alpha1.ShortLink {
	w.write(id, spec)
	w.reconcile(id)
	w.settle()
	return w.links[id]
}

func (w *world) remove(id link.ID) {
	delete(w.links, id)
	w.claims.Retire(id, w.now)
	w.passOnChanges()
	w.settle()
}

// enter is a reconcile up to the status write.
func (w *world) enter(id link.ID) (outcome Outcome, changed bool) {
	l := Link{Link: model.FromShortLink(w.links[id])}
	for outcome = w.domains.Apply(w.claims, l, w.now); outcome.NeedsCodeFrom != nil; outcome = w.domains.Apply(w.claims, l, w.now) {
		l.NewCode = w.draw()
	}
	changed = w.passOnChanges()
	return outcome, changed
}

func (w *world) passOnChanges() (changed bool) {
	keys := w.claims.TakeChanges().Keys
	if len(keys) > 0 {
		w.publish(keys)
		w.afterChange()
	}
	return len(keys) > 0
}

func (w *world) reconcile(id link.ID) (changed bool) {
	outcome, changed := w.enter(id)
	outcome.Describe(w.links[id], w.now)
	return changed
}

func (w *world) ids() []link.ID {
	ids := slices.Sorted(maps.Keys(w.links))
	if w.random != nil {
		w.random.Shuffle(len(ids), reflect.Swapper(ids))
	}
	return ids
}

// writeSet changes a set, which is known here by its namespace and name, with no reconcile.
func (w *world) writeSet(id link.ID, spec v1alpha1.ShortLinkSetSpec) {
	if w.sets[id] == nil {
		w.sets[id] = &v1alpha1.ShortLinkSet{}
		w.sets[id].Namespace, w.sets[id].Name = id.Split()
	}
	w.sets[id].Spec = spec
	w.sets[id].Generation++
}

func (w *world) enterSet(object *v1alpha1.ShortLinkSet) *SetOutcome {
	return w.domains.ApplySet(w.claims, Set{Object: object}, w.now, func([]link.ID) {})
}

func (w *world) reconcileSets() (changed bool) {
	for _, id := range slices.Sorted(maps.Keys(w.sets)) {
		// The manager lets others have the ledger between two entries, so each may be published by itself.
		w.domains.ApplySet(w.claims, Set{Object: w.sets[id]}, w.now, func([]link.ID) { changed = w.passOnChanges() || changed }).Describe(w.sets[id])
	}
	for _, set := range w.claims.Sets() {
		name, _ := set.Set()
		for _, member := range w.claims.Members(set) {
			if name == "" {
				w.claims.RetireLoose(member, w.now)
			} else if w.sets[link.NewID(set.Namespace(), name)] == nil && !w.claims.OrphanedIn(member, name) {
				w.claims.LetGo(member, name)
			}
		}
	}
	return w.passOnChanges() || changed
}

// settle reconciles every link and set until nothing changes.
func (w *world) settle() {
	for range 20 {
		changed := false
		for _, id := range w.ids() {
			changed = w.reconcile(id) || changed
		}
		changed = w.reconcileSets() || changed
		if !changed {
			return
		}
	}
	panic("the links never settle")
}

func stored(contents *ledger.Contents, form ledger.Storage) (items []link.Item) {
	for key := range contents.Digests(form) {
		items = append(items, contents.Item(key, form))
	}
	return items
}

func inRedis(contents *ledger.Contents) []link.Item   { return stored(contents, ledger.Published) }
func inArchive(contents *ledger.Contents) []link.Item { return stored(contents, ledger.Archived) }

// restart does what a new leader does, with its sources newest first.
func (w *world) restart(sources ...[]link.Item) {
	w.claims = ledger.New(w.origin)
	w.claims.TrackChanges()
	for _, items := range sources {
		if err := w.claims.Load(slices.Values(items), w.now); err != nil {
			panic(err)
		}
	}
	var objects []*v1alpha1.ShortLink
	for _, id := range w.ids() {
		objects = append(objects, w.links[id])
	}
	Restore(w.claims, objects, w.now)
	var unsettled []*v1alpha1.ShortLinkSet
	for _, id := range slices.Sorted(maps.Keys(w.sets)) {
		settled := RestoreSet(w.claims, w.sets[id], w.now)
		w.applyDomains()
		if settled {
			w.enterSet(w.sets[id])
		} else {
			unsettled = append(unsettled, w.sets[id])
		}
	}
	Remind(w.claims, objects, unsettled, w.now)
	w.applyDomains()
	SortForApply(objects)
	for _, object := range objects {
		l := Link{Link: model.FromShortLink(object)}
		w.domains.Apply(w.claims, l, w.now)
	}
	for _, object := range unsettled {
		w.enterSet(object)
	}
	w.afterChange()
	w.settle()
}
