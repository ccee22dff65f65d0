# A link for a poster. Both its paths are fixed in Git, so they outlive the cluster and Redis together.
# Its QR code is at /poster.qr.
apiVersion: shortlink.dev/v1alpha1
kind: ShortLink
metadata:
  name: poster
spec:
  url: https://example.com/app
  # Added to every address below too.
  addQuery: {utm_source: poster}
  code: Pq7Zk2m
  slug: poster
  description: Get the app
  rules:
  - {match: {platform: iOS}, url: "https://example.com/app/ios"}
  - {match: {platform: Android}, url: "https://example.com/app/android"}
  # Posters outlast campaigns: afterwards, the link leads to the fallback.
  expiresAt: "2099-01-01T00:00:00Z"
  fallbackURL: https://example.com/
