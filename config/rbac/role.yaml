---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shortlink-manager
rules:
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - shortlink.dev
  resources:
  - shortlinks
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - shortlink.dev
  resources:
  - shortlinks/status
  verbs:
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: shortlink-manager
  namespace: shortlink-system
rules:
- apiGroups:
  - ""
  resourceNames:
  - shortlink-orphans
  resources:
  - configmaps
  verbs:
  - delete
  - get
  - update
- apiGroups:
  - ""
  resources:
  - configmaps
  - secrets
  verbs:
  - create
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - ""
  resourceNames:
  - shortlink-state
  resources:
  - secrets
  verbs:
  - get
  - update
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - shortlink-manager
  resources:
  - leases
  verbs:
  - get
  - update
