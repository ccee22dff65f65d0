package acceptance

import (
	"errors"
	"io"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"shortlink.dev/shortlink/test/rig"
)

func helmTemplate(namespace string, values ...string) *exec.Cmd {
	return exec.Command(rig.Tool("helm"), "template", "shortlink", rig.Path("config", "chart"), "-n", namespace, "--kube-version=1.34.0",
		"--set", strings.Join(append([]string{"baseURL=http://localhost:8080", "image.repository=shortlink"}, values...), ","))
}

// objectsIn returns a stream's objects by kind/name.
func objectsIn(manifests string) map[string]*unstructured.Unstructured {
	objects := map[string]*unstructured.Unstructured{}
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(manifests)); ; {
		var object *unstructured.Unstructured
		err := decoder.Decode(&object)
		if errors.Is(err, io.EOF) {
			return objects
		}
		if rig.Check(err); object != nil {
			objects[object.GetKind()+"/"+object.GetName()] = object
		}
	}
}

var _ = Describe("the chart", func() {
	It("gives what config/default gives, the same every time", func() {
		rendered := rig.Run(helmTemplate("shortlink-system"))
		Expect(rig.Run(helmTemplate("shortlink-system"))).To(Equal(rendered))
		chart, plain := objectsIn(rendered), objectsIn(rig.Run(cluster.Kubectl("kustomize", rig.Path("config", "default"))))
		delete(plain, "Namespace/shortlink-system")
		Expect(slices.Collect(maps.Keys(chart))).To(ConsistOf(slices.Collect(maps.Keys(plain))))
		for name, object := range plain {
			// Uninstalling without Helm goes by this label, and must spare the CRDs.
			labelled := object.GetLabels()["app.kubernetes.io/name"] == "shortlink"
			Expect(labelled).To(Equal(object.GetKind() != "CustomResourceDefinition"), name)
			for _, each := range []*unstructured.Unstructured{object, chart[name]} {
				unstructured.RemoveNestedField(each.Object, "metadata", "labels", "app.kubernetes.io/name")
				if len(each.GetLabels()) == 0 {
					each.SetLabels(nil)
				}
			}
			Expect(chart[name].Object).To(BeComparableTo(object.Object), name)
		}
		Expect(chart["CustomResourceDefinition/shortlinks.shortlink.dev"].GetAnnotations()).To(And(
			HaveKeyWithValue("helm.sh/resource-policy", "keep"), HaveKeyWithValue("argocd.argoproj.io/sync-options", "Prune=false,Delete=false")))
	})

	It("gives the bundled Redis's users the documented rights", func() {
		rendered := regexp.MustCompile(`\$\w+_PASSWORD`).ReplaceAllString(rig.Run(helmTemplate(ns)), "PASSWORD")
		Expect(regexp.MustCompile(`(?m)^user shortlink-.*$`).FindAllString(rig.ReadFile("docs", "redis.md"), -1)).
			To(HaveEach(Satisfy(func(user string) bool { return strings.Contains(rendered, user) })))
	})

	It("renders every option into objects that a restricted namespace admits", func() {
		rig.Run(cluster.Kubectl("label", "namespace", ns, "pod-security.kubernetes.io/warn=restricted"))
		objects := objectsIn(rig.Run(helmTemplate(ns,
			"ingress.enabled=true", "ingress.className=nginx", "extraHosts={go.example.com}", "autoscaling.enabled=true", "ownerID=prod",
			"httpRoute.enabled=true", "httpRoute.parentRefs[0].name=public", "serviceMonitor.enabled=true", "serviceMonitor.labels.release=prometheus",
			"prometheusRule.enabled=true", "redis.external.secretName=redis", "redis.external.redirectorURLKey=reader", "redis.external.tlsSecretName=ca",
			"api.enabled=true", "api.tlsSecretName=api-tls", "redirector.accessLog=true", "redirector.trustForwardedHost=true", "redirector.nodeSelector.disk=ssd", "manager.podAnnotations.a=b")))
		Expect(objects).To(And(HaveKey("Ingress/shortlink-redirector"), HaveKey("HorizontalPodAutoscaler/shortlink-redirector"), Not(HaveKey("StatefulSet/shortlink-redis"))))
		specOf := func(name string) any { return objects[name].Object["spec"] }
		Expect(specOf("HTTPRoute/shortlink-redirector")).To(HaveKeyWithValue("hostnames", ConsistOf("localhost", "go.example.com")))
		Expect(specOf("PrometheusRule/shortlink-alerts")).To(HaveKeyWithValue("groups", HaveLen(1)))
		Expect(specOf("Deployment/shortlink-redirector")).NotTo(HaveKey("replicas"))
		Expect(objects["ServiceMonitor/shortlink-metrics"].GetLabels()).To(HaveKeyWithValue("release", "prometheus"))

		var builtIn strings.Builder
		for _, object := range objects {
			if !slices.Contains([]string{"HTTPRoute", "ServiceMonitor", "PrometheusRule", "CustomResourceDefinition"}, object.GetKind()) {
				builtIn.Write(rig.Must(object.MarshalJSON()))
			}
		}
		rig.Run(cluster.Kubectl("create", "--dry-run=server", "--warnings-as-errors", "-f", parts.WriteFile("options.json", builtIn.String())))
	})

	DescribeTable("refuses values that cannot work", func(value, named string) {
		output, err := helmTemplate(ns, value).CombinedOutput()
		Expect(err).To(HaveOccurred())
		Expect(string(output)).To(ContainSubstring(named))
	},
		EntryDescription("%[1]s"),
		Entry(nil, "baseURL=s.example.com", "baseURL"),
		Entry(nil, "image.repository=", "repository"),
		Entry(nil, "redirector.replica=3", "replica"),
		Entry(nil, "httpRoute.enabled=true", "must name a Gateway"),
	)
})
