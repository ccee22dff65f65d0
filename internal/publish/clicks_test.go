package publish

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/model"
	"shortlink.dev/shortlink/internal/stats"
	"shortlink.dev/shortlink/internal/translate"
	"shortlink.dev/shortlink/test/rig"
)

// clickWorld is one namespace's links and sets with their tallies, and none of the servers between them.
type clickWorld struct {
	t      *testing.T
	random *rand.Rand
	steps  []string

	ledger  *ledger.Ledger
	domains *translate.Domains
	tallies *stats.Tallies
	// savedTallies is what Redis has.
	savedTallies map[link.ID]string
	batches      uint64

	links map[string]*v1alpha1.ShortLink
	sets  [2]*v1alpha1.ShortLinkSet
	// pages is what the objects should declare, and the clicks that each should have.
	pages []*page
}

// page is one link as its owner thinks of it, wherever it is declared.
type page struct {
	entry v1alpha1.Entry
	// set is the place of its set, or inShortLink or nowhere.
	set    int
	clicks int64
}

const inShortLink, nowhere = -1, -2

var clickDomains = []v1alpha1.ShortLinkDomain{{
	ObjectMeta: metav1.ObjectMeta{Name: link.DefaultDomain}, Spec: v1alpha1.ShortLinkDomainSpec{BaseURL: rig.BaseURL, CatchAllNamespace: "a"},
}}

// Whatever is moved, renamed, removed and applied again, or lost, each link and entry has just the clicks that it got.
func TestClicksFollowEachLinkThroughAnyHistory(t *testing.T) {
	for seed := range uint64(100) {
		w := &clickWorld{t: t, random: rand.New(rand.NewPCG(seed, 0)), links: map[string]*v1alpha1.ShortLink{}}
		w.log("seed %d", seed)
		for i := range w.sets {
			w.sets[i] = &v1alpha1.ShortLinkSet{ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: fmt.Sprint("set-", i)}}
		}
		for _, entry := range []v1alpha1.Entry{{Slug: "one"}, {Slug: "two", Code: "Two2"}, {Slug: "three"}, {Pattern: "/p/{x}"}, {Pattern: "/p/{x}/y"}, {Pattern: "/{x}.html"}} {
			entry.URL = "https://example.org/"
			w.pages = append(w.pages, &page{entry: entry})
		}
		w.restart(nil)
		w.declare()
		w.settle()
		steps := []func(){w.click, w.click, w.click, w.move, w.move, w.moveAlias, w.toggleCode, w.reapply, w.loseRedisDuringAnEdit, w.restoreFromBackup, w.failOver}
		for range 14 {
			steps[w.random.IntN(len(steps))]()
			w.declare()
			w.settle()
			w.check()
		}
	}
}

func (w *clickWorld) log(format string, args ...any) {
	w.steps = append(w.steps, fmt.Sprintf(format, args...))
}

// somePage returns any page, or one that is no pattern.
func (w *clickWorld) somePage(mayBePattern bool) *page {
	for {
		if p := w.pages[w.random.IntN(len(w.pages))]; mayBePattern || p.entry.Pattern == "" {
			return p
		}
	}
}

// declare writes the pages into the objects. A ShortLink that is new here has been deleted and created.
func (w *clickWorld) declare() {
	for i, set := range w.sets {
		set.Spec.Links = nil
		set.Generation++
		for _, p := range w.pages {
			if p.set == i {
				set.Spec.Links = append(set.Spec.Links, p.entry)
			}
		}
	}
	for _, p := range w.pages {
		name := p.entry.Slug
		if p.set != inShortLink {
			delete(w.links, name)
			w.ledger.Retire(link.NewID("a", name), time.Time{})
			continue
		}
		w.links[name] = cmp.Or(w.links[name], rig.NewLink("a", name, v1alpha1.ShortLinkSpec{}))
		w.links[name].Spec = new(v1alpha1.ShortLinkSetSpec).SpecOf(&p.entry)
		w.links[name].Generation++
	}
}

// settle reconciles every object, writes the statuses, and takes a checkpoint.
func (w *clickWorld) settle() {
	for range 3 {
		for _, i := range w.random.Perm(len(w.sets)) {
			applySet(w.ledger, w.domains, w.tallies, translate.Set{Object: w.sets[i]}, time.Time{}, func([]link.ID) {}).Describe(w.sets[i])
		}
		for _, name := range slices.Sorted(maps.Keys(w.links)) {
			object := w.links[name]
			l := translate.Link{Link: model.FromShortLink(object), NewCode: fmt.Sprint("g", w.random.Uint64())}
			applyLink(w.ledger, w.domains, w.tallies, l, time.Time{}).Describe(object, time.Time{})
			if w.tallies.Report(l.ID); w.tallies.Reported(l.ID) != nil {
				object.Status.Clicks = w.tallies.Reported(l.ID).Clicks
			}
		}
		for _, id := range w.ledger.Members(link.SetID("a", "")) {
			w.ledger.RetireLoose(id, time.Time{})
		}
	}
	maps.Copy(w.savedTallies, w.tallies.TakeUnsaved(false, w.tallies.Gone(w.ledger.KeepsClicks)))
}

