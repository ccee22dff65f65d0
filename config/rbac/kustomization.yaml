apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- role.yaml
- manager_binding.yaml
- user_roles.yaml
labels:
- pairs: {app.kubernetes.io/name: shortlink}
