//go:build faults

package faults

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

func usedMemory(redis *rig.Redis) int {
	return rig.Must(strconv.Atoi(regexp.MustCompile(`used_memory_dataset:(\d+)`).FindStringSubmatch(redis.Do("INFO", "memory"))[1]))
}

func length(redis *rig.Redis, stream string) int {
	return rig.Must(strconv.Atoi(redis.Do("XLEN", "{shortlink}:"+stream)))
}

var _ = Describe("a greedy team or visitor", func() {
	It("costs Redis little for each click on a large, limited link", func() {
		redis := parts.StartRedis()
		parts.StartManager(cluster, redis.URL())
		redirector := parts.StartRedirector(redis.URL()).AwaitReady()
		large := spec{URL: "https://example.net/", MaxClicks: 1_000_000}
		for range 7 {
			large.Rules = append(large.Rules, v1alpha1.Rule{Match: v1alpha1.Match{Platform: "iOS"}, URL: v1alpha1.URL("https://example.net/" + strings.Repeat("x", 8000))})
		}
		l := cluster.AwaitReason(createOutside(large), v1alpha1.ReasonPublished)
		const clicks = 2000
		before := usedMemory(redis)
		click(redirector, l, clicks)
		expectClicks(l, clicks)
		Expect(usedMemory(redis) - before).To(BeNumerically("<", clicks*400))
		Eventually(length).WithArguments(redis, "clicks:spent").Should(BeZero())
	})

	It("clicks a limited link while the manager is down, and neither fills Redis nor blocks other clicks", func() {
		in := install()
		plain, limited := publishCounted("plain", 0), publishCounted("limited", 5000)
		in.manager.Kill()
		clickAndFlush(in.redis.URL(), limited, 2500)
		Expect(length(in.redis, "clicks:spent")).To(BeNumerically("~", 1100, 100))
		click(in.redirector, plain, 3)
		Eventually(in.redis.Do).WithArguments("XRANGE", "{shortlink}:clicks", "-", "+").Should(ContainSubstring("/plain\t3"))
		in.manager.Start()
		expectClicks(limited, 2500)
		expectClicks(plain, 3)
		in.finish()
	})

	It("loses its own oldest unclicked paths past the limit, with an Event, and no one else's", func() {
		in := install("--max-retired-paths=2") // And two more, since the namespace has had a code and a slug.
		other := cluster.AwaitReason(createOutside(spec{URL: "https://example.net/", Slug: "other"}), v1alpha1.ReasonPublished)
		cluster.Delete(other)
		l := cluster.AwaitReason(createOutside(spec{URL: "https://example.net/", Slug: "a-printed"}), v1alpha1.ReasonPublished)
		Expect(in.redirector.Get("a-printed").Status).To(Equal(http.StatusFound))
		expectClicks(l, 1)
		for i := range 6 {
			cluster.AwaitReason(cluster.Edit(l, func(s *spec) { s.Slug = v1alpha1.Path(fmt.Sprint("churn-", i)) }), v1alpha1.ReasonPublished)
		}
		statuses := map[string]int{"other": 410, "a-printed": 410, "churn-0": 404, "churn-1": 404, "churn-2": 410, "churn-4": 410, "churn-5": 302}
		for path, status := range statuses {
			Expect(in.redirector.Head(path).Status).To(Equal(status), path)
		}
		Eventually(func() string { return rig.Run(cluster.Kubectl("events", "-n", l.Namespace)) }).Should(MatchRegexp(`Warning +RetiredPathsLimit .*"churn-0"`))
	})
})

var _ = Describe("a clock", func() {
	It("that runs an hour fast in Redis, and is then put right, changes no count", func() {
		in := install()
		plain, limited := publishCounted("plain", 0), publishCounted("limited", 3)
		// Redis numbers later entries from the last, so these two are as good as a fast clock.
		ahead := fmt.Sprint(time.Now().Add(time.Hour).UnixMilli(), "-0")
		for _, stream := range []string{"{shortlink}:clicks", "{shortlink}:clicks:spent"} {
			in.redis.Do("XADD", stream, ahead, "sender", "fast", "number", "1")
		}
		clickAndFlush(in.redis.URL(), plain, 2)
		clickAndFlush(in.redis.URL(), limited, 1)
		expectClicks(plain, 2)
		expectClicks(limited, 1)
		for spent := range int64(2) {
			in.redis.Kill()
			in.redis.Start()
			in.expectHealed()
			clickAndFlush(in.redis.URL(), plain, 10)
			clickAndFlush(in.redis.URL(), limited, 1)
			expectClicks(plain, 12+10*spent)
			expectClicks(limited, 2+spent)
		}
		Expect(in.redirector.Get(limited.Status.Code).Status).To(Equal(http.StatusGone))
		in.finish()
	})
})

var _ = Describe("the API server", func() {
	unready := func(manager *rig.Manager) func() error {
		return func() error { return rig.Probe(manager.ProbeAddr, "/readyz") }
	}

	It("is away when the manager starts, which waits and says why", func() {
		redis := parts.StartRedis()
		var manager *rig.Manager
		cluster.WithoutAPIServer(func() {
			manager = parts.StartManager(cluster, redis.URL(), "--leader-elect")
			Eventually(unready(manager)).Should(MatchError(And(ContainSubstring("waiting for the API server"), ContainSubstring("connection refused"))))
			Expect(rig.Probe(manager.ProbeAddr, "/healthz")).To(Succeed())
			Eventually(manager.Log).Should(ContainSubstring("waiting for the API server"))
		})
		cluster.Publish("default", "link", spec{URL: "https://example.org/"})
		Expect(unready(manager)()).To(Succeed())
	})

	DescribeTable("asks for a pause, and gets it", func(status int) {
		calls := make(chan time.Time, 100)
		kubeconfig := parts.StartStandInAPIServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			calls <- time.Now()
			w.Header().Set("Retry-After", "2")
			w.WriteHeader(status)
		}))
		manager := parts.StartManager(cluster, parts.StartRedis().URL(), "--kubeconfig", kubeconfig)
		var first, second time.Time
		Eventually(calls).Should(Receive(&first))
		Eventually(calls).Should(Receive(&second))
		Expect(second.Sub(first)).To(BeNumerically(">=", 2*time.Second))
		Expect(manager.Stop()).To(BeZero())
	}, EntryDescription("with %d"), Entry(nil, http.StatusTooManyRequests), Entry(nil, http.StatusServiceUnavailable))
})

var _ = Describe("a Redis that cannot be used", func() {
	DescribeTable("is named for what it is on the link", func(program, rights, cause string) {
		redis := parts.StartRedisProgram(rig.Tool(program), []string{"user limited on >secret ~* +@all " + rights})
		parts.StartManager(cluster, "redis://limited:secret@"+redis.Addr())
		l := cluster.Create("default", "link", spec{URL: "https://example.org/"})
		Eventually(func() string { return rig.Ready(cluster.Refresh(l)).Message }).Should(ContainSubstring(cause))
	},
		EntryDescription("%[1]s %[2]s"),
		Entry(nil, "redis-server-6", "", "too old"),
		Entry(nil, "redis-server-7", "-xadd", "lacks a right"),
		Entry(nil, "redis-server-7", "-incr", "lacks a right"),
		Entry(nil, "redis-server", "-xadd", "lacks a right"),
		Entry(nil, "valkey-server", "-xadd", "lacks a right"),
	)
})
