package acceptance

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"shortlink.dev/shortlink/api/v1alpha1"
	"shortlink.dev/shortlink/test/rig"
)

// argoHealth runs the shipped Lua as Argo CD does: with the object as a global, and without the string library.
func argoHealth(object *unstructured.Unstructured) (health, message string) {
	var settings corev1.ConfigMap
	rig.Check(yaml.UnmarshalStrict([]byte(rig.ReadFile("config", "gitops", "argocd-cm.yaml")), &settings))
	vm := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer vm.Close()
	lua.OpenBase(vm)
	vm.SetGlobal("obj", toLua(vm, object.Object))
	rig.Check(vm.DoString(settings.Data["resource.customizations.health.shortlink.dev_"+object.GetKind()]))
	return vm.GetField(vm.Get(-1), "status").String(), vm.GetField(vm.Get(-1), "message").String()
}

func toLua(vm *lua.LState, json any) lua.LValue {
	table := vm.NewTable()
	switch value := json.(type) {
	case map[string]any:
		for name, field := range value {
			table.RawSetString(name, toLua(vm, field))
		}
	case []any:
		for _, item := range value {
			table.Append(toLua(vm, item))
		}
	case string:
		return lua.LString(value)
	case int64:
		return lua.LNumber(value)
	case bool:
		return lua.LBool(value)
	}
	return table
}

func expectHealth(object client.Object, kstatus status.Status, argo, message string) {
	GinkgoHelper()
	raw := &unstructured.Unstructured{Object: rig.Must(runtime.DefaultUnstructuredConverter.ToUnstructured(object))}
	raw.SetGroupVersionKind(rig.Must(cluster.Client.GroupVersionKindFor(object)))
	Expect(status.Compute(raw)).To(HaveField("Status", kstatus))
	health, said := argoHealth(raw)
	Expect([]string{health, said}).To(HaveExactElements(argo, ContainSubstring(message)))
}

var _ = Describe("GitOps tools", func() {
	It("read a link's health in every state", func() {
		l := cluster.Create(ns, "link", spec{URL: "https://example.org/", Slug: "gitops"})
		expectHealth(l, status.InProgressStatus, "Progressing", "Waiting for the shortlink manager")
		expectHealth(cluster.AwaitReason(l, v1alpha1.ReasonPublished), status.CurrentStatus, "Healthy", "published")
		expectHealth(cluster.Edit(l, func(s *spec) { s.Disabled = true }), status.InProgressStatus, "Progressing", "Waiting")
		expectHealth(cluster.AwaitReason(l, v1alpha1.ReasonDisabled), status.CurrentStatus, "Healthy", "turned off")

		rival := cluster.Create(ns, "rival", spec{URL: "https://example.org/", Slug: "gitops"})
		expectHealth(cluster.AwaitReason(rival, v1alpha1.ReasonPathConflict), status.FailedStatus, "Degraded", "held by")
		expectHealth(cluster.Edit(rival, func(s *spec) { s.DomainRef = &v1alpha1.DomainRef{Name: "absent"} }), status.InProgressStatus, "Progressing", "Waiting")
		expectHealth(cluster.AwaitReason(rival, v1alpha1.ReasonDomainNotFound), status.InProgressStatus, "Progressing", "There is no")
	})

	It("read a domain's health", func() {
		domain := publishDomain(domainSpec{})
		expectHealth(domain, status.CurrentStatus, "Healthy", "published")
		rival := cluster.CreateDomain(ns+"-2", domain.Spec)
		expectHealth(rival, status.InProgressStatus, "Progressing", "Waiting")
		expectHealth(awaitDomain(rival, v1alpha1.ReasonHostConflict), status.FailedStatus, "Degraded", "belongs to")
	})

	DescribeTable("change nothing by applying the same manifests again", func(side string) {
		file := parts.WriteFile(ns+".yaml", `
apiVersion: shortlink.dev/v1alpha1
kind: ShortLinkDomain
metadata: {name: `+ns+`}
spec: {baseURL: "https://`+ns+`.example", retention: 48h, codes: {length: 9}, reservations: [{path: hr, namespace: people}]}
---
apiVersion: shortlink.dev/v1alpha1
kind: ShortLink
metadata: {name: link}
spec:
  url: https://example.org/
  domainRef: {name: `+ns+`}
  aliases: [b, a]
  disabled: false
  expiresAt: "2099-06-01T10:00:00+03:00"
  rules: [{match: {percent: 0}, url: "https://example.org/b"}]
`)
		kubectl := func(verb string) string { return rig.Run(cluster.Kubectl(verb, side, "-n", ns, "-f", file)) }
		kubectl("apply")
		l := cluster.AwaitReason(rig.NewLink(ns, "link", spec{}), v1alpha1.ReasonPublished)
		domain := &v1alpha1.ShortLinkDomain{}
		Expect(cluster.Client.Get(context.Background(), client.ObjectKey{Name: ns}, domain)).To(Succeed())
		awaitDomain(domain, v1alpha1.ReasonPublished)

		Expect(kubectl("diff")).To(BeEmpty())
		kubectl("apply")
		Expect(cluster.Refresh(l.DeepCopy())).To(Equal(l))
		Expect(awaitDomain(domain.DeepCopy(), v1alpha1.ReasonPublished)).To(Equal(domain))
	}, EntryDescription("%s"), Entry(nil, "--server-side=false"), Entry(nil, "--server-side=true"))
})
