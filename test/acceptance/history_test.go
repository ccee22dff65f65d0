package acceptance

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

var _ = Describe("a link's history", func() {
	It("has its last targets within a bound, with when and by whom they were changed, and an Event for each", func() {
		l := cluster.Publish(ns, "link", spec{URL: "https://example.org/first"})
		retarget := func(url, manager, reason string) []v1alpha1.HistoryEntry {
			rig.Run(cluster.Kubectl("-n", ns, "patch", "sl/link", "--type=merge", "--field-manager", manager, "-p", fmt.Sprintf(`{"spec": {"url": %q}}`, url)))
			return cluster.AwaitReason(l, reason).Status.History
		}
		Expect(retarget("https://example.org/second", "pipeline", v1alpha1.ReasonPublished)).To(ConsistOf(And(
			HaveField("URL", "https://example.org/first"), HaveField("By", "pipeline"), HaveField("Until.Time", BeTemporally("~", time.Now(), time.Minute)))))
		Eventually(func() string { return rig.Run(cluster.Kubectl("-n", ns, "events")) }).
			Should(ContainSubstring("pipeline changed the target from https://example.org/first to https://example.org/second"))
		Expect(retarget("ftp://example.org/refused", "typo", v1alpha1.ReasonTargetNotAllowed)).To(HaveLen(1))

		for i := range 12 {
			retarget(fmt.Sprint("https://example.org/", i), fmt.Sprint("tool-", i), v1alpha1.ReasonPublished)
		}
		Expect(l.Status.History).To(HaveLen(10))
		Expect(l.Status.History[0]).To(And(HaveField("URL", "https://example.org/10"), HaveField("By", "tool-11")))
		long := "https://example.org/" + strings.Repeat("a", 16000)
		retarget(long, "tool", v1alpha1.ReasonPublished)
		Expect(retarget("https://example.org/last", "tool", v1alpha1.ReasonPublished)).To(ConsistOf(HaveField("URL", long)))
	})

	patch := func(l *v1alpha1.ShortLink, manager, body string) []v1alpha1.HistoryEntry {
		rig.Run(cluster.Kubectl("-n", ns, "patch", "sl/"+l.Name, "--type=merge", "--field-manager", manager, "-p", body))
		Eventually(func() string { return rig.Ready(cluster.Refresh(l)).Reason }).ShouldNot(BeEmpty())
		return l.Status.History
	}

	It("covers every change to what visitors get, and no other", func() {
		l := cluster.Publish(ns, "link", spec{URL: "https://example.org/", Slug: v1alpha1.Path(ns)})
		Expect(patch(l, "tool", `{"spec": {"tags": ["a"], "description": "b", "unlisted": true}}`)).To(BeEmpty())
		for _, change := range [][2]string{
			{"rules", `[{"match": {"percent": 99}, "url": "https://example.net/"}]`}, {"rules", "null"},
			{"patterns", `[{"pattern": "/{x}", "url": "https://example.net/"}]`}, {"subpathURL", `"https://example.net/{path}"`},
			{"fallbackURL", `"https://example.net/"`}, {"addQuery", `{"a": "b"}`}, {"forwardQuery", "true"}, {"queryConflict", `"KeepBoth"`},
			{"redirectStatus", "301"}, {"maxClicks", "5"}, {"skipConfirmation", "true"}, {"passwordHash", `"$2a$04$` + strings.Repeat("a", 53) + `"`},
			{"startsAt", `"2020-01-01T00:00:00Z"`}, {"expiresAt", `"2999-01-01T00:00:00Z"`}, {"disabled", "true"},
			{"aliases", `["` + ns + `-alias"]`}, {"slug", `"` + ns + `-new"`}, {"code", `"` + ns + `-Code"`},
		} {
			history := patch(l, "tool", fmt.Sprintf(`{"spec": {%q: %s}}`, change[0], change[1]))
			Expect(history[0]).To(And(HaveField("URL", "https://example.org/"), HaveField("Changed", ConsistOf("spec."+change[0]))))
		}
		Eventually(func() string { return rig.Run(cluster.Kubectl("-n", ns, "events")) }).Should(ContainSubstring("tool changed spec.rules"))
	})

	It("never passes a chosen name for a person who was signed in", func() {
		l := cluster.Publish(ns, "link", spec{URL: "https://example.org/"})
		for i, manager := range []string{"ceo@example.com", "shortlink-console:ceo@example.com", v1alpha1.ConsoleFieldManager} {
			body := fmt.Sprintf(`{"metadata": {"annotations": {%q: "ceo@example.com 00"}}, "spec": {"url": "https://example.org/%d"}}`, v1alpha1.EditedByAnnotation, i)
			Expect(patch(l, manager, body)[0].By).To(BeElementOf(fmt.Sprintf("field manager %q", manager), v1alpha1.ConsoleFieldManager))
		}
	})
})
