package backup

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/internal/durable"
	"shortlink.dev/shortlink/test/rig"
)

func TestRestoredLinksAreAsTheyWere(t *testing.T) {
	f := newFixture(t)
	rig.Run(home.Kubectl("label", "namespace", f.team, "links=yes", "tier=gold"))
	rig.Run(home.Kubectl("annotate", "namespace", f.team, "contact=web"))
	createNamespace(rebuilt, f.team, map[string]string{"tier": "silver"})
	unrelated := home.NewNamespace()
	home.CreateDomain("default", v1alpha1.ShortLinkDomainSpec{
		BaseURL: rig.BaseURL, NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"links": "yes"}},
	})
	edited := home.AwaitReason(home.Edit(f.publish("edited"), func(s *spec) { s.URL, s.Slug = "https://example.org/new", "renamed" }), v1alpha1.ReasonPublished)
	stalled := home.AwaitReason(home.Edit(f.publish("stalled"), func(s *spec) { s.URL = rig.BaseURL + "/stalled" }), v1alpha1.ReasonRedirectLoop)
	limited := home.Publish(f.team, "limited", spec{URL: "https://example.org/once", MaxClicks: 1, SkipConfirmation: true})
	set := home.CreateSet(f.team, "site", v1alpha1.ShortLinkSetSpec{Links: []v1alpha1.Entry{{Slug: "old", URL: "https://example.org/old"}}})
	home.EditSet(home.AwaitSet(set, v1alpha1.ReasonPublished), func(s *v1alpha1.ShortLinkSetSpec) { s.Links[0].Slug = "entry" })
	home.AwaitSet(set, v1alpha1.ReasonPublished)
	visitors := f.StartRedirector(f.redis.URL()).AwaitReady()
	for _, path := range []string{"entry", limited.Status.Code} {
		f.Expect(visitors.Get(path).Status).To(Equal(http.StatusFound))
	}
	visitors.Stop()
	f.Eventually(home.SetClicks).WithArguments(set).Should(BeEquivalentTo(1))
	f.Eventually(home.Clicks).WithArguments(home.AwaitReason(limited, v1alpha1.ReasonUsedUp)).Should(BeEquivalentTo(1))
	deleted := f.retire("deleted")

	f.Expect(f.save()).To(And(HaveField("Links", 3), HaveField("Sets", 1), HaveField("Domains", 1)))
	f.Expect(f.restoreWith(clientOf(rebuilt, always), Options{ManagerNamespace: "elsewhere"})).To(HaveField("Rejected", 0))
	f.Expect(f.warnings).To(ConsistOf(ContainSubstring("keeps its label tier=silver")))
	manager, redirector := f.startRebuilt("--namespace=elsewhere")

	f.Expect(redirector.Head(edited.Status.Code)).To(leadTo("https://example.org/new"))
	f.Expect(redirector.Head("stalled")).To(leadTo("https://example.org/stalled"))
	f.Expect(redirector.Head("entry")).To(leadTo("https://example.org/old"))
	for _, path := range []string{"edited", "old", "deleted", deleted.Status.Code, limited.Status.Code} {
		f.Expect(redirector.Head(path).Status).To(Equal(http.StatusGone), path)
	}
	rebuilt.Publish(f.team, "later", spec{URL: "https://example.org/later"})
	for _, l := range []*v1alpha1.ShortLink{edited, stalled, limited} {
		l.Status.ObservedGeneration = 1
		for i := range l.Status.Conditions {
			l.Status.Conditions[i].ObservedGeneration = 1
		}
		f.Expect(inRebuilt(l).Status).To(Equal(l.Status))
	}
	f.Expect(rebuilt.AwaitSet(set.DeepCopy(), v1alpha1.ReasonPublished).Status.Entries).To(Equal(set.Status.Entries))
	f.Expect(rig.Must(rig.Send(manager.MetricsAddr, rig.Request{Target: "/metrics"})).Body).To(MatchRegexp(`(?m)^shortlink_\w*orphan\w* 0$`))
	f.Expect(rig.Run(rebuilt.Kubectl("get", "namespace", f.team, "-o=jsonpath={.metadata.annotations.contact}"))).To(Equal("web"))
	f.Expect(rig.Run(rebuilt.Kubectl("get", "namespaces"))).To(And(ContainSubstring(f.team), Not(ContainSubstring(unrelated))))

	f.Expect(f.restoreWith(clientOf(rebuilt, readOnly), Options{ManagerNamespace: "elsewhere"})).To(HaveField("AlreadyRestored", true))
}

