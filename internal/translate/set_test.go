package translate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/link"
	"shortlink.dev/shortlink/internal/paths"
)

type entry = v1alpha1.Entry

func (w *world) applySet(id link.ID, spec v1alpha1.ShortLinkSetSpec) *v1alpha1.ShortLinkSet {
	w.writeSet(id, spec)
	w.settle()
	return w.sets[id]
}

func (w *world) locationOf(path string) string {
	_, found := w.book.Find(link.DefaultDomain, path)
	return found.Location
}

func TestTheFirstPatternOfASetThatMatchesAnswers(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	join := func(choices ...string) (path string) {
		for i := range 1 + random.IntN(3) {
			path += "/" + strings.ReplaceAll(choices[random.IntN(len(choices))], "n", fmt.Sprint("n", i))
		}
		return path
	}
	for range 300 {
		w := newWorld()
		w.setDomain(link.DefaultDomain, domainSpec{CatchAllNamespace: "a"})
		var entries []entry
		for i := range 8 {
			entries = append(entries, entry{Pattern: join("a", "a", "B", "{n}", "{n...}"), URL: fmt.Sprint("https://example.org/", i)})
		}
		w.applySet("a/set", v1alpha1.ShortLinkSetSpec{Links: entries})
		for range 30 {
			path, want := join("a", "b", "c")[1:], ""
			for _, e := range slices.Backward(entries) {
				pattern, _ := paths.ParsePattern(e.Pattern)
				if _, matched := pattern.Match(paths.NewSubject([]byte(path), paths.Thorough)); matched {
					want = e.URL
				}
			}
			if got := w.locationOf(path); got != want {
				t.Fatalf("/%s leads to %q; want %q, by %+v", path, got, want, entries)
			}
		}
	}
}

func TestPatternsTakeOverWhatTheirNamespaceHasRetired(t *testing.T) {
	g, w := NewWithT(t), newWorld()
	w.setDomain(link.DefaultDomain, domainSpec{CatchAllNamespace: "a"})
	rest := entry{Pattern: "/docs/{x...}", URL: "https://example.org/rest"}
	all := entry{Pattern: "/{x...}", URL: "https://example.org/all"}
	w.applySet("a/set", v1alpha1.ShortLinkSetSpec{Links: []entry{
		{Slug: "docs/faq", URL: "https://example.org/"}, {Slug: "ended", URL: "https://example.org/"}, {Pattern: "/docs/v1/{x}", URL: "https://example.org/"}, rest, all,
	}})
	w.applySet("a/set", v1alpha1.ShortLinkSetSpec{Links: []entry{rest, all}})
	g.Expect([]string{w.locationOf("docs/faq"), w.locationOf("docs/v1/a/b")}).To(HaveEach(rest.URL))
	_, found := w.book.Find(link.DefaultDomain, "ended")
	g.Expect(found.Retired).To(BeTrue())
}

func TestASetStaysWithinItsLimits(t *testing.T) {
	g, w := NewWithT(t), newWorld()
	var patterns, many []entry
	for i := range link.MaxPatternsPerPrefix + 1 {
		patterns = append(patterns, entry{Pattern: fmt.Sprintf("/p/{x}-%d", i), URL: "https://example.org/"})
	}
	w.applySet("a/first", v1alpha1.ShortLinkSetSpec{Links: patterns[:1]})
	g.Expect(w.applySet("a/second", v1alpha1.ShortLinkSetSpec{Links: patterns[1:]}).Status.Problems).
		To(ConsistOf(And(HaveField("Path", "/p/{x}-100"), HaveField("Message", ContainSubstring("100 patterns")))))

	for i := range 600 {
		many = append(many, entry{Slug: fmt.Sprint("n", i), URL: "https://example.org/"})
	}
	defaults := v1alpha1.EntryOptions{FallbackURL: "https://example.org/" + strings.Repeat("x", 16000)}
	status := w.applySet("a/large", v1alpha1.ShortLinkSetSpec{Links: many, Defaults: defaults}).Status
	g.Expect(status.Served).To(BeEquivalentTo(maxSetBytes / 16040))
	g.Expect(status.Problems[0].Reason).To(Equal(v1alpha1.ReasonLinkTooLarge))
}

func TestASetWithAMistypedDomainStaysWhereItIs(t *testing.T) {
	g, w := NewWithT(t), newWorld()
	spec := v1alpha1.ShortLinkSetSpec{Links: []entry{{Slug: "one", URL: "https://example.org/1"}, {Pattern: "/p/{x}", URL: "https://example.org/2"}}}
	w.applySet("a/set", spec)
	spec.DomainRef = &v1alpha1.DomainRef{Name: "missing"}
	spec.Links = append(spec.Links, entry{Slug: "new", URL: "https://example.org/3"})
	g.Expect(w.applySet("a/set", spec).Status.Conditions).To(ConsistOf(HaveField("Reason", v1alpha1.ReasonDomainNotFound)))
	w.restart()
	g.Expect([]string{w.locationOf("one"), w.locationOf("p/a"), w.locationOf("new")}).To(Equal([]string{"https://example.org/1", "https://example.org/2", ""}))
}
