package lookup_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/linkclient"
	"shortlink.dev/shortlink/internal/lookup"
	"shortlink.dev/shortlink/test/rig"
	"shortlink.dev/shortlink/test/rig/fixture"
)

func TestMain(m *testing.M) { fixture.Main(m) }

func adminFinder(team *fixture.Team) lookup.Finder {
	return lookup.Finder{API: rig.Must(linkclient.NewClient(team.Cluster.Config))}
}

func TestFindsTheDestinationThatTheRedirectorGives(t *testing.T) {
	t.Parallel()
	team := fixture.NewTeam(t)
	spec := team.Spec("docs", "manual")
	spec.SubpathURL, spec.ForwardQuery, spec.AddQuery = "https://example.com/pages/{path}", true, map[string]string{"from": "poster"}
	spec.Patterns = []v1alpha1.Pattern{{Pattern: "/issue/{n:[0-9]+}", URL: "https://example.com/issues/{n}"}}
	team.Cluster.Publish(team.Namespace, "docs", spec)
	team.Publish("plain", "docs/deep")
	team.Cluster.Delete(team.Publish("deleted"))
	team.Cluster.AwaitSet(team.Cluster.CreateSet(team.Namespace, "set", v1alpha1.ShortLinkSetSpec{Links: []v1alpha1.Entry{
		{Slug: team.Slug("café"), URL: "https://example.com/menu"},
		{Pattern: "/" + team.Slug("pr") + "/{n:[0-9]+}", URL: "https://example.com/pulls/{n}"},
	}}), v1alpha1.ReasonPublished)
	finder, scope := adminFinder(team), lookup.Scope{Namespace: team.Namespace}

	for _, name := range []string{"docs", "DOCS/", "manual?a=1", "docs/a/b", "docs/issue/7", "docs/issue/x", "docs/deep", "docs/deep/er", "plain.", "caf%C3%A9", "pr/12"} {
		location := team.Visit(name).Location
		team.Expect(location).NotTo(BeEmpty(), name)
		for _, start := range []string{"", rig.BaseURL + "/", "s.example.com/"} {
			match, err := finder.Find(t.Context(), scope, start+team.Slug(name))
			team.Expect(err).NotTo(HaveOccurred(), start+name)
			team.Expect(match.Destination(time.Now())).To(Equal(location), start+name)
		}
	}
	for _, name := range []string{"missing", "plain/below", "pr/x", "deleted"} {
		team.Eventually(team.Visit).WithArguments(name).Should(HaveField("Location", ""), name)
		team.Expect(finder.Find(t.Context(), scope, team.Slug(name))).Error().To(MatchError(lookup.ErrNotFound), name)
	}
}

func TestAHolderHasThePathItself(t *testing.T) {
	t.Parallel()
	team := fixture.NewTeam(t)
	spec := team.Spec("docs", "manual")
	spec.SubpathURL = "https://example.com/pages/{path}"
	l := team.Cluster.Publish(team.Namespace, "docs", spec)
	team.CreateBlocked("taken")
	finder, scope := adminFinder(team), lookup.Scope{Namespace: team.Namespace}

	for _, path := range []string{l.Status.Code, team.Slug("docs"), team.Slug("Manual")} {
		team.Expect(finder.FindHolder(t.Context(), scope, path)).To(HaveField("Name", "docs"), path)
	}
	for _, name := range []string{"docs/below", "docs.", "taken"} {
		team.Expect(finder.FindHolder(t.Context(), scope, team.Slug(name))).Error().To(MatchError(lookup.ErrNotFound), name)
	}
}

func TestWidensASearchOnlyAsFarAsTheCallerMayRead(t *testing.T) {
	t.Parallel()
	team := fixture.NewTeam(t)
	team.PublishRival("theirs")
	team.Publish("ours")
	wide, member := lookup.Scope{Namespace: team.Namespace, Widen: true}, lookup.Finder{API: team.NewClient("list")}

	team.Expect(adminFinder(team).Find(t.Context(), wide, team.Slug("theirs"))).To(HaveField("Name", "rival"))
	team.Expect(member.Find(t.Context(), wide, team.Slug("theirs"))).Error().To(MatchError(lookup.ErrNotFound))
	team.Expect(member.Find(t.Context(), wide, team.Slug("ours"))).To(HaveField("Name", "ours"))
}

