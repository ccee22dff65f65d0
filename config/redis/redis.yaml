apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: shortlink-redis
  labels: &labels
    app.kubernetes.io/name: shortlink
    app.kubernetes.io/component: redis
spec:
  serviceName: shortlink-redis
  replicas: 1
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: redis
        image: redis:8.2
        command: [redis-server, --dir, /data, --appendonly, "yes", --save, "", --maxmemory-policy, noeviction, --protected-mode, "no"]
        ports:
        - {name: redis, containerPort: 6379}
        readinessProbe:
          tcpSocket: {port: redis}
          periodSeconds: 2
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        volumeMounts:
        - {name: data, mountPath: /data}
  volumeClaimTemplates:
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata:
      name: data
    spec:
      accessModes: [ReadWriteOnce]
      resources:
        requests: {storage: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: shortlink-redis
  labels: &labels
    app.kubernetes.io/name: shortlink
    app.kubernetes.io/component: redis
spec:
  selector: *labels
  ports:
  - {name: redis, port: 6379, targetPort: redis}
