//go:build faults

package faults

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

// known is what a link's author knows of it.
type known struct {
	name    string
	version int
	// code is the first that its status showed.
	code string
	// ready and deleted never go back to false.
	ready, deleted bool
	// steady links are not edited or deleted by the traffic.
	steady bool
	// host is set for a link in the second domain.
	host string
}

func (k *known) targetPrefix() string { return "https://example.org/" + k.name + "/" }
func (k *known) target() string       { return fmt.Sprint(k.targetPrefix(), k.version) }

func (k *known) object() *v1alpha1.ShortLink {
	l := rig.NewLink("default", k.name, spec{URL: v1alpha1.URL(k.target()), Slug: v1alpha1.Path(k.name)})
	if k.host != "" {
		l.Spec.DomainRef = &v1alpha1.DomainRef{Name: secondDomain}
	}
	return l
}

// traffic creates, edits and deletes links, watches their statuses, visits them, and notes every broken promise.
type traffic struct {
	redirector *rig.Redirector
	// untouched is a link that should never be written again.
	untouched *v1alpha1.ShortLink
	stop      func()

	// writing is held for each of the author's API calls.
	writing sync.Mutex
	random  *rand.Rand

	mu         sync.Mutex
	cluster    *rig.Cluster
	links      map[string]*known
	codeOwners map[string]string
	violations []string
	visits     int
}

func startTraffic(c *rig.Cluster, redirector *rig.Redirector) *traffic {
	t := &traffic{
		cluster: c, redirector: redirector, random: rand.New(rand.NewPCG(1, 1)),
		links: map[string]*known{}, codeOwners: map[string]string{},
	}
	t.untouched = c.AwaitReason(t.add("untouched"), v1alpha1.ReasonPublished)
	ctx, cancel := context.WithCancel(context.Background())
	var loops sync.WaitGroup
	for _, loop := range []func(){t.write, t.observe, t.visit} {
		loops.Go(func() { wait.Until(loop, 40*time.Millisecond, ctx.Done()) })
	}
	t.stop = func() {
		cancel()
		loops.Wait()
	}
	parts.Defer(t.stop)
	parts.Defer(redirector.Kill) // In case a test fails while it is paused.
	t.awaitProgress()
	return t
}

func (t *traffic) api() *rig.Cluster {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.cluster
}

// all returns a copy of what is known, in the order of the names.
func (t *traffic) all() []known {
	t.mu.Lock()
	defer t.mu.Unlock()
	var links []known
	for _, name := range slices.Sorted(maps.Keys(t.links)) {
		links = append(links, *t.links[name])
	}
	return links
}

func (t *traffic) update(name string, change func(*known)) known {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.links[name] == nil {
		t.links[name] = &known{name: name}
	}
	change(t.links[name])
	return *t.links[name]
}

// add creates a steady link.
func (t *traffic) add(name string) *v1alpha1.ShortLink {
	k := t.update(name, func(k *known) { k.steady = true })
	return t.api().Create("default", name, k.object().Spec)
}

// remove deletes a steady link.
func (t *traffic) remove(l *v1alpha1.ShortLink) {
	t.observe()
	t.update(l.Name, func(k *known) { k.deleted = true })
	t.api().Delete(l)
}

// awaitProgress waits until a few more links have become Ready.
func (t *traffic) awaitProgress() {
	GinkgoHelper()
	ready := func() int { return len(slices.DeleteFunc(t.all(), func(k known) bool { return !k.ready })) }
	Eventually(ready).Should(BeNumerically(">=", ready()+4))
}

// moveTo has the author go on in another cluster, and leave the links so far as they are.
func (t *traffic) moveTo(c *rig.Cluster, before func()) {
	t.writing.Lock()
	defer t.writing.Unlock()
	Eventually(t.settled).Should(Succeed())
	t.observe()
	t.expectServedBy(t.redirector) // A deletion has no status to wait for.
	before()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cluster, t.untouched = c, nil
	for _, k := range t.links {
		k.steady = true
	}
}