func TestAPathInTwoDomainsNeedsADomainOrAHost(t *testing.T) {
	t.Parallel()
	team := fixture.NewTeam(t)
	team.Publish("docs")
	spec := team.Spec("docs")
	spec.DomainRef = team.CreateStrictDomain()
	team.Cluster.Publish(team.Namespace, "second", spec)
	find := func(domain, start string) (lookup.Located, error) {
		return adminFinder(team).Find(t.Context(), lookup.Scope{Namespace: team.Namespace, Domain: domain}, start+team.Slug("docs"))
	}

	team.Expect(find("", "")).Error().To(MatchError(lookup.ErrAmbiguous))
	team.Expect(find("default", "")).To(HaveField("Name", "docs"))
	team.Expect(find(spec.DomainRef.Name, "")).To(HaveField("Name", "second"))
	team.Expect(find(team.Host(), "")).To(HaveField("Name", "second"))
	team.Expect(find("", "https://"+team.Host()+"/")).To(HaveField("ShortURL()", "https://"+team.Host()+"/"+team.Slug("docs")))
	team.Expect(find("", "https://unknown.example/")).Error().To(MatchError(lookup.ErrNotFound))
}

func TestASlugDoesNotHideAnAliasOrAnEntryInAnotherDomain(t *testing.T) {
	t.Parallel()
	team := fixture.NewTeam(t)
	other := team.CreateStrictDomain()
	spec := team.Spec("second", "aliased")
	spec.DomainRef = other
	team.Cluster.Publish(team.Namespace, "second", spec)
	entries := v1alpha1.ShortLinkSetSpec{DomainRef: other, Links: []v1alpha1.Entry{{Slug: team.Slug("entered"), URL: fixture.OldURL}}}
	team.Cluster.AwaitSet(team.Cluster.CreateSet(team.Namespace, "set", entries), v1alpha1.ReasonPublished)
	finder, scope := lookup.Finder{API: team.NewClient("list")}, lookup.Scope{Namespace: team.Namespace}
	for _, name := range []string{"aliased", "entered"} {
		team.Publish(name)
		team.Expect(finder.Find(t.Context(), scope, team.Slug(name))).Error().To(MatchError(lookup.ErrAmbiguous))
		team.Expect(finder.Find(t.Context(), scope, rig.BaseURL+"/"+team.Slug(name))).To(HaveField("Name", name))
	}
}

func TestAnEntryWithAQueryComesBeforeALinkWithTheSameSlug(t *testing.T) {
	t.Parallel()
	team := fixture.NewTeam(t)
	team.Publish("page")
	entry := v1alpha1.Entry{Slug: team.Slug("page"), Query: map[string]string{"id": "7"}, URL: "https://example.com/seven"}
	team.Cluster.AwaitSet(team.Cluster.CreateSet(team.Namespace, "set", v1alpha1.ShortLinkSetSpec{Links: []v1alpha1.Entry{entry}}), v1alpha1.ReasonPublished)

	for _, name := range []string{"page", "page?id=7", "page?id=8"} {
		match, err := adminFinder(team).Find(t.Context(), lookup.Scope{Namespace: team.Namespace}, team.Slug(name))
		team.Expect(err).NotTo(HaveOccurred(), name)
		team.Expect(match.Destination(time.Now())).To(Equal(team.Visit(name).Location), name)
	}
	team.Expect(team.Visit("page?id=7").Location).To(Equal("https://example.com/seven"))
}

func TestABarePathDoesNotMatchAnotherDomainsCatchAll(t *testing.T) {
	t.Parallel()
	team := fixture.NewTeam(t)
	domain := team.Cluster.CreateDomain(team.Namespace, v1alpha1.ShortLinkDomainSpec{BaseURL: "https://" + team.Host(), CatchAllNamespace: team.Namespace})
	team.Cluster.AwaitSet(team.Cluster.CreateSet(team.Namespace, "moved", v1alpha1.ShortLinkSetSpec{
		DomainRef: &v1alpha1.DomainRef{Name: domain.Name},
		Links:     []v1alpha1.Entry{{Pattern: "/{rest...}", URL: "https://example.com/{rest}"}},
	}), v1alpha1.ReasonPublished)
	find := func(domain, start string) (lookup.Located, error) {
		return adminFinder(team).Find(t.Context(), lookup.Scope{Namespace: team.Namespace, Domain: domain}, start+team.Slug("mistyped"))
	}

	team.Expect(find("", "")).Error().To(MatchError(lookup.ErrNotFound))
	team.Expect(find(domain.Name, "")).To(HaveField("Name", "moved"))
	team.Expect(find("", team.Host()+"/")).To(HaveField("Name", "moved"))
}
