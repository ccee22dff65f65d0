//go:build faults

package faults

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

var _ = Describe("Redis", func() {
	It("is killed, and comes back empty", func() {
		in := install()
		in.redis.Kill()
		in.expectWaiting("does not answer")
		in.redis.Start()
		in.finish()
	})

	It("is flushed again and again", func() {
		in := install()
		gone := cluster.AwaitReason(in.probe(), v1alpha1.ReasonPublished)
		in.remove(gone)
		for range 3 {
			in.redis.Do("FLUSHALL")
			in.expectHealed()
		}
		in.finish()
		Expect(in.redirector.Get(gone.Status.Code).Status).To(Equal(http.StatusGone))
	})

	It("restarts from an old RDB", func() {
		in := install()
		in.redis.Do("SAVE")
		in.awaitProgress()
		in.redis.Kill()
		in.redis.Start()
		in.finish()
	})

	It("restarts from an old RDB while the manager is down, and no deleted link's code is given out again", func() {
		in := install()
		in.redis.Do("SAVE")
		for range 3 {
			in.remove(cluster.AwaitReason(in.probe(), v1alpha1.ReasonPublished))
		}
		in.manager.Kill()
		in.redis.Kill()
		in.redis.Start()
		in.manager.Start()
		in.finish()
	})

	It("evicts under allkeys-lru", func() {
		in := install()
		in.redis.Do("CONFIG", "SET", "maxmemory-policy", "allkeys-lru", "maxmemory", "8mb")
		filler := 0
		Eventually(func() string {
			filler++
			in.redis.Do("SETRANGE", fmt.Sprint("filler-", filler), strconv.Itoa(8<<20), "x")
			return epochOf(in.redis)
		}).ShouldNot(Equal(epochOf(in.redis)))
		in.finish()
	})

	It("loses only its stream and its sequence", func() {
		in := install()
		for range 3 {
			in.redis.Do("DEL", "{shortlink}:changes", "{shortlink}:sequence:default")
			in.awaitProgress()
		}
		in.finish()
	})

	It("refuses writes for lack of memory", func() {
		in := install()
		in.redis.Do("CONFIG", "SET", "maxmemory", "1")
		in.expectWaiting("out of memory")
		in.redis.Do("CONFIG", "SET", "maxmemory", "0")
		in.finish()
	})

	It("is reachable but silent", func() {
		in := install()
		in.redis.Signal(syscall.SIGSTOP)
		in.expectWaiting("does not answer")
		Expect(in.redirector.Get("no-such-link").Status).To(Equal(http.StatusNotFound))
		in.redis.Signal(syscall.SIGCONT)
		in.finish()
	})

	It("runs scripts whose replies are lost", func() {
		in := install()
		for _, text := range []string{"l:default/traffic-", ":sequence:", "l:default/traffic-"} {
			Eventually(in.proxy.Set(&rig.Trap{Text: text})).Should(BeClosed())
			in.expectHealed()
		}
		in.finish()
	})

	DescribeTable("holds a damaged record, which is reported and repaired", func(command ...string) {
		in := install()
		in.redis.Do(command...)
		starting := parts.StartRedirector(in.redis.URL()).AwaitReady()
		Eventually(func() float64 { return rig.Scrape(starting.AdminAddr).Sum("shortlink_redirector_damage_reports_total") }).ShouldNot(BeZero())
		Eventually(starting.Head, healLimit).WithArguments("untouched").Should(HaveField("Status", http.StatusFound))

		in.manager.Kill()
		in.redis.Do(command...)
		in.manager.Start()
		in.finish()
	},
		func(command ...string) string { return strings.Join(command, " ") },
		Entry(nil, "HSET", tableKey, "l:default/untouched", "{not json"),
		Entry(nil, "HSET", tableKey, "d:default", `{"v":9}`),
		Entry(nil, "HDEL", tableKey, "l:default/untouched"),
	)
})

var _ = Describe("a redirector", func() {
	It("falls behind the stream's cap", func() {
		in := install()
		in.redirector.Signal(syscall.SIGSTOP)
		in.awaitProgress()
		missed := cluster.AwaitReason(in.probe(), v1alpha1.ReasonPublished)
		in.awaitProgress()
		in.redis.Do("CLIENT", "KILL", "TYPE", "normal")
		in.redis.Do("XTRIM", "{shortlink}:changes", "MAXLEN", "1")
		Expect(in.redis.Do("XRANGE", "{shortlink}:changes", "-", "+")).NotTo(ContainSubstring(missed.Status.Code))
		Expect(in.redis.Do("HLEN", "{shortlink}:followers")).To(Equal("0"), "the manager gives up on it only once its lease is over")
		in.redirector.Signal(syscall.SIGCONT)
		Expect(in.redirector.Get(missed.Status.Code).Status).To(Equal(http.StatusFound))
		in.finish()
		Expect(rig.Scrape(in.redirector.AdminAddr).Sum("shortlink_redirector_table_loads_total")).To(BeNumerically(">", 1))
	})

	It("starts while Redis is empty, and then half refilled", func() {
		in := install("--owner-id=the-owner")
		in.manager.Kill()
		in.redis.Do("FLUSHALL")
		starting := parts.StartRedirector(in.redis.URL())
		expectUnready := func(g Gomega) {
			g.Expect(starting.Ready()).NotTo(Succeed())
			g.Expect(starting.Head("untouched").Status).To(Equal(http.StatusServiceUnavailable))
		}
		Consistently(expectUnready).Should(Succeed())
		for _, step := range []string{"the-owner", "l:default/untouched"} {
			in.killManagerAfter(step)
			Consistently(expectUnready).Should(Succeed())
		}
		in.manager.Start()
		in.finish()
		in.expectServedBy(starting)
	})
})