func (t *traffic) write() {
	t.writing.Lock()
	defer t.writing.Unlock()
	ctx, api, all := context.Background(), t.api().Client, t.all()
	open := slices.DeleteFunc(slices.Clone(all), func(k known) bool { return k.steady || k.deleted })
	var send func() error
	switch choice := t.random.IntN(10); {
	case choice < 4 || len(open) == 0:
		k := t.update(fmt.Sprintf("traffic-%04d", len(all)), func(k *known) { k.host = []string{"", secondHost}[len(all)%2] })
		send = func() error { return client.IgnoreAlreadyExists(api.Create(ctx, k.object())) }
	case choice < 8:
		k := t.update(open[t.random.IntN(len(open))].name, func(k *known) { k.version++ })
		patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec": {"url": %q}}`, k.target()))
		send = func() error { return api.Patch(ctx, k.object(), patch) }
	default:
		k := t.update(open[t.random.IntN(len(open))].name, func(k *known) { k.deleted = true })
		send = func() error { return client.IgnoreNotFound(api.Delete(ctx, k.object())) }
	}
	// Sent until it is taken, since the API server may be restarting.
	var err error
	if wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		err = send()
		return err == nil || apierrors.IsInvalid(err), nil
	}) != nil || err != nil {
		t.violate("the author's write failed: %v", err)
	}
}

func (t *traffic) observe() {
	var list v1alpha1.ShortLinkList
	if t.api().Client.List(context.Background(), &list, client.InNamespace("default")) != nil {
		return
	}
	for _, l := range list.Items {
		code, owner := l.Status.Code, ""
		if code == "" {
			continue
		}
		k := t.update(l.Name, func(k *known) {
			if k.code == "" {
				k.code = code
			}
			k.ready = k.ready || rig.Ready(&l).Status == metav1.ConditionTrue
			if t.codeOwners[code] == "" {
				t.codeOwners[code] = l.Name
			}
			owner = t.codeOwners[code]
		})
		if k.code != code {
			t.violate("the code of %s changed from %s to %s", l.Name, k.code, code)
		}
		if owner != l.Name {
			t.violate("the code %s went from %s to %s", code, owner, l.Name)
		}
	}
}

// visit asks for the newest links, which are the likeliest to be missing, and for some others.
func (t *traffic) visit() {
	links := slices.DeleteFunc(t.all(), func(k known) bool { return k.code == "" })
	for i, k := range links {
		if i%4 != t.visits%4 && i < len(links)-6 {
			continue
		}
		for _, path := range []string{k.code, k.name} {
			reply, err := rig.Send(t.redirector.Addr, rig.Request{Method: http.MethodHead, Host: k.host, Target: "/" + path})
			deleted := t.update(k.name, func(*known) {}).deleted
			switch {
			case reply.Status == http.StatusFound && !strings.HasPrefix(reply.Location, k.targetPrefix()):
				t.violate("/%s of %s led to %s", path, k.name, reply.Location)
			case reply.Status != http.StatusFound && k.ready && !deleted:
				t.violate("/%s of %s, which was Ready, answered %d (%v) at %s", path, k.name, reply.Status, err, time.Now().Format(time.StampMilli))
			}
		}
	}
	t.visits++
}

func (t *traffic) violate(format string, args ...any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.violations) < 10 {
		t.violations = append(t.violations, fmt.Sprintf(format, args...))
	}
}

func (t *traffic) settled() error {
	for _, l := range t.api().Links("default") {
		if ready := rig.Ready(&l); ready.Status != metav1.ConditionTrue {
			return fmt.Errorf("%s is not Ready: %s", l.Name, ready.Message)
		}
	}
	return nil
}

// settle ends the traffic, and checks that every promise was kept and every write took effect.
func (t *traffic) settle() {
	GinkgoHelper()
	t.awaitProgress()
	t.stop()
	Eventually(t.settled, healLimit).Should(Succeed())
	t.observe()
	Expect(t.violations).To(BeEmpty())
	Expect(t.visits).To(BeNumerically(">", 1))
	t.expectServedBy(t.redirector)
	if t.untouched != nil {
		Expect(t.api().Refresh(t.untouched.DeepCopy())).To(Equal(t.untouched), "a published link was written again")
	}
}

func (t *traffic) expectServedBy(redirector *rig.Redirector) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		for _, k := range t.all() {
			for _, path := range []string{k.code, k.name} {
				if reply := redirector.Visit(rig.Request{Method: http.MethodHead, Host: k.host, Target: "/" + path}); k.deleted {
					g.Expect(reply.Status).To(BeElementOf(http.StatusGone, http.StatusNotFound), "%s, which is deleted", k.name)
				} else {
					g.Expect(reply.Location).To(Equal(k.target()))
				}
			}
		}
	}, healLimit).Should(Succeed())
}
