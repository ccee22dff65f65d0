apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- bases/shortlink.dev_shortlinks.yaml
- bases/shortlink.dev_shortlinksets.yaml
- bases/shortlink.dev_shortlinkdomains.yaml
