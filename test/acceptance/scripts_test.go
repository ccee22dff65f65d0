package acceptance

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

// installUserRoles does so for one spec, since others are about users who may not read domains.
func installUserRoles() {
	roles := rig.Path("config", "rbac", "user_roles.yaml")
	rig.Run(cluster.Kubectl("apply", "-f", roles))
	DeferCleanup(func() { rig.Run(cluster.Kubectl("delete", "-f", roles)) })
}

var _ = Describe("a script with rights in one namespace", func() {
	var (
		domain     *v1alpha1.ShortLinkDomain
		kubeconfig string
	)
	run := func(args ...string) outcome { return plugin(kubeconfig, "", args...) }
	BeforeEach(func() {
		installUserRoles()
		domain = publishDomain(domainSpec{AdditionalHosts: []string{"bare-" + ns}, AllowedTargetHosts: []string{"example.org"}})
		kubeconfig = kubeconfigFor("get", "list", "create", "patch", "delete")
	})

	It("changes a link, which keeps its code, but not one from Git unless forced", func() {
		run("create", "https://example.org/1", "--slug", "jira", "--name", "link", "--domain", hostOf(domain), "--tag", "a", "--expires-in", "7d").output()
		l := &cluster.Links(ns)[0]
		Expect(l.Spec.ExpiresAt.Time).To(BeTemporally("~", time.Now().Add(7*24*time.Hour), time.Minute))
		Expect(run("set", "jira", "--url", "https://example.org/2").output()).To(Equal(l.Status.ShortURL))
		Expect(visit(hostOf(domain), l.Status.Code)).To(redirectTo("https://example.org/2"))
		Expect(run("set", "link", "--url", "https://example.net/")).To(failWith("the URL leads to example.net"))
		Expect(run("set", "link")).To(failWith("say what to change"))
		run("set", l.Status.Code, "--disabled", "--expires-at=never", "--tag=").output()
		Expect(visit(hostOf(domain), "jira")).To(haveStatus(http.StatusGone))
		Expect(cluster.Refresh(l).Spec).To(And(HaveField("URL", BeEquivalentTo("https://example.org/2")), HaveField("Tags", BeEmpty()), HaveField("ExpiresAt", BeNil())))

		rig.Run(cluster.Kubectl("annotate", "-n", ns, "sl/link", "meta.helm.sh/release-name=links"))
		Expect(run("set", "link", "--disabled=false")).To(failWith(`Helm release "links", which would undo a change: make it there, or give --force`))
		run("set", "link", "--disabled=false", "--force").output()
		Expect(visit(hostOf(domain), "jira")).To(redirectTo("https://example.org/2"))
	})

	It("expands, ranks and tries links as they are served, also among more links than a page holds", func() {
		jira := on(domain, "jira", "https://example.org/board")
		jira.SubpathURL = "https://example.org/browse/{path}"
		jira.Patterns = []v1alpha1.Pattern{{Pattern: "/{n:[0-9]+}", URL: "https://example.org/id/{n}"}}
		code := cluster.Publish(ns, "jira", jira).Status.Code
		for _, others := range []int{0, 510} {
			for i := range others {
				cluster.Create(ns, fmt.Sprint("other-", i), spec{URL: "https://example.org/", DomainRef: &v1alpha1.DomainRef{Name: "none"}})
			}
			for _, path := range []string{"jira", "JIRA/ABC-1", "jira/12", code} {
				for _, start := range []string{"bare-" + ns + "/", "https://" + hostOf(domain) + "/"} {
					Expect(run("expand", start+path).output()).To(Equal(visit(hostOf(domain), path).Location), start+path)
				}
			}
			Expect(run("create", "https://example.org/", "--domain", hostOf(domain), "--slug", "jira", "--dry-run=server")).To(failWith("held by " + ns + "/jira"))
			Eventually(func() []string {
				return strings.Split(run("stats", "-o", "csv").output(), "\n")
			}).Should(HaveLen(others+2), "a heading, and a row for each link")
		}
		Expect(run("set", "jira/ABC-1", "--disabled")).To(failWith("no link"))
		rig.Run(cluster.Kubectl("delete", "--raw", "/apis/shortlink.dev/v1alpha1/namespaces/"+ns+"/shortlinks"))
	})

	It("is told what is wrong in the words of its flags, by a dry run too", func() {
		cluster.Publish(ns, "holder", on(domain, "taken", "https://example.org/"))
		for _, dryRun := range []string{"none", "server"} {
			for cause, args := range map[string][]string{
				"held by " + ns + "/holder. Choose another.\n": {"https://example.org/other", "--slug", "Taken"},
				"error: --slug: must not hold":                 {"https://example.org/", "--slug", "a b"},
				"the URL leads to example.net":                 {"https://example.net/"},
				"correct --domain":                             {"https://example.org/", "--domain", "missing"},
			} {
				Expect(run(append([]string{"create", "--domain", hostOf(domain), "--dry-run", dryRun}, args...)...)).To(failWith(cause), dryRun)
			}
		}
		Expect(cluster.Links(ns)).To(HaveLen(1))
	})

	It("checks files against the cluster's policy and paths", func() {
		closed := publishNamedDomain(ns+"-closed", domainSpec{NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"team": "none"}}})
		other := cluster.NewNamespace()
		cluster.Publish(other, "theirs", on(domain, "theirs", "https://example.org/"))
		cluster.Publish(ns, "link", on(domain, "own", "https://example.org/"))
		cluster.Publish(ns, "sibling", on(domain, "sibling", "https://example.org/"))
		check := func(kubeconfig, domain, slug, url string, flags ...string) outcome {
			return plugin(kubeconfig, fmt.Sprintf("apiVersion: shortlink.dev/v1alpha1\nkind: ShortLink\nmetadata: {name: link}\nspec: {domainRef: {name: %q}, slug: %q, url: %q}\n",
				domain, slug, url), append([]string{"check", "-", "-n", ns}, flags...)...)
		}
		refuse := func(cause string) OmegaMatcher {
			return And(HaveField("Exit", 1), HaveField("Stdout", ContainSubstring(cause)))
		}
		check(kubeconfig, domain.Name, "own", "https://exmaple.org/").output()
		Expect(check(kubeconfig, domain.Name, "own", "https://exmaple.org/", "--cluster")).To(refuse("does not allow"))
		Expect(check(kubeconfig, domain.Name, "own", "https://example.org/new", "--cluster")).To(And(HaveField("Exit", 0), HaveField("Stderr", ContainSubstring("other namespaces"))))
		Expect(check(kubeconfig, domain.Name, "sibling", "https://example.org/", "--cluster")).To(refuse("held by " + ns + "/sibling"))
		Expect(check(kubeconfig, "missing", "own", "https://example.org/", "--cluster")).To(refuse("no ShortLinkDomain"))
		Expect(check(cluster.Kubeconfig, domain.Name, "theirs", "https://example.org/", "--cluster")).To(refuse("held by " + other))
		Expect(check(cluster.Kubeconfig, closed.Name, "own", "https://example.org/", "--cluster")).To(refuse("only for namespaces"))
	})
})
