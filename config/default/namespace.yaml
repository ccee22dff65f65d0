apiVersion: v1
kind: Namespace
metadata:
  name: shortlink-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
