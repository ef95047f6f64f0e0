# Required. Your name for this cluster, unique among all that share a backend. Bowline marks what
# it creates with it, and never touches what bears another.
clusterId: ""
# Names that this cluster had before. Their objects stay ours.
previousClusterIds: []

# Serve only these namespaces and the release's own, with Roles in each. Empty serves all.
watchNamespaces: []
# Only these namespaces may use the default connections below. Empty allows all.
defaultConnectionNamespaces: []
# Log what would be done, and change nothing.
dryRun: false

grafana:
  enabled: true
  # The default connection: a Secret with the keys GRAFANA_CLOUD_URL and GRAFANA_CLOUD_API_KEY.
  # Give its name, or namespace/name if it is in another watched namespace.
  existingSecret: ""
  # That Secret's keys, where they have other names: {url: ..., token: ...}.
  existingSecretKeys: {}
  # Or have the chart make that Secret. The token then lies in the Helm release too.
  url: ""
  token: ""
  # The label that carries the cluster id on alert rules and SLOs. Empty means bowline_cluster.
  clusterLabel: ""
  # The scope of alert rules and SLOs that state none, such as {cluster: "${bowline.cluster}"}.
  # Setting it rewrites every such rule, and so resets its alerts.
  defaultScope: {}
  # A mirror of https://grafana.com, for dashboards with grafanaCom.
  grafanaComUrl: ""

signoz:
  enabled: true
  # Mark dashboards, rules and route policies as this cluster's.
  marks: true

# Grafana Fleet Management.
fleetManagement:
  enabled: true
  # The default connection: a Secret, named as above, with the keys base-url, username and password.
  existingSecret: ""
  # That Secret's keys, where they have other names: {baseUrl: ..., username: ..., password: ...}.
  existingSecretKeys: {}
  # Or have the chart make that Secret. The password then lies in the Helm release too.
  url: ""
  username: ""
  password: ""
  controllers:
    pipeline: true
    pipelineDiscovery: false
    collector: false
    # Needs collector.
    collectorDiscovery: false
    remoteAttributePolicy: false
    externalAttributeSync: false
  # Needs the webhook.
  enforceTenantPolicies: false
  # Whoever points a discovery at another namespace must be able to create its resources there.
  authorizeCrossNamespaceDiscovery: true
  # none, or namespace to name each pipeline <namespace>.<name>.
  pipelineNameScope: none
  requestsPerSecond: 3
  externalSources:
    # Private CIDRs and hosts that an ExternalAttributeSync may read.
    allow: []
    # A label selector for the Secrets that it may use.
    secretSelector: ""

# Cluster API to Rancher Fleet.
clusterApi:
  # "off", rancher or standalone.
  mode: "off"
  clusterSelector: ""
  # Where BundleNamespaceMappings may be made. Empty allows all.
  classNamespaces: []
  clusterGroups: false
  templateValues: false
  legacyLabels: false
  # Rancher Fleet's agent, in standalone mode.
  agent:
    namespace: ""
    env: {}
    hostNetwork: false
    # Each KEY[=VALUE][:EFFECT]. Empty tolerates the taints of a node that is still starting.
    tolerations: []

# Defaults for resources that set none of their own.
reconcile:
  interval: 10m
  retryInterval: 1m
  timeout: 30s
  # How long an unreachable backend may hold up a deletion.
  deleteTimeout: 10m

sweep:
  # 0 turns the sweep off.
  interval: 1h
  # If a connection has more orphans than this, the sweep takes none and raises a metric.
  limit: 20

# Judge managed alerts and dashboards as `bowline audit` does, and mark the likely dead ones Stale.
staleCheck:
  # Such as 6h. Empty is never. Setting it lets the operator list namespaces, services, pods and
  # workloads in all namespaces.
  interval: ""
  # How long a job, namespace or other subject of a query must have been without series. Empty means 7d.
  lookback: ""

# Bowline leaves a backend alone while the operator that it replaces renews its Lease.
replacedOperator:
  # Turn this off when there is no such operator, so that no one else's Lease can stop Bowline.
  check: true
  # Where that Lease counts. Empty means in any namespace.
  namespaces: []

log:
  level: info
  format: json

# One replica leads and all serve the webhook.
replicas: 2
# The Deployment's strategy. Empty replaces one pod at a time: with leader election the new pod
# starts first, and without it the old one is stopped first.
updateStrategy: {}
minReadySeconds: 0
revisionHistoryLimit: 10
terminationGracePeriodSeconds: 30

