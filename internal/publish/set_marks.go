package publish

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/translate"
)

// SetMark says which version of a set is in the ledger. Sets are large, so one is read again only if it must be.
type SetMark struct {
	ResourceVersion string
	// NamespaceLabels are the namespace's labels when the set was applied, as text.
	NamespaceLabels string
	// Stale is true if applying the set again may have another result, or if the set has new clicks.
	Stale bool

	// Conditions, Total and Served are those of its status.
	Conditions    []metav1.Condition
	Total, Served int32

	// asked and home are the domains that it asks for, and that its status has.
	asked, home string
	// bytes is about how large it is in etcd.
	bytes int
	// hasLoop is true if its status reports one, which a change to any domain may end.
	hasLoop bool
	// The rest is for the set's fingerprint. records is the digest of its records, or zero if any entry has a problem.
	records    link.Digest
	uid        types.UID
	generation int64
}

func markOf(s translate.Set, bytes int) SetMark {
	mark := SetMark{NamespaceLabels: fmt.Sprint(s.NamespaceLabels), asked: s.DomainName(), bytes: bytes, uid: s.Object.UID, generation: s.Object.Generation}
	return mark.withStatusOf(s.Object)
}

func (m SetMark) withStatusOf(object *v1alpha1.ShortLinkSet) SetMark {
	status := object.Status.DeepCopy()
	m.ResourceVersion = object.ResourceVersion
	m.home = status.Domain
	m.hasLoop = slices.ContainsFunc(status.Problems, func(p v1alpha1.Problem) bool { return p.Reason == v1alpha1.ReasonRedirectLoop })
	m.Conditions = status.Conditions
	m.Total = status.Total
	m.Served = status.Served
	return m
}

// setMarks has the mark of each set that is in the ledger.
type setMarks struct {
	// wakeNamespace asks for a reconcile of a namespace's sets.
	wakeNamespace func(string)

	mu sync.Mutex
	// marks is by namespace and name.
	marks map[string]map[string]SetMark
	// clicked has the sets whose status has fallen behind.
	clicked linkSet
	// postponed has the sets that this leader has not read yet, and resumed is the one among them that was woken last.
	postponed linkSet
	resumed   link.ID
	// unsaved is true if the fingerprints in Redis may be out of date.
	unsaved bool
}

func newSetMarks(wakeNamespace func(string)) *setMarks {
	return &setMarks{wakeNamespace: wakeNamespace, marks: map[string]map[string]SetMark{}}
}

// adopt takes over the marks that a load has made, and has their namespaces reconciled.
func (s *setMarks) adopt(loaded *setMarks) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.marks, s.postponed = loaded.marks, loaded.postponed
	for namespace := range s.marks {
		s.wakeNamespace(namespace)
	}
}

func (s *setMarks) in(namespace string) map[string]SetMark {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.marks[namespace])
}

func (s *setMarks) all() map[string][]SetMark {
	s.mu.Lock()
	defer s.mu.Unlock()
	all := map[string][]SetMark{}
	for namespace, marks := range s.marks {
		all[namespace] = slices.Collect(maps.Values(marks))
	}
	return all
}

// mark notes a set. For the set with no name, it notes only the namespace.
func (s *setMarks) mark(id link.ID, mark SetMark) {
	s.mu.Lock()
	defer s.mu.Unlock()
	namespace := id.Namespace()
	if s.marks[namespace] == nil {
		s.marks[namespace] = map[string]SetMark{}
	}
	if name, _ := id.Set(); name != "" {
		s.marks[namespace][name] = mark
	}
	s.noteRead(id)
}

// postpone notes a set that is in the ledger, but that this leader has not read.
func (s *setMarks) postpone(id link.ID, mark SetMark) {
	s.mark(id, mark)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.postponed.add(id)
}

func (s *setMarks) countPostponed() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.postponed)
}

// noteRead wakes the next postponed set once the last one has been read. They go one at a time, so that an edit never has
// to wait for more than one of them. It needs the lock.
func (s *setMarks) noteRead(id link.ID) {
	s.unsaved = true
	delete(s.postponed, id)
	if id == s.resumed {
		s.wakePostponed()
	}
}

// resumePostponed wakes a postponed set. It is called at intervals, so that a set that cannot be read does not hold up the others.
func (s *setMarks) resumePostponed() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wakePostponed()
}

// wakePostponed needs the lock.
func (s *setMarks) wakePostponed() {
	s.resumed = ""
	for id := range s.postponed {
		name, _ := id.Set()
		mark := s.marks[id.Namespace()][name]
		mark.Stale = true
		s.marks[id.Namespace()][name], s.resumed = mark, id
		delete(s.postponed, id)
		s.wakeNamespace(id.Namespace())
		return
	}
}

func (s *setMarks) noteUnsaved() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unsaved = true
}

func (s *setMarks) takeUnsaved() (unsaved bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	unsaved, s.unsaved = s.unsaved, false
	return unsaved
}

// update changes a set's mark, if it has one.
func (s *setMarks) update(id link.ID, change func(SetMark) SetMark) {
	s.mu.Lock()
	defer s.mu.Unlock()
	name, _ := id.Set()
	if mark, known := s.marks[id.Namespace()][name]; known {
		s.marks[id.Namespace()][name] = change(mark)
		s.unsaved = true
	}
}

func (s *setMarks) forget(id link.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	name, _ := id.Set()
	delete(s.marks[id.Namespace()], name)
	if len(s.marks[id.Namespace()]) == 0 {
		delete(s.marks, id.Namespace())
	}
	s.noteRead(id)
}

// wake has a set entered again. The set with no name stands for its namespace.
func (s *setMarks) wake(id link.ID) {
	s.update(id, func(mark SetMark) SetMark {
		mark.Stale = true
		return mark
	})
	s.wakeNamespace(id.Namespace())
}

func (s *setMarks) wakeWhere(affected func(SetMark) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for namespace, marks := range s.marks {
		for name, mark := range marks {
			if affected(mark) {
				mark.Stale = true
				marks[name] = mark
				s.wakeNamespace(namespace)
			}
		}
	}
}

func (s *setMarks) noteClicked(namespace string, names []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, name := range names {
		s.clicked.add(link.SetID(namespace, name))
	}
}

func (s *setMarks) takeClicked() []link.ID {
	s.mu.Lock()
	defer s.mu.Unlock()
	clicked := slices.Collect(maps.Keys(s.clicked))
	s.clicked = nil
	return clicked
}
