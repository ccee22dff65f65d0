{{/* Names are fixed: a manager serves every ShortLink, so a cluster has one installation. */}}

{{- define "shortlink.labels" -}}
app.kubernetes.io/name: shortlink
app.kubernetes.io/component: {{ . }}
{{- end }}

{{/* Takes the root and a component. */}}
{{- define "shortlink.metadata" -}}
name: shortlink-{{ index . 1 }}
namespace: {{ (index . 0).Release.Namespace }}
labels:
  {{- include "shortlink.labels" (index . 1) | nindent 2 }}
{{- end }}

{{/* Takes the root and a component. It ends inside the pod's spec. */}}
{{- define "shortlink.pod" -}}
{{- $root := index . 0 }}{{ $component := index . 1 }}{{ $values := get $root.Values $component -}}
selector:
  matchLabels:
    {{- include "shortlink.labels" $component | nindent 4 }}
template:
  metadata:
    labels:
      {{- include "shortlink.labels" $component | nindent 6 }}
    {{- with $values.podAnnotations }}
    annotations: {{ toJson . }}
    {{- end }}
  spec:
    automountServiceAccountToken: {{ eq $component "manager" }}
    enableServiceLinks: false
    {{- with $root.Values.imagePullSecrets }}
    imagePullSecrets: {{ toJson . }}
    {{- end }}
    {{- with $values.nodeSelector }}
    nodeSelector: {{ toJson . }}
    {{- end }}
    {{- with $values.tolerations }}
    tolerations: {{ toJson . }}
    {{- end }}
    securityContext:
      runAsNonRoot: true
      seccompProfile: {type: RuntimeDefault}
      {{- if eq $component "redis" }}
      runAsUser: 999
      runAsGroup: 999
      fsGroup: 999
      {{- end }}
{{- end }}

{{/* Takes a component's values. */}}
{{- define "shortlink.confinement" -}}
resources: {{ toJson .resources }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{- define "shortlink.image" -}}
image: {{ printf "%s:%s" .Values.image.repository .Values.image.tag | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
{{- end }}

{{/* Takes the name of the admin port. */}}
{{- define "shortlink.probes" -}}
livenessProbe:
  httpGet: {path: /healthz, port: {{ . }}}
  timeoutSeconds: 5
readinessProbe:
  httpGet: {path: /readyz, port: {{ . }}}
  periodSeconds: 2
  timeoutSeconds: 5
{{- end }}

{{/* Takes the root and a component. It ends inside the list of variables. */}}
{{- define "shortlink.redisClient" -}}
{{- $values := (index . 0).Values }}{{ $component := index . 1 }}{{ $external := $values.redis.external -}}
{{- if $external.tlsSecretName -}}
volumeMounts:
- {name: redis-tls, mountPath: /etc/redis-tls, readOnly: true}
{{ end -}}
env:
{{- if $external.secretName }}
- name: SHORTLINK_REDIS_URL
  valueFrom:
    secretKeyRef:
      name: {{ quote $external.secretName }}
      key: {{ ternary $external.redirectorURLKey "" (eq $component "redirector") | default $external.urlKey | quote }}
{{- else }}
- name: REDIS_PASSWORD
  valueFrom:
    secretKeyRef: {name: shortlink-redis, key: {{ $component }}-password}
- name: SHORTLINK_REDIS_URL
  value: redis://shortlink-{{ $component }}:$(REDIS_PASSWORD)@shortlink-redis:6379
{{- end }}
- {name: SHORTLINK_REDIS_PREFIX, value: {{ quote $values.redis.prefix }}}
- {name: SHORTLINK_LOG_LEVEL, value: {{ $values.logLevel }}}
{{- end }}

{{- define "shortlink.redisVolumes" -}}
{{- with .Values.redis.external.tlsSecretName -}}
volumes:
- name: redis-tls
  secret: {secretName: {{ quote . }}}
{{- end }}
{{- end }}

{{- define "shortlink.hosts" -}}
{{ prepend .Values.extraHosts ((urlParse .Values.baseURL).hostname | lower) | uniq | toJson }}
{{- end }}
