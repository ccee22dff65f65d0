{{- if .Values.api.enabled }}
{{- $tls := .Values.api.tlsSecretName }}
# The pod gets no token: this names the API server, and no user.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "shortlink.metadata" (list . "api") | nindent 2 }}
data:
  kubeconfig: |
    apiVersion: v1
    kind: Config
    clusters: [{name: here, cluster: {server: "https://kubernetes.default.svc", certificate-authority: ca.crt}}]
    contexts: [{name: here, context: {cluster: here}}]
    current-context: here
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "shortlink.metadata" (list . "api") | nindent 2 }}
spec:
  replicas: {{ .Values.api.replicas }}
  {{- include "shortlink.pod" (list . "api") | nindent 2 }}
      containers:
      - name: api
        {{- include "shortlink.image" . | nindent 8 }}
        command: [/shortlink-api]
        env:
        - {name: SHORTLINK_KUBECONFIG, value: /etc/cluster/kubeconfig}
        - {name: SHORTLINK_DEFAULT_NAMESPACE, value: {{ quote .Values.api.defaultNamespace }}}
        - {name: SHORTLINK_LOG_LEVEL, value: {{ .Values.logLevel }}}
        {{- if $tls }}
        - {name: SHORTLINK_TLS_CERT_FILE, value: /etc/tls/tls.crt}
        - {name: SHORTLINK_TLS_KEY_FILE, value: /etc/tls/tls.key}
        {{- end }}
        ports:
        - {name: api, containerPort: 8080}
        - {name: metrics, containerPort: 8081}
        {{- include "shortlink.probes" "metrics" | nindent 8 }}
        {{- include "shortlink.confinement" .Values.api | nindent 8 }}
        volumeMounts:
        - {name: cluster, mountPath: /etc/cluster, readOnly: true}
        {{- if $tls }}
        - {name: tls, mountPath: /etc/tls, readOnly: true}
        {{- end }}
      volumes:
      - name: cluster
        projected:
          sources: [{configMap: {name: shortlink-api}}, {configMap: {name: kube-root-ca.crt}}]
      {{- if $tls }}
      - name: tls
        secret: {secretName: {{ quote $tls }}}
      {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "shortlink.metadata" (list . "api") | nindent 2 }}
spec:
  selector:
    {{- include "shortlink.labels" "api" | nindent 4 }}
  ports:
  - {name: {{ if $tls }}https, port: 443{{ else }}http, port: 80{{ end }}, targetPort: api}
{{- end }}
