apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "shortlink.metadata" (list . "manager") | nindent 2 }}
spec:
  replicas: {{ .Values.manager.replicas }}
  {{- include "shortlink.pod" (list . "manager") | nindent 2 }}
      serviceAccountName: shortlink-manager
      {{- if not .Values.redis.external.secretName }}
      # The passwords are made in the cluster, once: a chart would make new ones at each helm template.
      initContainers:
      - name: redis-passwords
        {{- include "shortlink.image" . | nindent 8 }}
        command: [/manager, --create-redis-secret=shortlink-redis]
        {{- include "shortlink.confinement" .Values.manager | nindent 8 }}
      {{- end }}
      containers:
      - name: manager
        {{- include "shortlink.image" . | nindent 8 }}
        command: [/manager]
        {{- include "shortlink.redisClient" (list . "manager") | nindent 8 }}
        - {name: SHORTLINK_BASE_URL, value: {{ quote .Values.baseURL }}}
        {{- with .Values.ownerID }}
        - {name: SHORTLINK_OWNER_ID, value: {{ quote . }}}
        {{- end }}
        ports:
        - {name: metrics, containerPort: 8080}
        - {name: probes, containerPort: 8081}
        {{- include "shortlink.probes" "probes" | nindent 8 }}
        {{- include "shortlink.confinement" .Values.manager | nindent 8 }}
      {{- include "shortlink.redisVolumes" . | nindent 6 }}
