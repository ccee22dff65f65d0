package translate

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/ledger"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/model"
	"shortlink.dev/shortlink/internal/resolve"
	"shortlink.dev/shortlink/internal/store"
	"shortlink.dev/shortlink/redirector/table"
)

// leadsTo returns where a request leads; empty if it fails.
func (h *history) leadsTo(r request) string {
	_, found := h.claims.Find(r.domain, r.path)
	return found.Location
}

func (h *history) allAnswers() map[request]string {
	answers := map[request]string{}
	for _, domain := range someDomains {
		for _, path := range someRequests {
			answers[request{domain, path}] = h.leadsTo(request{domain, path})
		}
	}
	return answers
}

// withoutGaps runs a step. A request that works before and after it must work, or wait, at every moment in between.
func (h *history) withoutGaps(step func()) {
	before, served, failed := h.allAnswers(), table.New(nil), map[request]bool{}
	for _, item := range inRedis(h.claims.Snapshot()) {
		served.Put(item)
	}
	h.publish = func(keys []link.Key) {
		var change store.Change
		for _, key := range keys {
			change.Items = append(change.Items, h.claims.Item(key, ledger.Published))
		}
		served.Apply(change)
		for r, location := range before {
			if domain := h.claims.Domain(r.domain); location != "" && len(domain.Hosts) > 0 {
				found := served.Find(resolve.Address{Host: []byte(domain.Hosts[0]), Path: []byte(r.path)})
				failed[r] = failed[r] || found.Location == "" && !found.InHandover
			}
		}
	}
	step()
	h.publish = func([]link.Key) {}
	for r, hasFailed := range failed {
		if hasFailed && h.leadsTo(r) != "" {
			h.fail("/%s in %s failed for a moment", r.path, r.domain)
		}
	}
}

// readySet returns a set whose entries are all published, or nil.
func (h *history) readySet() (link.ID, *v1alpha1.ShortLinkSet) {
	id := pick(h, someLinks[:3])
	if set := h.sets[id]; set != nil && model.StandingOf(&set.Status.Observed, set.Generation).Ready {
		return id, set
	}
	return "", nil
}

// reorganize renames a set as a GitOps tool would, with the deletion first or last. Visitors must not notice.
func (h *history) reorganize() {
	id, set := h.readySet()
	renamed := link.NewID(id.Namespace(), "renamed")
	if set == nil || !h.ordinary || h.sets[renamed] != nil || h.hasWaiters(id.Namespace()) {
		return
	}
	before := h.allAnswers()
	for _, move := range [][2]link.ID{{id, renamed}, {renamed, id}} {
		steps := []func(){func() { delete(h.sets, move[0]) }, func() { h.writeSet(move[1], set.Spec) }}
		if h.oneIn(2) {
			slices.Reverse(steps)
		}
		h.log("rename the set %s to %s", move[0], move[1])
		h.withoutGaps(func() {
			for _, step := range steps {
				step()
				h.settle()
			}
		})
	}
	h.expectAnswers(before)
}

// hasWaiters reports whether any link or set of a namespace may be waiting to take a path that another gives up.
func (h *history) hasWaiters(namespace string) bool {
	for id, object := range h.links {
		if id.Namespace() == namespace && len(object.Status.Problems) > 0 {
			return true
		}
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(h.sets)), func(set *v1alpha1.ShortLinkSet) bool {
		return set.Namespace == namespace && len(set.Status.Problems) > 0
	})
}

// mistype makes a mistake in a set that is Ready, and corrects it again. Visitors must not notice either.
func (h *history) mistype() {
	id, set := h.readySet()
	if set == nil {
		return
	}
	good, before := set.Spec, h.allAnswers()
	bad := good.DeepCopy()
	switch e := &bad.Links[h.random.IntN(len(bad.Links))]; {
	case h.oneIn(4):
		e.URL = "htps://example.org/"
	case e.Pattern != "":
		e.Pattern = strings.TrimSuffix(e.Pattern, "}")
	case len(e.Aliases) > 0:
		e.Aliases[0] += "?"
	case h.oneIn(2):
		e.Pattern = "/{rest...}"
	case e.Slug != "":
		e.Slug += " "
	default:
		e.Code += "#"
	}
	for _, spec := range []v1alpha1.ShortLinkSetSpec{*bad, good} {
		text, _ := json.Marshal(spec)
		h.log("mistype or correct the set %s %s", id, text)
		h.withoutGaps(func() { h.applySet(id, spec) })
		h.expectAnswers(before)
	}
}

func (h *history) expectAnswers(want map[request]string) {
	for r, location := range want {
		if now := h.leadsTo(r); now != location && location != "" {
			h.fail("/%s in %s led to %q, and now leads to %q", r.path, r.domain, location, now)
		}
	}
}
