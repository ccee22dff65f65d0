package publish

import (
	"fmt"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/translate"
)

// SetMark says which version of a set is in the ledger. Sets are large, so one is read again only if it must be.
type SetMark struct {
	ResourceVersion string
	// NamespaceLabels are those that it was judged by, as text.
	NamespaceLabels string
	// Stale is true if the set would now fare otherwise, or has new clicks.
	Stale bool

	// Conditions, Total and Served are those of its status.
	Conditions    []metav1.Condition
	Total, Served int32

	// asked and home are the domains that it asks for, and that its status has.
	asked, home string
}

func markOf(s translate.Set) SetMark {
	return SetMark{NamespaceLabels: fmt.Sprint(s.NamespaceLabels), asked: s.DomainName()}.withStatusOf(s.Object)
}

func (m SetMark) withStatusOf(object *v1alpha1.ShortLinkSet) SetMark {
	status := object.Status.DeepCopy()
	m.ResourceVersion = object.ResourceVersion
	m.home = status.Domain
	m.Conditions = status.Conditions
	m.Total = status.Total
	m.Served = status.Served
	return m
}

// SetMarks returns those of all sets, by namespace.
func (p *Publisher) SetMarks() map[string][]SetMark {
	p.mu.Lock()
	defer p.unlock()
	all := map[string][]SetMark{}
	for namespace, marks := range p.sets.marks {
		all[namespace] = slices.Collect(maps.Values(marks))
	}
	return all
}

// knownSets is what the publisher keeps about sets, beside their entries in the ledger.
type knownSets struct {
	// marks is by namespace and name.
	marks map[string]map[string]SetMark
	// clicked has the sets whose status is behind, oldest first.
	clicked []link.ID
	// handOvers has the time until which a loose entry is kept for a link that waits for it.
	handOvers map[link.ID]time.Time
}

func newKnownSets() *knownSets {
	return &knownSets{marks: map[string]map[string]SetMark{}, handOvers: map[link.ID]time.Time{}}
}

func (b *knownSets) mark(id link.ID, mark SetMark) {
	namespace := id.Namespace()
	if b.marks[namespace] == nil {
		b.marks[namespace] = map[string]SetMark{}
	}
	if name, _ := id.Set(); name != "" {
		b.marks[namespace][name] = mark
	}
}

func (b *knownSets) markOf(id link.ID) (SetMark, bool) {
	name, _ := id.Set()
	mark, known := b.marks[id.Namespace()][name]
	return mark, known
}

func (b *knownSets) forget(id link.ID) {
	name, _ := id.Set()
	delete(b.marks[id.Namespace()], name)
	if len(b.marks[id.Namespace()]) == 0 {
		delete(b.marks, id.Namespace())
	}
}

// wake asks for a reconcile of a link or, with the lock held, of a set. The set with no name stands for its namespace.
func (p *Publisher) wake(id link.ID) {
	if _, isSet := id.Set(); !isSet {
		p.options.WakeLink(id)
		return
	}
	if mark, known := p.sets.markOf(id); known {
		mark.Stale = true
		p.sets.mark(id, mark)
	}
	p.options.WakeSets(id.Namespace())
}

// wakeSets wakes the sets that a change to the domains may affect, or with nil all.
func (p *Publisher) wakeSets(difference *translate.Difference) {
	for namespace, marks := range p.sets.marks {
		for name, mark := range marks {
			if difference == nil || difference.AffectsSet(mark.asked, mark.home) {
				p.wake(link.SetID(namespace, name))
			}
		}
	}
}
