{{- if .Values.serviceMonitor.enabled }}
# Apart from the redirector's Service, which may be public.
apiVersion: v1
kind: Service
metadata:
  {{- include "shortlink.metadata" (list . "metrics") | nindent 2 }}
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: shortlink}
  ports:
  - {name: metrics, port: 8080, targetPort: metrics}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "shortlink.metadata" (list . "metrics") | nindent 2 }}
    {{- range $name, $value := .Values.serviceMonitor.labels }}
    {{ $name }}: {{ quote $value }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "shortlink.labels" "metrics" | nindent 6 }}
  endpoints:
  - port: metrics
{{- end }}
{{- if .Values.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "shortlink.metadata" (list . "alerts") | nindent 2 }}
    {{- range $name, $value := .Values.prometheusRule.labels }}
    {{ $name }}: {{ quote $value }}
    {{- end }}
spec:
  {{- .Files.Get "files/alerts.yaml" | fromYaml | toYaml | nindent 2 }}
{{- end }}
