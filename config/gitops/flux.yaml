# Installs the operator from your copy of this repository, and then a folder of links from your own.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: shortlink
  namespace: flux-system
spec:
  interval: 1h
  url: https://git.example.com/platform/shortlink
  ref: {branch: main}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: shortlink
  namespace: flux-system
spec:
  interval: 1h
  releaseName: shortlink
  targetNamespace: shortlink-system
  install: {createNamespace: true}
  chart:
    spec:
      chart: config/chart
      reconcileStrategy: Revision
      sourceRef: {kind: GitRepository, name: shortlink}
  values:
    baseURL: https://s.example.com
    ownerID: production
    image: {repository: registry.example.com/shortlink, tag: dev}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: links
  namespace: flux-system
spec:
  interval: 10m
  retryInterval: 30s # It fails until the release above has installed the CRDs.
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./links
  prune: true
  # Waits until every link is Ready, and fails on one that is Stalled.
  wait: true
  timeout: 2m
