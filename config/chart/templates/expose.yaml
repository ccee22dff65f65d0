{{- $hosts := include "shortlink.hosts" . | fromJsonArray }}
{{- if .Values.ingress.enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "shortlink.metadata" (list . "redirector") | nindent 2 }}
  annotations: {{ toJson .Values.ingress.annotations }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecretName }}
  tls:
  - secretName: {{ quote . }}
    hosts: {{ toJson $hosts }}
  {{- end }}
  rules:
  {{- range $hosts }}
  - host: {{ quote . }}
    http:
      paths:
      - path: /
        pathType: Prefix
        backend:
          service: {name: shortlink-redirector, port: {name: http}}
  {{- end }}
{{- end }}
{{- if .Values.httpRoute.enabled }}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  {{- include "shortlink.metadata" (list . "redirector") | nindent 2 }}
spec:
  parentRefs: {{ .Values.httpRoute.parentRefs | default nil | required "httpRoute.parentRefs must name a Gateway" | toJson }}
  hostnames: {{ toJson $hosts }}
  # The defaults are written out, or Argo CD would show a difference for ever.
  rules:
  - matches:
    - path: {type: PathPrefix, value: /}
    backendRefs:
    - {group: "", kind: Service, name: shortlink-redirector, port: 80, weight: 1}
{{- end }}
