# A URL is all that a link needs. It gets a generated code.
apiVersion: shortlink.dev/v1alpha1
kind: ShortLink
metadata:
  name: kubernetes
spec:
  url: https://kubernetes.io/
---
# A slug and its aliases work beside the code.
apiVersion: shortlink.dev/v1alpha1
kind: ShortLink
metadata:
  name: docs
spec:
  url: https://kubernetes.io/docs/home/
  slug: docs
  aliases: [manual]
  description: The Kubernetes documentation
---
# A link that has expired answers 410 Gone.
apiVersion: shortlink.dev/v1alpha1
kind: ShortLink
metadata:
  name: spring-sale
spec:
  url: https://example.com/sale
  slug: sale
  expiresAt: "2025-06-01T00:00:00Z"
