# config/default for OpenShift, which gives each pod a user and a group of its own choosing.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../default]
patches:
- target: {kind: StatefulSet, name: shortlink-redis}
  patch: |
    - {op: remove, path: /spec/template/spec/securityContext/runAsUser}
    - {op: remove, path: /spec/template/spec/securityContext/runAsGroup}
    - {op: remove, path: /spec/template/spec/securityContext/fsGroup}
