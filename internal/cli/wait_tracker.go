package cli

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/translate"
)

// standingCounts counts objects by how they stand.
type standingCounts struct {
	objects, ready, stalled, links int
	// unlisted counts the kinds whose objects are not all known yet.
	unlisted int
	changed  time.Time
}

// standing is how one object stands.
type standing struct {
	ready, stalled bool
	links          int
	message        string
}

// standingTracker follows the objects of one kind.
type standingTracker struct {
	// domain is empty for any.
	domain string

	mu        sync.Mutex
	standings map[string]standing
	listed    bool
	changed   time.Time
}

func (b *standingTracker) update(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
}

func (b *standingTracker) Listing() {
	b.update(func() { b.listed, b.standings = false, map[string]standing{} })
}

func (b *standingTracker) Listed() { b.update(func() { b.listed = true }) }

func (b *standingTracker) Remove(object client.Object) {
	name, _, _ := describeStanding(object)
	b.update(func() { delete(b.standings, name) })
}

func (b *standingTracker) Put(object client.Object) {
	name, domain, now := describeStanding(object)
	b.update(func() {
		if b.domain != "" && b.domain != domain {
			delete(b.standings, name)
		} else if b.standings[name] != now {
			b.standings[name] = now
			b.changed = time.Now()
		}
	})
}

func describeStanding(object client.Object) (name, domain string, s standing) {
	var observed *v1alpha1.Observed
	switch object := object.(type) {
	case *v1alpha1.ShortLink:
		name = "shortlink"
		domain = translate.DomainName(&object.Spec)
		observed = &object.Status.Observed
		s.links = 1
	case *v1alpha1.ShortLinkSet:
		name = "shortlinkset"
		domain = translate.Set{Object: object}.DomainName()
		observed = &object.Status.Observed
		s.links = len(object.Spec.Links)
	}
	ready, stalled := linkclient.Standing(observed, object.GetGeneration())
	s.ready, s.stalled = ready.Status == metav1.ConditionTrue, stalled
	if !s.ready {
		s.message = cmp.Or(ready.Reason, "Unseen") + ": " + cmp.Or(ready.Message, "The manager has not published its last edit.")
	}
	return name + " " + client.ObjectKeyFromObject(object).String(), domain, s
}

func (b *standingTracker) addTo(all *standingCounts) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.listed {
		all.unlisted++
	}
	if b.changed.After(all.changed) {
		all.changed = b.changed
	}
	for _, s := range b.standings {
		all.objects, all.links = all.objects+1, all.links+s.links
		if s.ready {
			all.ready++
		} else if s.stalled {
			all.stalled++
		}
	}
}

// failures names the objects that are not Ready, the Stalled ones first.
func (b *standingTracker) failures() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	var stalled, waiting []string
	for _, name := range slices.Sorted(maps.Keys(b.standings)) {
		if s := b.standings[name]; s.stalled {
			stalled = append(stalled, name+": "+s.message)
		} else if !s.ready {
			waiting = append(waiting, name+": "+s.message)
		}
	}
	return append(stalled, waiting...)
}
