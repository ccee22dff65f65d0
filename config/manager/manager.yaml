apiVersion: apps/v1
kind: Deployment
metadata:
  name: shortlink-manager
  labels: &labels
    app.kubernetes.io/name: shortlink
    app.kubernetes.io/component: manager
spec:
  replicas: 1
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      serviceAccountName: shortlink-manager
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: manager
        image: shortlink
        command: [/manager]
        env:
        - name: SHORTLINK_BASE_URL
          value: http://localhost:8080
        - name: SHORTLINK_REDIS_URL
          value: redis://shortlink-redis:6379
        ports:
        - {name: metrics, containerPort: 8080}
        - {name: probes, containerPort: 8081}
        livenessProbe:
          httpGet: {path: /healthz, port: probes}
          timeoutSeconds: 5
        readinessProbe:
          httpGet: {path: /readyz, port: probes}
          periodSeconds: 2
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
