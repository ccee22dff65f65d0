# Required: the address of the default domain, such as https://s.example.com.
baseURL: ""

# Required: where you pushed the image that the Dockerfile builds.
image:
  repository: ""
  tag: dev
  pullPolicy: IfNotPresent
imagePullSecrets: []

# The id under which this installation holds its Redis prefix. When empty, it is derived from the
# cluster; set it so that a rebuilt cluster takes up an outside Redis by itself.
ownerID: ""
logLevel: info

manager:
  replicas: 1
  resources:
    requests: {cpu: 20m, memory: 64Mi}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []

redirector:
  replicas: 2
  # Choose the domain by X-Forwarded-Host, behind a proxy that rewrites Host.
  trustForwardedHost: false
  accessLog: false
  resources:
    requests: {cpu: 100m, memory: 48Mi}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []

# The REST API, behind the Service shortlink-api. Callers send it their Kubernetes tokens, so give it TLS.
api:
  enabled: false
  replicas: 1
  # Where links go when a call names no namespace.
  defaultNamespace: default
  # A kubernetes.io/tls Secret. With one the Service's port is 443, and without it 80.
  tlsSecretName: ""
  resources:
    requests: {cpu: 10m, memory: 32Mi}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []

service:
  type: ClusterIP
  # Only for NodePort and LoadBalancer; 0 lets Kubernetes choose.
  nodePort: 0
  annotations: {}

redis:
  prefix: shortlink
  # Naming a Secret here replaces the bundled Redis.
  external:
    secretName: ""
    # The Secret's key that holds the URL, and another if redirectors have a user of their own.
    urlKey: url
    redirectorURLKey: ""
    # A Secret to mount at /etc/redis-tls, for ca_file, cert_file and key_file in the URL.
    tlsSecretName: ""
  image:
    repository: redis
    tag: "8.2"
  # Past this, Redis refuses writes and new links wait. It is room for about a million links.
  maxmemory: 1gb
  # These two cannot be changed after the first install.
  storage: 2Gi
  storageClassName: ""
  networkPolicy: true
  resources:
    requests: {cpu: 20m, memory: 32Mi}
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []

# Both of these route baseURL's host, and extraHosts for further domains.
extraHosts: []
ingress:
  enabled: false
  className: ""
  # The Secret with the certificate for all the hosts; empty for no TLS.
  tlsSecretName: shortlink-tls
  annotations:
    # With its default buffers, nginx answers 502 for a Location over 4 KiB.
    nginx.ingress.kubernetes.io/proxy-buffer-size: 32k
    nginx.ingress.kubernetes.io/proxy-busy-buffers-size: 64k
httpRoute:
  enabled: false
  # The Gateway's listener holds the certificate: name an HTTPS one in sectionName.
  parentRefs: []

autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 10
  # The CPU that each redirector should use on average.
  targetCPU: 500m

# These need the Prometheus Operator.
serviceMonitor:
  enabled: false
  labels: {}
prometheusRule:
  enabled: false
  labels: {}
