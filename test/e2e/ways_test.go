//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"

	"shortlink.dev/shortlink/test/rig"
)

// way is a way to install, as docs/install.md gives it. A new revision changes every pod but Redis's.
type way struct {
	name string
	// whole adds the upgrade from the last release, the REST API and the disruptions. The two ways give the same pods, so one is enough for those.
	whole     bool
	install   func(revision int)
	uninstall func()
}

var ways = []way{
	{"Helm", true, installChart, func() { helm("uninstall", "shortlink") }},
	{"kustomize", false, func(revision int) { kubectl("apply", "--server-side", "-k", overlay(revision)) }, func() {
		kubectl("delete", "-k", overlay(0), "-l", ours)
	}},
}

func installChart(revision int) { installChartOf(rig.Path(), *image, revision) }

// installChartOf installs or upgrades to the chart in a source tree.
func installChartOf(source, image string, revision int) {
	rig.Run(cluster.Kubectl("apply", "-f", rig.Path("config", "default", "namespace.yaml")))
	repository, tag := splitImage(image)
	redisRepository, redisTag := splitImage(*redisImage)
	helm("upgrade", "--install", "shortlink", filepath.Join(source, "config", "chart"), "-f", parts.WriteFile("values.yaml", fmt.Sprintf(`
baseURL: %s
image: {repository: %q, tag: %q}
redis: {image: {repository: %q, tag: %q}}
api: {enabled: true}
service: {type: NodePort, nodePort: 30080}
manager: {podAnnotations: {revision: "%d"}}
redirector: {podAnnotations: {revision: "%[6]d"}}
`, rig.BaseURL, repository, tag, redisRepository, redisTag, revision)))
}

func overlay(revision int) string {
	repository, tag := splitImage(*image)
	redisRepository, redisTag := splitImage(*redisImage)
	folder := rig.Must(filepath.EvalSymlinks(parts.Dir))
	rig.Check(os.WriteFile(filepath.Join(folder, "kustomization.yaml"), fmt.Appendf(nil, `
resources: [%q]
images:
- {name: shortlink, newName: %q, newTag: %q}
- {name: redis, newName: %q, newTag: %q}
patches:
- patch: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: shortlink-manager, namespace: shortlink-system}
    spec: {template: {spec: {containers: [{name: manager, env: [{name: SHORTLINK_BASE_URL, value: %q}]}]}}}
- target: {kind: Deployment}
  patch: |
    - {op: add, path: /spec/template/metadata/annotations, value: {revision: "%d"}}
- target: {kind: Service, name: shortlink-redirector}
  patch: |
    - {op: add, path: /spec/type, value: NodePort}
    - {op: add, path: /spec/ports/0/nodePort, value: 30080}
`, rig.Must(filepath.Rel(folder, rig.Path("config", "default"))), repository, tag, redisRepository, redisTag, rig.BaseURL, revision), 0o600))
	return folder
}
