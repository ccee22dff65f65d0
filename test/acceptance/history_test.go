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
		retarget := func(url, manager, reason string) []v1alpha1.FormerTarget {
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
})