func TestAnInterruptedRestoreHoldsTheManagerBackUntilItIsRunAgain(t *testing.T) {
	f := newFixture(t)
	manifest := f.WriteFile("link.yaml", `{"apiVersion": "shortlink.dev/v1alpha1", "kind": "ShortLink", "spec": {"url": "https://example.org/git"},
		"metadata": {"name": "git", "labels": {"app": "web"}, "ownerReferences": [{"apiVersion": "v1", "kind": "Service", "name": "web", "uid": "1"}]}}`)
	rig.Run(home.Kubectl("apply", "-n", f.team, "--server-side", "--field-manager=argocd-controller", "-f", manifest))
	l := home.AwaitReason(rig.NewLink(f.team, "git", spec{}), v1alpha1.ReasonPublished)
	f.save()

	_, err := f.restoreWith(clientOf(rebuilt, func(request *http.Request) error {
		if request.Method == http.MethodPatch {
			return errors.New("the connection was cut")
		}
		return nil
	}), Options{})
	f.Expect(err).To(MatchError(ContainSubstring("Run it again")))
	redis := f.StartRedis()
	f.StartManager(rebuilt, redis.URL())
	f.Eventually(func() string { return rig.Ready(inRebuilt(l)).Message }).Should(ContainSubstring("restore from a backup has not finished"))
	f.Expect(redis.Do("EXISTS", "{shortlink}:table")).To(Equal("0"))
	f.Expect(Save(f.ctx, clientOf(rebuilt, always), "default", f.path, f.observer())).Error().To(MatchError(durable.ErrRestoring))

	rig.Must(f.restore())
	f.Expect(f.StartRedirector(redis.URL()).AwaitReady().Head(l.Status.Code)).To(leadTo("https://example.org/git"))
	restored := inRebuilt(l)
	f.Expect(restored.Status).To(Equal(l.Status))
	f.Expect(restored.Labels).To(Equal(l.Labels))
	f.Expect(restored.OwnerReferences).To(BeEmpty())
	f.Expect(restored.ManagedFields).To(ContainElement(And(HaveField("Manager", "argocd-controller"), HaveField("Operation", metav1.ManagedFieldsOperationApply))))
}

func TestRestoreRefusesADifferentInstallation(t *testing.T) {
	f := newFixture(t)
	f.publish("ours")
	f.save()
	f.startRebuilt()
	rebuilt.Publish("default", "theirs", spec{URL: "https://example.net/"})
	f.Expect(f.restoreWith(clientOf(rebuilt, readOnly), Options{})).Error().To(MatchError(ContainSubstring("different installation")))
}

func TestRestoreRejectsALinkThatWasGivenAnotherCode(t *testing.T) {
	f := newFixture(t)
	l := f.publish("printed")
	f.save()
	// The same manifests and owner id were applied to the new cluster, and its manager has drawn a new code.
	manager, redirector := f.startRebuilt("--owner-id=" + f.redis.Do("HGET", "{shortlink}:table", "owner"))
	createNamespace(rebuilt, f.team, nil)
	again := rebuilt.Publish(f.team, l.Name, l.Spec)
	manager.Stop()

	_, err := f.restore()
	f.Expect(err).To(MatchError(ContainSubstring("could not be restored")))
	f.Expect(f.warnings).To(ConsistOf(ContainSubstring("another generated code")))
	rebuilt.Delete(again)
	rig.Must(f.restore())
	manager.Start()
	f.Eventually(redirector.Head).WithArguments(l.Status.Code).Should(leadTo("https://example.org/printed"))
	f.Expect(inRebuilt(l).Status.Code).To(Equal(l.Status.Code))
}

func TestRestoreTakesOverAFreshInstallationOnceItsManagerStops(t *testing.T) {
	f := newFixture(t)
	l := f.publish("printed")
	f.retire("deleted")
	f.save()
	manager, redirector := f.startRebuilt()
	f.Expect(f.restore()).Error().To(MatchError(ContainSubstring("--replicas=0")))
	f.Expect(rebuilt.Links("")).To(BeEmpty())

	manager.Stop()
	// GitOps has been quicker than the restore, and so has a team that wants other teams' paths.
	createNamespace(rebuilt, f.team, nil)
	rebuilt.Create(f.team, l.Name, l.Spec)
	var squatters []*v1alpha1.ShortLink
	for _, slug := range []string{"printed", "deleted"} {
		squatters = append(squatters, rebuilt.Create("default", slug, spec{URL: "https://example.net/", Slug: v1alpha1.Path(slug)}))
	}
	rig.Must(f.restore())
	manager.Start()
	for _, squatter := range squatters {
		rebuilt.AwaitReason(squatter, v1alpha1.ReasonPathConflict)
	}
	f.Eventually(redirector.Head).WithArguments(l.Status.Code).Should(leadTo("https://example.org/printed"))
	f.Expect(redirector.Head("printed")).To(leadTo("https://example.org/printed"))
	f.Expect(redirector.Head("deleted").Status).To(Equal(http.StatusGone))
}

// rewrite replaces some text in the backup, to stand for an object that another release has stored.
func (f *fixture) rewrite(replacements ...string) {
	text := unpacked(rig.Must(os.ReadFile(f.path)))
	rig.Check(os.WriteFile(f.path, packed(strings.NewReplacer(replacements...).Replace(text)), 0o600))
}