// restart starts a new leader on the items in one form and on the saved tallies or, if the form is nil, on nothing.
func (w *clickWorld) restart(form *ledger.Storage) {
	var items []link.Item
	if form != nil {
		for key := range w.ledger.Digests(*form) {
			items = append(items, w.ledger.Item(key, *form))
		}
	} else {
		w.savedTallies = map[link.ID]string{}
	}
	w.ledger, w.tallies = ledger.New("origin"), stats.NewTallies()
	utilruntime.Must(w.ledger.Load(slices.Values(items), time.Time{}))
	for id, stored := range w.savedTallies {
		_ = w.tallies.Load(id, stored) // One that was removed is empty.
	}
	translate.Restore(w.ledger, slices.Collect(maps.Values(w.links)), time.Time{})
	for _, set := range w.sets {
		translate.RestoreSet(w.ledger, set, time.Time{})
	}
	w.domains = translate.ApplyDomains(w.ledger, nil, clickDomains)
}

func (w *clickWorld) click() {
	p := w.somePage(true)
	path := strings.NewReplacer("{x}", "x").Replace(strings.TrimPrefix(p.entry.Name(), "/"))
	holder, _ := w.ledger.Find(link.DefaultDomain, path)
	row := link.Clicks{Link: holder.Link, Path: path, Count: 1 + w.random.Int64N(99), Day: 20000}
	if p.entry.Pattern != "" {
		row.Link = link.PatternID("a", link.DefaultDomain, p.entry.Pattern)
	}
	w.log("click %s %d times", path, row.Count)
	w.batches++
	w.tallies.Count(link.ClickBatch{BatchID: link.BatchID{Sender: "s"}, Position: link.Position{Epoch: 1, Revision: w.batches}}, []link.Clicks{row}, false)
	p.clicks += row.Count
}

func (w *clickWorld) move() {
	p := w.somePage(true)
	if p.set = w.random.IntN(len(w.sets)); p.entry.Pattern == "" && w.random.IntN(2) == 0 {
		p.set = inShortLink
	}
	w.log("move %s to %d", p.entry.Name(), p.set)
}

func (w *clickWorld) moveAlias() {
	for _, p := range w.pages {
		p.entry.Aliases = nil
	}
	p := w.somePage(false)
	p.entry.Aliases = []string{"latest"}
	w.log("give %s the alias", p.entry.Name())
}

func (w *clickWorld) toggleCode() {
	p := w.somePage(false)
	if p.entry.Code == "" {
		p.entry.Code = "Code-" + p.entry.Slug
	} else {
		p.entry.Code = ""
	}
	w.log("give %s the code %q", p.entry.Name(), p.entry.Code)
}

func (w *clickWorld) reapply() {
	p := w.somePage(true)
	w.log("remove %s, and apply it again", p.entry.Name())
	set := p.set
	p.set = nowhere
	w.declare()
	w.settle()
	p.set = set
}

func (w *clickWorld) loseRedisDuringAnEdit() {
	w.log("lose Redis and the manager, and reorder the entries meanwhile")
	w.random.Shuffle(len(w.pages), reflect.Swapper(w.pages))
	if w.random.IntN(2) == 0 {
		w.toggleCode()
	}
	w.declare()
	clear(w.savedTallies)
	w.restart(new(ledger.Archived))
}

func (w *clickWorld) restoreFromBackup() {
	w.log("restore the objects with their statuses to an empty cluster")
	for _, set := range w.sets {
		set.Generation = 0
	}
	w.declare()
	w.restart(nil)
}

func (w *clickWorld) failOver() {
	w.log("start a new leader")
	w.restart(new(ledger.Published))
}

func (w *clickWorld) check() {
	for _, p := range w.pages {
		var reported *model.Link
		if p.set == inShortLink {
			reported = model.FromShortLink(w.links[p.entry.Slug])
		} else {
			set := model.FromSet(w.sets[p.set])
			reported = set.Link(slices.IndexFunc(set.Spec.Links, func(e v1alpha1.Entry) bool { return e.Name() == p.entry.Name() }))
		}
		if status := reported.Status; status.Clicks != p.clicks || !status.Ready {
			w.t.Fatalf("%s\n%s has %d clicks and the problems %v; want %d", strings.Join(w.steps, "\n"), p.entry.Name(), status.Clicks, status.Problems, p.clicks)
		}
	}
}
