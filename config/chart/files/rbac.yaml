# Copied by make generate from config/rbac. Do not edit.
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
  - list
  - watch
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - gateway.networking.k8s.io
  resources:
  - httproutes
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - networking.k8s.io
  resources:
  - ingresses
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - shortlink.dev
  resources:
  - shortlinkdomains
  - shortlinks
  - shortlinksets
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - shortlink.dev
  resources:
  - shortlinkdomains/status
  - shortlinks/status
  - shortlinksets/status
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
  resources:
  - configmaps
  verbs:
  - create
  - delete
  - get
  - list
  - update
  - watch
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - create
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
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: shortlink-manager
  namespace: shortlink-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: shortlink-manager
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shortlink-manager}
subjects:
- kind: ServiceAccount
  name: shortlink-manager
  namespace: shortlink-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: shortlink-manager
  namespace: shortlink-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: shortlink-manager}
subjects:
- kind: ServiceAccount
  name: shortlink-manager
  namespace: shortlink-system
---
# These add to the built-in view, edit and admin roles. None may write status, which holds the code.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shortlink-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
- apiGroups: [shortlink.dev]
  resources: [shortlinks, shortlinksets, shortlinkdomains]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shortlink-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
- apiGroups: [shortlink.dev]
  resources: [shortlinks, shortlinksets]
  verbs: [get, list, watch, create, update, patch, delete, deletecollection]
# For the annotation that names a namespace's default domain.
- apiGroups: [""]
  resources: [namespaces]
  verbs: [get]
---
# In the console, this lets people make links, and see, change and delete their own.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shortlink-create
rules:
- apiGroups: [shortlink.dev]
  resources: [shortlinks]
  verbs: [create]
---
# Everyone who is signed in to the cluster may read the domains, so that they can check links against the real policy.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: shortlink-read-domains
rules:
- apiGroups: [shortlink.dev]
  resources: [shortlinkdomains]
  verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: shortlink-read-domains
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: shortlink-read-domains}
subjects:
- {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