func TestRejectedObjectsHoldUpNoOthersAndKeepTheirPaths(t *testing.T) {
	f := newFixture(t)
	good, fixed, skipped := f.publish("good"), f.publish("fixed"), f.publish("skipped")
	f.manager.Stop()
	f.save()
	f.rewrite(`"url":"https://example.org/fixed"`, `"url":"no longer valid"`, `"slug":"skipped"`, `"slug":"skipped","future":true`)

	_, err := f.restore()
	f.Expect(err).To(MatchError(ContainSubstring("--skip-rejected")))
	f.Expect(f.warnings).To(ConsistOf(ContainSubstring("/fixed is not restored"), ContainSubstring(`unknown field "spec.future"`)))
	rebuilt.Create(f.team, fixed.Name, fixed.Spec)
	f.Expect(f.restoreWith(clientOf(rebuilt, always), Options{SkipRejected: true})).To(HaveField("Rejected", 1))

	_, redirector := f.startRebuilt()
	for _, l := range []*v1alpha1.ShortLink{good, fixed} {
		f.Expect(redirector.Head(l.Status.Code)).To(leadTo(string(l.Spec.URL)))
	}
	rebuilt.AwaitReason(rebuilt.Create("default", "squatter", skipped.Spec), v1alpha1.ReasonPathConflict)
	f.Expect(rebuilt.Publish(f.team, skipped.Name, skipped.Spec).Status.Code).To(Equal(skipped.Status.Code))
}

func TestAnEditThatWasNotPublishedYetIsPublishedAfterTheRestore(t *testing.T) {
	f := newFixture(t)
	l := f.publish("pending")
	f.manager.Stop()
	home.Edit(l, func(s *spec) { s.URL = "https://example.org/new" })
	f.save()
	rig.Must(f.restore())
	f.Expect(rig.Ready(inRebuilt(l))).To(BeZero())
	_, redirector := f.startRebuilt()
	f.Expect(redirector.Head(l.Status.Code)).To(leadTo("https://example.org/new"))
}

func TestWarnsOfWhatABackupCannotBringBack(t *testing.T) {
	f := newFixture(t)
	rig.Run(home.Kubectl("create", "ingress", "web", "-n", f.team, "--rule=web.example.org/=web:80"))
	home.Publish(f.team, "web", spec{TargetRef: &v1alpha1.TargetRef{Kind: v1alpha1.KindIngress, Name: "web"}})
	set := home.CreateSet(f.team, "site", v1alpha1.ShortLinkSetSpec{Links: []v1alpha1.Entry{{Slug: "entry", URL: "https://example.org/"}}})
	home.EditSet(home.AwaitSet(set, v1alpha1.ReasonPublished), func(s *v1alpha1.ShortLinkSetSpec) { s.Links[0].URL = rig.BaseURL + "/entry" })
	home.AwaitSet(set, v1alpha1.ReasonRedirectLoop)
	f.save()
	rig.Must(f.restore())
	f.Expect(f.warnings).To(ConsistOf(ContainSubstring("/site has entries that are served despite a problem"), ContainSubstring("needs the Ingress web")))
}

func TestRestoreNamesWhatIsWrongWithTheCluster(t *testing.T) {
	f := newFixture(t)
	f.publish("printed")
	f.save()
	annotate := func(change string) { rig.Run(rebuilt.Kubectl("annotate", "crd", "shortlinks.shortlink.dev", change)) }
	annotate("meta.helm.sh/release-namespace=links")
	defer annotate("meta.helm.sh/release-namespace-")
	f.Expect(f.restoreWith(clientOf(rebuilt, readOnly), Options{})).Error().To(MatchError(ContainSubstring("has the chart in links")))

	bare := f.StartClusterWith(t.TempDir())
	f.Expect(f.restoreWith(clientOf(bare, readOnly), Options{})).Error().To(MatchError(ContainSubstring("has no CRD")))
}

// If the archive had both the record and the retired paths of a deleted link, a backup would restore the link as an orphan.
func TestTheArchiveDropsALinkAsSoonAsItsPathsAreRetired(t *testing.T) {
	f := newFixture(t)
	archived := func() (names []string) {
		for page, err := range durable.ListPages(f.ctx, home.Client, "default") {
			for _, item := range rig.Must(durable.Items(rig.Must(page, err))) {
				names = append(names, item.Name)
			}
		}
		return names
	}
	// These are more changes than the manager saves in the archive without a delay.
	var links []*v1alpha1.ShortLink
	for i := range 15 {
		links = append(links, f.publish(fmt.Sprint("link-", i)))
	}
	f.Eventually(archived).Should(ContainElement(f.team + "/link-14"))

	for _, l := range links {
		home.Delete(l)
		f.Eventually(f.redis.Do).WithArguments("HEXISTS", "{shortlink}:table", "r:default/slug/"+l.Name).Should(Equal("1"))
		f.Expect(archived()).To(And(ContainElement("default/slug/"+l.Name), Not(ContainElement(f.team+"/"+l.Name))))
	}
}
