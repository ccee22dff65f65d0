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
