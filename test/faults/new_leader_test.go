//go:build faults

package faults

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

const fingerprintsKey = "{shortlink}:fingerprints"

var postponedSetsInLog = regexp.MustCompile(`postponedSets\D+(\d+)`)

// postponedSets returns how many sets the manager had not read when it last finished a repair.
func (in *installation) postponedSets() int {
	GinkgoHelper()
	found := postponedSetsInLog.FindAllStringSubmatch(in.manager.Log(), -1)
	Expect(found).NotTo(BeEmpty())
	return rig.Must(strconv.Atoi(found[len(found)-1][1]))
}

var _ = Describe("a new leader among sets", func() {
	const domainName, host, count = "of-sets", "sets.example.com", 5
	var (
		in     *installation
		domain *v1alpha1.ShortLinkDomain
		sets   []*v1alpha1.ShortLinkSet
	)
	slugOf := func(set int) string { return fmt.Sprint("entry-", set) }
	targetOf := func(set int) string { return fmt.Sprintf("https://site-%d.example.org/", set) }
	visit := func(set int) rig.Reply {
		return in.redirector.Visit(rig.Request{Method: http.MethodHead, Host: host, Target: "/" + slugOf(set)})
	}
	fieldOf := func(set int) string {
		return fmt.Sprintf("l:%s/entry:%s/slug/%s", sets[set].Namespace, domainName, slugOf(set))
	}
	removeAfterwards := func(object client.Object) {
		DeferCleanup(func() { rig.Check(client.IgnoreNotFound(cluster.Client.Delete(context.Background(), object))) })
	}
	startLeader := func() {
		GinkgoHelper()
		in.manager.Start()
		in.expectHealed()
	}

	BeforeEach(func() {
		in, sets = install(), nil
		domain = cluster.CreateDomain(domainName, v1alpha1.ShortLinkDomainSpec{BaseURL: "https://" + host})
		removeAfterwards(domain)
		namespace := cluster.NewNamespace()
		for i := range count {
			sets = append(sets, cluster.CreateSet(namespace, fmt.Sprint("set-", i), v1alpha1.ShortLinkSetSpec{
				DomainRef: &v1alpha1.DomainRef{Name: domainName},
				Links:     []v1alpha1.Entry{{Slug: slugOf(i), URL: targetOf(i)}},
			}))
			removeAfterwards(sets[i])
		}
		for _, set := range sets {
			cluster.AwaitSet(set, v1alpha1.ReasonPublished)
		}
		const bytesPerFingerprint = 16
		saved := func() string { return in.redis.Do("STRLEN", fingerprintsKey) }
		Eventually(saved).Should(Equal(strconv.Itoa(count * bytesPerFingerprint)))
		in.manager.Kill()
	})

	It("publishes before it has read the unchanged ones, and gives none of their paths away", func() {
		rival := cluster.Create(cluster.NewNamespace(), "rival", spec{
			DomainRef: &v1alpha1.DomainRef{Name: domainName}, Slug: v1alpha1.Path(slugOf(3)), URL: "https://example.net/",
		})
		removeAfterwards(rival)
		writes := cluster.SetWrites()
		startLeader()
		Expect(in.postponedSets()).To(Equal(count))
		cluster.AwaitReason(rival, v1alpha1.ReasonPathConflict)
		Consistently(cluster.SetWrites).Should(Equal(writes))
		for i := range count {
			Expect(visit(i).Location).To(Equal(targetOf(i)))
		}
	})

	It("first reads those that were edited or deleted while no manager ran", func() {
		cluster.EditSet(sets[0], func(s *v1alpha1.ShortLinkSetSpec) { s.Links[0].URL = "https://example.org/edited" })
		cluster.Delete(sets[1])
		startLeader()
		Expect(in.postponedSets()).To(Equal(count - 2))
		Expect(visit(0).Location).To(Equal("https://example.org/edited"))
		Eventually(visit).WithArguments(1).Should(HaveField("Status", http.StatusGone))
	})

	It("first reads one whose record in Redis has changed", func() {
		record := in.redis.Do("HGET", tableKey, fieldOf(2))
		Expect(record).To(ContainSubstring(targetOf(2)))
		in.redis.Do("HSET", tableKey, fieldOf(2), strings.Replace(record, targetOf(2), "https://example.net/elsewhere", 1))
		startLeader()
		Expect(in.postponedSets()).To(Equal(count - 1))
		Expect(in.redis.Do("HGET", tableKey, fieldOf(2))).To(Equal(record))
	})

	It("reads them all if Redis lacks an item", func() {
		record := in.redis.Do("HGET", tableKey, fieldOf(2))
		in.redis.Do("HDEL", tableKey, fieldOf(2))
		startLeader()
		Expect(in.postponedSets()).To(BeZero())
		Expect(in.redis.Do("HGET", tableKey, fieldOf(2))).To(Equal(record))
	})

	DescribeTable("reads them all if the fingerprints are unusable", func(damage ...string) {
		in.redis.Do("DEL", fingerprintsKey)
		in.redis.Do(damage...)
		startLeader()
		Expect(in.postponedSets()).To(BeZero())
		Expect(visit(0).Location).To(Equal(targetOf(0)))
	},
		Entry("garbled", "SET", fingerprintsKey, "this text is longer than one fingerprint"),
		Entry("of another type", "HSET", fingerprintsKey, "field", "value"),
	)

	It("checks the postponed ones against a policy that changed while no manager ran", func() {
		before := domain.DeepCopy()
		domain.Spec.AllowedTargetHosts = []string{"site-0.example.org"}
		rig.Check(cluster.Client.Patch(context.Background(), domain, client.MergeFrom(before)))
		startLeader()
		for _, set := range sets[1:] {
			cluster.AwaitSet(set, v1alpha1.ReasonTargetNotAllowed)
		}
		Expect(cluster.AwaitSet(sets[0], v1alpha1.ReasonPublished).Status.Served).To(BeEquivalentTo(1))
	})
})
