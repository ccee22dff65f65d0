# Ship a link with each preview environment. It follows the Ingress's host, whatever that is generated to be.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shop-pr-42
spec:
  tls:
  - hosts: ["*.preview.example.com"]
  rules:
  - host: shop-pr-42-7f3a9c.preview.example.com
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service: {name: shop, port: {name: http}}
---
apiVersion: shortlink.dev/v1alpha1
kind: ShortLink
metadata:
  name: shop-pr-42
spec:
  targetRef: {kind: Ingress, name: shop-pr-42, path: /checkout}
  slug: preview/42
  forwardQuery: true
