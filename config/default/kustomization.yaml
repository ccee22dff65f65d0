apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shortlink-system
resources:
- namespace.yaml
- ../crd
- ../rbac
- ../manager
- ../redirector
- ../redis
images:
- {name: shortlink, newTag: dev}
