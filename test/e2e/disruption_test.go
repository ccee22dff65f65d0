//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"shortlink.dev/shortlink/api/v1alpha1"
)

func describeDisruptions(way way, visited func() *v1alpha1.ShortLink) {
	It("fails no request and loses no click in a rolling restart", func() {
		clicks := underLoad(visited(), func() {
			kubectl("rollout", "restart", "deployment/shortlink-redirector")
			awaitRollout()
		})
		Eventually(cluster.Clicks, "30s").WithArguments(visited()).Should(Equal(clicks))
	})

	It("fails no request in an upgrade, and keeps Redis's passwords", func() {
		passwords := func() string {
			return kubectl("get", "secret/shortlink-redis", "-o=jsonpath={.metadata.resourceVersion}")
		}
		before := passwords()
		underLoad(visited(), func() {
			way.install(2)
			awaitRollout()
			publishes(visited().Namespace, "after-upgrade")
		})
		Expect(passwords()).To(Equal(before))
	})

	It("fails no request when Redis's pod and volume are deleted", func() {
		underLoad(visited(), func() {
			kubectl("delete", "--wait=false", "pvc/data-shortlink-redis-0")
			kubectl("delete", "pod/shortlink-redis-0")
			publishes(visited().Namespace, "after-redis")
			awaitRollout()
		})
		Expect(kubectl("logs", "deployment/shortlink-manager", "-c", "manager")).To(ContainSubstring("Redis is at 0-0"))
	})

	It("fails no request when the manager's pod is deleted", func() {
		underLoad(visited(), func() {
			kubectl("delete", "pods", "-l", "app.kubernetes.io/component=manager")
			publishes(visited().Namespace, "after-manager")
		})
	})
}
