//go:build faults

package faults

import (
	"context"
	"net/http"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

// killManagerAfter starts the manager, and kills it once Redis has run its first command that holds a text.
func (in *installation) killManagerAfter(text string) {
	GinkgoHelper()
	reached := make(chan struct{})
	killed := in.proxy.Set(&rig.Trap{Text: text, After: func() {
		<-reached
		in.manager.Kill()
	}})
	in.manager.Start()
	close(reached)
	Eventually(killed).Should(BeClosed())
}

var _ = Describe("the manager", func() {
	It("is killed between the Redis write and the status write", func() {
		in := install()
		killed := in.proxy.Set(&rig.Trap{Text: "l:default/victim", After: in.manager.Kill})
		victim := in.add("victim")
		Eventually(killed).Should(BeClosed())
		Expect(cluster.Refresh(victim).Status.Code).To(BeEmpty())
		written := in.redis.Do("HGET", tableKey, "l:default/victim")
		in.manager.Start()
		in.finish()
		Expect(written).To(ContainSubstring(`"code":"` + cluster.Refresh(victim).Status.Code + `"`))
	})

	It("is killed in the middle of a repair, and a new redirector starts from the earlier seal", func() {
		in := install("--owner-id=the-owner")
		in.manager.Kill()
		in.killManagerAfter("the-owner")
		Expect(parts.StartRedirector(in.redis.URL()).AwaitReady().Head("untouched").Status).To(Equal(http.StatusFound))
		in.manager.Start()
		in.finish()
	})

	It("is down while links are deleted", func() {
		in := install()
		l := cluster.AwaitReason(in.probe(), v1alpha1.ReasonPublished)
		in.manager.Kill()
		in.remove(l)
		in.manager.Start()
		in.finish()
		Expect(in.redirector.Get(l.Status.Code).Status).To(Equal(http.StatusGone))
	})

	It("is paused with a write on its way, replaced, and woken", func() {
		electing := []string{"--leader-elect", "--leader-elect-lease-duration=5s"}
		in := install(electing...)
		old, successor := in.manager, parts.StartManager(cluster, in.redis.URL(), electing...)
		paused, release := make(chan struct{}), make(chan struct{})
		landed := in.proxy.Set(&rig.Trap{Text: "l:default/contested", Before: func() {
			old.Signal(syscall.SIGSTOP)
			close(paused)
			<-release
		}})
		l := in.add("contested")
		Eventually(paused).Should(BeClosed())
		edited := in.update(l.Name, func(k *known) { k.version++ })
		cluster.Edit(l, func(s *spec) { s.URL = v1alpha1.URL(edited.target()) })
		Eventually(successor.Log).Should(ContainSubstring("acquired lease"))
		in.expectHealed()
		cluster.AwaitReason(l, v1alpha1.ReasonPublished)

		// The successor is held still, so that it cannot hide a late write by repairing it.
		successor.Signal(syscall.SIGSTOP)
		close(release)
		Eventually(landed).Should(BeClosed())
		record := in.redis.Do("HGET", tableKey, "l:default/contested")
		successor.Signal(syscall.SIGCONT)
		Expect(record).To(ContainSubstring(edited.target()), "the deposed leader's write was accepted")

		epoch := epochOf(in.redis)
		old.Signal(syscall.SIGCONT)
		Eventually(old.Exited()).Should(BeClosed())
		in.finish()
		Expect(epochOf(in.redis)).To(Equal(epoch))
	})

	It("exits when a second one starts without leader election", func() {
		in := install()
		parts.StartManager(cluster, in.redis.URL())
		Eventually(in.manager.Exited()).Should(BeClosed())
		Expect(in.manager.Log()).To(ContainSubstring("another manager has taken a later epoch"))
		in.finish()
	})

	It("loses the API server, and Redis meanwhile", func() {
		in := install()
		cluster.WithoutAPIServer(func() {
			in.redis.Do("FLUSHALL")
			// Long enough for an informer's own backoff to pass the limit.
			Consistently(in.redirector.Head, "6s").WithArguments("untouched").Should(HaveField("Status", http.StatusFound))
		})
		in.finish()
	})

	Describe("has its Secret", func() {
		It("deleted while it runs, and puts it back", func() {
			in := install()
			secret := rig.Must(stateSecret(cluster))
			cluster.Delete(secret)
			Eventually(stateSecret, healLimit).WithArguments(cluster).Should(HaveField("Data", HaveKeyWithValue("key", secret.Data["key"])))
			in.finish()
		})

		It("deleted while it is down", func() {
			in := install()
			in.moveTo(cluster, in.manager.Kill)
			cluster.Delete(rig.Must(stateSecret(cluster)))
			in.manager.Start()
			in.finish()
		})

		It("rolled back while it runs, and again while it is down and Redis is empty", func() {
			in := install()
			backup := rig.Must(stateSecret(cluster)).Data
			backup["ceilings"] = []byte("{}")
			rollBack := func() error {
				secret := rig.Must(stateSecret(cluster))
				secret.Data = backup
				return cluster.Client.Update(context.Background(), secret)
			}
			in.redis.Do("FLUSHALL")
			in.expectHealed()
			Eventually(rollBack).Should(Succeed())
			in.redis.Do("FLUSHALL")
			in.expectHealed()

			in.manager.Kill()
			Expect(rollBack()).To(Succeed())
			in.redis.Do("FLUSHALL")
			in.manager.Start()
			in.finish()
		})
	})
})
