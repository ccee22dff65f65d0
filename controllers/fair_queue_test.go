package controllers

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"shortlink.dev/shortlink/internal/link"
)

type testQueue struct {
	wakeups
	edited map[string]bool
}

func newTestQueue(t *testing.T) *testQueue {
	q := &testQueue{edited: map[string]bool{}}
	q.queue = newFairQueue("", quickRetries(), func(request reconcile.Request) bool { return q.edited[request.String()] })
	t.Cleanup(q.queue.ShutDown)
	return q
}

func (q *testQueue) put(edited bool, ids ...string) {
	for _, id := range ids {
		q.edited[id] = edited
		q.addLink(link.ID(id))
	}
}

func (q *testQueue) drain() string {
	var order []string
	for q.queue.Len() > 0 {
		request, _ := q.queue.Get()
		q.queue.Done(request)
		order = append(order, request.String())
	}
	return strings.Join(order, " ")
}

func TestEditsComeFirstAndNamespacesTakeTurns(t *testing.T) {
	q := newTestQueue(t)
	q.put(false, "a/old1", "a/old2", "a/promoted", "b/old")
	q.put(true, "a/1", "a/2", "a/1", "b/1", "a/promoted")
	NewWithT(t).Expect(q.drain()).To(Equal("a/1 b/1 a/2 a/promoted a/old1 b/old a/old2"))
}

func TestAFloodOfEditsLeavesBackgroundWorkItsShare(t *testing.T) {
	q := newTestQueue(t)
	q.put(false, "b/old")
	for i := range 100 {
		q.put(true, fmt.Sprint("a/", i))
	}
	NewWithT(t).Expect(strings.Fields(q.drain())[backgroundShare-1]).To(Equal("b/old"))
}

func TestARequestThatWasPromotedIsServedOnceForEachTimeItWaits(t *testing.T) {
	q := newTestQueue(t)
	for range 2 {
		q.put(false, "a/promoted")
		q.put(true, "a/promoted")
		NewWithT(t).Expect(q.drain()).To(Equal("a/promoted"))
	}
	q.put(false, "a/old", "a/promoted")
	NewWithT(t).Expect(q.drain()).To(Equal("a/old a/promoted"))
}