leaderElection:
  enabled: true
  leaseDuration: 15s
  renewDeadline: 10s
  retryPeriod: 2s

crds:
  # The CRDs of the backends that are on. They are upgraded with the chart and never removed.
  install: true
  labels: {}
  annotations: {}

serviceAccount:
  create: true
  name: ""
  annotations: {}

rbac:
  create: true
  # Let the operator read workloads and services in all namespaces, which spec.workloadRef needs.
  readWorkloads: false
  # Add the namespaced kinds to Kubernetes' view, edit and admin roles.
  aggregate:
    enabled: true
    # Left out of view, because their specs may hold a credential.
    notViewable: [connections, providerconfigs, notificationchannels, authdomains]
    # Grafana's contact points are left out of view too, unless this is set.
    viewContactPoints: false
    # Left out of edit and admin, because they decide who can sign in to SigNoz.
    notEditable: [users, roles, serviceaccounts, authdomains]

webhook:
  enabled: true
  port: 9443
  # Without cert-manager or certificateSecret, the operator makes and rotates its own certificate.
  certManager:
    enabled: false
    # Empty makes a self-signed Issuer.
    issuerRef: {}
  # A kubernetes.io/tls Secret of yours, for the name <fullname>-webhook.<namespace>.svc.
  certificateSecret: ""
  # The CA that signed it, as PEM or as base64 of PEM.
  caBundle: ""
  # On the ValidatingWebhookConfiguration, such as for a CA injector in place of caBundle.
  annotations: {}

metrics:
  enabled: true
  port: 8443
  # TLS, and only for Kubernetes users who may get /metrics.
  secure: true
  # A kubernetes.io/tls Secret to serve with. Empty means self-signed.
  certificateSecret: ""
  # RBAC subjects that may read the metrics, such as
  # {kind: ServiceAccount, name: prometheus, namespace: monitoring}.
  readers: []
  service:
    type: ClusterIP
    # 0 means the same as metrics.port.
    port: 0
    labels: {}
    annotations: {}
  serviceMonitor:
    enabled: false
    labels: {}
    # Laid over the generated endpoint: interval, authorization, tlsConfig, relabelings and so on.
    endpoint: {}

# Bowline's alerts and dashboard about itself. Neither needs Bowline to be running.
monitoring:
  # A PrometheusRule, for the Prometheus Operator.
  prometheusRule:
    enabled: false
    labels: {}
    # Added to each alert, such as for routing.
    alertLabels: {}
    # The names of alerts to leave out.
    disabled: []
  # A ConfigMap, for Grafana's dashboard sidecar.
  dashboard:
    enabled: false
    # Empty means grafana_dashboard: "1".
    labels: {}
    annotations: {}

tracing:
  # An OTLP collector, such as http://collector.monitoring:4318. Other OTEL_* variables go in env.
  endpoint: ""

probes:
  port: 8081
  # Timings, laid over the chart's: initialDelaySeconds, periodSeconds, timeoutSeconds,
  # failureThreshold, successThreshold.
  liveness: {}
  readiness: {}
  # There is a startup probe, on /healthz, only if this is not empty.
  startup: {}

podDisruptionBudget:
  # Made only for more than one replica.
  enabled: true
  maxUnavailable: 1
  # A number or a percentage, used in place of maxUnavailable.
  minAvailable: ""

networkPolicy:
  enabled: false
  # Peers that may call the webhook and read the metrics. Empty allows any.
  webhookFrom: []
  metricsFrom: []
  # Egress rules. Empty allows all; otherwise include DNS, the API server and your backends.
  egress: []

image:
  # Without the tag. A release's chart names that release's image here.
  repository: bowline
  # Empty means the chart's appVersion.
  tag: ""
  # Wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

resources:
  requests:
    cpu: 50m
    memory: 64Mi
  limits:
    memory: 512Mi

# Together these meet the restricted Pod Security Standard. The image's user is 65532.
podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

# Flags that have no value above; see docs/reference/flags.md.
extraArgs: []
env: []
envFrom: []
volumes: []
volumeMounts: []

deploymentAnnotations: {}
deploymentLabels: {}
podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
# Empty prefers a different node for each replica.
affinity: {}
topologySpreadConstraints: []

# The name of the chart's objects. Empty derives it from the release's.
fullnameOverride: ""
# Replaces "bowline" in that derived name. The label app.kubernetes.io/name stays, since the
# command line finds the operator by it.
nameOverride: ""
