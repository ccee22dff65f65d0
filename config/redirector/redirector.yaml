apiVersion: apps/v1
kind: Deployment
metadata:
  name: shortlink-redirector
  labels: &labels
    app.kubernetes.io/name: shortlink
    app.kubernetes.io/component: redirector
spec:
  replicas: 2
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
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: redirector
        image: shortlink
        command: [/redirector]
        env:
        - name: SHORTLINK_REDIS_URL
          value: redis://shortlink-redis:6379
        ports:
        - {name: http, containerPort: 8080}
        - {name: metrics, containerPort: 8081}
        livenessProbe:
          httpGet: {path: /healthz, port: metrics}
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /readyz, port: metrics}
          periodSeconds: 2
          timeoutSeconds: 5
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: shortlink-redirector
  labels: &labels
    app.kubernetes.io/name: shortlink
    app.kubernetes.io/component: redirector
spec:
  selector: *labels
  ports:
  - {name: http, port: 80, targetPort: http}
