# The dashboard, as a ConfigMap that Grafana's sidecar picks up.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
configMapGenerator:
- name: shortlink-dashboard
  files: [shortlink.json=dashboard.json]
  options:
    disableNameSuffixHash: true
    labels: {grafana_dashboard: "1"}
