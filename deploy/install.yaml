# Written by `cargo xtask generate`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  labels:
    pod-security.kubernetes.io/enforce: restricted
  name: bowline-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: bowline
    app.kubernetes.io/name: bowline
    app.kubernetes.io/version: "0.2.0"
  name: bowline-cluster
rules:
- apiGroups:
  - ""
  resourceNames:
  - kube-system
  resources:
  - namespaces
  verbs:
  - get
- apiGroups:
  - apiextensions.k8s.io
  resources:
  - customresourcedefinitions
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - bowline.dev
  resources:
  - clusterconnections
  - clustermonitoringsources
  - connections
  - monitoringsources
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - bowline.dev
  resources:
  - clusterconnections/status
  - clustermonitoringsources/status
  - connections/status
  - monitoringsources/status
  verbs:
  - patch
- apiGroups:
  - monitoring.grafana-operator.io
  resources:
  - grafanaalertrules
  - grafanaclusternotificationroutes
  - grafanacontactpoints
  - grafanadashboards
  - grafanamutetimings
  - grafananotificationroutes
  - grafananotificationtemplates
  - grafanasilences
  - grafanaslos
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - monitoring.grafana-operator.io
  resources:
  - grafanaalertrules/status
  - grafanaclusternotificationroutes/status
  - grafanacontactpoints/status
  - grafanadashboards/status
  - grafanamutetimings/status
  - grafananotificationroutes/status
  - grafananotificationtemplates/status
  - grafanasilences/status
  - grafanaslos/status
  verbs:
  - patch
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - list
  - watch
- apiGroups:
  - resources.signoz.io
  resources:
  - authdomains
  - clusterproviderconfigs
  - dashboards
  - notificationchannels
  - plannedmaintenances
  - providerconfigs
  - roles
  - routepolicies
  - rules
  - savedviews
  - serviceaccounts
  - users
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - resources.signoz.io
  resources:
  - authdomains/status
  - clusterproviderconfigs/status
  - dashboards/status
  - notificationchannels/status
  - plannedmaintenances/status
  - providerconfigs/status
  - roles/status
  - routepolicies/status
  - rules/status
  - savedviews/status
  - serviceaccounts/status
  - users/status
  verbs:
  - patch
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - 1f9508b2.signoz.io
  resources:
  - leases
  verbs:
  - list
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - 0fcf8538.grafana.com
  resources:
  - leases
  verbs:
  - list
- apiGroups:
  - bowline.dev
  resources:
  - clusterconnections
  - connections
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - bowline.dev
  resources:
  - clusterconnections/status
  - connections/status
  verbs:
  - patch
- apiGroups:
  - fleetmanagement.grafana.com
  resources:
  - pipelines
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - fleetmanagement.grafana.com
  resources:
  - pipelines/status
  verbs:
  - patch
- apiGroups:
  - authorization.k8s.io
  resources:
  - subjectaccessreviews
  verbs:
  - create
- apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - admissionregistration.k8s.io
  resourceNames:
  - bowline
  resources:
  - validatingwebhookconfigurations
  verbs:
  - get
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: bowline
    app.kubernetes.io/name: bowline
    app.kubernetes.io/version: "0.2.0"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: bowline-edit
rules:
- apiGroups:
  - bowline.dev
  resources:
  - connections
  - monitoringsources
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
  - deletecollection
- apiGroups:
  - fleetmanagement.grafana.com
  resources:
  - pipelines
  - pipelinediscoveries
  - collectors
  - collectordiscoveries
  - remoteattributepolicies
  - externalattributesyncs
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
  - deletecollection
- apiGroups:
  - monitoring.grafana-operator.io
  resources:
  - grafanaalertrules
  - grafanadashboards
  - grafanaslos
  - grafananotificationroutes
  - grafanasilences
  - grafanacontactpoints
  - grafanamutetimings
  - grafananotificationtemplates
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
  - deletecollection
- apiGroups:
  - resources.signoz.io
  resources:
  - providerconfigs
  - dashboards
  - savedviews
  - notificationchannels
  - rules
  - routepolicies
  - plannedmaintenances
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
  - deletecollection
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: bowline
    app.kubernetes.io/name: bowline
    app.kubernetes.io/version: "0.2.0"
  name: bowline-metrics-reader
rules:
- nonResourceURLs:
  - /metrics
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: bowline
    app.kubernetes.io/name: bowline
    app.kubernetes.io/version: "0.2.0"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: bowline-view
rules:
- apiGroups:
  - bowline.dev
  resources:
  - monitoringsources
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - fleetmanagement.grafana.com
  resources:
  - pipelines
  - pipelinediscoveries
  - collectors
  - collectordiscoveries
  - remoteattributepolicies
  - externalattributesyncs
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - monitoring.grafana-operator.io
  resources:
  - grafanaalertrules
  - grafanadashboards
  - grafanaslos
  - grafananotificationroutes
  - grafanasilences
  - grafanamutetimings
  - grafananotificationtemplates
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - resources.signoz.io
  resources:
  - dashboards
  - savedviews
  - rules
  - routepolicies
  - plannedmaintenances
  - roles
  - users
  - serviceaccounts
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/instance: bowline
    app.kubernetes.io/name: bowline
    app.kubernetes.io/version: "0.2.0"
  name: bowline-watched
rules:
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - ""
  resources:
  - configmaps
  - secrets
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - monitoring.grafana-operator.io
  resources:
  - grafananotificationroutes
  verbs:
  - create
  - update
  - delete
- apiGroups:
  - monitoring.coreos.com
  resources:
  - prometheusrules
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - monitoring.grafana-operator.io
  resources:
  - grafanaalertrules
  - grafanadashboards
  verbs:
  - create
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: bowline
    app.kubernetes.io/name: bowline
    app.kubernetes.io/version: "0.2.0"
  name: bowline-cluster
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: bowline-cluster
subjects:
- kind: ServiceAccount
  name: bowline
  namespace: bowline-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: bowline
    app.kubernetes.io/name: bowline
    app.kubernetes.io/version: "0.2.0"
  name: bowline-watched
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: bowline-watched
subjects:
- kind: ServiceAccount
  name: bowline
  namespace: bowline-system
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/instance: bowline
    app.kubernetes.io/name: bowline
    app.kubernetes.io/version: "0.2.0"
  name: bowline
  namespace: bowline-system
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: bowline
      app.kubernetes.io/name: bowline
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/instance: bowline
    app.kubernetes.io/name: bowline
    app.kubernetes.io/version: "0.2.0"
  name: bowline-operator
  namespace: bowline-system
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  - secrets
  verbs:
  - create
- apiGroups:
  - ""
  resourceNames:
  - bowline-ledger
  resources:
  - configmaps
  - secrets
  verbs:
  - get
  - update
- apiGroups:
  - ""
  resourceNames:
  - bowline-kept
  resources:
  - configmaps
  verbs:
  - get
  - update
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - bowline
  resources:
  - leases
  verbs:
  - get
  - update
- apiGroups:
  - ""
  resourceNames:
  - bowline-webhook-tls
  resources:
  - secrets
  verbs:
  - get
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/instance: bowline
    app.kubernetes.io/name: bowline
    app.kubernetes.io/version: "0.2.0"
  name: bowline-operator
  namespace: bowline-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: bowline-operator
subjects:
- kind: ServiceAccount
  name: bowline
  namespace: bowline-system
---
apiVersion: v1
kind: Secret
metadata:
  labels:
    app.kubernetes.io/instance: bowline
    app.kubernetes.io/name: bowline
    app.kubernetes.io/version: "0.2.0"
  name: bowline-webhook-tls
  namespace: bowline-system
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/instance: bowline
    app.kubernetes.io/name: bowline
    app.kubernetes.io/version: "0.2.0"
  name: bowline-metrics
  namespace: bowline-system
spec:
  ports:
  - name: metrics
    port: 8443
    targetPort: metrics
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/instance: bowline
    app.kubernetes.io/name: bowline
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/instance: bowline
    app.kubernetes.io/name: bowline
    app.kubernetes.io/version: "0.2.0"
  name: bowline-webhook
  namespace: bowline-system
spec:
  ports:
  - name: webhook
    port: 443
    targetPort: webhook
  selector:
    app.kubernetes.io/instance: bowline
    app.kubernetes.io/name: bowline
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/instance: bowline
    app.kubernetes.io/name: bowline
    app.kubernetes.io/version: "0.2.0"
  name: bowline
  namespace: bowline-system
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  labels:
    app.kubernetes.io/instance: bowline
    app.kubernetes.io/name: bowline
    app.kubernetes.io/version: "0.2.0"
  name: bowline
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-resources-signoz-io-v1alpha1-authdomain
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: authdomain.resources.signoz.io
  rules:
  - apiGroups:
    - resources.signoz.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - authdomains
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-bowline-dev-v1alpha1-clusterconnection
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: clusterconnection.bowline.dev
  rules:
  - apiGroups:
    - bowline.dev
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - clusterconnections
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-bowline-dev-v1alpha1-clustermonitoringsource
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: clustermonitoringsource.bowline.dev
  rules:
  - apiGroups:
    - bowline.dev
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - clustermonitoringsources
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-resources-signoz-io-v1alpha1-clusterproviderconfig
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: clusterproviderconfig.resources.signoz.io
  rules:
  - apiGroups:
    - resources.signoz.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - clusterproviderconfigs
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-fleetmanagement-grafana-com-v1alpha1-collector
  failurePolicy: Fail
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: collector.fleetmanagement.grafana.com
  rules:
  - apiGroups:
    - fleetmanagement.grafana.com
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - collectors
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-fleetmanagement-grafana-com-v1alpha1-collectordiscovery
  failurePolicy: Fail
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: collectordiscovery.fleetmanagement.grafana.com
  rules:
  - apiGroups:
    - fleetmanagement.grafana.com
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - collectordiscoveries
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-bowline-dev-v1alpha1-connection
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: connection.bowline.dev
  rules:
  - apiGroups:
    - bowline.dev
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - connections
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-resources-signoz-io-v1alpha1-dashboard
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: dashboard.resources.signoz.io
  rules:
  - apiGroups:
    - resources.signoz.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - dashboards
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-fleetmanagement-grafana-com-v1alpha1-externalattributesync
  failurePolicy: Fail
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: externalattributesync.fleetmanagement.grafana.com
  rules:
  - apiGroups:
    - fleetmanagement.grafana.com
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - externalattributesyncs
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-monitoring-grafana-operator-io-v1alpha1-grafanaalertrule
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: grafanaalertrule.monitoring.grafana-operator.io
  rules:
  - apiGroups:
    - monitoring.grafana-operator.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - grafanaalertrules
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: >-
        /validate-monitoring-grafana-operator-io-v1alpha1-grafanaclusternotificationroute
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: grafanaclusternotificationroute.monitoring.grafana-operator.io
  rules:
  - apiGroups:
    - monitoring.grafana-operator.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - grafanaclusternotificationroutes
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-monitoring-grafana-operator-io-v1alpha1-grafanacontactpoint
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: grafanacontactpoint.monitoring.grafana-operator.io
  rules:
  - apiGroups:
    - monitoring.grafana-operator.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - grafanacontactpoints
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-monitoring-grafana-operator-io-v1alpha1-grafanadashboard
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: grafanadashboard.monitoring.grafana-operator.io
  rules:
  - apiGroups:
    - monitoring.grafana-operator.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - grafanadashboards
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-monitoring-grafana-operator-io-v1alpha1-grafanamutetiming
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: grafanamutetiming.monitoring.grafana-operator.io
  rules:
  - apiGroups:
    - monitoring.grafana-operator.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - grafanamutetimings
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-monitoring-grafana-operator-io-v1alpha1-grafananotificationroute
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: grafananotificationroute.monitoring.grafana-operator.io
  rules:
  - apiGroups:
    - monitoring.grafana-operator.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - grafananotificationroutes
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-monitoring-grafana-operator-io-v1alpha1-grafananotificationtemplate
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: grafananotificationtemplate.monitoring.grafana-operator.io
  rules:
  - apiGroups:
    - monitoring.grafana-operator.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - grafananotificationtemplates
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-monitoring-grafana-operator-io-v1alpha1-grafanasilence
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: grafanasilence.monitoring.grafana-operator.io
  rules:
  - apiGroups:
    - monitoring.grafana-operator.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - grafanasilences
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-monitoring-grafana-operator-io-v1alpha1-grafanaslo
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: grafanaslo.monitoring.grafana-operator.io
  rules:
  - apiGroups:
    - monitoring.grafana-operator.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - grafanaslos
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-bowline-dev-v1alpha1-monitoringsource
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: monitoringsource.bowline.dev
  rules:
  - apiGroups:
    - bowline.dev
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - monitoringsources
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-resources-signoz-io-v1alpha1-notificationchannel
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: notificationchannel.resources.signoz.io
  rules:
  - apiGroups:
    - resources.signoz.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - notificationchannels
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-fleetmanagement-grafana-com-v1alpha1-pipeline
  failurePolicy: Fail
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: pipeline.fleetmanagement.grafana.com
  rules:
  - apiGroups:
    - fleetmanagement.grafana.com
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - pipelines
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-fleetmanagement-grafana-com-v1alpha1-pipelinediscovery
  failurePolicy: Fail
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: pipelinediscovery.fleetmanagement.grafana.com
  rules:
  - apiGroups:
    - fleetmanagement.grafana.com
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - pipelinediscoveries
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-resources-signoz-io-v1alpha1-plannedmaintenance
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: plannedmaintenance.resources.signoz.io
  rules:
  - apiGroups:
    - resources.signoz.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - plannedmaintenances
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-resources-signoz-io-v1alpha1-providerconfig
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: providerconfig.resources.signoz.io
  rules:
  - apiGroups:
    - resources.signoz.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - providerconfigs
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-fleetmanagement-grafana-com-v1alpha1-remoteattributepolicy
  failurePolicy: Fail
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: remoteattributepolicy.fleetmanagement.grafana.com
  rules:
  - apiGroups:
    - fleetmanagement.grafana.com
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - remoteattributepolicies
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-resources-signoz-io-v1alpha1-role
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: role.resources.signoz.io
  rules:
  - apiGroups:
    - resources.signoz.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - roles
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-resources-signoz-io-v1alpha1-routepolicy
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: routepolicy.resources.signoz.io
  rules:
  - apiGroups:
    - resources.signoz.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - routepolicies
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-resources-signoz-io-v1alpha1-rule
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: rule.resources.signoz.io
  rules:
  - apiGroups:
    - resources.signoz.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - rules
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-resources-signoz-io-v1alpha1-savedview
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: savedview.resources.signoz.io
  rules:
  - apiGroups:
    - resources.signoz.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - savedviews
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-resources-signoz-io-v1alpha1-serviceaccount
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: serviceaccount.resources.signoz.io
  rules:
  - apiGroups:
    - resources.signoz.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - serviceaccounts
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-fleetmanagement-grafana-com-v1alpha1-tenantpolicy
  failurePolicy: Fail
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: tenantpolicy.fleetmanagement.grafana.com
  rules:
  - apiGroups:
    - fleetmanagement.grafana.com
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - tenantpolicies
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: bowline-webhook
      namespace: bowline-system
      path: /validate-resources-signoz-io-v1alpha1-user
  failurePolicy: Ignore
  matchConditions:
  - expression: >-
      oldObject == null || object.?spec != oldObject.?spec || object.metadata.?labels
      != oldObject.metadata.?labels || object.metadata.?annotations !=
      oldObject.metadata.?annotations
    name: more-than-finalizers
  name: user.resources.signoz.io
  rules:
  - apiGroups:
    - resources.signoz.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    resources:
    - users
  sideEffects: None
  timeoutSeconds: 5
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/instance: bowline
    app.kubernetes.io/name: bowline
    app.kubernetes.io/version: "0.2.0"
  name: bowline
  namespace: bowline-system
spec:
  replicas: 2
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app.kubernetes.io/instance: bowline
      app.kubernetes.io/name: bowline
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: bowline
        app.kubernetes.io/name: bowline
        app.kubernetes.io/version: "0.2.0"
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/instance: bowline
                  app.kubernetes.io/name: bowline
              topologyKey: kubernetes.io/hostname
            weight: 100
      containers:
      - args:
        - run
        - --backends=grafana,signoz,fleet-management
        - --operator-namespace=bowline-system
        - --leader-elect=true
        - --metrics-secure=true
        - --health-probe-bind-address=:8081
        - --metrics-bind-address=:8443
        - --webhook-port=9443
        - --webhook-configuration=bowline
        - --webhook-secret=bowline-webhook-tls
        - --fleet-management-secret=bowline-fleet-management
        - --grafana-secret=bowline-grafana
        env:
        - name: BOWLINE_BACKENDS
          value: grafana,signoz,fleet-management
        - name: BOWLINE_OPERATOR_NAMESPACE
          value: bowline-system
        - name: BOWLINE_FLEET_MANAGEMENT_SECRET
          value: bowline-fleet-management
        - name: BOWLINE_GRAFANA_SECRET
          value: bowline-grafana
        envFrom:
        - configMapRef:
            name: bowline
            optional: true
        image: bowline:0.2.0
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            sleep:
              seconds: 5
        livenessProbe:
          httpGet:
            path: /healthz
            port: probes
          periodSeconds: 20
          timeoutSeconds: 5
        name: bowline
        ports:
        - containerPort: 8081
          name: probes
        - containerPort: 8443
          name: metrics
        - containerPort: 9443
          name: webhook
        readinessProbe:
          httpGet:
            path: /readyz
            port: probes
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 50m
            memory: 64Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        terminationMessagePolicy: FallbackToLogsOnError
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: bowline
      terminationGracePeriodSeconds: 30
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: authdomains.resources.signoz.io
spec:
  group: resources.signoz.io
  names:
    categories:
    - bowline
    kind: AuthDomain
    listKind: AuthDomainList
    plural: authdomains
    singular: authdomain
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.signozResource.id
      name: ID
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Single sign-on to SigNoz for the users of one email domain.
        properties:
          spec:
            description: The auth domain to keep in SigNoz.
            properties:
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              objectTemplate:
                description: "What is sent to SigNoz: exactly one of `spec` and `jsonSpec`."
                maxProperties: 1
                minProperties: 1
                properties:
                  jsonSpec:
                    description: The request body as JSON text, which SigNoz alone judges.
                    minLength: 1
                    type: string
                  spec:
                    description: "The typed form. Nothing in it is pruned: a mistake is refused by the webhook and never sent."
                    properties:
                      config:
                        properties:
                          kind:
                            description: "Known values: `saml`, `oidc`, `google`."
                            type: string
                          spec:
                            nullable: true
                            properties:
                              allowedGroups:
                                items:
                                  nullable: true
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              attributeMapping:
                                description: What the identity provider calls each of these.
                                nullable: true
                                properties:
                                  email:
                                    description: Defaults to `email`.
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                  groups:
                                    description: Defaults to `groups`.
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                  name:
                                    description: Defaults to `name`.
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                  role:
                                    description: Defaults to `role`.
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                x-kubernetes-preserve-unknown-fields: true
                              certificate:
                                type: string
                              claimMapping:
                                description: What the identity provider calls each of these.
                                nullable: true
                                properties:
                                  email:
                                    description: Defaults to `email`.
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                  groups:
                                    description: Defaults to `groups`.
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                  name:
                                    description: Defaults to `name`.
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                  role:
                                    description: Defaults to `role`.
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                x-kubernetes-preserve-unknown-fields: true
                              clientId:
                                type: string
                              clientSecret:
                                description: Best supplied by `spec.valuesFrom`.
                                type: string
                              domainToAdminEmail:
                                additionalProperties:
                                  nullable: true
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              entityId:
                                type: string
                              fetchGroups:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              fetchTransitiveGroupMembership:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              getUserInfo:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              insecureSkipAuthNRequestsSigned:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              insecureSkipEmailVerified:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              issuer:
                                type: string
                              issuerAlias:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              location:
                                description: The identity provider's sign-in address.
                                type: string
                              serviceAccountJson:
                                description: Best supplied by `spec.valuesFrom`.
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                        - kind
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      enabled:
                        description: Sends users of the domain to the identity provider.
                        type: boolean
                      name:
                        description: The domain of users' email addresses. Cannot change.
                        type: string
                      roleMapping:
                        nullable: true
                        properties:
                          defaultRole:
                            description: The name of the role that a new user gets.
                            type: string
                          groupMappings:
                            additionalProperties:
                              type: string
                            description: The name of a role for each of the provider's groups.
                            nullable: true
                            type: object
                          useRoleAttribute:
                            type: boolean
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    required:
                    - name
                    - config
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              providerConfigRef:
                description: >-
                  The ProviderConfig in this namespace, or the ClusterProviderConfig, that
                  reaches the backend.
                properties:
                  kind:
                    default: ProviderConfig
                    description: Its kind.
                    enum:
                    - ProviderConfig
                    - ClusterProviderConfig
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              valuesFrom:
                description: >-
                  Values written into the template, in either form, before it is sent. Those from
                  Secrets never show in status, events, logs or diffs.
                items:
                  properties:
                    path:
                      description: Where the value goes, such as `config.spec.url`; or a JSON pointer.
                      maxLength: 1024
                      minLength: 1
                      type: string
                    valueFrom:
                      description: Exactly one source.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        configMapKeyRef:
                          description: A key of a ConfigMap in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                        secretKeyRef:
                          description: A key of a Secret in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                      type: object
                  required:
                  - path
                  - valueFrom
                  type: object
                maxItems: 64
                minItems: 1
                type: array
            required:
            - objectTemplate
            - providerConfigRef
            type: object
            x-kubernetes-validations:
            - message: >-
                config of kind saml needs spec.entityId, spec.location, spec.certificate, in
                the template or from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'saml' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.entityId) &&
                has(self.objectTemplate.spec.config.spec.location) && has(self.objectTemplate.spec.config.spec.certificate))
            - message: >-
                config of kind oidc needs spec.clientId, spec.clientSecret, spec.issuer, in the
                template or from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'oidc' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.clientId) &&
                has(self.objectTemplate.spec.config.spec.clientSecret) && has(self.objectTemplate.spec.config.spec.issuer))
            - message: >-
                config of kind google needs spec.clientId, spec.clientSecret, in the template
                or from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'google' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.clientId) &&
                has(self.objectTemplate.spec.config.spec.clientSecret))
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              observedHash:
                description: A hash of what the template means, whatever its form or layout.
                type: string
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              signozResource:
                description: The object in SigNoz, once it is created or adopted.
                properties:
                  id:
                    description: The id that SigNoz gave it.
                    type: string
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: clusterconnections.bowline.dev
spec:
  group: bowline.dev
  names:
    categories:
    - bowline
    kind: ClusterConnection
    listKind: ClusterConnectionList
    plural: clusterconnections
    singular: clusterconnection
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.type
      name: Type
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          How resources in any namespace reach a backend. Its Secrets and ConfigMaps are
          in the operator's namespace.
        properties:
          spec:
            description: Where the server is and how to authenticate.
            properties:
              allowedNamespaces:
                description: >-
                  The namespaces whose resources may use it; a name may end in `*`. Without the
                  field, all may; with an empty list, none.
                items:
                  minLength: 1
                  type: string
                type: array
              auth:
                description: How to authenticate.
                properties:
                  basic:
                    description: Basic authentication.
                    properties:
                      password:
                        description: The password.
                        properties:
                          value:
                            description: The value, written out.
                            type: string
                          valueFrom:
                            description: Where the value is kept. A change takes effect without a restart.
                            properties:
                              configMapKeyRef:
                                description: A key of a ConfigMap.
                                properties:
                                  key:
                                    description: The key within it.
                                    type: string
                                  name:
                                    description: The object's name.
                                    type: string
                                  optional:
                                    description: "Has no effect: the connection is not ready until the key exists."
                                    type: boolean
                                required:
                                - name
                                - key
                                type: object
                              secretKeyRef:
                                description: A key of a Secret.
                                properties:
                                  key:
                                    description: The key within it.
                                    type: string
                                  name:
                                    description: The object's name.
                                    type: string
                                  optional:
                                    description: "Has no effect: the connection is not ready until the key exists."
                                    type: boolean
                                required:
                                - name
                                - key
                                type: object
                            type: object
                            x-kubernetes-validations:
                            - message: set exactly one of secretKeyRef and configMapKeyRef
                              rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                        type: object
                        x-kubernetes-validations:
                        - message: set exactly one of value and valueFrom
                          rule: has(self.value) != has(self.valueFrom)
                      username:
                        description: The user name.
                        properties:
                          value:
                            description: The value, written out.
                            type: string
                          valueFrom:
                            description: Where the value is kept. A change takes effect without a restart.
                            properties:
                              configMapKeyRef:
                                description: A key of a ConfigMap.
                                properties:
                                  key:
                                    description: The key within it.
                                    type: string
                                  name:
                                    description: The object's name.
                                    type: string
                                  optional:
                                    description: "Has no effect: the connection is not ready until the key exists."
                                    type: boolean
                                required:
                                - name
                                - key
                                type: object
                              secretKeyRef:
                                description: A key of a Secret.
                                properties:
                                  key:
                                    description: The key within it.
                                    type: string
                                  name:
                                    description: The object's name.
                                    type: string
                                  optional:
                                    description: "Has no effect: the connection is not ready until the key exists."
                                    type: boolean
                                required:
                                - name
                                - key
                                type: object
                            type: object
                            x-kubernetes-validations:
                            - message: set exactly one of secretKeyRef and configMapKeyRef
                              rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                        type: object
                        x-kubernetes-validations:
                        - message: set exactly one of value and valueFrom
                          rule: has(self.value) != has(self.valueFrom)
                    required:
                    - username
                    - password
                    type: object
                  header:
                    description: A credential that is sent in a header.
                    properties:
                      name:
                        description: The header's name. Defaults to `Authorization`.
                        type: string
                      scheme:
                        description: A word that is put before the value. Defaults to `Bearer` unless `name` is set.
                        type: string
                      value:
                        description: The value, written out.
                        type: string
                      valueFrom:
                        description: Where the value is kept. A change takes effect without a restart.
                        properties:
                          configMapKeyRef:
                            description: A key of a ConfigMap.
                            properties:
                              key:
                                description: The key within it.
                                type: string
                              name:
                                description: The object's name.
                                type: string
                              optional:
                                description: "Has no effect: the connection is not ready until the key exists."
                                type: boolean
                            required:
                            - name
                            - key
                            type: object
                          secretKeyRef:
                            description: A key of a Secret.
                            properties:
                              key:
                                description: The key within it.
                                type: string
                              name:
                                description: The object's name.
                                type: string
                              optional:
                                description: "Has no effect: the connection is not ready until the key exists."
                                type: boolean
                            required:
                            - name
                            - key
                            type: object
                        type: object
                        x-kubernetes-validations:
                        - message: set exactly one of secretKeyRef and configMapKeyRef
                          rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of value and valueFrom
                      rule: has(self.value) != has(self.valueFrom)
                type: object
                x-kubernetes-validations:
                - message: set exactly one of header and basic
                  rule: has(self.header) != has(self.basic)
              endpoint:
                description: The server's base URL, `http://` or `https://`. A path is kept.
                properties:
                  value:
                    description: The value, written out.
                    type: string
                  valueFrom:
                    description: Where the value is kept. A change takes effect without a restart.
                    properties:
                      configMapKeyRef:
                        description: A key of a ConfigMap.
                        properties:
                          key:
                            description: The key within it.
                            type: string
                          name:
                            description: The object's name.
                            type: string
                          optional:
                            description: "Has no effect: the connection is not ready until the key exists."
                            type: boolean
                        required:
                        - name
                        - key
                        type: object
                      secretKeyRef:
                        description: A key of a Secret.
                        properties:
                          key:
                            description: The key within it.
                            type: string
                          name:
                            description: The object's name.
                            type: string
                          optional:
                            description: "Has no effect: the connection is not ready until the key exists."
                            type: boolean
                        required:
                        - name
                        - key
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of secretKeyRef and configMapKeyRef
                      rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                type: object
                x-kubernetes-validations:
                - message: set exactly one of value and valueFrom
                  rule: has(self.value) != has(self.valueFrom)
              tls:
                description: How the server's certificate is checked.
                properties:
                  caSecretRef:
                    description: A key of a Secret with PEM certificates, which replace the system's roots.
                    properties:
                      key:
                        description: The key within it.
                        type: string
                      name:
                        description: The object's name.
                        type: string
                      optional:
                        description: "Has no effect: the connection is not ready until the key exists."
                        type: boolean
                    required:
                    - name
                    - key
                    type: object
                  insecureSkipVerify:
                    description: Accept any certificate.
                    type: boolean
                type: object
              type:
                description: The backend that it reaches.
                enum:
                - grafana
                - fleet-management
                type: string
            required:
            - type
            - endpoint
            - auth
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              observedRefVersions:
                additionalProperties:
                  additionalProperties:
                    type: string
                  type: object
                description: >-
                  The version of each Secret and ConfigMap that was read, by kind and then by
                  `namespace/name`.
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: clustermonitoringsources.bowline.dev
spec:
  group: bowline.dev
  names:
    categories:
    - bowline
    kind: ClusterMonitoringSource
    listKind: ClusterMonitoringSourceList
    plural: clustermonitoringsources
    shortNames:
    - cmsrc
    singular: clustermonitoringsource
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.rules
      name: Rules
      type: integer
    - jsonPath: .status.dashboards
      name: Dashboards
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          Derives Grafana's alert rules and dashboards from the PrometheusRules and
          ConfigMaps of any namespace.
        properties:
          spec:
            description: What to read, and how to turn it into Grafana's rules and dashboards.
            properties:
              connectionRef:
                description: >-
                  The Connection in this namespace, or the ClusterConnection, that reaches the
                  backend. Without it, the operator's default connection is used.
                properties:
                  kind:
                    default: Connection
                    description: Its kind.
                    enum:
                    - Connection
                    - ClusterConnection
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              dashboards:
                description: >-
                  Derives a GrafanaDashboard from each key of the ConfigMaps that ends in `.json`
                  or `.json.url`.
                properties:
                  datasources:
                    additionalProperties:
                      type: string
                    description: "Replaces the data sources that the dashboards name, such as `prometheus: grafanacloud-prom`."
                    type: object
                  folder:
                    description: >-
                      The folder of dashboards whose ConfigMap names none. By default
                      `${bowline.cluster}/${bowline.namespace}`.
                    maxLength: 2048
                    minLength: 1
                    type: string
                  folderAnnotation:
                    description: >-
                      The annotation in which a ConfigMap names its folder. By default
                      `k8s-sidecar-target-directory`, or else `grafana_folder`.
                    minLength: 1
                    type: string
                  inputs:
                    additionalProperties:
                      type: string
                    description: Values for the dashboards' `__inputs`, by name.
                    type: object
                  selector:
                    description: "The ConfigMaps to read, by their labels. By default those with `grafana_dashboard: \"1\"`."
                    properties:
                      matchExpressions:
                        description: Conditions that must all hold.
                        items:
                          properties:
                            key:
                              description: The label.
                              type: string
                            operator:
                              description: How it is tested.
                              enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                              type: string
                            values:
                              description: The values for In and NotIn.
                              items:
                                type: string
                              type: array
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: Labels that must all be equal.
                        type: object
                    type: object
                type: object
              namespaceSelector:
                description: The namespaces to read, by their labels. By default all.
                properties:
                  matchExpressions:
                    description: Conditions that must all hold.
                    items:
                      properties:
                        key:
                          description: The label.
                          type: string
                        operator:
                          description: How it is tested.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: The values for In and NotIn.
                          items:
                            type: string
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: Labels that must all be equal.
                    type: object
                type: object
              prometheusRules:
                description: Derives a GrafanaAlertRule from each rule of the PrometheusRules.
                properties:
                  datasourceUid:
                    description: The data source that the rules ask. By default Grafana's default Prometheus.
                    maxLength: 190
                    minLength: 1
                    type: string
                  folder:
                    description: The rules' folder. By default `${bowline.cluster}/${bowline.namespace}`.
                    maxLength: 2048
                    minLength: 1
                    type: string
                  grafanaVersion:
                    description: >-
                      Leaves out of the rules what this release of Grafana lacks, such as "11.6". Set
                      it for a Grafana before 12.
                    type: string
                  overrides:
                    description: Changes to the rules, in order.
                    items:
                      description: Changes or drops the rules that match.
                      properties:
                        drop:
                          description: Leaves them out.
                          type: boolean
                        match:
                          description: The rules to change. All that is given must be equal; `{}` matches every rule.
                          properties:
                            alert:
                              description: The alert's name.
                              type: string
                            group:
                              description: The name of the rule's group.
                              type: string
                            labels:
                              additionalProperties:
                                type: string
                              description: Labels of the rule or of its group.
                              type: object
                            namespace:
                              description: The namespace of the PrometheusRule.
                              type: string
                            record:
                              description: The recorded metric's name.
                              type: string
                            resource:
                              description: The name of the PrometheusRule.
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        set:
                          description: What to change in them.
                          properties:
                            annotations:
                              additionalProperties:
                                type: string
                              description: Annotations to add or replace. An empty value removes one.
                              type: object
                            execErrState:
                              description: The rule's state when its query fails. By default OK.
                              enum:
                              - Error
                              - Alerting
                              - OK
                              - KeepLast
                              type: string
                            expr:
                              description: The query.
                              minLength: 1
                              type: string
                            for:
                              description: How long the condition must hold before the alert fires.
                              minLength: 1
                              pattern: >-
                                ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                              type: string
                            isPaused:
                              description: Stops Grafana evaluating the rule.
                              type: boolean
                            keepFiringFor:
                              description: How long the alert keeps firing once the condition no longer holds.
                              minLength: 1
                              pattern: >-
                                ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                              type: string
                            labels:
                              additionalProperties:
                                type: string
                              description: Labels to add or replace. An empty value removes one.
                              type: object
                            notificationSettings:
                              description: Sends alerts straight to a contact point, past the notification policies.
                              properties:
                                activeTimeIntervals:
                                  description: Time intervals, by name, outside which nothing is sent.
                                  items:
                                    type: string
                                  type: array
                                activeTimingRefs:
                                  description: GrafanaMuteTimings outside which nothing is sent.
                                  items:
                                    description: A GrafanaMuteTiming.
                                    properties:
                                      name:
                                        description: The resource's name.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - name
                                    type: object
                                  maxItems: 32
                                  type: array
                                contactPointRef:
                                  description: The GrafanaContactPoint to notify.
                                  properties:
                                    name:
                                      description: The resource's name.
                                      maxLength: 253
                                      minLength: 1
                                      type: string
                                  required:
                                  - name
                                  type: object
                                groupBy:
                                  description: >-
                                    The labels that alerts share to be sent together, or `...` for all labels.
                                    Grafana wants `alertname` and `grafana_folder` among them.
                                  items:
                                    type: string
                                  type: array
                                groupInterval:
                                  description: How long to wait before telling of a change to a group.
                                  minLength: 1
                                  pattern: >-
                                    ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                                  type: string
                                groupWait:
                                  description: How long to wait before the first notification of a new group.
                                  minLength: 1
                                  pattern: >-
                                    ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                                  type: string
                                muteTimeIntervals:
                                  description: Time intervals, by name, in which nothing is sent.
                                  items:
                                    type: string
                                  type: array
                                muteTimingRefs:
                                  description: GrafanaMuteTimings in which nothing is sent.
                                  items:
                                    description: A GrafanaMuteTiming.
                                    properties:
                                      name:
                                        description: The resource's name.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - name
                                    type: object
                                  maxItems: 32
                                  type: array
                                receiver:
                                  description: >-
                                    The name of a contact point that exists in Grafana, in place of
                                    `contactPointRef`.
                                  minLength: 1
                                  type: string
                                repeatInterval:
                                  description: How long to wait before repeating a notification.
                                  minLength: 1
                                  pattern: >-
                                    ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - message: set exactly one of receiver and contactPointRef
                                rule: has(self.receiver) != has(self.contactPointRef)
                          type: object
                      required:
                      - match
                      type: object
                      x-kubernetes-validations:
                      - message: "give either set or drop: true"
                        rule: has(self.set) != (has(self.drop) && self.drop)
                    maxItems: 500
                    type: array
                  queryLanguage:
                    description: >-
                      The language of the rules' queries. By default PromQL, or LogQL where a query
                      has its syntax.
                    enum:
                    - PromQL
                    - LogQL
                    - MetricsQL
                    - Other
                    type: string
                  recordingRules:
                    description: False leaves recording rules out, for a Prometheus that still records them.
                    type: boolean
                  scope:
                    additionalProperties:
                      type: string
                    description: "Labels that confine each rule to one cluster's series, such as `cluster: \"${bowline.cluster}\"`. By default the operator's, which is none unless it is set. `{}` reads all series."
                    type: object
                  selector:
                    description: The PrometheusRules to read, by their labels. By default all.
                    properties:
                      matchExpressions:
                        description: Conditions that must all hold.
                        items:
                          properties:
                            key:
                              description: The label.
                              type: string
                            operator:
                              description: How it is tested.
                              enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                              type: string
                            values:
                              description: The values for In and NotIn.
                              items:
                                type: string
                              type: array
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: Labels that must all be equal.
                        type: object
                    type: object
                  targetDatasourceUid:
                    description: >-
                      The data source that recording rules write to. By default the one that they
                      ask, and for LogQL Grafana's default Prometheus.
                    maxLength: 190
                    minLength: 1
                    type: string
                type: object
              reclaimPolicy:
                description: >-
                  What becomes of a rule or a dashboard in Grafana when its resource goes. By
                  default `Delete`.
                enum:
                - Delete
                - Orphan
                type: string
              suspend:
                description: While true, nothing is changed or deleted in Grafana.
                type: boolean
            type: object
            x-kubernetes-validations:
            - message: set prometheusRules, dashboards or both; {} takes the defaults
              rule: has(self.prometheusRules) || has(self.dashboards)
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              dashboards:
                description: How many GrafanaDashboards it has derived.
                type: integer
              objects:
                description: How many PrometheusRules and ConfigMaps the source serves.
                type: integer
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              problems:
                description: The first 100 problems, with the errors first.
                items:
                  properties:
                    message:
                      description: The cause and the fix.
                      type: string
                    object:
                      description: The kind, the namespace and the name of the object concerned.
                      type: string
                    severity:
                      description: "`Error` for what does not work, and `Warning` for what works otherwise than written."
                      type: string
                  type: object
                type: array
              rules:
                description: How many GrafanaAlertRules it has derived.
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: clusterproviderconfigs.resources.signoz.io
spec:
  group: resources.signoz.io
  names:
    categories:
    - bowline
    kind: ClusterProviderConfig
    listKind: ClusterProviderConfigList
    plural: clusterproviderconfigs
    singular: clusterproviderconfig
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          How resources in any namespace reach a backend. Its Secrets and ConfigMaps are
          in the operator's namespace.
        properties:
          spec:
            description: Where the server is and how to authenticate.
            properties:
              allowedNamespaces:
                description: >-
                  The namespaces whose resources may use it; a name may end in `*`. Without the
                  field, all may; with an empty list, none.
                items:
                  minLength: 1
                  type: string
                type: array
              auth:
                description: How to authenticate.
                properties:
                  header:
                    description: A credential that is sent in a header.
                    properties:
                      name:
                        description: The header's name. Defaults to `SIGNOZ-API-KEY`.
                        type: string
                      scheme:
                        description: A word that is put before the value.
                        type: string
                      value:
                        description: The value, written out.
                        type: string
                      valueFrom:
                        description: Where the value is kept. A change takes effect without a restart.
                        properties:
                          configMapKeyRef:
                            description: A key of a ConfigMap.
                            properties:
                              key:
                                description: The key within it.
                                type: string
                              name:
                                description: The object's name.
                                type: string
                              optional:
                                description: "Has no effect: the connection is not ready until the key exists."
                                type: boolean
                            required:
                            - name
                            - key
                            type: object
                          secretKeyRef:
                            description: A key of a Secret.
                            properties:
                              key:
                                description: The key within it.
                                type: string
                              name:
                                description: The object's name.
                                type: string
                              optional:
                                description: "Has no effect: the connection is not ready until the key exists."
                                type: boolean
                            required:
                            - name
                            - key
                            type: object
                        type: object
                        x-kubernetes-validations:
                        - message: set exactly one of secretKeyRef and configMapKeyRef
                          rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of value and valueFrom
                      rule: has(self.value) != has(self.valueFrom)
                required:
                - header
                type: object
              endpoint:
                description: The server's base URL, `http://` or `https://`. A path is kept.
                properties:
                  value:
                    description: The value, written out.
                    type: string
                  valueFrom:
                    description: Where the value is kept. A change takes effect without a restart.
                    properties:
                      configMapKeyRef:
                        description: A key of a ConfigMap.
                        properties:
                          key:
                            description: The key within it.
                            type: string
                          name:
                            description: The object's name.
                            type: string
                          optional:
                            description: "Has no effect: the connection is not ready until the key exists."
                            type: boolean
                        required:
                        - name
                        - key
                        type: object
                      secretKeyRef:
                        description: A key of a Secret.
                        properties:
                          key:
                            description: The key within it.
                            type: string
                          name:
                            description: The object's name.
                            type: string
                          optional:
                            description: "Has no effect: the connection is not ready until the key exists."
                            type: boolean
                        required:
                        - name
                        - key
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of secretKeyRef and configMapKeyRef
                      rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                type: object
                x-kubernetes-validations:
                - message: set exactly one of value and valueFrom
                  rule: has(self.value) != has(self.valueFrom)
              tls:
                description: How the server's certificate is checked.
                properties:
                  caSecretRef:
                    description: A key of a Secret with PEM certificates, which replace the system's roots.
                    properties:
                      key:
                        description: The key within it.
                        type: string
                      name:
                        description: The object's name.
                        type: string
                      optional:
                        description: "Has no effect: the connection is not ready until the key exists."
                        type: boolean
                    required:
                    - name
                    - key
                    type: object
                  insecureSkipVerify:
                    description: Accept any certificate.
                    type: boolean
                type: object
            required:
            - endpoint
            - auth
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              observedRefVersions:
                additionalProperties:
                  additionalProperties:
                    type: string
                  type: object
                description: >-
                  The version of each Secret and ConfigMap that was read, by kind and then by
                  `namespace/name`.
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: collectordiscoveries.fleetmanagement.grafana.com
spec:
  group: fleetmanagement.grafana.com
  names:
    categories:
    - bowline
    kind: CollectorDiscovery
    listKind: CollectorDiscoveryList
    plural: collectordiscoveries
    shortNames:
    - fmcd
    singular: collectordiscovery
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.pollInterval
      name: Poll
      type: string
    - jsonPath: .status.collectorsObserved
      name: Observed
      type: integer
    - jsonPath: .status.collectorsManaged
      name: Managed
      type: integer
    - jsonPath: .status.lastSyncTime
      name: Last Sync
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          Makes a Collector resource for each selected collector in Grafana Fleet
          Management.
        properties:
          spec:
            description: >-
              Makes a Collector resource for each selected collector in Grafana Fleet
              Management.
            properties:
              connectionRef:
                description: >-
                  The Connection in this namespace, or the ClusterConnection, that reaches the
                  backend. Without it, the operator's default connection is used.
                properties:
                  kind:
                    default: Connection
                    description: Its kind.
                    enum:
                    - Connection
                    - ClusterConnection
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              includeInactive:
                default: false
                description: Also select inactive collectors.
                type: boolean
              policy:
                description: What happens to the Collectors.
                properties:
                  onCollectorRemoved:
                    default: Keep
                    description: Whether a Collector that is no longer selected is marked stale, or deleted.
                    enum:
                    - Keep
                    - Delete
                    type: string
                  onConflict:
                    default: Skip
                    description: What to do when a Collector's name is taken.
                    enum:
                    - Skip
                    type: string
                type: object
              pollInterval:
                default: 5m
                description: The time between polls; at least 1m.
                maxLength: 64
                type: string
                x-kubernetes-validations:
                - message: must be a duration of at least 1m
                  rule: self == '' || duration(self) >= duration('1m')
              selector:
                description: Selects the collectors that satisfy both parts. Empty selects all.
                properties:
                  collectorIDs:
                    description: Collector IDs.
                    items:
                      pattern: \S
                      type: string
                    maxItems: 1000
                    type: array
                  matchers:
                    description: Matchers such as `collector.os=linux`. All must hold.
                    items:
                      maxLength: 200
                      minLength: 1
                      type: string
                      x-kubernetes-validations:
                      - message: contains '=='; use '=' to test for equality
                        rule: "!self.contains('==') || self.contains('\"')"
                      - message: must be a key, one of =, !=, =~ and !~, and a value, such as team=a
                        rule: self.trim().matches('(?s)^([^=!~]+|[^"]*".*"[^=!~]*)(=|!=|!~).')
                    maxItems: 100
                    type: array
                type: object
              targetNamespace:
                description: Where the Collectors are made. Defaults to this namespace.
                maxLength: 63
                pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$
                type: string
            type: object
          status:
            description: What the operator last saw.
            properties:
              collectorsManaged:
                description: How many Collectors there are, stale ones included.
                format: int32
                type: integer
              collectorsObserved:
                description: How many collectors are selected.
                format: int32
                type: integer
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              conflicts:
                description: Up to 100 collectors that cannot get a Collector.
                items:
                  description: One of them.
                  properties:
                    collectorID:
                      description: The collector.
                      type: string
                    crName:
                      description: The name that its Collector would have.
                      type: string
                    reason:
                      description: What has that name.
                      type: string
                  type: object
                type: array
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              lastSuccessTime:
                description: The last successful attempt that changed this status.
                format: date-time
                type: string
              lastSyncTime:
                description: The last attempt that changed this status.
                format: date-time
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              staleCollectors:
                description: The IDs of up to 100 Collectors that are no longer selected.
                items:
                  type: string
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: collectors.fleetmanagement.grafana.com
spec:
  group: fleetmanagement.grafana.com
  names:
    categories:
    - bowline
    kind: Collector
    listKind: CollectorList
    plural: collectors
    shortNames:
    - fmcol
    singular: collector
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.id
      name: ID
      type: string
    - jsonPath: .status.collectorType
      name: Type
      type: string
    - jsonPath: .status.registered
      name: Registered
      type: boolean
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: The remote attributes of one collector in Grafana Fleet Management.
        properties:
          spec:
            description: The remote attributes of one collector in Grafana Fleet Management.
            properties:
              connectionRef:
                description: >-
                  The Connection in this namespace, or the ClusterConnection, that reaches the
                  backend. Without it, the operator's default connection is used.
                properties:
                  kind:
                    default: Connection
                    description: Its kind.
                    enum:
                    - Connection
                    - ClusterConnection
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              enabled:
                description: If false, the collector gets no pipelines. Left alone if unset.
                type: boolean
              id:
                description: The ID that the collector registers under.
                pattern: \S
                type: string
                x-kubernetes-validations:
                - message: spec.id is immutable; create another Collector
                  rule: self == oldSelf
              interval:
                description: >-
                  How often drift is undone. The shortest on a connection serves all its
                  collectors.
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              name:
                description: The display name. Left alone if unset.
                type: string
              reclaimPolicy:
                description: "`Delete` removes the attributes that were set when this resource is deleted; `Orphan` leaves them. The collector itself always stays."
                enum:
                - Delete
                - Orphan
                type: string
              remoteAttributes:
                additionalProperties:
                  maxLength: 1024
                  type: string
                description: Attributes to set. They beat any policy's.
                maxProperties: 100
                minProperties: 0
                type: object
                x-kubernetes-validations:
                - message: keys must not start with "collector.", which Fleet Management reserves
                  rule: self.all(k, !k.startsWith('collector.'))
                - message: keys must not be empty
                  rule: "!('' in self)"
              retryInterval:
                description: The wait after a failure that may heal.
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              suspend:
                description: While true, the collector is not changed, even if this resource is deleted.
                type: boolean
            required:
            - id
            type: object
          status:
            description: What the operator last saw.
            properties:
              attributeOwners:
                description: Who sets each of them. Only these are ever removed.
                items:
                  description: One attribute.
                  properties:
                    key:
                      description: The attribute.
                      type: string
                    ownerKind:
                      description: The kind of the resource that sets it.
                      enum:
                      - ExternalAttributeSync
                      - Collector
                      - RemoteAttributePolicy
                      type: string
                    ownerName:
                      description: That resource, as `namespace/name`.
                      type: string
                    previousValue:
                      description: The value that this one replaced, if that was also set from here.
                      type: string
                    value:
                      description: The value it sets.
                      type: string
                  required:
                  - key
                  - ownerKind
                  type: object
                type: array
              collectorType:
                description: What it runs.
                enum:
                - Alloy
                - OpenTelemetryCollector
                - Unspecified
                type: string
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              createdAt:
                description: When it first registered.
                format: date-time
                type: string
              effectiveRemoteAttributes:
                additionalProperties:
                  type: string
                description: The merged attributes that are set from this cluster.
                type: object
              enabled:
                description: Whether it gets pipelines.
                type: boolean
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              lastPing:
                description: The same as `updatedAt`.
                format: date-time
                type: string
              localAttributes:
                additionalProperties:
                  type: string
                description: The attributes that it reports itself.
                type: object
              markedInactiveAt:
                description: When it was marked inactive.
                format: date-time
                type: string
              name:
                description: Its display name.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              registered:
                description: Whether Fleet Management knows the collector.
                type: boolean
              updatedAt:
                description: When it had last changed, as of this status.
                format: date-time
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: connections.bowline.dev
spec:
  group: bowline.dev
  names:
    categories:
    - bowline
    kind: Connection
    listKind: ConnectionList
    plural: connections
    singular: connection
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.type
      name: Type
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          How resources in this namespace reach a backend. Its Secrets and ConfigMaps are
          in this namespace too.
        properties:
          spec:
            description: Where the server is and how to authenticate.
            properties:
              auth:
                description: How to authenticate.
                properties:
                  basic:
                    description: Basic authentication.
                    properties:
                      password:
                        description: The password.
                        properties:
                          value:
                            description: The value, written out.
                            type: string
                          valueFrom:
                            description: Where the value is kept. A change takes effect without a restart.
                            properties:
                              configMapKeyRef:
                                description: A key of a ConfigMap.
                                properties:
                                  key:
                                    description: The key within it.
                                    type: string
                                  name:
                                    description: The object's name.
                                    type: string
                                  optional:
                                    description: "Has no effect: the connection is not ready until the key exists."
                                    type: boolean
                                required:
                                - name
                                - key
                                type: object
                              secretKeyRef:
                                description: A key of a Secret.
                                properties:
                                  key:
                                    description: The key within it.
                                    type: string
                                  name:
                                    description: The object's name.
                                    type: string
                                  optional:
                                    description: "Has no effect: the connection is not ready until the key exists."
                                    type: boolean
                                required:
                                - name
                                - key
                                type: object
                            type: object
                            x-kubernetes-validations:
                            - message: set exactly one of secretKeyRef and configMapKeyRef
                              rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                        type: object
                        x-kubernetes-validations:
                        - message: set exactly one of value and valueFrom
                          rule: has(self.value) != has(self.valueFrom)
                      username:
                        description: The user name.
                        properties:
                          value:
                            description: The value, written out.
                            type: string
                          valueFrom:
                            description: Where the value is kept. A change takes effect without a restart.
                            properties:
                              configMapKeyRef:
                                description: A key of a ConfigMap.
                                properties:
                                  key:
                                    description: The key within it.
                                    type: string
                                  name:
                                    description: The object's name.
                                    type: string
                                  optional:
                                    description: "Has no effect: the connection is not ready until the key exists."
                                    type: boolean
                                required:
                                - name
                                - key
                                type: object
                              secretKeyRef:
                                description: A key of a Secret.
                                properties:
                                  key:
                                    description: The key within it.
                                    type: string
                                  name:
                                    description: The object's name.
                                    type: string
                                  optional:
                                    description: "Has no effect: the connection is not ready until the key exists."
                                    type: boolean
                                required:
                                - name
                                - key
                                type: object
                            type: object
                            x-kubernetes-validations:
                            - message: set exactly one of secretKeyRef and configMapKeyRef
                              rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                        type: object
                        x-kubernetes-validations:
                        - message: set exactly one of value and valueFrom
                          rule: has(self.value) != has(self.valueFrom)
                    required:
                    - username
                    - password
                    type: object
                  header:
                    description: A credential that is sent in a header.
                    properties:
                      name:
                        description: The header's name. Defaults to `Authorization`.
                        type: string
                      scheme:
                        description: A word that is put before the value. Defaults to `Bearer` unless `name` is set.
                        type: string
                      value:
                        description: The value, written out.
                        type: string
                      valueFrom:
                        description: Where the value is kept. A change takes effect without a restart.
                        properties:
                          configMapKeyRef:
                            description: A key of a ConfigMap.
                            properties:
                              key:
                                description: The key within it.
                                type: string
                              name:
                                description: The object's name.
                                type: string
                              optional:
                                description: "Has no effect: the connection is not ready until the key exists."
                                type: boolean
                            required:
                            - name
                            - key
                            type: object
                          secretKeyRef:
                            description: A key of a Secret.
                            properties:
                              key:
                                description: The key within it.
                                type: string
                              name:
                                description: The object's name.
                                type: string
                              optional:
                                description: "Has no effect: the connection is not ready until the key exists."
                                type: boolean
                            required:
                            - name
                            - key
                            type: object
                        type: object
                        x-kubernetes-validations:
                        - message: set exactly one of secretKeyRef and configMapKeyRef
                          rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of value and valueFrom
                      rule: has(self.value) != has(self.valueFrom)
                type: object
                x-kubernetes-validations:
                - message: set exactly one of header and basic
                  rule: has(self.header) != has(self.basic)
              endpoint:
                description: The server's base URL, `http://` or `https://`. A path is kept.
                properties:
                  value:
                    description: The value, written out.
                    type: string
                  valueFrom:
                    description: Where the value is kept. A change takes effect without a restart.
                    properties:
                      configMapKeyRef:
                        description: A key of a ConfigMap.
                        properties:
                          key:
                            description: The key within it.
                            type: string
                          name:
                            description: The object's name.
                            type: string
                          optional:
                            description: "Has no effect: the connection is not ready until the key exists."
                            type: boolean
                        required:
                        - name
                        - key
                        type: object
                      secretKeyRef:
                        description: A key of a Secret.
                        properties:
                          key:
                            description: The key within it.
                            type: string
                          name:
                            description: The object's name.
                            type: string
                          optional:
                            description: "Has no effect: the connection is not ready until the key exists."
                            type: boolean
                        required:
                        - name
                        - key
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of secretKeyRef and configMapKeyRef
                      rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                type: object
                x-kubernetes-validations:
                - message: set exactly one of value and valueFrom
                  rule: has(self.value) != has(self.valueFrom)
              tls:
                description: How the server's certificate is checked.
                properties:
                  caSecretRef:
                    description: A key of a Secret with PEM certificates, which replace the system's roots.
                    properties:
                      key:
                        description: The key within it.
                        type: string
                      name:
                        description: The object's name.
                        type: string
                      optional:
                        description: "Has no effect: the connection is not ready until the key exists."
                        type: boolean
                    required:
                    - name
                    - key
                    type: object
                  insecureSkipVerify:
                    description: Accept any certificate.
                    type: boolean
                type: object
              type:
                description: The backend that it reaches.
                enum:
                - grafana
                - fleet-management
                type: string
            required:
            - type
            - endpoint
            - auth
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              observedRefVersions:
                additionalProperties:
                  additionalProperties:
                    type: string
                  type: object
                description: >-
                  The version of each Secret and ConfigMap that was read, by kind and then by
                  `namespace/name`.
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: dashboards.resources.signoz.io
spec:
  group: resources.signoz.io
  names:
    categories:
    - bowline
    kind: Dashboard
    listKind: DashboardList
    plural: dashboards
    singular: dashboard
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.signozResource.id
      name: ID
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A dashboard in SigNoz.
        properties:
          spec:
            description: The dashboard to keep in SigNoz.
            properties:
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              objectTemplate:
                description: "What is sent to SigNoz: exactly one of `spec` and `jsonSpec`."
                maxProperties: 1
                minProperties: 1
                properties:
                  jsonSpec:
                    description: The request body as JSON text, which SigNoz alone judges.
                    minLength: 1
                    type: string
                  spec:
                    description: "The typed form. Nothing in it is pruned: a mistake is refused by the webhook and never sent."
                    properties:
                      generateName:
                        description: Accepted so that exports apply as they are. Has no effect.
                        type: boolean
                      image:
                        description: "An icon: a path under `/assets/Icons/`, or a base64 image URI."
                        type: string
                      name:
                        description: >-
                          Identifies the dashboard in SigNoz and cannot change. A DNS label; the
                          resource's name if left out.
                        type: string
                      schemaVersion:
                        description: "The version of this format: `v6` if left out."
                        type: string
                      spec:
                        properties:
                          display:
                            nullable: true
                            properties:
                              description:
                                type: string
                              name:
                                description: The title.
                                maxLength: 128
                                type: string
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          duration:
                            description: The time range shown at first, such as `1h`.
                            type: string
                          layouts:
                            description: The sections, top to bottom.
                            items:
                              properties:
                                kind:
                                  description: "Known values: `Grid`."
                                  type: string
                                spec:
                                  properties:
                                    display:
                                      nullable: true
                                      properties:
                                        collapse:
                                          nullable: true
                                          properties:
                                            open:
                                              type: boolean
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        title:
                                          maxLength: 256
                                          type: string
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    items:
                                      items:
                                        properties:
                                          content:
                                            nullable: true
                                            properties:
                                              $ref:
                                                description: "`#/spec/panels/<key>`. Each panel is placed at most once."
                                                type: string
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          height:
                                            format: int64
                                            type: integer
                                          width:
                                            format: int64
                                            type: integer
                                          x:
                                            description: The first column, from 0 to 11.
                                            format: int64
                                            type: integer
                                          "y":
                                            description: "The first row. In YAML, quote this key: a bare `y` means true."
                                            format: int64
                                            type: integer
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      maxItems: 100
                                      nullable: true
                                      type: array
                                    repeatVariable:
                                      type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - kind
                              - spec
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            maxItems: 500
                            nullable: true
                            type: array
                          links:
                            items:
                              properties:
                                name:
                                  type: string
                                renderVariables:
                                  type: boolean
                                targetBlank:
                                  type: boolean
                                tooltip:
                                  type: string
                                url:
                                  type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            nullable: true
                            type: array
                          panels:
                            additionalProperties:
                              properties:
                                kind:
                                  description: "Known values: `Panel`."
                                  type: string
                                spec:
                                  properties:
                                    display:
                                      nullable: true
                                      properties:
                                        description:
                                          type: string
                                        name:
                                          description: The title.
                                          maxLength: 128
                                          type: string
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    links:
                                      items:
                                        properties:
                                          name:
                                            type: string
                                          renderVariables:
                                            type: boolean
                                          targetBlank:
                                            type: boolean
                                          tooltip:
                                            type: string
                                          url:
                                            type: string
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      nullable: true
                                      type: array
                                    plugin:
                                      description: How the result is drawn.
                                      properties:
                                        kind:
                                          description: "Known values: `signoz/TimeSeriesPanel`, `signoz/BarChartPanel`, `signoz/NumberPanel`, `signoz/PieChartPanel`, `signoz/TablePanel`, `signoz/HistogramPanel`, `signoz/ListPanel`, `signoz/AreaChartPanel`, `signoz/HeatmapPanel`, `signoz/ScatterPlotPanel`, `signoz/TextPanel`."
                                          type: string
                                        spec:
                                          properties:
                                            axes:
                                              nullable: true
                                              properties:
                                                isLogScale:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                softMax:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                softMin:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                x:
                                                  nullable: true
                                                  properties:
                                                    label:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    scale:
                                                      description: "Known values: `auto`, `linear`, `log`, `symlog`. Defaults to `auto`."
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    softMax:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    softMin:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                "y":
                                                  nullable: true
                                                  properties:
                                                    label:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    scale:
                                                      description: "Known values: `auto`, `linear`, `log`, `symlog`. Defaults to `auto`."
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    softMax:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    softMin:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            chartAppearance:
                                              nullable: true
                                              properties:
                                                colors:
                                                  nullable: true
                                                  properties:
                                                    fill:
                                                      description: The colour in `opacity` mode.
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    maxCount:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    minCount:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    mode:
                                                      description: "Known values: `palette`, `opacity`. Defaults to `palette`."
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    palette:
                                                      description: "Known values: `lava`, `beacon`, `ember`, `graphite`, `ice`, `lagoon`, `moss`, `orchid`, `rust`, `verdant`. Defaults to `lava`."
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    scale:
                                                      description: "Known values: `log`, `sqrt`, `linear`. Defaults to `log`."
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    steps:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                fillMode:
                                                  description: "Known values: `none`, `solid`, `gradient`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                fillOpacity:
                                                  description: From 0, transparent, to 1.
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                lineInterpolation:
                                                  description: "Known values: `spline`, `linear`, `step_before`, `step_after`. Defaults to `spline`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                lineStyle:
                                                  description: "Known values: `solid`, `dashed`. Defaults to `solid`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                points:
                                                  nullable: true
                                                  properties:
                                                    maxSize:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    minSize:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    opacity:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    size:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                showPoints:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                spanGaps:
                                                  nullable: true
                                                  properties:
                                                    fillLessThan:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    fillOnlyBelow:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            dimensions:
                                              description: The columns of the result that place, size and colour each point.
                                              nullable: true
                                              properties:
                                                colorBy:
                                                  items:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                sizeBy:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                x:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                "y":
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            formatting:
                                              nullable: true
                                              properties:
                                                columnUnits:
                                                  additionalProperties:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                decimalPrecision:
                                                  description: "Known values: `0`, `1`, `2`, `3`, `4`, `full`. Defaults to `2`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                unit:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            headerOptions:
                                              nullable: true
                                              properties:
                                                hide:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            histogramBuckets:
                                              nullable: true
                                              properties:
                                                bucketCount:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                bucketWidth:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                mergeAllActiveQueries:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            legend:
                                              nullable: true
                                              properties:
                                                customColors:
                                                  additionalProperties:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  description: A colour for each series, by its legend.
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                mode:
                                                  description: "Known values: `list`, `table`. Defaults to `list`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                position:
                                                  description: "Known values: `bottom`, `right`. Defaults to `bottom`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            mode:
                                              description: "Known values: `markdown`. Defaults to `markdown`."
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            presentation:
                                              nullable: true
                                              properties:
                                                background:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                textAlign:
                                                  description: "Known values: `left`, `center`, `right`. Defaults to `left`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                verticalAlign:
                                                  description: "Known values: `top`, `center`, `bottom`. Defaults to `top`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            selectFields:
                                              items:
                                                nullable: true
                                                properties:
                                                  description:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  fieldContext:
                                                    description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  fieldDataType:
                                                    description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  name:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  signal:
                                                    description: "Known values: `metrics`, `logs`, `traces`."
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  unit:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            text:
                                              description: What a text panel shows.
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            thresholds:
                                              items:
                                                nullable: true
                                                properties:
                                                  color:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  columnName:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  format:
                                                    description: "Known values: `text`, `background`. Defaults to `text`."
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  label:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  operator:
                                                    description: "Known values: `above`, `above_or_equal`, `below`, `below_or_equal`, `equal`, `not_equal`. Defaults to `above`."
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  unit:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  value:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            visualization:
                                              nullable: true
                                              properties:
                                                fillSpans:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                stack:
                                                  description: "Known values: `none`, `normal`, `percent`. Defaults to `none`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                stackedBarChart:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                timePreference:
                                                  description: "Known values: `global_time`, `last_5_min`, `last_15_min`, `last_30_min`, `last_1_hr`, `last_6_hr`, `last_1_day`, `last_3_days`, `last_1_week`, `last_1_month`. Defaults to `global_time`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                      required:
                                      - kind
                                      - spec
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    queries:
                                      description: Exactly one, or none for a text panel. `signoz/CompositeQuery` holds several.
                                      items:
                                        properties:
                                          kind:
                                            description: "The form of the result: series over time, single numbers, rows or traces. Known values: `time_series`, `scalar`, `raw`, `raw_stream`, `trace`, `distribution`, `heatmap`."
                                            type: string
                                          spec:
                                            properties:
                                              name:
                                                type: string
                                              plugin:
                                                properties:
                                                  kind:
                                                    description: "Known values: `signoz/BuilderQuery`, `signoz/AIBuilderQuery`, `signoz/CompositeQuery`, `signoz/Formula`, `signoz/TraceOperator`, `signoz/PromQLQuery`, `signoz/ClickHouseSQL`."
                                                    type: string
                                                  spec:
                                                    properties:
                                                      aggregations:
                                                        items:
                                                          nullable: true
                                                          properties:
                                                            alias:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            comparisonSpaceAggregationParam:
                                                              nullable: true
                                                              properties:
                                                                operator:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                threshold:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            expression:
                                                              description: For logs and traces, such as `p99(duration_nano)`.
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            metricName:
                                                              description: For metrics, as are the fields that aggregate and reduce.
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            reduceTo:
                                                              description: "Known values: `last`, `sum`, `avg`, `median`, `min`, `max`, `count`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            spaceAggregation:
                                                              description: "Known values: `sum`, `avg`, `min`, `max`, `count`, `p50`, `p75`, `p90`, `p95`, `p99`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            temporality:
                                                              description: "Known values: `cumulative`, `delta`, `unspecified`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            timeAggregation:
                                                              description: "Known values: `rate`, `increase`, `latest`, `sum`, `avg`, `min`, `max`, `count`, `count_distinct`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      bucketOptions:
                                                        description: How a heatmap groups values.
                                                        nullable: true
                                                        properties:
                                                          kind:
                                                            description: "Known values: `linear`, `log`."
                                                            nullable: true
                                                            x-kubernetes-preserve-unknown-fields: true
                                                          spec:
                                                            nullable: true
                                                            properties:
                                                              maxValue:
                                                                nullable: true
                                                                x-kubernetes-preserve-unknown-fields: true
                                                              numBuckets:
                                                                nullable: true
                                                                x-kubernetes-preserve-unknown-fields: true
                                                              scale:
                                                                nullable: true
                                                                x-kubernetes-preserve-unknown-fields: true
                                                            x-kubernetes-preserve-unknown-fields: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      cursor:
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      disabled:
                                                        description: Hides the result. Formulas can still use it.
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      expression:
                                                        description: Combines other queries by name, such as `A / B`, or `A => B` for traces.
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      filter:
                                                        description: Selects data, such as `service.name = 'cart'`.
                                                        nullable: true
                                                        properties:
                                                          expression:
                                                            nullable: true
                                                            x-kubernetes-preserve-unknown-fields: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      functions:
                                                        description: Applied to each series, in order.
                                                        items:
                                                          nullable: true
                                                          properties:
                                                            args:
                                                              items:
                                                                nullable: true
                                                                properties:
                                                                  name:
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  value:
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                x-kubernetes-preserve-unknown-fields: true
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            name:
                                                              description: "Known values: `absolute`, `anomaly`, `clampMax`, `clampMin`, `cumulativeSum`, `cutOffMax`, `cutOffMin`, `ewma3`, `ewma5`, `ewma7`, `fillZero`, `log10`, `log2`, `median3`, `median5`, `median7`, `runningDiff`, `timeShift`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      groupBy:
                                                        items:
                                                          nullable: true
                                                          properties:
                                                            description:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            fieldContext:
                                                              description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            fieldDataType:
                                                              description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            name:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            signal:
                                                              description: "Known values: `metrics`, `logs`, `traces`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            unit:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      having:
                                                        description: Filters the aggregated result.
                                                        nullable: true
                                                        properties:
                                                          expression:
                                                            nullable: true
                                                            x-kubernetes-preserve-unknown-fields: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      legend:
                                                        description: Names each series; `{{label}}` stands for a label's value.
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      limit:
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      limitBy:
                                                        nullable: true
                                                        properties:
                                                          keys:
                                                            items:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            nullable: true
                                                            x-kubernetes-preserve-unknown-fields: true
                                                          value:
                                                            nullable: true
                                                            x-kubernetes-preserve-unknown-fields: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      name:
                                                        description: What formulas and rules call this query, such as `A`.
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      offset:
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      order:
                                                        items:
                                                          nullable: true
                                                          properties:
                                                            direction:
                                                              description: "Known values: `asc`, `desc`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            key:
                                                              nullable: true
                                                              properties:
                                                                description:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                fieldContext:
                                                                  description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                fieldDataType:
                                                                  description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                name:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                signal:
                                                                  description: "Known values: `metrics`, `logs`, `traces`."
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                unit:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      queries:
                                                        items:
                                                          nullable: true
                                                          properties:
                                                            spec:
                                                              nullable: true
                                                              properties:
                                                                aggregations:
                                                                  items:
                                                                    nullable: true
                                                                    properties:
                                                                      alias:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      comparisonSpaceAggregationParam:
                                                                        nullable: true
                                                                        properties:
                                                                          operator:
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                          threshold:
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      expression:
                                                                        description: For logs and traces, such as `p99(duration_nano)`.
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      metricName:
                                                                        description: For metrics, as are the fields that aggregate and reduce.
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      reduceTo:
                                                                        description: "Known values: `last`, `sum`, `avg`, `median`, `min`, `max`, `count`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      spaceAggregation:
                                                                        description: "Known values: `sum`, `avg`, `min`, `max`, `count`, `p50`, `p75`, `p90`, `p95`, `p99`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      temporality:
                                                                        description: "Known values: `cumulative`, `delta`, `unspecified`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      timeAggregation:
                                                                        description: "Known values: `rate`, `increase`, `latest`, `sum`, `avg`, `min`, `max`, `count`, `count_distinct`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                bucketOptions:
                                                                  description: How a heatmap groups values.
                                                                  nullable: true
                                                                  properties:
                                                                    kind:
                                                                      description: "Known values: `linear`, `log`."
                                                                      nullable: true
                                                                      x-kubernetes-preserve-unknown-fields: true
                                                                    spec:
                                                                      nullable: true
                                                                      properties:
                                                                        maxValue:
                                                                          nullable: true
                                                                          x-kubernetes-preserve-unknown-fields: true
                                                                        numBuckets:
                                                                          nullable: true
                                                                          x-kubernetes-preserve-unknown-fields: true
                                                                        scale:
                                                                          nullable: true
                                                                          x-kubernetes-preserve-unknown-fields: true
                                                                      x-kubernetes-preserve-unknown-fields: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                cursor:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                disabled:
                                                                  description: Hides the result. Formulas can still use it.
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                expression:
                                                                  description: Combines other queries by name, such as `A / B`, or `A => B` for traces.
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                filter:
                                                                  description: Selects data, such as `service.name = 'cart'`.
                                                                  nullable: true
                                                                  properties:
                                                                    expression:
                                                                      nullable: true
                                                                      x-kubernetes-preserve-unknown-fields: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                functions:
                                                                  description: Applied to each series, in order.
                                                                  items:
                                                                    nullable: true
                                                                    properties:
                                                                      args:
                                                                        items:
                                                                          nullable: true
                                                                          properties:
                                                                            name:
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                            value:
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                          x-kubernetes-preserve-unknown-fields: true
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      name:
                                                                        description: "Known values: `absolute`, `anomaly`, `clampMax`, `clampMin`, `cumulativeSum`, `cutOffMax`, `cutOffMin`, `ewma3`, `ewma5`, `ewma7`, `fillZero`, `log10`, `log2`, `median3`, `median5`, `median7`, `runningDiff`, `timeShift`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                groupBy:
                                                                  items:
                                                                    nullable: true
                                                                    properties:
                                                                      description:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      fieldContext:
                                                                        description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      fieldDataType:
                                                                        description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      name:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      signal:
                                                                        description: "Known values: `metrics`, `logs`, `traces`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      unit:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                having:
                                                                  description: Filters the aggregated result.
                                                                  nullable: true
                                                                  properties:
                                                                    expression:
                                                                      nullable: true
                                                                      x-kubernetes-preserve-unknown-fields: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                legend:
                                                                  description: Names each series; `{{label}}` stands for a label's value.
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                limit:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                limitBy:
                                                                  nullable: true
                                                                  properties:
                                                                    keys:
                                                                      items:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      nullable: true
                                                                      x-kubernetes-preserve-unknown-fields: true
                                                                    value:
                                                                      nullable: true
                                                                      x-kubernetes-preserve-unknown-fields: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                name:
                                                                  description: What formulas and rules call this query, such as `A`.
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                offset:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                order:
                                                                  items:
                                                                    nullable: true
                                                                    properties:
                                                                      direction:
                                                                        description: "Known values: `asc`, `desc`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      key:
                                                                        nullable: true
                                                                        properties:
                                                                          description:
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                          fieldContext:
                                                                            description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                          fieldDataType:
                                                                            description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                          name:
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                          signal:
                                                                            description: "Known values: `metrics`, `logs`, `traces`."
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                          unit:
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                query:
                                                                  description: The PromQL or ClickHouse SQL.
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                returnSpansFrom:
                                                                  description: The query whose spans are returned.
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                secondaryAggregations:
                                                                  description: Aggregations over the result of the first ones.
                                                                  items:
                                                                    nullable: true
                                                                    properties:
                                                                      alias:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      expression:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      groupBy:
                                                                        items:
                                                                          nullable: true
                                                                          properties:
                                                                            description:
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                            fieldContext:
                                                                              description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                            fieldDataType:
                                                                              description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                            name:
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                            signal:
                                                                              description: "Known values: `metrics`, `logs`, `traces`."
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                            unit:
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                          x-kubernetes-preserve-unknown-fields: true
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      limit:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      limitBy:
                                                                        nullable: true
                                                                        properties:
                                                                          keys:
                                                                            items:
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                          value:
                                                                            nullable: true
                                                                            x-kubernetes-preserve-unknown-fields: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      order:
                                                                        items:
                                                                          nullable: true
                                                                          properties:
                                                                            direction:
                                                                              description: "Known values: `asc`, `desc`."
                                                                              nullable: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                            key:
                                                                              nullable: true
                                                                              properties:
                                                                                description:
                                                                                  nullable: true
                                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                                fieldContext:
                                                                                  description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                                                  nullable: true
                                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                                fieldDataType:
                                                                                  description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                                                  nullable: true
                                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                                name:
                                                                                  nullable: true
                                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                                signal:
                                                                                  description: "Known values: `metrics`, `logs`, `traces`."
                                                                                  nullable: true
                                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                                unit:
                                                                                  nullable: true
                                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                              x-kubernetes-preserve-unknown-fields: true
                                                                          x-kubernetes-preserve-unknown-fields: true
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      stepInterval:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                selectFields:
                                                                  description: The columns of a list of logs or spans.
                                                                  items:
                                                                    nullable: true
                                                                    properties:
                                                                      description:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      fieldContext:
                                                                        description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      fieldDataType:
                                                                        description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      name:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      signal:
                                                                        description: "Known values: `metrics`, `logs`, `traces`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      unit:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                signal:
                                                                  description: "Known values: `metrics`, `logs`, `traces`."
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                source:
                                                                  description: "Reads a special store of the signal. Known values: `meter`, `audit`."
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                stats:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                step:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                stepInterval:
                                                                  description: "The width of a bucket: seconds, or a duration."
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            type:
                                                              description: "Known values: `builder_query`, `builder_ai_query`, `builder_formula`, `builder_trace_operator`, `promql`, `clickhouse_sql`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      query:
                                                        description: The PromQL or ClickHouse SQL.
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      returnSpansFrom:
                                                        description: The query whose spans are returned.
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      secondaryAggregations:
                                                        description: Aggregations over the result of the first ones.
                                                        items:
                                                          nullable: true
                                                          properties:
                                                            alias:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            expression:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            groupBy:
                                                              items:
                                                                nullable: true
                                                                properties:
                                                                  description:
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  fieldContext:
                                                                    description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  fieldDataType:
                                                                    description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  name:
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  signal:
                                                                    description: "Known values: `metrics`, `logs`, `traces`."
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  unit:
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                x-kubernetes-preserve-unknown-fields: true
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            limit:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            limitBy:
                                                              nullable: true
                                                              properties:
                                                                keys:
                                                                  items:
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                value:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            order:
                                                              items:
                                                                nullable: true
                                                                properties:
                                                                  direction:
                                                                    description: "Known values: `asc`, `desc`."
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                  key:
                                                                    nullable: true
                                                                    properties:
                                                                      description:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      fieldContext:
                                                                        description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      fieldDataType:
                                                                        description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      name:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      signal:
                                                                        description: "Known values: `metrics`, `logs`, `traces`."
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                      unit:
                                                                        nullable: true
                                                                        x-kubernetes-preserve-unknown-fields: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                x-kubernetes-preserve-unknown-fields: true
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            stepInterval:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      selectFields:
                                                        description: The columns of a list of logs or spans.
                                                        items:
                                                          nullable: true
                                                          properties:
                                                            description:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            fieldContext:
                                                              description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            fieldDataType:
                                                              description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            name:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            signal:
                                                              description: "Known values: `metrics`, `logs`, `traces`."
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                            unit:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      signal:
                                                        description: "Known values: `metrics`, `logs`, `traces`."
                                                        type: string
                                                      source:
                                                        description: "Reads a special store of the signal. Known values: `meter`, `audit`."
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      stats:
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      step:
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                      stepInterval:
                                                        description: "The width of a bucket: seconds, or a duration."
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                required:
                                                - kind
                                                - spec
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                x-kubernetes-validations:
                                                - message: kind signoz/BuilderQuery needs spec.signal
                                                  rule: self.kind != 'signoz/BuilderQuery' || (has(self.spec) && has(self.spec.signal))
                                            required:
                                            - plugin
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                        required:
                                        - kind
                                        - spec
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      maxItems: 1
                                      type: array
                                  required:
                                  - plugin
                                  - queries
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - kind
                              - spec
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            description: The panels, by a key of your choice.
                            maxProperties: 1000
                            nullable: true
                            type: object
                          refreshInterval:
                            type: string
                          variables:
                            items:
                              properties:
                                kind:
                                  description: "Known values: `ListVariable`, `TextVariable`."
                                  type: string
                                spec:
                                  properties:
                                    allowAllValue:
                                      description: Offers "all". Needs `allowMultiple`.
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    allowMultiple:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    capturingRegexp:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    constant:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    customAllValue:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    defaultValue:
                                      description: One value, or a list of them with `allowMultiple`.
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    display:
                                      nullable: true
                                      properties:
                                        description:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        name:
                                          description: The title.
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    name:
                                      description: Queries refer to the variable as `$name`.
                                      type: string
                                    plugin:
                                      description: Where the values come from.
                                      nullable: true
                                      properties:
                                        kind:
                                          description: "Known values: `signoz/DynamicVariable`, `signoz/QueryVariable`, `signoz/CustomVariable`."
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        spec:
                                          nullable: true
                                          properties:
                                            customValue:
                                              description: The values, separated by commas.
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            name:
                                              description: The field whose values are offered.
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            queryValue:
                                              description: ClickHouse SQL that returns the values.
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            signal:
                                              description: "Known values: `all`, `metrics`, `logs`, `traces`. Defaults to `all`."
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                          x-kubernetes-preserve-unknown-fields: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    sort:
                                      description: "Known values: `none`, `alphabetical-asc`, `alphabetical-desc`, `alphabetical-ci-asc`, `alphabetical-ci-desc`, `numerical-asc`, `numerical-desc`. Defaults to `none`."
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    value:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                              required:
                              - kind
                              - spec
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              x-kubernetes-validations:
                              - message: kind ListVariable needs spec.name
                                rule: self.kind != 'ListVariable' || (has(self.spec) && has(self.spec.name))
                              - message: kind TextVariable needs spec.name
                                rule: self.kind != 'TextVariable' || (has(self.spec) && has(self.spec.name))
                            maxItems: 1000
                            nullable: true
                            type: array
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      tags:
                        items:
                          properties:
                            key:
                              maxLength: 32
                              type: string
                            value:
                              maxLength: 32
                              type: string
                          required:
                          - key
                          - value
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        maxItems: 10
                        nullable: true
                        type: array
                    required:
                    - spec
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              providerConfigRef:
                description: >-
                  The ProviderConfig in this namespace, or the ClusterProviderConfig, that
                  reaches the backend.
                properties:
                  kind:
                    default: ProviderConfig
                    description: Its kind.
                    enum:
                    - ProviderConfig
                    - ClusterProviderConfig
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              valuesFrom:
                description: >-
                  Values written into the template, in either form, before it is sent. Those from
                  Secrets never show in status, events, logs or diffs.
                items:
                  properties:
                    path:
                      description: Where the value goes, such as `config.spec.url`; or a JSON pointer.
                      maxLength: 1024
                      minLength: 1
                      type: string
                    valueFrom:
                      description: Exactly one source.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        configMapKeyRef:
                          description: A key of a ConfigMap in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                        secretKeyRef:
                          description: A key of a Secret in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                      type: object
                  required:
                  - path
                  - valueFrom
                  type: object
                maxItems: 64
                minItems: 1
                type: array
            required:
            - objectTemplate
            - providerConfigRef
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              observedHash:
                description: A hash of what the template means, whatever its form or layout.
                type: string
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              signozResource:
                description: The object in SigNoz, once it is created or adopted.
                properties:
                  id:
                    description: The id that SigNoz gave it.
                    type: string
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: externalattributesyncs.fleetmanagement.grafana.com
spec:
  group: fleetmanagement.grafana.com
  names:
    categories:
    - bowline
    kind: ExternalAttributeSync
    listKind: ExternalAttributeSyncList
    plural: externalattributesyncs
    shortNames:
    - fmeas
    singular: externalattributesync
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.source.kind
      name: Source
      type: string
    - jsonPath: .spec.schedule
      name: Schedule
      type: string
    - jsonPath: .status.lastSyncTime
      name: Last Sync
      type: date
    - jsonPath: .status.recordsApplied
      name: Records
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Sets collectors' remote attributes from an HTTP endpoint or a SQL database.
        properties:
          spec:
            description: Sets collectors' remote attributes from an HTTP endpoint or a SQL database.
            properties:
              allowEmptyResults:
                default: false
                description: Take a source with no records at its word, and remove what it had set.
                type: boolean
              mapping:
                description: How a record becomes attributes.
                properties:
                  attributeFields:
                    additionalProperties:
                      maxLength: 1024
                      type: string
                    description: For each attribute, the field that holds its value.
                    maxProperties: 100
                    minProperties: 1
                    type: object
                    x-kubernetes-validations:
                    - message: keys must not start with "collector.", which Fleet Management reserves
                      rule: self.all(k, !k.startsWith('collector.'))
                    - message: keys must not be empty
                      rule: "!('' in self)"
                  collectorIDField:
                    description: The field that holds the collector's ID.
                    pattern: \S
                    type: string
                  requiredKeys:
                    description: Fields without which a record is skipped.
                    items:
                      type: string
                    type: array
                required:
                - collectorIDField
                - attributeFields
                type: object
              schedule:
                description: A duration such as `5m`, or five cron fields, in UTC or after `CRON_TZ=<zone>`.
                type: string
              selector:
                description: "Selects among this namespace's Collector resources: those listed by ID, and those whose local attributes satisfy all matchers."
                properties:
                  collectorIDs:
                    description: Collector IDs.
                    items:
                      pattern: \S
                      type: string
                    maxItems: 1000
                    type: array
                  matchers:
                    description: Matchers such as `collector.os=linux`. All must hold.
                    items:
                      maxLength: 200
                      minLength: 1
                      type: string
                      x-kubernetes-validations:
                      - message: contains '=='; use '=' to test for equality
                        rule: "!self.contains('==') || self.contains('\"')"
                      - message: must be a key, one of =, !=, =~ and !~, and a value, such as team=a
                        rule: self.trim().matches('(?s)^([^=!~]+|[^"]*".*"[^=!~]*)(=|!=|!~).')
                    maxItems: 100
                    type: array
                type: object
                x-kubernetes-validations:
                - message: give matchers or collectorIDs; an empty selector selects nothing
                  rule: >-
                    (has(self.matchers) && size(self.matchers) > 0) || (has(self.collectorIDs) &&
                    size(self.collectorIDs) > 0)
              source:
                description: Where the records come from.
                properties:
                  http:
                    description: An HTTP source.
                    properties:
                      method:
                        default: GET
                        description: The method. No body is sent.
                        enum:
                        - GET
                        - POST
                        type: string
                      recordsPath:
                        description: The dotted keys that lead to the array of records; empty for the root.
                        type: string
                      url:
                        description: Where the JSON document is. It must be https if `secretRef` is set.
                        type: string
                    required:
                    - url
                    type: object
                  kind:
                    description: The kind of source.
                    enum:
                    - HTTP
                    - SQL
                    type: string
                  secretRef:
                    description: The Secret with `bearer-token`, or `username` and `password`, or for SQL `dsn`.
                    properties:
                      name:
                        description: Its name.
                        type: string
                      namespace:
                        description: If set, it must be this namespace.
                        type: string
                    type: object
                  sql:
                    description: A SQL source.
                    properties:
                      driver:
                        description: "`postgres` or `mysql`."
                        type: string
                      query:
                        description: One SELECT. It runs in a read-only transaction.
                        type: string
                    type: object
                required:
                - kind
                type: object
                x-kubernetes-validations:
                - message: give http if, and only if, kind is HTTP
                  rule: has(self.http) == (self.kind == 'HTTP')
                - message: give sql if, and only if, kind is SQL
                  rule: has(self.sql) == (self.kind == 'SQL')
            required:
            - source
            - schedule
            - selector
            - mapping
            type: object
          status:
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              lastSuccessTime:
                description: The last successful attempt that changed this status.
                format: date-time
                type: string
              lastSyncTime:
                description: The last attempt that changed this status.
                format: date-time
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              ownedKeys:
                description: A sample of up to 1,000 of them.
                items:
                  description: One collector's record.
                  properties:
                    attributes:
                      additionalProperties:
                        type: string
                      description: What the source has for it.
                      type: object
                    collectorID:
                      description: The collector.
                      type: string
                  required:
                  - collectorID
                  type: object
                type: array
              recordsApplied:
                description: How many selected collectors have a record.
                format: int32
                type: integer
              recordsSeen:
                description: How many records the last good fetch returned.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: grafanaalertrules.monitoring.grafana-operator.io
spec:
  group: monitoring.grafana-operator.io
  names:
    categories:
    - bowline
    kind: GrafanaAlertRule
    listKind: GrafanaAlertRuleList
    plural: grafanaalertrules
    shortNames:
    - gar
    - galert
    singular: grafanaalertrule
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.conditions[?(@.type=="Healthy")].status
      name: Healthy
      type: string
    - jsonPath: .spec.folder
      name: Folder
      type: string
    - jsonPath: .spec.title
      name: Title
      type: string
    - jsonPath: .status.uid
      name: UID
      priority: 1
      type: string
    - jsonPath: .status.url
      name: URL
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          An alerting or recording rule that Grafana evaluates. `${bowline.cluster}` and
          `${bowline.namespace}` are filled in wherever they stand in its text.
        properties:
          spec:
            description: What should be in Grafana.
            properties:
              annotations:
                additionalProperties:
                  type: string
                description: >-
                  Annotations such as `summary` and `runbook_url`. `__dashboardUid__` and
                  `__panelId__` together link the rule to a panel.
                type: object
              condition:
                description: The `refId` of the step in `data` that decides whether the rule fires.
                minLength: 1
                type: string
              connectionRef:
                description: >-
                  The Connection in this namespace, or the ClusterConnection, that reaches the
                  backend. Without it, the operator's default connection is used.
                properties:
                  kind:
                    default: Connection
                    description: Its kind.
                    enum:
                    - Connection
                    - ClusterConnection
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              data:
                description: Queries and expressions, as Grafana's API has them.
                items:
                  description: A query or an expression.
                  properties:
                    datasourceUid:
                      description: >-
                        The data source to ask, or `__expr__` for an expression. By default `__expr__`
                        if the model is an expression, else the one the model names, else
                        `spec.datasourceUid`.
                      type: string
                    model:
                      description: The query or expression itself, in its data source's own format.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    queryType:
                      description: The kind of query, for data sources that have several.
                      type: string
                    refId:
                      description: The name by which `condition` and other steps refer to this one.
                      minLength: 1
                      type: string
                    relativeTimeRange:
                      description: The span of time that a query covers. By default the last ten minutes.
                      properties:
                        from:
                          description: Its start, in seconds before the evaluation.
                          format: int64
                          minimum: 0.0
                          type: integer
                        to:
                          description: Its end, in seconds before the evaluation.
                          format: int64
                          minimum: 0.0
                          type: integer
                      type: object
                  required:
                  - refId
                  - model
                  type: object
                maxItems: 200
                minItems: 1
                type: array
              datasourceUid:
                description: The data source for `expr`, and for the steps in `data` that name none.
                minLength: 1
                type: string
              editable:
                description: >-
                  Lets people edit the rule in Grafana, until the next drift check undoes their
                  edit. Turning this on re-creates the rule under the same uid.
                type: boolean
              evaluationInterval:
                description: >-
                  How often Grafana evaluates the rule's whole group; a multiple of 10s. By
                  default 1m, or with `ruleGroup` whatever that group has.
                minLength: 1
                pattern: >-
                  ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                type: string
              execErrState:
                description: The rule's state when its query fails. By default Error.
                enum:
                - Error
                - Alerting
                - OK
                - KeepLast
                type: string
              expr:
                description: >-
                  A PromQL query, in place of `data` and `condition`. Without `threshold`, every
                  series that it returns is an alert, as in Prometheus.
                minLength: 1
                type: string
              folder:
                description: >-
                  The folder's title, or a path such as `payments/alerts`. Missing folders are
                  made. Write a slash that belongs to a title as `\/`.
                maxLength: 2048
                minLength: 1
                type: string
              for:
                description: >-
                  How long the condition must hold before the alert fires. By default it fires at
                  once.
                minLength: 1
                pattern: >-
                  ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                type: string
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              isPaused:
                description: Stops Grafana evaluating the rule. To stop Bowline managing it, use `suspend`.
                type: boolean
              keepFiringFor:
                description: How long the alert keeps firing once the condition no longer holds.
                minLength: 1
                pattern: >-
                  ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                type: string
              labels:
                additionalProperties:
                  type: string
                description: Labels for each alert or recorded series.
                type: object
              missingSeriesEvalsToResolve:
                description: After how many evaluations without a series its alert resolves. By default 2.
                format: int64
                minimum: 1.0
                type: integer
              noDataState:
                description: >-
                  The rule's state when its query returns nothing. By default NoData, but OK for
                  an `expr` without `threshold`, where an empty result means that all is well.
                enum:
                - NoData
                - Alerting
                - OK
                - KeepLast
                type: string
              notificationSettings:
                description: Sends alerts straight to a contact point, past the notification policies.
                properties:
                  activeTimeIntervals:
                    description: Time intervals, by name, outside which nothing is sent.
                    items:
                      type: string
                    type: array
                  activeTimingRefs:
                    description: GrafanaMuteTimings outside which nothing is sent.
                    items:
                      description: A GrafanaMuteTiming.
                      properties:
                        name:
                          description: The resource's name.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 32
                    type: array
                  contactPointRef:
                    description: The GrafanaContactPoint to notify.
                    properties:
                      name:
                        description: The resource's name.
                        maxLength: 253
                        minLength: 1
                        type: string
                    required:
                    - name
                    type: object
                  groupBy:
                    description: >-
                      The labels that alerts share to be sent together, or `...` for all labels.
                      Grafana wants `alertname` and `grafana_folder` among them.
                    items:
                      type: string
                    type: array
                  groupInterval:
                    description: How long to wait before telling of a change to a group.
                    minLength: 1
                    pattern: >-
                      ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                    type: string
                  groupWait:
                    description: How long to wait before the first notification of a new group.
                    minLength: 1
                    pattern: >-
                      ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                    type: string
                  muteTimeIntervals:
                    description: Time intervals, by name, in which nothing is sent.
                    items:
                      type: string
                    type: array
                  muteTimingRefs:
                    description: GrafanaMuteTimings in which nothing is sent.
                    items:
                      description: A GrafanaMuteTiming.
                      properties:
                        name:
                          description: The resource's name.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - name
                      type: object
                    maxItems: 32
                    type: array
                  receiver:
                    description: >-
                      The name of a contact point that exists in Grafana, in place of
                      `contactPointRef`.
                    minLength: 1
                    type: string
                  repeatInterval:
                    description: How long to wait before repeating a notification.
                    minLength: 1
                    pattern: >-
                      ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                    type: string
                type: object
                x-kubernetes-validations:
                - message: set exactly one of receiver and contactPointRef
                  rule: has(self.receiver) != has(self.contactPointRef)
              queryLanguage:
                description: >-
                  The language in which the queries are checked. By default PromQL, or LogQL
                  where a query has its syntax. Of MetricsQL only the brackets are checked, and of
                  Other nothing. It is not sent to Grafana.
                enum:
                - PromQL
                - LogQL
                - MetricsQL
                - Other
                type: string
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              record:
                description: >-
                  Makes this a recording rule, which stores its result as a metric and raises no
                  alert.
                properties:
                  from:
                    description: The `refId` of the step to record. By default the last one.
                    minLength: 1
                    type: string
                  metric:
                    description: The metric's name.
                    minLength: 1
                    type: string
                  targetDatasourceUid:
                    description: The data source to write to. By default the one Grafana is configured with.
                    type: string
                required:
                - metric
                type: object
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              ruleGroup:
                description: >-
                  The evaluation group. By default there is one for each namespace and evaluation
                  interval, such as `payments-1m`.
                maxLength: 190
                minLength: 1
                type: string
              scope:
                additionalProperties:
                  minLength: 1
                  type: string
                description: "Labels that confine the queries to one cluster's series, such as `cluster: \"${bowline.cluster}\"`. By default the operator's, which is none unless it is set. `{}` reads all series."
                maxProperties: 8
                type: object
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              threshold:
                description: "When a value of `expr` is an alert: one of `>`, `>=`, `<`, `<=`, `==` and `!=`, and a number, as in \"> 0.05\"."
                pattern: ^ *(>=|<=|==|!=|>|<) *[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})? *$
                type: string
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              title:
                description: The rule's name in Grafana, and the `alertname` of its alerts.
                maxLength: 190
                minLength: 1
                type: string
              uid:
                description: >-
                  The rule's uid in Grafana. By default it derives from the cluster id, namespace
                  and name.
                maxLength: 128
                minLength: 1
                pattern: ^([A-Za-z0-9_-]|\$\{bowline\.(cluster|namespace)\})+$
                type: string
              workloadRef:
                description: >-
                  The workload that this is about. While it is gone the resource is `Stale`, and
                  after `grace` its alerts are paused. Nothing is deleted.
                properties:
                  grace:
                    description: >-
                      How long it may be gone before the alerts are paused, such as `168h`. By
                      default `24h`.
                    maxLength: 64
                    pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                    type: string
                  kind:
                    description: Its kind.
                    enum:
                    - Deployment
                    - StatefulSet
                    - DaemonSet
                    - CronJob
                    - Job
                    - Service
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  namespace:
                    description: Its namespace. By default this resource's.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                required:
                - kind
                - name
                type: object
            required:
            - title
            - folder
            type: object
            x-kubernetes-validations:
            - message: set exactly one of expr and data
              rule: has(self.expr) != has(self.data)
            - message: expr needs datasourceUid, the data source to ask
              rule: "!has(self.expr) || has(self.datasourceUid)"
            - message: threshold goes with expr; with data, add a threshold step
              rule: "!has(self.threshold) || has(self.expr)"
            - message: condition goes with data; with expr, use threshold
              rule: "!has(self.condition) || has(self.data)"
            - message: data needs condition, the refId of the step that decides
              rule: "!has(self.data) || has(self.condition) || has(self.record)"
            - message: a recording rule takes no threshold or notificationSettings
              rule: "!has(self.record) || !(has(self.threshold) || has(self.notificationSettings))"
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              clusterLabel:
                description: >-
                  The label that carries the cluster id, if the object was adopted with another
                  than the operator's.
                type: string
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              missingWorkload:
                description: Set while the workload in `spec.workloadRef` is gone.
                properties:
                  name:
                    description: Its kind, namespace and name.
                    type: string
                  paused:
                    description: Whether the alerts have been paused for it.
                    type: boolean
                  since:
                    description: When it was first found gone.
                    format: date-time
                    type: string
                type: object
              namespaceLabel:
                description: >-
                  Whether the alerts carry the label bowline_namespace, for the namespace's
                  routes and silences.
                type: boolean
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              uid:
                description: The object's uid in Grafana.
                type: string
              url:
                description: The object's page in Grafana.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: grafanaclusternotificationroutes.monitoring.grafana-operator.io
spec:
  group: monitoring.grafana-operator.io
  names:
    categories:
    - bowline
    kind: GrafanaClusterNotificationRoute
    listKind: GrafanaClusterNotificationRouteList
    plural: grafanaclusternotificationroutes
    shortNames:
    - gcnr
    singular: grafanaclusternotificationroute
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.contactPointRef.name
      name: Contact point
      type: string
    - jsonPath: .status.uid
      name: UID
      priority: 1
      type: string
    - jsonPath: .status.url
      name: URL
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          A route for any alert in Grafana, from whichever cluster. `${bowline.cluster}`
          is filled in wherever it stands in its text.
        properties:
          spec:
            description: What should be in Grafana.
            properties:
              activeTimeIntervals:
                description: Timings outside which nothing is sent, by their names in Grafana.
                items:
                  type: string
                type: array
              activeTimingRefs:
                description: GrafanaMuteTimings outside which nothing is sent.
                items:
                  description: A GrafanaMuteTiming.
                  properties:
                    name:
                      description: The resource's name.
                      maxLength: 253
                      minLength: 1
                      type: string
                    namespace:
                      description: The resource's namespace.
                      maxLength: 253
                      minLength: 1
                      type: string
                  required:
                  - name
                  - namespace
                  type: object
                maxItems: 32
                type: array
              connectionRef:
                description: >-
                  The Connection in this namespace, or the ClusterConnection, that reaches the
                  backend. Without it, the operator's default connection is used.
                properties:
                  kind:
                    default: Connection
                    description: Its kind.
                    enum:
                    - Connection
                    - ClusterConnection
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              contactPointRef:
                description: The GrafanaContactPoint to notify.
                properties:
                  name:
                    description: The resource's name.
                    maxLength: 253
                    minLength: 1
                    type: string
                  namespace:
                    description: The resource's namespace.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                - namespace
                type: object
              continue:
                description: Lets an alert that matches go on to later routes too.
                type: boolean
              groupBy:
                description: The labels that alerts share to be sent together, or `...` for all labels.
                items:
                  type: string
                type: array
              groupInterval:
                description: How long to wait before telling of a change to a group.
                minLength: 1
                pattern: >-
                  ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                type: string
              groupWait:
                description: How long to wait before the first notification of a new group.
                minLength: 1
                pattern: >-
                  ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                type: string
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              matchers:
                description: >-
                  What an alert's labels must meet, such as `severity="critical"`. By default any
                  alert does.
                items:
                  type: string
                maxItems: 64
                type: array
              muteTimeIntervals:
                description: Timings in which nothing is sent, by their names in Grafana.
                items:
                  type: string
                type: array
              muteTimingRefs:
                description: GrafanaMuteTimings in which nothing is sent.
                items:
                  description: A GrafanaMuteTiming.
                  properties:
                    name:
                      description: The resource's name.
                      maxLength: 253
                      minLength: 1
                      type: string
                    namespace:
                      description: The resource's namespace.
                      maxLength: 253
                      minLength: 1
                      type: string
                  required:
                  - name
                  - namespace
                  type: object
                maxItems: 32
                type: array
              priority:
                description: >-
                  A route with a higher number is tried earlier. By default 0. Cluster routes
                  above 0 come before all namespaced routes, and the others after them.
                format: int32
                maximum: 1000.0
                minimum: -1000.0
                type: integer
              receiver:
                description: >-
                  The name of a contact point in Grafana, in place of `contactPointRef`. With
                  neither, it is that of the route above.
                minLength: 1
                type: string
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              repeatInterval:
                description: How long to wait before repeating a notification.
                minLength: 1
                pattern: >-
                  ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              routes:
                description: >-
                  Routes for some of this one's alerts, tried in order. They inherit its contact
                  point, grouping and timers, but not its timings.
                items:
                  description: A route.
                  properties:
                    activeTimeIntervals:
                      description: Timings outside which nothing is sent, by their names in Grafana.
                      items:
                        type: string
                      type: array
                    activeTimingRefs:
                      description: GrafanaMuteTimings outside which nothing is sent.
                      items:
                        description: A GrafanaMuteTiming.
                        properties:
                          name:
                            description: The resource's name.
                            maxLength: 253
                            minLength: 1
                            type: string
                          namespace:
                            description: The resource's namespace.
                            maxLength: 253
                            minLength: 1
                            type: string
                        required:
                        - name
                        - namespace
                        type: object
                      maxItems: 32
                      type: array
                    contactPointRef:
                      description: The GrafanaContactPoint to notify.
                      properties:
                        name:
                          description: The resource's name.
                          maxLength: 253
                          minLength: 1
                          type: string
                        namespace:
                          description: The resource's namespace.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - name
                      - namespace
                      type: object
                    continue:
                      description: Lets an alert that matches go on to later routes too.
                      type: boolean
                    groupBy:
                      description: The labels that alerts share to be sent together, or `...` for all labels.
                      items:
                        type: string
                      type: array
                    groupInterval:
                      description: How long to wait before telling of a change to a group.
                      minLength: 1
                      pattern: >-
                        ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                      type: string
                    groupWait:
                      description: How long to wait before the first notification of a new group.
                      minLength: 1
                      pattern: >-
                        ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                      type: string
                    matchers:
                      description: >-
                        What an alert's labels must meet, such as `severity="critical"`. By default any
                        alert does.
                      items:
                        type: string
                      maxItems: 64
                      type: array
                    muteTimeIntervals:
                      description: Timings in which nothing is sent, by their names in Grafana.
                      items:
                        type: string
                      type: array
                    muteTimingRefs:
                      description: GrafanaMuteTimings in which nothing is sent.
                      items:
                        description: A GrafanaMuteTiming.
                        properties:
                          name:
                            description: The resource's name.
                            maxLength: 253
                            minLength: 1
                            type: string
                          namespace:
                            description: The resource's namespace.
                            maxLength: 253
                            minLength: 1
                            type: string
                        required:
                        - name
                        - namespace
                        type: object
                      maxItems: 32
                      type: array
                    receiver:
                      description: >-
                        The name of a contact point in Grafana, in place of `contactPointRef`. With
                        neither, it is that of the route above.
                      minLength: 1
                      type: string
                    repeatInterval:
                      description: How long to wait before repeating a notification.
                      minLength: 1
                      pattern: >-
                        ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                      type: string
                    routes:
                      description: >-
                        Routes for some of this one's alerts, tried in order. They inherit its contact
                        point, grouping and timers, but not its timings.
                      items:
                        description: A route.
                        properties:
                          activeTimeIntervals:
                            description: Timings outside which nothing is sent, by their names in Grafana.
                            items:
                              type: string
                            type: array
                          activeTimingRefs:
                            description: GrafanaMuteTimings outside which nothing is sent.
                            items:
                              description: A GrafanaMuteTiming.
                              properties:
                                name:
                                  description: The resource's name.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                namespace:
                                  description: The resource's namespace.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                              required:
                              - name
                              - namespace
                              type: object
                            maxItems: 32
                            type: array
                          contactPointRef:
                            description: The GrafanaContactPoint to notify.
                            properties:
                              name:
                                description: The resource's name.
                                maxLength: 253
                                minLength: 1
                                type: string
                              namespace:
                                description: The resource's namespace.
                                maxLength: 253
                                minLength: 1
                                type: string
                            required:
                            - name
                            - namespace
                            type: object
                          continue:
                            description: Lets an alert that matches go on to later routes too.
                            type: boolean
                          groupBy:
                            description: The labels that alerts share to be sent together, or `...` for all labels.
                            items:
                              type: string
                            type: array
                          groupInterval:
                            description: How long to wait before telling of a change to a group.
                            minLength: 1
                            pattern: >-
                              ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                            type: string
                          groupWait:
                            description: How long to wait before the first notification of a new group.
                            minLength: 1
                            pattern: >-
                              ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                            type: string
                          matchers:
                            description: >-
                              What an alert's labels must meet, such as `severity="critical"`. By default any
                              alert does.
                            items:
                              type: string
                            maxItems: 64
                            type: array
                          muteTimeIntervals:
                            description: Timings in which nothing is sent, by their names in Grafana.
                            items:
                              type: string
                            type: array
                          muteTimingRefs:
                            description: GrafanaMuteTimings in which nothing is sent.
                            items:
                              description: A GrafanaMuteTiming.
                              properties:
                                name:
                                  description: The resource's name.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                                namespace:
                                  description: The resource's namespace.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                              required:
                              - name
                              - namespace
                              type: object
                            maxItems: 32
                            type: array
                          receiver:
                            description: >-
                              The name of a contact point in Grafana, in place of `contactPointRef`. With
                              neither, it is that of the route above.
                            minLength: 1
                            type: string
                          repeatInterval:
                            description: How long to wait before repeating a notification.
                            minLength: 1
                            pattern: >-
                              ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                            type: string
                          routes:
                            description: >-
                              Routes for some of this one's alerts, tried in order. They inherit its contact
                              point, grouping and timers, but not its timings.
                            items:
                              description: A route.
                              properties:
                                activeTimeIntervals:
                                  description: Timings outside which nothing is sent, by their names in Grafana.
                                  items:
                                    type: string
                                  type: array
                                activeTimingRefs:
                                  description: GrafanaMuteTimings outside which nothing is sent.
                                  items:
                                    description: A GrafanaMuteTiming.
                                    properties:
                                      name:
                                        description: The resource's name.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                      namespace:
                                        description: The resource's namespace.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - name
                                    - namespace
                                    type: object
                                  maxItems: 32
                                  type: array
                                contactPointRef:
                                  description: The GrafanaContactPoint to notify.
                                  properties:
                                    name:
                                      description: The resource's name.
                                      maxLength: 253
                                      minLength: 1
                                      type: string
                                    namespace:
                                      description: The resource's namespace.
                                      maxLength: 253
                                      minLength: 1
                                      type: string
                                  required:
                                  - name
                                  - namespace
                                  type: object
                                continue:
                                  description: Lets an alert that matches go on to later routes too.
                                  type: boolean
                                groupBy:
                                  description: The labels that alerts share to be sent together, or `...` for all labels.
                                  items:
                                    type: string
                                  type: array
                                groupInterval:
                                  description: How long to wait before telling of a change to a group.
                                  minLength: 1
                                  pattern: >-
                                    ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                                  type: string
                                groupWait:
                                  description: How long to wait before the first notification of a new group.
                                  minLength: 1
                                  pattern: >-
                                    ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                                  type: string
                                matchers:
                                  description: >-
                                    What an alert's labels must meet, such as `severity="critical"`. By default any
                                    alert does.
                                  items:
                                    type: string
                                  maxItems: 64
                                  type: array
                                muteTimeIntervals:
                                  description: Timings in which nothing is sent, by their names in Grafana.
                                  items:
                                    type: string
                                  type: array
                                muteTimingRefs:
                                  description: GrafanaMuteTimings in which nothing is sent.
                                  items:
                                    description: A GrafanaMuteTiming.
                                    properties:
                                      name:
                                        description: The resource's name.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                      namespace:
                                        description: The resource's namespace.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - name
                                    - namespace
                                    type: object
                                  maxItems: 32
                                  type: array
                                receiver:
                                  description: >-
                                    The name of a contact point in Grafana, in place of `contactPointRef`. With
                                    neither, it is that of the route above.
                                  minLength: 1
                                  type: string
                                repeatInterval:
                                  description: How long to wait before repeating a notification.
                                  minLength: 1
                                  pattern: >-
                                    ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                                  type: string
                              type: object
                            maxItems: 64
                            type: array
                        type: object
                      maxItems: 64
                      type: array
                  type: object
                maxItems: 64
                type: array
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              uid:
                description: >-
                  The route's id, to take over one that exists; `bowline import` gives it. By
                  default it derives from the cluster id, namespace and name.
                maxLength: 128
                minLength: 1
                pattern: ^([A-Za-z0-9_-]|\$\{bowline\.(cluster|namespace)\})+$
                type: string
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              uid:
                description: The object's uid in Grafana.
                type: string
              url:
                description: The object's page in Grafana.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: grafanacontactpoints.monitoring.grafana-operator.io
spec:
  group: monitoring.grafana-operator.io
  names:
    categories:
    - bowline
    kind: GrafanaContactPoint
    listKind: GrafanaContactPointList
    plural: grafanacontactpoints
    shortNames:
    - gcp
    singular: grafanacontactpoint
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.uid
      name: UID
      priority: 1
      type: string
    - jsonPath: .status.url
      name: URL
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          Where Grafana sends notifications. `${bowline.cluster}` and
          `${bowline.namespace}` are filled in wherever they stand in its text.
        properties:
          spec:
            description: What should be in Grafana.
            properties:
              connectionRef:
                description: >-
                  The Connection in this namespace, or the ClusterConnection, that reaches the
                  backend. Without it, the operator's default connection is used.
                properties:
                  kind:
                    default: Connection
                    description: Its kind.
                    enum:
                    - Connection
                    - ClusterConnection
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              integrations:
                description: The ways to reach someone. Each gets every notification.
                items:
                  description: One way to reach someone.
                  properties:
                    disableResolveMessage:
                      description: Sends nothing when an alert resolves.
                      type: boolean
                    settings:
                      description: Its settings, as Grafana's API has them. Put credentials in `valuesFrom`.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type:
                      description: Grafana's name for it, such as `pagerduty`, `slack`, `webhook` or `email`.
                      maxLength: 64
                      minLength: 1
                      type: string
                    uid:
                      description: >-
                        Its uid in Grafana, to take over one that exists. By default it derives from
                        the name.
                      maxLength: 128
                      minLength: 1
                      pattern: ^([A-Za-z0-9_-]|\$\{bowline\.(cluster|namespace)\})+$
                      type: string
                    valuesFrom:
                      description: >-
                        Values written into the settings before it is sent. Those from Secrets never
                        show in status, events, logs or diffs.
                      items:
                        properties:
                          path:
                            description: Where the value goes, such as `integrationKey`; or a JSON pointer.
                            maxLength: 1024
                            minLength: 1
                            type: string
                          valueFrom:
                            description: Exactly one source.
                            maxProperties: 1
                            minProperties: 1
                            properties:
                              configMapKeyRef:
                                description: A key of a ConfigMap in this namespace.
                                properties:
                                  key:
                                    description: The key.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                  name:
                                    description: The object's name.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                  optional:
                                    description: "Has no effect: nothing is sent until the key exists."
                                    type: boolean
                                required:
                                - name
                                - key
                                type: object
                              secretKeyRef:
                                description: A key of a Secret in this namespace.
                                properties:
                                  key:
                                    description: The key.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                  name:
                                    description: The object's name.
                                    maxLength: 253
                                    minLength: 1
                                    type: string
                                  optional:
                                    description: "Has no effect: nothing is sent until the key exists."
                                    type: boolean
                                required:
                                - name
                                - key
                                type: object
                            type: object
                        required:
                        - path
                        - valueFrom
                        type: object
                      maxItems: 64
                      minItems: 1
                      type: array
                  required:
                  - type
                  type: object
                maxItems: 32
                minItems: 1
                type: array
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              name:
                description: The name in Grafana. By default `<cluster>.<namespace>.<name>`.
                maxLength: 190
                minLength: 1
                type: string
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
            required:
            - integrations
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              uid:
                description: The object's uid in Grafana.
                type: string
              url:
                description: The object's page in Grafana.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: grafanadashboards.monitoring.grafana-operator.io
spec:
  group: monitoring.grafana-operator.io
  names:
    categories:
    - bowline
    kind: GrafanaDashboard
    listKind: GrafanaDashboardList
    plural: grafanadashboards
    shortNames:
    - gdash
    singular: grafanadashboard
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.folder
      name: Folder
      type: string
    - jsonPath: .status.uid
      name: UID
      priority: 1
      type: string
    - jsonPath: .status.url
      name: URL
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          A Grafana dashboard, in the classic schema or schema v2. `${bowline.cluster}`
          and `${bowline.namespace}` are filled in wherever they stand in its text.
        properties:
          spec:
            description: What should be in Grafana.
            properties:
              configMapRef:
                description: >-
                  A key of a ConfigMap in this namespace that holds the JSON. Changes to it apply
                  at once.
                properties:
                  key:
                    description: The key that holds the JSON.
                    maxLength: 253
                    minLength: 1
                    type: string
                  name:
                    description: The ConfigMap's name.
                    maxLength: 253
                    minLength: 1
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                required:
                - name
                - key
                type: object
              connectionRef:
                description: >-
                  The Connection in this namespace, or the ClusterConnection, that reaches the
                  backend. Without it, the operator's default connection is used.
                properties:
                  kind:
                    default: Connection
                    description: Its kind.
                    enum:
                    - Connection
                    - ClusterConnection
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              datasources:
                additionalProperties:
                  type: string
                description: "Replaces the data sources that the JSON names, by uid or by name, such as `prometheus: grafanacloud-prom`."
                type: object
              folder:
                description: >-
                  The folder's title, or a path such as `payments/overview`. Missing folders are
                  made. Write a slash that belongs to a title as `\/`. By default the dashboard is
                  in no folder.
                maxLength: 2048
                type: string
              grafanaCom:
                description: A dashboard to download from grafana.com.
                properties:
                  id:
                    description: The number in its address.
                    format: int64
                    minimum: 1.0
                    type: integer
                  revision:
                    description: Its revision. By default the newest.
                    format: int64
                    minimum: 1.0
                    type: integer
                required:
                - id
                type: object
              gzipJson:
                description: "The dashboard's JSON, gzipped and in base64: `gzip -c dashboard.json | base64`. At most 16 MiB once unpacked."
                minLength: 1
                type: string
              inputs:
                additionalProperties:
                  type: string
                description: "Values for the `__inputs` of a dashboard exported for sharing, by name, such as `DS_PROMETHEUS: grafanacloud-prom`. A data source input without a value gets Grafana's default data source of its type."
                type: object
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              json:
                description: The dashboard's JSON, as Grafana exports it.
                minLength: 1
                type: string
              linkedUids:
                additionalProperties:
                  type: string
                description: Redirects the dashboard's links to other dashboards, from one uid to another.
                type: object
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              sha256:
                description: The checksum that the download must have, as `sha256sum` prints it.
                pattern: ^[0-9A-Fa-f]{64}$
                type: string
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              uid:
                description: >-
                  The dashboard's uid in Grafana. By default the JSON's own, unless another
                  cluster holds that; else it derives from the cluster id, namespace and name.
                maxLength: 128
                minLength: 1
                pattern: ^([A-Za-z0-9_-]|\$\{bowline\.(cluster|namespace)\})+$
                type: string
              uidFallback:
                description: >-
                  Gives the dashboard a derived uid if its own is held by another namespace, as
                  always happens if another cluster holds it.
                type: boolean
              url:
                description: Where to download the JSON, at each drift check. At most 16 MiB.
                maxLength: 2048
                minLength: 1
                type: string
            type: object
            x-kubernetes-validations:
            - message: set exactly one of json, gzipJson, configMapRef, url and grafanaCom
              rule: "(has(self.json) ? 1 : 0) + (has(self.gzipJson) ? 1 : 0) + (has(self.configMapRef) ? 1 : 0) + (has(self.url) ? 1 : 0) + (has(self.grafanaCom) ? 1 : 0) == 1"
            - message: sha256 goes with url or grafanaCom
              rule: "!has(self.sha256) || has(self.url) || has(self.grafanaCom)"
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              uid:
                description: The object's uid in Grafana.
                type: string
              url:
                description: The object's page in Grafana.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: grafanamutetimings.monitoring.grafana-operator.io
spec:
  group: monitoring.grafana-operator.io
  names:
    categories:
    - bowline
    kind: GrafanaMuteTiming
    listKind: GrafanaMuteTimingList
    plural: grafanamutetimings
    shortNames:
    - gmt
    singular: grafanamutetiming
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.uid
      name: UID
      priority: 1
      type: string
    - jsonPath: .status.url
      name: URL
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          Recurring times at which routes and rules send nothing, or outside which they
          send nothing.
        properties:
          spec:
            description: What should be in Grafana.
            properties:
              connectionRef:
                description: >-
                  The Connection in this namespace, or the ClusterConnection, that reaches the
                  backend. Without it, the operator's default connection is used.
                properties:
                  kind:
                    default: Connection
                    description: Its kind.
                    enum:
                    - Connection
                    - ClusterConnection
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              name:
                description: The name in Grafana. By default `<cluster>.<namespace>.<name>`.
                maxLength: 190
                minLength: 1
                type: string
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              timeIntervals:
                description: The timing holds in each of these. One holds while all of its fields do.
                items:
                  properties:
                    daysOfMonth:
                      description: Days such as `1`, or ranges such as `1:5`. The last day is `-1`.
                      items:
                        x-kubernetes-int-or-string: true
                      maxItems: 100
                      type: array
                    location:
                      description: The time zone, such as `Europe/Berlin`. By default UTC.
                      maxLength: 64
                      type: string
                    months:
                      description: Months such as `december` or `12`, or ranges such as `june:august`.
                      items:
                        x-kubernetes-int-or-string: true
                      maxItems: 100
                      type: array
                    times:
                      description: Times of the day.
                      items:
                        properties:
                          endTime:
                            description: The minute after the last one, up to `24:00`.
                            maxLength: 64
                            type: string
                          startTime:
                            description: The first minute, such as `09:00`.
                            maxLength: 64
                            type: string
                        required:
                        - startTime
                        - endTime
                        type: object
                      maxItems: 100
                      type: array
                    weekdays:
                      description: Days such as `saturday`, or ranges such as `monday:friday`.
                      items:
                        maxLength: 64
                        type: string
                      maxItems: 100
                      type: array
                    years:
                      description: Years such as `2027`, or ranges such as `2027:2029`.
                      items:
                        x-kubernetes-int-or-string: true
                      maxItems: 100
                      type: array
                  type: object
                maxItems: 100
                minItems: 1
                type: array
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
            required:
            - timeIntervals
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              uid:
                description: The object's uid in Grafana.
                type: string
              url:
                description: The object's page in Grafana.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: grafananotificationroutes.monitoring.grafana-operator.io
spec:
  group: monitoring.grafana-operator.io
  names:
    categories:
    - bowline
    kind: GrafanaNotificationRoute
    listKind: GrafanaNotificationRouteList
    plural: grafananotificationroutes
    shortNames:
    - gnr
    singular: grafananotificationroute
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.contactPointRef.name
      name: Contact point
      type: string
    - jsonPath: .status.uid
      name: UID
      priority: 1
      type: string
    - jsonPath: .status.url
      name: URL
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          Sends some of this namespace's alerts to a contact point. `${bowline.cluster}`
          and `${bowline.namespace}` are filled in wherever they stand in its text.
        properties:
          spec:
            description: What should be in Grafana.
            properties:
              activeTimeIntervals:
                description: Timings outside which nothing is sent, by their names in Grafana.
                items:
                  type: string
                type: array
              activeTimingRefs:
                description: GrafanaMuteTimings outside which nothing is sent.
                items:
                  description: A GrafanaMuteTiming.
                  properties:
                    name:
                      description: The resource's name.
                      maxLength: 253
                      minLength: 1
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 32
                type: array
              connectionRef:
                description: >-
                  The Connection in this namespace, or the ClusterConnection, that reaches the
                  backend. Without it, the operator's default connection is used.
                properties:
                  kind:
                    default: Connection
                    description: Its kind.
                    enum:
                    - Connection
                    - ClusterConnection
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              contactPointRef:
                description: The GrafanaContactPoint to notify.
                properties:
                  name:
                    description: The resource's name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              continue:
                description: Lets an alert that matches go on to later routes too.
                type: boolean
              groupBy:
                description: The labels that alerts share to be sent together, or `...` for all labels.
                items:
                  type: string
                type: array
              groupInterval:
                description: How long to wait before telling of a change to a group.
                minLength: 1
                pattern: >-
                  ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                type: string
              groupWait:
                description: How long to wait before the first notification of a new group.
                minLength: 1
                pattern: >-
                  ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                type: string
              includeNamespaceAlerts:
                description: >-
                  Also catches this cluster's other alerts whose `namespace` label names this
                  namespace, such as a platform's KubePodCrashLooping.
                type: boolean
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              matchers:
                description: >-
                  What an alert's labels must meet, such as `severity="critical"`. By default any
                  alert does.
                items:
                  type: string
                maxItems: 64
                type: array
              muteTimeIntervals:
                description: Timings in which nothing is sent, by their names in Grafana.
                items:
                  type: string
                type: array
              muteTimingRefs:
                description: GrafanaMuteTimings in which nothing is sent.
                items:
                  description: A GrafanaMuteTiming.
                  properties:
                    name:
                      description: The resource's name.
                      maxLength: 253
                      minLength: 1
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 32
                type: array
              priority:
                description: >-
                  A route with a higher number is tried earlier. By default 0. Cluster routes
                  above 0 come before all namespaced routes, and the others after them.
                format: int32
                maximum: 1000.0
                minimum: -1000.0
                type: integer
              receiver:
                description: >-
                  The name of a contact point in Grafana, in place of `contactPointRef`. With
                  neither, it is that of the route above.
                minLength: 1
                type: string
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              repeatInterval:
                description: How long to wait before repeating a notification.
                minLength: 1
                pattern: >-
                  ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              routes:
                description: >-
                  Routes for some of this one's alerts, tried in order. They inherit its contact
                  point, grouping and timers, but not its timings.
                items:
                  description: A route.
                  properties:
                    activeTimeIntervals:
                      description: Timings outside which nothing is sent, by their names in Grafana.
                      items:
                        type: string
                      type: array
                    activeTimingRefs:
                      description: GrafanaMuteTimings outside which nothing is sent.
                      items:
                        description: A GrafanaMuteTiming.
                        properties:
                          name:
                            description: The resource's name.
                            maxLength: 253
                            minLength: 1
                            type: string
                        required:
                        - name
                        type: object
                      maxItems: 32
                      type: array
                    contactPointRef:
                      description: The GrafanaContactPoint to notify.
                      properties:
                        name:
                          description: The resource's name.
                          maxLength: 253
                          minLength: 1
                          type: string
                      required:
                      - name
                      type: object
                    continue:
                      description: Lets an alert that matches go on to later routes too.
                      type: boolean
                    groupBy:
                      description: The labels that alerts share to be sent together, or `...` for all labels.
                      items:
                        type: string
                      type: array
                    groupInterval:
                      description: How long to wait before telling of a change to a group.
                      minLength: 1
                      pattern: >-
                        ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                      type: string
                    groupWait:
                      description: How long to wait before the first notification of a new group.
                      minLength: 1
                      pattern: >-
                        ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                      type: string
                    matchers:
                      description: >-
                        What an alert's labels must meet, such as `severity="critical"`. By default any
                        alert does.
                      items:
                        type: string
                      maxItems: 64
                      type: array
                    muteTimeIntervals:
                      description: Timings in which nothing is sent, by their names in Grafana.
                      items:
                        type: string
                      type: array
                    muteTimingRefs:
                      description: GrafanaMuteTimings in which nothing is sent.
                      items:
                        description: A GrafanaMuteTiming.
                        properties:
                          name:
                            description: The resource's name.
                            maxLength: 253
                            minLength: 1
                            type: string
                        required:
                        - name
                        type: object
                      maxItems: 32
                      type: array
                    receiver:
                      description: >-
                        The name of a contact point in Grafana, in place of `contactPointRef`. With
                        neither, it is that of the route above.
                      minLength: 1
                      type: string
                    repeatInterval:
                      description: How long to wait before repeating a notification.
                      minLength: 1
                      pattern: >-
                        ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                      type: string
                    routes:
                      description: >-
                        Routes for some of this one's alerts, tried in order. They inherit its contact
                        point, grouping and timers, but not its timings.
                      items:
                        description: A route.
                        properties:
                          activeTimeIntervals:
                            description: Timings outside which nothing is sent, by their names in Grafana.
                            items:
                              type: string
                            type: array
                          activeTimingRefs:
                            description: GrafanaMuteTimings outside which nothing is sent.
                            items:
                              description: A GrafanaMuteTiming.
                              properties:
                                name:
                                  description: The resource's name.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                              required:
                              - name
                              type: object
                            maxItems: 32
                            type: array
                          contactPointRef:
                            description: The GrafanaContactPoint to notify.
                            properties:
                              name:
                                description: The resource's name.
                                maxLength: 253
                                minLength: 1
                                type: string
                            required:
                            - name
                            type: object
                          continue:
                            description: Lets an alert that matches go on to later routes too.
                            type: boolean
                          groupBy:
                            description: The labels that alerts share to be sent together, or `...` for all labels.
                            items:
                              type: string
                            type: array
                          groupInterval:
                            description: How long to wait before telling of a change to a group.
                            minLength: 1
                            pattern: >-
                              ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                            type: string
                          groupWait:
                            description: How long to wait before the first notification of a new group.
                            minLength: 1
                            pattern: >-
                              ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                            type: string
                          matchers:
                            description: >-
                              What an alert's labels must meet, such as `severity="critical"`. By default any
                              alert does.
                            items:
                              type: string
                            maxItems: 64
                            type: array
                          muteTimeIntervals:
                            description: Timings in which nothing is sent, by their names in Grafana.
                            items:
                              type: string
                            type: array
                          muteTimingRefs:
                            description: GrafanaMuteTimings in which nothing is sent.
                            items:
                              description: A GrafanaMuteTiming.
                              properties:
                                name:
                                  description: The resource's name.
                                  maxLength: 253
                                  minLength: 1
                                  type: string
                              required:
                              - name
                              type: object
                            maxItems: 32
                            type: array
                          receiver:
                            description: >-
                              The name of a contact point in Grafana, in place of `contactPointRef`. With
                              neither, it is that of the route above.
                            minLength: 1
                            type: string
                          repeatInterval:
                            description: How long to wait before repeating a notification.
                            minLength: 1
                            pattern: >-
                              ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                            type: string
                          routes:
                            description: >-
                              Routes for some of this one's alerts, tried in order. They inherit its contact
                              point, grouping and timers, but not its timings.
                            items:
                              description: A route.
                              properties:
                                activeTimeIntervals:
                                  description: Timings outside which nothing is sent, by their names in Grafana.
                                  items:
                                    type: string
                                  type: array
                                activeTimingRefs:
                                  description: GrafanaMuteTimings outside which nothing is sent.
                                  items:
                                    description: A GrafanaMuteTiming.
                                    properties:
                                      name:
                                        description: The resource's name.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - name
                                    type: object
                                  maxItems: 32
                                  type: array
                                contactPointRef:
                                  description: The GrafanaContactPoint to notify.
                                  properties:
                                    name:
                                      description: The resource's name.
                                      maxLength: 253
                                      minLength: 1
                                      type: string
                                  required:
                                  - name
                                  type: object
                                continue:
                                  description: Lets an alert that matches go on to later routes too.
                                  type: boolean
                                groupBy:
                                  description: The labels that alerts share to be sent together, or `...` for all labels.
                                  items:
                                    type: string
                                  type: array
                                groupInterval:
                                  description: How long to wait before telling of a change to a group.
                                  minLength: 1
                                  pattern: >-
                                    ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                                  type: string
                                groupWait:
                                  description: How long to wait before the first notification of a new group.
                                  minLength: 1
                                  pattern: >-
                                    ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                                  type: string
                                matchers:
                                  description: >-
                                    What an alert's labels must meet, such as `severity="critical"`. By default any
                                    alert does.
                                  items:
                                    type: string
                                  maxItems: 64
                                  type: array
                                muteTimeIntervals:
                                  description: Timings in which nothing is sent, by their names in Grafana.
                                  items:
                                    type: string
                                  type: array
                                muteTimingRefs:
                                  description: GrafanaMuteTimings in which nothing is sent.
                                  items:
                                    description: A GrafanaMuteTiming.
                                    properties:
                                      name:
                                        description: The resource's name.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - name
                                    type: object
                                  maxItems: 32
                                  type: array
                                receiver:
                                  description: >-
                                    The name of a contact point in Grafana, in place of `contactPointRef`. With
                                    neither, it is that of the route above.
                                  minLength: 1
                                  type: string
                                repeatInterval:
                                  description: How long to wait before repeating a notification.
                                  minLength: 1
                                  pattern: >-
                                    ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                                  type: string
                              type: object
                            maxItems: 64
                            type: array
                        type: object
                      maxItems: 64
                      type: array
                  type: object
                maxItems: 64
                type: array
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              targetRef:
                description: >-
                  Catches only the alerts of this rule or SLO, in place of those of the whole
                  namespace.
                properties:
                  kind:
                    description: Its kind.
                    enum:
                    - GrafanaAlertRule
                    - GrafanaSLO
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - kind
                - name
                type: object
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              uid:
                description: >-
                  The route's id, to take over one that exists; `bowline import` gives it. By
                  default it derives from the cluster id, namespace and name.
                maxLength: 128
                minLength: 1
                pattern: ^([A-Za-z0-9_-]|\$\{bowline\.(cluster|namespace)\})+$
                type: string
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              uid:
                description: The object's uid in Grafana.
                type: string
              url:
                description: The object's page in Grafana.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: grafananotificationtemplates.monitoring.grafana-operator.io
spec:
  group: monitoring.grafana-operator.io
  names:
    categories:
    - bowline
    kind: GrafanaNotificationTemplate
    listKind: GrafanaNotificationTemplateList
    plural: grafananotificationtemplates
    shortNames:
    - gnt
    singular: grafananotificationtemplate
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.uid
      name: UID
      priority: 1
      type: string
    - jsonPath: .status.url
      name: URL
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          Go templates that contact points can use in their messages.
          `${bowline.cluster}` and `${bowline.namespace}` are filled in wherever they stand in its text.
        properties:
          spec:
            description: What should be in Grafana.
            properties:
              connectionRef:
                description: >-
                  The Connection in this namespace, or the ClusterConnection, that reaches the
                  backend. Without it, the operator's default connection is used.
                properties:
                  kind:
                    default: Connection
                    description: Its kind.
                    enum:
                    - Connection
                    - ClusterConnection
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              name:
                description: The name in Grafana. By default `<cluster>.<namespace>.<name>`.
                maxLength: 190
                minLength: 1
                type: string
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              template:
                description: >-
                  One or more `{{ define "name" }}` blocks. Their names are shared by the whole
                  organisation. A text with none becomes one block that has this object's name in
                  Grafana.
                maxLength: 262144
                minLength: 1
                type: string
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
            required:
            - template
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              uid:
                description: The object's uid in Grafana.
                type: string
              url:
                description: The object's page in Grafana.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: grafanasilences.monitoring.grafana-operator.io
spec:
  group: monitoring.grafana-operator.io
  names:
    categories:
    - bowline
    kind: GrafanaSilence
    listKind: GrafanaSilenceList
    plural: grafanasilences
    shortNames:
    - gsil
    singular: grafanasilence
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.endsAt
      name: Ends
      type: string
    - jsonPath: .status.uid
      name: UID
      priority: 1
      type: string
    - jsonPath: .status.url
      name: URL
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          Stops notifications for some of this namespace's alerts until a set time. It is
          not renewed once that has passed.
        properties:
          spec:
            description: What should be in Grafana.
            properties:
              comment:
                description: Why, for those who see it in Grafana.
                maxLength: 2048
                type: string
              connectionRef:
                description: >-
                  The Connection in this namespace, or the ClusterConnection, that reaches the
                  backend. Without it, the operator's default connection is used.
                properties:
                  kind:
                    default: Connection
                    description: Its kind.
                    enum:
                    - Connection
                    - ClusterConnection
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              duration:
                description: How long it lasts from its start, in place of `endsAt`.
                minLength: 1
                pattern: >-
                  ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                type: string
              endsAt:
                description: When it ends. Use this for a silence that is kept in Git.
                type: string
              includeNamespaceAlerts:
                description: >-
                  Also catches this cluster's other alerts whose `namespace` label names this
                  namespace, such as a platform's KubePodCrashLooping.
                type: boolean
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              matchers:
                description: >-
                  What an alert's labels must meet, such as `alertname="DiskFull"`. By default
                  any alert does.
                items:
                  type: string
                maxItems: 64
                type: array
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              startsAt:
                description: >-
                  When it starts, such as `2027-01-31T22:00:00Z`. By default when this resource
                  is created.
                type: string
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              targetRef:
                description: >-
                  Catches only the alerts of this rule or SLO, in place of those of the whole
                  namespace.
                properties:
                  kind:
                    description: Its kind.
                    enum:
                    - GrafanaAlertRule
                    - GrafanaSLO
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - kind
                - name
                type: object
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              uid:
                description: >-
                  The id by which Bowline knows it. By default it derives from the cluster id,
                  namespace and name.
                maxLength: 128
                minLength: 1
                pattern: ^([A-Za-z0-9_-]|\$\{bowline\.(cluster|namespace)\})+$
                type: string
            type: object
            x-kubernetes-validations:
            - message: set exactly one of endsAt and duration
              rule: has(self.endsAt) != has(self.duration)
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              endsAt:
                description: When it ends.
                type: string
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              startsAt:
                description: When the silence starts.
                type: string
              uid:
                description: The object's uid in Grafana.
                type: string
              url:
                description: The object's page in Grafana.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: grafanaslos.monitoring.grafana-operator.io
spec:
  group: monitoring.grafana-operator.io
  names:
    categories:
    - bowline
    kind: GrafanaSLO
    listKind: GrafanaSLOList
    plural: grafanaslos
    shortNames:
    - gslo
    singular: grafanaslo
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.target
      name: Target
      type: number
    - jsonPath: .spec.title
      name: Title
      type: string
    - jsonPath: .status.uid
      name: UID
      priority: 1
      type: string
    - jsonPath: .status.url
      name: URL
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          A service level objective in Grafana Cloud's SLO app. `${bowline.cluster}` and
          `${bowline.namespace}` are filled in wherever they stand in its text.
        properties:
          spec:
            description: What should be in Grafana.
            properties:
              alerting:
                description: Alerts on the rate at which the error budget burns. By default there are none.
                properties:
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations for both alerts.
                    type: object
                  fastBurn:
                    description: >-
                      A critical alert for a budget that is burning in hours or days. `{}` turns it
                      on.
                    properties:
                      activeTimingRefs:
                        description: GrafanaMuteTimings outside which nothing is sent.
                        items:
                          description: A GrafanaMuteTiming.
                          properties:
                            name:
                              description: The resource's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                          required:
                          - name
                          type: object
                        maxItems: 32
                        type: array
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations for this alert.
                        type: object
                      contactPointRef:
                        description: The GrafanaContactPoint to notify.
                        properties:
                          name:
                            description: The resource's name.
                            maxLength: 253
                            minLength: 1
                            type: string
                        required:
                        - name
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels for this alert.
                        type: object
                      muteTimingRefs:
                        description: GrafanaMuteTimings in which nothing is sent.
                        items:
                          description: A GrafanaMuteTiming.
                          properties:
                            name:
                              description: The resource's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                          required:
                          - name
                          type: object
                        maxItems: 32
                        type: array
                    type: object
                  labels:
                    additionalProperties:
                      type: string
                    description: Labels for both alerts.
                    type: object
                  minFailures:
                    description: >-
                      How many events must fail before an alert fires, for services with little
                      traffic.
                    format: int64
                    minimum: 0.0
                    type: integer
                  slowBurn:
                    description: A warning for a budget that is burning over weeks. `{}` turns it on.
                    properties:
                      activeTimingRefs:
                        description: GrafanaMuteTimings outside which nothing is sent.
                        items:
                          description: A GrafanaMuteTiming.
                          properties:
                            name:
                              description: The resource's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                          required:
                          - name
                          type: object
                        maxItems: 32
                        type: array
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations for this alert.
                        type: object
                      contactPointRef:
                        description: The GrafanaContactPoint to notify.
                        properties:
                          name:
                            description: The resource's name.
                            maxLength: 253
                            minLength: 1
                            type: string
                        required:
                        - name
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels for this alert.
                        type: object
                      muteTimingRefs:
                        description: GrafanaMuteTimings in which nothing is sent.
                        items:
                          description: A GrafanaMuteTiming.
                          properties:
                            name:
                              description: The resource's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                          required:
                          - name
                          type: object
                        maxItems: 32
                        type: array
                    type: object
                type: object
              connectionRef:
                description: >-
                  The Connection in this namespace, or the ClusterConnection, that reaches the
                  backend. Without it, the operator's default connection is used.
                properties:
                  kind:
                    default: Connection
                    description: Its kind.
                    enum:
                    - Connection
                    - ClusterConnection
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              description:
                description: What the SLO promises, for its readers.
                maxLength: 960
                type: string
              destination:
                description: >-
                  The data source that receives the SLO's recording rules. By default
                  `indicator.source`.
                minLength: 1
                type: string
              folder:
                description: "The folder for what the SLO app generates: a title, or a path such as `payments/slos`. Missing folders are made. By default the app's own folder."
                maxLength: 2048
                type: string
              indicator:
                description: What is measured.
                properties:
                  groupBy:
                    description: Labels by which a ratio is broken down, such as `route`.
                    items:
                      type: string
                    type: array
                  params:
                    description: The indicator's queries.
                    properties:
                      good:
                        description: For a ratio, the counter of good events, as a bare selector without `rate`.
                        minLength: 1
                        type: string
                      query:
                        description: For a freeform indicator, the query. Its ranges must be `$__rate_interval`.
                        minLength: 1
                        type: string
                      total:
                        description: For a ratio, the counter of all events, as a bare selector without `rate`.
                        minLength: 1
                        type: string
                    type: object
                  source:
                    description: The uid of the Prometheus data source to ask.
                    minLength: 1
                    type: string
                  type:
                    description: "`ratio` divides two counters; `freeform` is any query that gives a share from 0 to 1."
                    enum:
                    - ratio
                    - freeform
                    type: string
                required:
                - type
                - source
                - params
                type: object
                x-kubernetes-validations:
                - message: a ratio takes params.good and params.total, and no params.query
                  rule: >-
                    self.type != 'ratio' || (has(self.params.good) && has(self.params.total) &&
                    !has(self.params.query))
                - message: a freeform indicator takes only params.query; group inside the query
                  rule: >-
                    self.type != 'freeform' || (has(self.params.query) && !has(self.params.good) &&
                    !has(self.params.total) && !has(self.groupBy))
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              labels:
                additionalProperties:
                  type: string
                description: Labels for the SLO and for the series and alerts that it generates.
                type: object
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              scope:
                additionalProperties:
                  minLength: 1
                  type: string
                description: "Labels that confine the queries to one cluster's series, such as `cluster: \"${bowline.cluster}\"`. By default the operator's, which is none unless it is set. `{}` reads all series."
                maxProperties: 8
                type: object
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              target:
                description: The share of events that must be good, in percent, such as 99.9.
                exclusiveMaximum: true
                exclusiveMinimum: true
                format: double
                maximum: 100.0
                minimum: 0.0
                type: number
              timeWindow:
                description: "The time over which the target must be met: at least 7d, in hours, days or weeks. By default 28d."
                pattern: ^[0-9]{1,6}[hdw]$
                type: string
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              title:
                description: The SLO's name in Grafana.
                maxLength: 128
                minLength: 1
                type: string
              uid:
                description: >-
                  The SLO's uuid in Grafana; keep it within 21 lower-case letters and digits. By
                  default it derives from the cluster id, namespace and name.
                maxLength: 128
                minLength: 1
                pattern: ^([A-Za-z0-9_-]|\$\{bowline\.(cluster|namespace)\})+$
                type: string
              workloadRef:
                description: >-
                  The workload that this is about. While it is gone the resource is `Stale`, and
                  after `grace` its alerts are paused. Nothing is deleted.
                properties:
                  grace:
                    description: >-
                      How long it may be gone before the alerts are paused, such as `168h`. By
                      default `24h`.
                    maxLength: 64
                    pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                    type: string
                  kind:
                    description: Its kind.
                    enum:
                    - Deployment
                    - StatefulSet
                    - DaemonSet
                    - CronJob
                    - Job
                    - Service
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  namespace:
                    description: Its namespace. By default this resource's.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                required:
                - kind
                - name
                type: object
            required:
            - title
            - target
            - indicator
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              clusterLabel:
                description: >-
                  The label that carries the cluster id, if the object was adopted with another
                  than the operator's.
                type: string
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              missingWorkload:
                description: Set while the workload in `spec.workloadRef` is gone.
                properties:
                  name:
                    description: Its kind, namespace and name.
                    type: string
                  paused:
                    description: Whether the alerts have been paused for it.
                    type: boolean
                  since:
                    description: When it was first found gone.
                    format: date-time
                    type: string
                type: object
              namespaceLabel:
                description: >-
                  Whether the alerts carry the label bowline_namespace, for the namespace's
                  routes and silences.
                type: boolean
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              uid:
                description: The object's uid in Grafana.
                type: string
              url:
                description: The object's page in Grafana.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: monitoringsources.bowline.dev
spec:
  group: bowline.dev
  names:
    categories:
    - bowline
    kind: MonitoringSource
    listKind: MonitoringSourceList
    plural: monitoringsources
    shortNames:
    - msrc
    singular: monitoringsource
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.rules
      name: Rules
      type: integer
    - jsonPath: .status.dashboards
      name: Dashboards
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          Derives Grafana's alert rules and dashboards from the PrometheusRules and
          ConfigMaps of its own namespace.
        properties:
          spec:
            description: What to read, and how to turn it into Grafana's rules and dashboards.
            properties:
              connectionRef:
                description: >-
                  The Connection in this namespace, or the ClusterConnection, that reaches the
                  backend. Without it, the operator's default connection is used.
                properties:
                  kind:
                    default: Connection
                    description: Its kind.
                    enum:
                    - Connection
                    - ClusterConnection
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              dashboards:
                description: >-
                  Derives a GrafanaDashboard from each key of the ConfigMaps that ends in `.json`
                  or `.json.url`.
                properties:
                  datasources:
                    additionalProperties:
                      type: string
                    description: "Replaces the data sources that the dashboards name, such as `prometheus: grafanacloud-prom`."
                    type: object
                  folder:
                    description: >-
                      The folder of dashboards whose ConfigMap names none. By default
                      `${bowline.cluster}/${bowline.namespace}`.
                    maxLength: 2048
                    minLength: 1
                    type: string
                  folderAnnotation:
                    description: >-
                      The annotation in which a ConfigMap names its folder. By default
                      `k8s-sidecar-target-directory`, or else `grafana_folder`.
                    minLength: 1
                    type: string
                  inputs:
                    additionalProperties:
                      type: string
                    description: Values for the dashboards' `__inputs`, by name.
                    type: object
                  selector:
                    description: "The ConfigMaps to read, by their labels. By default those with `grafana_dashboard: \"1\"`."
                    properties:
                      matchExpressions:
                        description: Conditions that must all hold.
                        items:
                          properties:
                            key:
                              description: The label.
                              type: string
                            operator:
                              description: How it is tested.
                              enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                              type: string
                            values:
                              description: The values for In and NotIn.
                              items:
                                type: string
                              type: array
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: Labels that must all be equal.
                        type: object
                    type: object
                type: object
              prometheusRules:
                description: Derives a GrafanaAlertRule from each rule of the PrometheusRules.
                properties:
                  datasourceUid:
                    description: The data source that the rules ask. By default Grafana's default Prometheus.
                    maxLength: 190
                    minLength: 1
                    type: string
                  folder:
                    description: The rules' folder. By default `${bowline.cluster}/${bowline.namespace}`.
                    maxLength: 2048
                    minLength: 1
                    type: string
                  grafanaVersion:
                    description: >-
                      Leaves out of the rules what this release of Grafana lacks, such as "11.6". Set
                      it for a Grafana before 12.
                    type: string
                  overrides:
                    description: Changes to the rules, in order.
                    items:
                      description: Changes or drops the rules that match.
                      properties:
                        drop:
                          description: Leaves them out.
                          type: boolean
                        match:
                          description: The rules to change. All that is given must be equal; `{}` matches every rule.
                          properties:
                            alert:
                              description: The alert's name.
                              type: string
                            group:
                              description: The name of the rule's group.
                              type: string
                            labels:
                              additionalProperties:
                                type: string
                              description: Labels of the rule or of its group.
                              type: object
                            namespace:
                              description: The namespace of the PrometheusRule.
                              type: string
                            record:
                              description: The recorded metric's name.
                              type: string
                            resource:
                              description: The name of the PrometheusRule.
                              type: string
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        set:
                          description: What to change in them.
                          properties:
                            annotations:
                              additionalProperties:
                                type: string
                              description: Annotations to add or replace. An empty value removes one.
                              type: object
                            execErrState:
                              description: The rule's state when its query fails. By default OK.
                              enum:
                              - Error
                              - Alerting
                              - OK
                              - KeepLast
                              type: string
                            expr:
                              description: The query.
                              minLength: 1
                              type: string
                            for:
                              description: How long the condition must hold before the alert fires.
                              minLength: 1
                              pattern: >-
                                ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                              type: string
                            isPaused:
                              description: Stops Grafana evaluating the rule.
                              type: boolean
                            keepFiringFor:
                              description: How long the alert keeps firing once the condition no longer holds.
                              minLength: 1
                              pattern: >-
                                ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                              type: string
                            labels:
                              additionalProperties:
                                type: string
                              description: Labels to add or replace. An empty value removes one.
                              type: object
                            notificationSettings:
                              description: Sends alerts straight to a contact point, past the notification policies.
                              properties:
                                activeTimeIntervals:
                                  description: Time intervals, by name, outside which nothing is sent.
                                  items:
                                    type: string
                                  type: array
                                activeTimingRefs:
                                  description: GrafanaMuteTimings outside which nothing is sent.
                                  items:
                                    description: A GrafanaMuteTiming.
                                    properties:
                                      name:
                                        description: The resource's name.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - name
                                    type: object
                                  maxItems: 32
                                  type: array
                                contactPointRef:
                                  description: The GrafanaContactPoint to notify.
                                  properties:
                                    name:
                                      description: The resource's name.
                                      maxLength: 253
                                      minLength: 1
                                      type: string
                                  required:
                                  - name
                                  type: object
                                groupBy:
                                  description: >-
                                    The labels that alerts share to be sent together, or `...` for all labels.
                                    Grafana wants `alertname` and `grafana_folder` among them.
                                  items:
                                    type: string
                                  type: array
                                groupInterval:
                                  description: How long to wait before telling of a change to a group.
                                  minLength: 1
                                  pattern: >-
                                    ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                                  type: string
                                groupWait:
                                  description: How long to wait before the first notification of a new group.
                                  minLength: 1
                                  pattern: >-
                                    ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                                  type: string
                                muteTimeIntervals:
                                  description: Time intervals, by name, in which nothing is sent.
                                  items:
                                    type: string
                                  type: array
                                muteTimingRefs:
                                  description: GrafanaMuteTimings in which nothing is sent.
                                  items:
                                    description: A GrafanaMuteTiming.
                                    properties:
                                      name:
                                        description: The resource's name.
                                        maxLength: 253
                                        minLength: 1
                                        type: string
                                    required:
                                    - name
                                    type: object
                                  maxItems: 32
                                  type: array
                                receiver:
                                  description: >-
                                    The name of a contact point that exists in Grafana, in place of
                                    `contactPointRef`.
                                  minLength: 1
                                  type: string
                                repeatInterval:
                                  description: How long to wait before repeating a notification.
                                  minLength: 1
                                  pattern: >-
                                    ^(0|([0-9]{1,6}y)?([0-9]{1,6}w)?([0-9]{1,6}d)?([0-9]{1,6}h)?([0-9]{1,9}m)?([0-9]{1,9}s)?([0-9]{1,9}ms)?)$
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - message: set exactly one of receiver and contactPointRef
                                rule: has(self.receiver) != has(self.contactPointRef)
                          type: object
                      required:
                      - match
                      type: object
                      x-kubernetes-validations:
                      - message: "give either set or drop: true"
                        rule: has(self.set) != (has(self.drop) && self.drop)
                    maxItems: 500
                    type: array
                  queryLanguage:
                    description: >-
                      The language of the rules' queries. By default PromQL, or LogQL where a query
                      has its syntax.
                    enum:
                    - PromQL
                    - LogQL
                    - MetricsQL
                    - Other
                    type: string
                  recordingRules:
                    description: False leaves recording rules out, for a Prometheus that still records them.
                    type: boolean
                  scope:
                    additionalProperties:
                      type: string
                    description: "Labels that confine each rule to one cluster's series, such as `cluster: \"${bowline.cluster}\"`. By default the operator's, which is none unless it is set. `{}` reads all series."
                    type: object
                  selector:
                    description: The PrometheusRules to read, by their labels. By default all.
                    properties:
                      matchExpressions:
                        description: Conditions that must all hold.
                        items:
                          properties:
                            key:
                              description: The label.
                              type: string
                            operator:
                              description: How it is tested.
                              enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                              type: string
                            values:
                              description: The values for In and NotIn.
                              items:
                                type: string
                              type: array
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: Labels that must all be equal.
                        type: object
                    type: object
                  targetDatasourceUid:
                    description: >-
                      The data source that recording rules write to. By default the one that they
                      ask, and for LogQL Grafana's default Prometheus.
                    maxLength: 190
                    minLength: 1
                    type: string
                type: object
              reclaimPolicy:
                description: >-
                  What becomes of a rule or a dashboard in Grafana when its resource goes. By
                  default `Delete`.
                enum:
                - Delete
                - Orphan
                type: string
              suspend:
                description: While true, nothing is changed or deleted in Grafana.
                type: boolean
            type: object
            x-kubernetes-validations:
            - message: set prometheusRules, dashboards or both; {} takes the defaults
              rule: has(self.prometheusRules) || has(self.dashboards)
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              dashboards:
                description: How many GrafanaDashboards it has derived.
                type: integer
              objects:
                description: How many PrometheusRules and ConfigMaps the source serves.
                type: integer
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              problems:
                description: The first 100 problems, with the errors first.
                items:
                  properties:
                    message:
                      description: The cause and the fix.
                      type: string
                    object:
                      description: The kind, the namespace and the name of the object concerned.
                      type: string
                    severity:
                      description: "`Error` for what does not work, and `Warning` for what works otherwise than written."
                      type: string
                  type: object
                type: array
              rules:
                description: How many GrafanaAlertRules it has derived.
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: notificationchannels.resources.signoz.io
spec:
  group: resources.signoz.io
  names:
    categories:
    - bowline
    kind: NotificationChannel
    listKind: NotificationChannelList
    plural: notificationchannels
    singular: notificationchannel
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.signozResource.id
      name: ID
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: "Where SigNoz sends notifications: a webhook, Slack, PagerDuty and others."
        properties:
          spec:
            description: The channel to keep in SigNoz.
            properties:
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              objectTemplate:
                description: "What is sent to SigNoz: exactly one of `spec` and `jsonSpec`."
                maxProperties: 1
                minProperties: 1
                properties:
                  jsonSpec:
                    description: The request body as JSON text, which SigNoz alone judges.
                    minLength: 1
                    type: string
                  spec:
                    description: "The typed form. Nothing in it is pruned: a mistake is refused by the webhook and never sent."
                    properties:
                      config:
                        description: Where notifications go. Supply addresses and keys through `spec.valuesFrom`.
                        properties:
                          kind:
                            description: "Known values: `webhook`, `slack`, `email`, `pagerduty`, `opsgenie`, `msteams`, `googlechat`, `jira`, `jsmops`, `incidentio`, `telegram`."
                            type: string
                          spec:
                            nullable: true
                            properties:
                              actions:
                                items:
                                  nullable: true
                                  properties:
                                    confirm:
                                      nullable: true
                                      properties:
                                        dismissText:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        okText:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        text:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        title:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    name:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    style:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    text:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    type:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    url:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    value:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              apiKey:
                                type: string
                              apiToken:
                                description: For a SigNoz whose Jira channels have no `auth`.
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              apiUrl:
                                type: string
                              auth:
                                description: "`email` and `apiToken` for Jira Cloud, else `pat`."
                                nullable: true
                                properties:
                                  apiToken:
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                  email:
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                  pat:
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                x-kubernetes-preserve-unknown-fields: true
                              bearerToken:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              botToken:
                                type: string
                              channel:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              chatId:
                                format: int64
                                type: integer
                              class:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              client:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              clientUrl:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              color:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              component:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              customFields:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              deployment:
                                description: "Known values: `cloud`, `selfhosted`."
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              description:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              details:
                                additionalProperties:
                                  nullable: true
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              disableNotifications:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              email:
                                description: For a SigNoz whose Jira channels have no `auth`.
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              fallback:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              fields:
                                items:
                                  nullable: true
                                  properties:
                                    short:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    title:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    value:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              footer:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              group:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              headers:
                                additionalProperties:
                                  nullable: true
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              html:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              issueType:
                                type: string
                              labels:
                                items:
                                  nullable: true
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              message:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              messageThreadId:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              metadata:
                                additionalProperties:
                                  nullable: true
                                  x-kubernetes-preserve-unknown-fields: true
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              password:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              pretext:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              priority:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              project:
                                type: string
                              reopenDuration:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              reopenTransition:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              resolveTransition:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              routingKey:
                                type: string
                              sendResolved:
                                description: Also notifies when an alert resolves.
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              severity:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              site:
                                type: string
                              source:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              summary:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              tags:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              text:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              title:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              titleLink:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              to:
                                type: string
                              token:
                                type: string
                              url:
                                type: string
                              username:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                              webhookUrl:
                                type: string
                              wontFixResolution:
                                nullable: true
                                x-kubernetes-preserve-unknown-fields: true
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                        - kind
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      displayName:
                        description: "What rules and route policies call the channel. Identifies it in SigNoz and cannot change. If left out: that of the channel with this `name`, else `name`."
                        type: string
                      generateName:
                        description: Accepted so that exports apply as they are. Has no effect.
                        type: boolean
                      name:
                        description: A DNS label; the resource's name if left out.
                        type: string
                    required:
                    - config
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              providerConfigRef:
                description: >-
                  The ProviderConfig in this namespace, or the ClusterProviderConfig, that
                  reaches the backend.
                properties:
                  kind:
                    default: ProviderConfig
                    description: Its kind.
                    enum:
                    - ProviderConfig
                    - ClusterProviderConfig
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              valuesFrom:
                description: >-
                  Values written into the template, in either form, before it is sent. Those from
                  Secrets never show in status, events, logs or diffs.
                items:
                  properties:
                    path:
                      description: Where the value goes, such as `config.spec.url`; or a JSON pointer.
                      maxLength: 1024
                      minLength: 1
                      type: string
                    valueFrom:
                      description: Exactly one source.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        configMapKeyRef:
                          description: A key of a ConfigMap in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                        secretKeyRef:
                          description: A key of a Secret in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                      type: object
                  required:
                  - path
                  - valueFrom
                  type: object
                maxItems: 64
                minItems: 1
                type: array
            required:
            - objectTemplate
            - providerConfigRef
            type: object
            x-kubernetes-validations:
            - message: config of kind webhook needs spec.url, in the template or from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'webhook' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.url))
            - message: config of kind slack needs spec.apiUrl, in the template or from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'slack' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.apiUrl))
            - message: config of kind email needs spec.to, in the template or from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'email' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.to))
            - message: >-
                config of kind pagerduty needs spec.routingKey, in the template or from
                valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'pagerduty' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.routingKey))
            - message: config of kind opsgenie needs spec.apiKey, in the template or from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'opsgenie' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.apiKey))
            - message: config of kind msteams needs spec.webhookUrl, in the template or from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'msteams' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.webhookUrl))
            - message: >-
                config of kind googlechat needs spec.webhookUrl, in the template or from
                valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'googlechat' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.webhookUrl))
            - message: >-
                config of kind jira needs spec.site, spec.project, spec.issueType, in the
                template or from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'jira' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.site) &&
                has(self.objectTemplate.spec.config.spec.project) && has(self.objectTemplate.spec.config.spec.issueType))
            - message: config of kind jsmops needs spec.apiKey, in the template or from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'jsmops' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.apiKey))
            - message: >-
                config of kind incidentio needs spec.url, spec.token, in the template or from
                valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'incidentio' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.url) &&
                has(self.objectTemplate.spec.config.spec.token))
            - message: >-
                config of kind telegram needs spec.botToken, spec.chatId, in the template or
                from valuesFrom
              rule: >-
                has(self.valuesFrom) || !has(self.objectTemplate.spec) ||
                self.objectTemplate.spec.config.kind != 'telegram' || (has(self.objectTemplate.spec.config.spec) &&
                has(self.objectTemplate.spec.config.spec.botToken) &&
                has(self.objectTemplate.spec.config.spec.chatId))
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              observedHash:
                description: A hash of what the template means, whatever its form or layout.
                type: string
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              signozResource:
                description: The object in SigNoz, once it is created or adopted.
                properties:
                  id:
                    description: The id that SigNoz gave it.
                    type: string
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: pipelinediscoveries.fleetmanagement.grafana.com
spec:
  group: fleetmanagement.grafana.com
  names:
    categories:
    - bowline
    kind: PipelineDiscovery
    listKind: PipelineDiscoveryList
    plural: pipelinediscoveries
    shortNames:
    - fmpd
    singular: pipelinediscovery
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.pollInterval
      name: Poll
      type: string
    - jsonPath: .spec.importMode
      name: Mode
      type: string
    - jsonPath: .status.pipelinesObserved
      name: Observed
      type: integer
    - jsonPath: .status.pipelinesManaged
      name: Managed
      type: integer
    - jsonPath: .status.lastSyncTime
      name: Last Sync
      type: date
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Keeps a Pipeline resource for each pipeline of a Grafana Fleet Management stack.
        properties:
          spec:
            description: Which pipelines get a Pipeline, where and how.
            properties:
              connectionRef:
                description: >-
                  The Connection in this namespace, or the ClusterConnection, that reaches the
                  backend. Without it, the operator's default connection is used.
                properties:
                  kind:
                    default: Connection
                    description: Its kind.
                    enum:
                    - Connection
                    - ClusterConnection
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              importMode:
                default: Adopt
                description: "`Adopt` makes each new Pipeline the source of truth for its pipeline. `ReadOnly` ones follow the stack."
                enum:
                - Adopt
                - ReadOnly
                type: string
              policy:
                description: What becomes of the Pipelines.
                properties:
                  onPipelineRemoved:
                    default: Keep
                    description: >-
                      Whether a Pipeline whose pipeline is gone or no longer selected is marked stale
                      or deleted. The pipeline itself is never deleted.
                    enum:
                    - Keep
                    - Delete
                    type: string
                type: object
              pollInterval:
                default: 5m
                description: How often the stack's pipelines are listed; at least 1m.
                maxLength: 64
                type: string
                x-kubernetes-validations:
                - message: must be a duration of at least 1m
                  rule: duration(self) >= duration('1m')
              selector:
                description: The pipelines that get a Pipeline. Without it, all.
                properties:
                  configType:
                    description: Only pipelines of this type.
                    enum:
                    - Alloy
                    - OpenTelemetryCollector
                    type: string
                  enabled:
                    description: Only enabled, or only disabled, pipelines.
                    type: boolean
                type: object
              targetNamespace:
                description: Where the Pipelines go. Defaults to this namespace.
                maxLength: 63
                type: string
            type: object
          status:
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              conflicts:
                description: Up to 100 pipelines whose Pipeline's name is taken.
                items:
                  properties:
                    crName:
                      description: The name that is taken.
                      type: string
                    pipelineID:
                      description: The pipeline's name.
                      type: string
                    reason:
                      description: "`NotOwnedByDiscovery`, `OwnedByOtherDiscovery` or `NameSanitizationFailed`."
                      type: string
                  type: object
                maxItems: 100
                type: array
              lastSuccessTime:
                description: The last such poll that succeeded.
                format: date-time
                type: string
              lastSyncTime:
                description: The last poll that changed anything, this status included.
                format: date-time
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              pipelinesManaged:
                description: Those of them that have a Pipeline of this discovery.
                format: int32
                type: integer
              pipelinesObserved:
                description: Pipelines that the selector picks.
                format: int32
                type: integer
              pipelinesSkipped:
                description: Those of them that another Pipeline resource already manages.
                format: int32
                type: integer
              stalePipelines:
                description: Up to 100 Pipelines whose pipelines are no longer listed.
                items:
                  type: string
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: pipelines.fleetmanagement.grafana.com
spec:
  group: fleetmanagement.grafana.com
  names:
    categories:
    - bowline
    kind: Pipeline
    listKind: PipelineList
    plural: pipelines
    shortNames:
    - fmp
    singular: pipeline
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.enabled
      name: Enabled
      type: boolean
    - jsonPath: .spec.paused
      name: Paused
      type: boolean
    - jsonPath: .spec.configType
      name: Config Type
      type: string
    - jsonPath: .spec.source.type
      name: Source
      type: string
    - jsonPath: .status.id
      name: Fleet ID
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.matchedCollectors
      name: Collectors
      priority: 1
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: "A Grafana Fleet Management pipeline: configuration for the collectors that its matchers select."
        properties:
          spec:
            description: The pipeline that should exist.
            properties:
              configType:
                default: Alloy
                description: The language of `contents`.
                enum:
                - Alloy
                - OpenTelemetryCollector
                type: string
              connectionRef:
                description: >-
                  The Connection in this namespace, or the ClusterConnection, that reaches the
                  backend. Without it, the operator's default connection is used.
                properties:
                  kind:
                    default: Connection
                    description: Its kind.
                    enum:
                    - Connection
                    - ClusterConnection
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              contents:
                description: Alloy configuration or OpenTelemetry Collector YAML.
                minLength: 1
                type: string
              enabled:
                default: true
                description: Whether collectors get the pipeline.
                type: boolean
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              matchers:
                description: Collectors get the pipeline if all of these hold, such as `collector.os=linux`.
                items:
                  maxLength: 200
                  minLength: 1
                  type: string
                  x-kubernetes-validations:
                  - message: contains '=='; use '=' to test for equality
                    rule: "!self.contains('==') || self.contains('\"')"
                  - message: must be a key, one of =, !=, =~ and !~, and a value, such as team=a
                    rule: self.trim().matches('(?s)^([^=!~]+|[^"]*".*"[^=!~]*)(=|!=|!~).')
                maxItems: 100
                type: array
              name:
                description: >-
                  The name in Fleet Management, unique in the stack. Defaults to the resource's
                  name.
                maxLength: 253
                type: string
              paused:
                default: false
                description: >-
                  While true, the pipeline is not changed. Unlike `suspend`, it is still deleted
                  with the resource.
                type: boolean
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              source:
                description: Where Fleet Management says that the pipeline comes from.
                properties:
                  namespace:
                    description: The repository or workspace. Required for `Git`, `Terraform` and `Grafana`.
                    type: string
                  type:
                    description: >-
                      The kind of source. `Grafana` makes the resource read-only; `Kubernetes` is not
                      sent.
                    enum:
                    - Git
                    - Terraform
                    - Grafana
                    - Kubernetes
                    - Unspecified
                    type: string
                type: object
                x-kubernetes-validations:
                - message: >-
                    namespace is required for Git, Terraform and Grafana; name the repository or
                    workspace
                  rule: "!has(self.type) || !(self.type in ['Git', 'Terraform', 'Grafana']) || (has(self.__namespace__) && self.__namespace__ != '')"
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
            required:
            - contents
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              createdAt:
                description: When the pipeline was created.
                format: date-time
                type: string
              id:
                description: The pipeline's id in Fleet Management.
                type: string
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              matchedCollectors:
                description: >-
                  How many collectors the matchers select. Set only while collectors are listed
                  for other kinds.
                format: int64
                type: integer
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              readOnly:
                description: True if the resource only shows the pipeline.
                type: boolean
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              revisionId:
                description: Never set.
                type: string
              source:
                description: The source that Fleet Management reports.
                properties:
                  namespace:
                    description: The repository or workspace. Required for `Git`, `Terraform` and `Grafana`.
                    type: string
                  type:
                    description: >-
                      The kind of source. `Grafana` makes the resource read-only; `Kubernetes` is not
                      sent.
                    enum:
                    - Git
                    - Terraform
                    - Grafana
                    - Kubernetes
                    - Unspecified
                    type: string
                type: object
              syncedName:
                description: The pipeline's name in Fleet Management.
                type: string
              updatedAt:
                description: When the pipeline last changed.
                format: date-time
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: plannedmaintenances.resources.signoz.io
spec:
  group: resources.signoz.io
  names:
    categories:
    - bowline
    kind: PlannedMaintenance
    listKind: PlannedMaintenanceList
    plural: plannedmaintenances
    singular: plannedmaintenance
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.signozResource.id
      name: ID
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A time during which SigNoz mutes alert rules.
        properties:
          spec:
            description: The maintenance window to keep in SigNoz.
            properties:
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              objectTemplate:
                description: "What is sent to SigNoz: exactly one of `spec` and `jsonSpec`."
                maxProperties: 1
                minProperties: 1
                properties:
                  jsonSpec:
                    description: The request body as JSON text, which SigNoz alone judges.
                    minLength: 1
                    type: string
                  spec:
                    description: "The typed form. Nothing in it is pruned: a mistake is refused by the webhook and never sent."
                    properties:
                      alertIds:
                        description: >-
                          SigNoz ids of the rules to mute. With neither these nor `spec.ruleRefs`, every
                          rule is muted.
                        items:
                          type: string
                        nullable: true
                        type: array
                      description:
                        type: string
                      name:
                        description: Identifies the window in SigNoz.
                        type: string
                      schedule:
                        properties:
                          endTime:
                            format: date-time
                            nullable: true
                            type: string
                          recurrence:
                            nullable: true
                            properties:
                              duration:
                                description: How long each repetition lasts.
                                pattern: ^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))*)$
                                type: string
                              repeatOn:
                                items:
                                  description: "Known values: `monday`, `tuesday`, `wednesday`, `thursday`, `friday`, `saturday`, `sunday`."
                                  type: string
                                nullable: true
                                type: array
                              repeatType:
                                description: "Known values: `daily`, `weekly`, `monthly`."
                                type: string
                            required:
                            - repeatType
                            - duration
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          startTime:
                            format: date-time
                            type: string
                          timezone:
                            description: An IANA name, such as `Europe/Berlin`.
                            type: string
                        required:
                        - timezone
                        - startTime
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      scope:
                        description: Mutes only alerts whose labels satisfy this expression.
                        type: string
                    required:
                    - name
                    - schedule
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              providerConfigRef:
                description: >-
                  The ProviderConfig in this namespace, or the ClusterProviderConfig, that
                  reaches the backend.
                properties:
                  kind:
                    default: ProviderConfig
                    description: Its kind.
                    enum:
                    - ProviderConfig
                    - ClusterProviderConfig
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              ruleRefs:
                description: >-
                  Rule resources in this namespace to mute, besides the template's `alertIds`.
                  Nothing is written until each of them exists in SigNoz.
                items:
                  properties:
                    name:
                      maxLength: 253
                      minLength: 1
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 1000
                minItems: 1
                type: array
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              valuesFrom:
                description: >-
                  Values written into the template, in either form, before it is sent. Those from
                  Secrets never show in status, events, logs or diffs.
                items:
                  properties:
                    path:
                      description: Where the value goes, such as `config.spec.url`; or a JSON pointer.
                      maxLength: 1024
                      minLength: 1
                      type: string
                    valueFrom:
                      description: Exactly one source.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        configMapKeyRef:
                          description: A key of a ConfigMap in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                        secretKeyRef:
                          description: A key of a Secret in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                      type: object
                  required:
                  - path
                  - valueFrom
                  type: object
                maxItems: 64
                minItems: 1
                type: array
            required:
            - objectTemplate
            - providerConfigRef
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              observedHash:
                description: A hash of what the template means, whatever its form or layout.
                type: string
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              signozResource:
                description: The object in SigNoz, once it is created or adopted.
                properties:
                  id:
                    description: The id that SigNoz gave it.
                    type: string
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: providerconfigs.resources.signoz.io
spec:
  group: resources.signoz.io
  names:
    categories:
    - bowline
    kind: ProviderConfig
    listKind: ProviderConfigList
    plural: providerconfigs
    singular: providerconfig
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          How resources in this namespace reach a backend. Its Secrets and ConfigMaps are
          in this namespace too.
        properties:
          spec:
            description: Where the server is and how to authenticate.
            properties:
              auth:
                description: How to authenticate.
                properties:
                  header:
                    description: A credential that is sent in a header.
                    properties:
                      name:
                        description: The header's name. Defaults to `SIGNOZ-API-KEY`.
                        type: string
                      scheme:
                        description: A word that is put before the value.
                        type: string
                      value:
                        description: The value, written out.
                        type: string
                      valueFrom:
                        description: Where the value is kept. A change takes effect without a restart.
                        properties:
                          configMapKeyRef:
                            description: A key of a ConfigMap.
                            properties:
                              key:
                                description: The key within it.
                                type: string
                              name:
                                description: The object's name.
                                type: string
                              optional:
                                description: "Has no effect: the connection is not ready until the key exists."
                                type: boolean
                            required:
                            - name
                            - key
                            type: object
                          secretKeyRef:
                            description: A key of a Secret.
                            properties:
                              key:
                                description: The key within it.
                                type: string
                              name:
                                description: The object's name.
                                type: string
                              optional:
                                description: "Has no effect: the connection is not ready until the key exists."
                                type: boolean
                            required:
                            - name
                            - key
                            type: object
                        type: object
                        x-kubernetes-validations:
                        - message: set exactly one of secretKeyRef and configMapKeyRef
                          rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of value and valueFrom
                      rule: has(self.value) != has(self.valueFrom)
                required:
                - header
                type: object
              endpoint:
                description: The server's base URL, `http://` or `https://`. A path is kept.
                properties:
                  value:
                    description: The value, written out.
                    type: string
                  valueFrom:
                    description: Where the value is kept. A change takes effect without a restart.
                    properties:
                      configMapKeyRef:
                        description: A key of a ConfigMap.
                        properties:
                          key:
                            description: The key within it.
                            type: string
                          name:
                            description: The object's name.
                            type: string
                          optional:
                            description: "Has no effect: the connection is not ready until the key exists."
                            type: boolean
                        required:
                        - name
                        - key
                        type: object
                      secretKeyRef:
                        description: A key of a Secret.
                        properties:
                          key:
                            description: The key within it.
                            type: string
                          name:
                            description: The object's name.
                            type: string
                          optional:
                            description: "Has no effect: the connection is not ready until the key exists."
                            type: boolean
                        required:
                        - name
                        - key
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of secretKeyRef and configMapKeyRef
                      rule: has(self.secretKeyRef) != has(self.configMapKeyRef)
                type: object
                x-kubernetes-validations:
                - message: set exactly one of value and valueFrom
                  rule: has(self.value) != has(self.valueFrom)
              tls:
                description: How the server's certificate is checked.
                properties:
                  caSecretRef:
                    description: A key of a Secret with PEM certificates, which replace the system's roots.
                    properties:
                      key:
                        description: The key within it.
                        type: string
                      name:
                        description: The object's name.
                        type: string
                      optional:
                        description: "Has no effect: the connection is not ready until the key exists."
                        type: boolean
                    required:
                    - name
                    - key
                    type: object
                  insecureSkipVerify:
                    description: Accept any certificate.
                    type: boolean
                type: object
            required:
            - endpoint
            - auth
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              observedRefVersions:
                additionalProperties:
                  additionalProperties:
                    type: string
                  type: object
                description: >-
                  The version of each Secret and ConfigMap that was read, by kind and then by
                  `namespace/name`.
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: remoteattributepolicies.fleetmanagement.grafana.com
spec:
  group: fleetmanagement.grafana.com
  names:
    categories:
    - bowline
    kind: RemoteAttributePolicy
    listKind: RemoteAttributePolicyList
    plural: remoteattributepolicies
    shortNames:
    - fmrap
    singular: remoteattributepolicy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.priority
      name: Priority
      type: integer
    - jsonPath: .status.matchedCount
      name: Matched
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Default remote attributes for the collectors that a selector picks.
        properties:
          spec:
            description: Default remote attributes for the collectors that a selector picks.
            properties:
              attributes:
                additionalProperties:
                  maxLength: 1024
                  type: string
                description: The attributes to set.
                maxProperties: 100
                minProperties: 1
                type: object
                x-kubernetes-validations:
                - message: keys must not start with "collector.", which Fleet Management reserves
                  rule: self.all(k, !k.startsWith('collector.'))
                - message: keys must not be empty
                  rule: "!('' in self)"
              priority:
                default: 0
                description: Among policies, the highest wins a key, then the first by name.
                format: int32
                type: integer
              selector:
                description: "Selects among this namespace's Collector resources: those listed by ID, and those whose local attributes satisfy all matchers."
                properties:
                  collectorIDs:
                    description: Collector IDs.
                    items:
                      pattern: \S
                      type: string
                    maxItems: 1000
                    type: array
                  matchers:
                    description: Matchers such as `collector.os=linux`. All must hold.
                    items:
                      maxLength: 200
                      minLength: 1
                      type: string
                      x-kubernetes-validations:
                      - message: contains '=='; use '=' to test for equality
                        rule: "!self.contains('==') || self.contains('\"')"
                      - message: must be a key, one of =, !=, =~ and !~, and a value, such as team=a
                        rule: self.trim().matches('(?s)^([^=!~]+|[^"]*".*"[^=!~]*)(=|!=|!~).')
                    maxItems: 100
                    type: array
                type: object
                x-kubernetes-validations:
                - message: give matchers or collectorIDs; an empty selector selects nothing
                  rule: >-
                    (has(self.matchers) && size(self.matchers) > 0) || (has(self.collectorIDs) &&
                    size(self.collectorIDs) > 0)
            required:
            - selector
            - attributes
            type: object
          status:
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              matchedCollectorIDs:
                description: The first 1,000 of them.
                items:
                  type: string
                type: array
              matchedCount:
                description: How many collectors are selected.
                format: int32
                type: integer
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: roles.resources.signoz.io
spec:
  group: resources.signoz.io
  names:
    categories:
    - bowline
    kind: Role
    listKind: RoleList
    plural: roles
    singular: role
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.signozResource.id
      name: ID
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A custom role in SigNoz. Needs a SigNoz licence.
        properties:
          spec:
            description: The role to keep in SigNoz.
            properties:
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              objectTemplate:
                description: "What is sent to SigNoz: exactly one of `spec` and `jsonSpec`."
                maxProperties: 1
                minProperties: 1
                properties:
                  jsonSpec:
                    description: The request body as JSON text, which SigNoz alone judges.
                    minLength: 1
                    type: string
                  spec:
                    description: "The typed form. Nothing in it is pruned: a mistake is refused by the webhook and never sent."
                    properties:
                      description:
                        type: string
                      name:
                        description: "Identifies the role and cannot change: lower-case letters and `-`."
                        maxLength: 50
                        type: string
                      transactionGroups:
                        description: What the role allows.
                        items:
                          properties:
                            objectGroup:
                              properties:
                                resource:
                                  properties:
                                    kind:
                                      description: "Known values: `dashboard`, `public-dashboard`, `saved-view`, `quick-filter`, `trace-funnel`, `rule`, `planned-maintenance`, `route-policy`, `notification-channel`, `logs`, `traces`, `metrics`, `meter-metrics`, `audit-logs`, `logs-field`, `traces-field`, `pipeline`, `ingestion-key`, `ingestion-limit`, `ttl-setting`, `apdex-setting`, `integration`, `cloud-integration`, `cloud-integration-service`, `user`, `serviceaccount`, `anonymous`, `role`, `auth-domain`, `session`, `factor-password`, `factor-api-key`, `user-preference`, `organization`, `org-preference`, `license`, `subscription`, `deployment-host`, `metrics-field`, `llm-pricing-rule`."
                                      type: string
                                    type:
                                      description: "Known values: `metaresource`, `telemetryresource`, `user`, `serviceaccount`, `role`, `organization`, `anonymous`."
                                      type: string
                                  required:
                                  - type
                                  - kind
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                selectors:
                                  description: Which of them; `*` for all.
                                  items:
                                    type: string
                                  type: array
                              required:
                              - resource
                              - selectors
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            relation:
                              description: "Known values: `read`, `list`, `create`, `update`, `delete`, `attach`, `detach`, `assignee`."
                              type: string
                          required:
                          - relation
                          - objectGroup
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        nullable: true
                        type: array
                    required:
                    - name
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              providerConfigRef:
                description: >-
                  The ProviderConfig in this namespace, or the ClusterProviderConfig, that
                  reaches the backend.
                properties:
                  kind:
                    default: ProviderConfig
                    description: Its kind.
                    enum:
                    - ProviderConfig
                    - ClusterProviderConfig
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              valuesFrom:
                description: >-
                  Values written into the template, in either form, before it is sent. Those from
                  Secrets never show in status, events, logs or diffs.
                items:
                  properties:
                    path:
                      description: Where the value goes, such as `config.spec.url`; or a JSON pointer.
                      maxLength: 1024
                      minLength: 1
                      type: string
                    valueFrom:
                      description: Exactly one source.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        configMapKeyRef:
                          description: A key of a ConfigMap in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                        secretKeyRef:
                          description: A key of a Secret in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                      type: object
                  required:
                  - path
                  - valueFrom
                  type: object
                maxItems: 64
                minItems: 1
                type: array
            required:
            - objectTemplate
            - providerConfigRef
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              observedHash:
                description: A hash of what the template means, whatever its form or layout.
                type: string
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              signozResource:
                description: The object in SigNoz, once it is created or adopted.
                properties:
                  id:
                    description: The id that SigNoz gave it.
                    type: string
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: routepolicies.resources.signoz.io
spec:
  group: resources.signoz.io
  names:
    categories:
    - bowline
    kind: RoutePolicy
    listKind: RoutePolicyList
    plural: routepolicies
    singular: routepolicy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.signozResource.id
      name: ID
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Sends the alerts of rules with `usePolicy` to channels, by their labels.
        properties:
          spec:
            description: The route policy to keep in SigNoz.
            properties:
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              objectTemplate:
                description: "What is sent to SigNoz: exactly one of `spec` and `jsonSpec`."
                maxProperties: 1
                minProperties: 1
                properties:
                  jsonSpec:
                    description: The request body as JSON text, which SigNoz alone judges.
                    minLength: 1
                    type: string
                  spec:
                    description: "The typed form. Nothing in it is pruned: a mistake is refused by the webhook and never sent."
                    properties:
                      channels:
                        description: Display names of the channels to notify.
                        items:
                          type: string
                        type: array
                      description:
                        type: string
                      expression:
                        description: Selects alerts by label, such as `team == "payments"`.
                        type: string
                      kind:
                        description: "Has no effect: SigNoz stores `policy`. Known values: `policy`, `rule`."
                        type: string
                      name:
                        description: Identifies the policy in SigNoz.
                        type: string
                      tags:
                        items:
                          type: string
                        nullable: true
                        type: array
                    required:
                    - name
                    - expression
                    - channels
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              providerConfigRef:
                description: >-
                  The ProviderConfig in this namespace, or the ClusterProviderConfig, that
                  reaches the backend.
                properties:
                  kind:
                    default: ProviderConfig
                    description: Its kind.
                    enum:
                    - ProviderConfig
                    - ClusterProviderConfig
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              valuesFrom:
                description: >-
                  Values written into the template, in either form, before it is sent. Those from
                  Secrets never show in status, events, logs or diffs.
                items:
                  properties:
                    path:
                      description: Where the value goes, such as `config.spec.url`; or a JSON pointer.
                      maxLength: 1024
                      minLength: 1
                      type: string
                    valueFrom:
                      description: Exactly one source.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        configMapKeyRef:
                          description: A key of a ConfigMap in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                        secretKeyRef:
                          description: A key of a Secret in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                      type: object
                  required:
                  - path
                  - valueFrom
                  type: object
                maxItems: 64
                minItems: 1
                type: array
            required:
            - objectTemplate
            - providerConfigRef
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              observedHash:
                description: A hash of what the template means, whatever its form or layout.
                type: string
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              signozResource:
                description: The object in SigNoz, once it is created or adopted.
                properties:
                  id:
                    description: The id that SigNoz gave it.
                    type: string
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: rules.resources.signoz.io
spec:
  group: resources.signoz.io
  names:
    categories:
    - bowline
    kind: Rule
    listKind: RuleList
    plural: rules
    singular: rule
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.signozResource.id
      name: ID
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: An alert rule in SigNoz.
        properties:
          spec:
            description: The rule to keep in SigNoz.
            properties:
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              objectTemplate:
                description: "What is sent to SigNoz: exactly one of `spec` and `jsonSpec`."
                maxProperties: 1
                minProperties: 1
                properties:
                  jsonSpec:
                    description: The request body as JSON text, which SigNoz alone judges.
                    minLength: 1
                    type: string
                  spec:
                    description: "The typed form. Nothing in it is pruned: a mistake is refused by the webhook and never sent."
                    properties:
                      alert:
                        description: The rule's name, which identifies it in SigNoz.
                        type: string
                      alertType:
                        description: "The signal that the rule watches. Known values: `METRIC_BASED_ALERT`, `LOGS_BASED_ALERT`, `TRACES_BASED_ALERT`, `EXCEPTIONS_BASED_ALERT`, `AI_TRACES_BASED_ALERT`."
                        type: string
                      annotations:
                        additionalProperties:
                          type: string
                        description: Text for notifications; values are Go templates.
                        nullable: true
                        type: object
                      condition:
                        properties:
                          absentFor:
                            description: Minutes without data before that.
                            format: int64
                            type: integer
                          alertOnAbsent:
                            description: Also fires when the query returns no data.
                            type: boolean
                          algorithm:
                            description: For anomaly rules.
                            type: string
                          compositeQuery:
                            properties:
                              panelType:
                                description: "Known values: `graph`, `value`, `table`."
                                type: string
                              queries:
                                items:
                                  properties:
                                    spec:
                                      properties:
                                        aggregations:
                                          items:
                                            nullable: true
                                            properties:
                                              alias:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              comparisonSpaceAggregationParam:
                                                nullable: true
                                                properties:
                                                  operator:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  threshold:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              expression:
                                                description: For logs and traces, such as `p99(duration_nano)`.
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              metricName:
                                                description: For metrics, as are the fields that aggregate and reduce.
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              reduceTo:
                                                description: "Known values: `last`, `sum`, `avg`, `median`, `min`, `max`, `count`."
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              spaceAggregation:
                                                description: "Known values: `sum`, `avg`, `min`, `max`, `count`, `p50`, `p75`, `p90`, `p95`, `p99`."
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              temporality:
                                                description: "Known values: `cumulative`, `delta`, `unspecified`."
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              timeAggregation:
                                                description: "Known values: `rate`, `increase`, `latest`, `sum`, `avg`, `min`, `max`, `count`, `count_distinct`."
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        bucketOptions:
                                          description: How a heatmap groups values.
                                          nullable: true
                                          properties:
                                            kind:
                                              description: "Known values: `linear`, `log`."
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            spec:
                                              nullable: true
                                              properties:
                                                maxValue:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                numBuckets:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                scale:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        cursor:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        disabled:
                                          description: Hides the result. Formulas can still use it.
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        expression:
                                          description: Combines other queries by name, such as `A / B`, or `A => B` for traces.
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        filter:
                                          description: Selects data, such as `service.name = 'cart'`.
                                          nullable: true
                                          properties:
                                            expression:
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        functions:
                                          description: Applied to each series, in order.
                                          items:
                                            nullable: true
                                            properties:
                                              args:
                                                items:
                                                  nullable: true
                                                  properties:
                                                    name:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    value:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              name:
                                                description: "Known values: `absolute`, `anomaly`, `clampMax`, `clampMin`, `cumulativeSum`, `cutOffMax`, `cutOffMin`, `ewma3`, `ewma5`, `ewma7`, `fillZero`, `log10`, `log2`, `median3`, `median5`, `median7`, `runningDiff`, `timeShift`."
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        groupBy:
                                          items:
                                            nullable: true
                                            properties:
                                              description:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              fieldContext:
                                                description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              fieldDataType:
                                                description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              name:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              signal:
                                                description: "Known values: `metrics`, `logs`, `traces`."
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              unit:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        having:
                                          description: Filters the aggregated result.
                                          nullable: true
                                          properties:
                                            expression:
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        legend:
                                          description: Names each series; `{{label}}` stands for a label's value.
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        limit:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        limitBy:
                                          nullable: true
                                          properties:
                                            keys:
                                              items:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            value:
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        name:
                                          description: What formulas and rules call this query, such as `A`.
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        offset:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        order:
                                          items:
                                            nullable: true
                                            properties:
                                              direction:
                                                description: "Known values: `asc`, `desc`."
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              key:
                                                nullable: true
                                                properties:
                                                  description:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  fieldContext:
                                                    description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  fieldDataType:
                                                    description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  name:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  signal:
                                                    description: "Known values: `metrics`, `logs`, `traces`."
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  unit:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                x-kubernetes-preserve-unknown-fields: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        query:
                                          description: The PromQL or ClickHouse SQL.
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        returnSpansFrom:
                                          description: The query whose spans are returned.
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        secondaryAggregations:
                                          description: Aggregations over the result of the first ones.
                                          items:
                                            nullable: true
                                            properties:
                                              alias:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              expression:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              groupBy:
                                                items:
                                                  nullable: true
                                                  properties:
                                                    description:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    fieldContext:
                                                      description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    fieldDataType:
                                                      description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    name:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    signal:
                                                      description: "Known values: `metrics`, `logs`, `traces`."
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    unit:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              limit:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              limitBy:
                                                nullable: true
                                                properties:
                                                  keys:
                                                    items:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                  value:
                                                    nullable: true
                                                    x-kubernetes-preserve-unknown-fields: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              order:
                                                items:
                                                  nullable: true
                                                  properties:
                                                    direction:
                                                      description: "Known values: `asc`, `desc`."
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    key:
                                                      nullable: true
                                                      properties:
                                                        description:
                                                          nullable: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        fieldContext:
                                                          description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                          nullable: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        fieldDataType:
                                                          description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                          nullable: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        name:
                                                          nullable: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        signal:
                                                          description: "Known values: `metrics`, `logs`, `traces`."
                                                          nullable: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                        unit:
                                                          nullable: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              stepInterval:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        selectFields:
                                          description: The columns of a list of logs or spans.
                                          items:
                                            nullable: true
                                            properties:
                                              description:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              fieldContext:
                                                description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              fieldDataType:
                                                description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              name:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              signal:
                                                description: "Known values: `metrics`, `logs`, `traces`."
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              unit:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        signal:
                                          description: "Known values: `metrics`, `logs`, `traces`."
                                          type: string
                                        source:
                                          description: "Reads a special store of the signal. Known values: `meter`, `audit`."
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        stats:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        step:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        stepInterval:
                                          description: "The width of a bucket: seconds, or a duration."
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    type:
                                      description: "Known values: `builder_query`, `builder_ai_query`, `builder_formula`, `builder_trace_operator`, `promql`, `clickhouse_sql`."
                                      type: string
                                  required:
                                  - type
                                  - spec
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  x-kubernetes-validations:
                                  - message: type builder_query needs spec.signal
                                    rule: self.type != 'builder_query' || (has(self.spec) && has(self.spec.signal))
                                maxItems: 100
                                type: array
                              queryType:
                                description: "Known values: `builder`, `promql`, `clickhouse_sql`."
                                type: string
                              unit:
                                description: The unit of the result, from which `targetUnit` is converted.
                                type: string
                            required:
                            - queryType
                            - queries
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          matchType:
                            description: "Schema `v1` only. Known values: `at_least_once`, `1`, `all_the_times`, `2`, `on_average`, `3`, `avg`, `in_total`, `4`, `sum`, `last`, `5`."
                            type: string
                          op:
                            description: "Schema `v1` only. Known values: `above`, `1`, `>`, `below`, `2`, `<`, `equal`, `3`, `eq`, `=`, `not_equal`, `4`, `not_eq`, `!=`, `above_or_equal`, `5`, `above_or_eq`, `>=`, `below_or_equal`, `6`, `below_or_eq`, `<=`, `outside_bounds`, `7`."
                            type: string
                          requireMinPoints:
                            type: boolean
                          requiredNumPoints:
                            format: int64
                            type: integer
                          seasonality:
                            description: "For anomaly rules. Known values: `hourly`, `daily`, `weekly`."
                            type: string
                          selectedQueryName:
                            description: The query that is compared with the thresholds.
                            type: string
                          target:
                            description: Schema `v1` only.
                            nullable: true
                            type: number
                          targetUnit:
                            description: Schema `v1` only.
                            type: string
                          thresholds:
                            nullable: true
                            properties:
                              kind:
                                description: "Known values: `basic`."
                                type: string
                              spec:
                                items:
                                  properties:
                                    channels:
                                      description: Display names of channels. Needed without `usePolicy`.
                                      items:
                                        type: string
                                      nullable: true
                                      type: array
                                    matchType:
                                      description: "Which points of the window must cross the target. Known values: `at_least_once`, `1`, `all_the_times`, `2`, `on_average`, `3`, `avg`, `in_total`, `4`, `sum`, `last`, `5`."
                                      type: string
                                    name:
                                      description: The severity, such as `critical`.
                                      type: string
                                    op:
                                      description: "Known values: `above`, `1`, `>`, `below`, `2`, `<`, `equal`, `3`, `eq`, `=`, `not_equal`, `4`, `not_eq`, `!=`, `above_or_equal`, `5`, `above_or_eq`, `>=`, `below_or_equal`, `6`, `below_or_eq`, `<=`, `outside_bounds`, `7`."
                                      type: string
                                    recoveryTarget:
                                      description: The value at which the alert resolves.
                                      nullable: true
                                      type: number
                                    target:
                                      type: number
                                    targetUnit:
                                      type: string
                                  required:
                                  - name
                                  - op
                                  - target
                                  - matchType
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                type: array
                            required:
                            - kind
                            - spec
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                        - compositeQuery
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      description:
                        type: string
                      disabled:
                        type: boolean
                      evalWindow:
                        description: Schema `v1` only. Defaults to `5m`.
                        pattern: ^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))*)$
                        type: string
                      evaluation:
                        description: When the rule runs, and over what window.
                        nullable: true
                        properties:
                          kind:
                            description: "Known values: `rolling`, `cumulative`."
                            type: string
                          spec:
                            properties:
                              evalWindow:
                                description: How far back each run looks.
                                pattern: ^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))*)$
                                type: string
                              frequency:
                                description: The time between runs.
                                pattern: ^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))*)$
                                type: string
                              schedule:
                                description: When the window starts afresh.
                                nullable: true
                                properties:
                                  day:
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                  hour:
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                  minute:
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                  type:
                                    description: "Known values: `hourly`, `daily`, `weekly`, `monthly`."
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                  weekday:
                                    description: 0 is Sunday.
                                    nullable: true
                                    x-kubernetes-preserve-unknown-fields: true
                                x-kubernetes-preserve-unknown-fields: true
                              timezone:
                                type: string
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                        - kind
                        - spec
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-validations:
                        - message: kind rolling needs spec.frequency, spec.evalWindow
                          rule: >-
                            self.kind != 'rolling' || (has(self.spec) && has(self.spec.frequency) &&
                            has(self.spec.evalWindow))
                        - message: kind cumulative needs spec.frequency, spec.timezone
                          rule: >-
                            self.kind != 'cumulative' || (has(self.spec) && has(self.spec.frequency) &&
                            has(self.spec.timezone))
                      frequency:
                        description: Schema `v1` only. Defaults to `1m`.
                        pattern: ^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))*)$
                        type: string
                      labels:
                        additionalProperties:
                          type: string
                        description: Added to each alert. Route policies match on them.
                        nullable: true
                        type: object
                      notificationSettings:
                        nullable: true
                        properties:
                          groupBy:
                            description: Alerts that agree on these labels are sent together.
                            items:
                              type: string
                            nullable: true
                            type: array
                          newGroupEvalDelay:
                            description: How long a series that has just appeared is spared.
                            pattern: ^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))*)$
                            type: string
                          renotify:
                            description: Repeats a notification while the alert lasts.
                            nullable: true
                            properties:
                              alertStates:
                                items:
                                  description: "Known values: `firing`, `nodata`."
                                  type: string
                                nullable: true
                                type: array
                              enabled:
                                type: boolean
                              interval:
                                pattern: ^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h))*)$
                                type: string
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          usePolicy:
                            description: Routes by route policies, not by the thresholds' channels.
                            type: boolean
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      preferredChannels:
                        description: Schema `v1` only.
                        items:
                          type: string
                        nullable: true
                        type: array
                      ruleType:
                        description: "Known values: `threshold_rule`, `promql_rule`, `anomaly_rule`."
                        type: string
                      schemaVersion:
                        description: "If left out: `v2alpha1` with thresholds, otherwise `v1`. Known values: `v2alpha1`, `v1`."
                        type: string
                      source:
                        description: The address that notifications link to.
                        type: string
                      version:
                        description: "The version of the query format. Known values: `v5`. Defaults to `v5`."
                        type: string
                    required:
                    - alert
                    - condition
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              providerConfigRef:
                description: >-
                  The ProviderConfig in this namespace, or the ClusterProviderConfig, that
                  reaches the backend.
                properties:
                  kind:
                    default: ProviderConfig
                    description: Its kind.
                    enum:
                    - ProviderConfig
                    - ClusterProviderConfig
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              valuesFrom:
                description: >-
                  Values written into the template, in either form, before it is sent. Those from
                  Secrets never show in status, events, logs or diffs.
                items:
                  properties:
                    path:
                      description: Where the value goes, such as `config.spec.url`; or a JSON pointer.
                      maxLength: 1024
                      minLength: 1
                      type: string
                    valueFrom:
                      description: Exactly one source.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        configMapKeyRef:
                          description: A key of a ConfigMap in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                        secretKeyRef:
                          description: A key of a Secret in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                      type: object
                  required:
                  - path
                  - valueFrom
                  type: object
                maxItems: 64
                minItems: 1
                type: array
              workloadRef:
                description: >-
                  The workload that this is about. While it is gone the resource is `Stale`, and
                  after `grace` its alerts are paused. Nothing is deleted.
                properties:
                  grace:
                    description: >-
                      How long it may be gone before the alerts are paused, such as `168h`. By
                      default `24h`.
                    maxLength: 64
                    pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                    type: string
                  kind:
                    description: Its kind.
                    enum:
                    - Deployment
                    - StatefulSet
                    - DaemonSet
                    - CronJob
                    - Job
                    - Service
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$
                    type: string
                  namespace:
                    description: Its namespace. By default this resource's.
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                    type: string
                required:
                - kind
                - name
                type: object
            required:
            - objectTemplate
            - providerConfigRef
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              missingWorkload:
                description: Set while the workload in `spec.workloadRef` is gone.
                properties:
                  name:
                    description: Its kind, namespace and name.
                    type: string
                  paused:
                    description: Whether the alerts have been paused for it.
                    type: boolean
                  since:
                    description: When it was first found gone.
                    format: date-time
                    type: string
                type: object
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              observedHash:
                description: A hash of what the template means, whatever its form or layout.
                type: string
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              signozResource:
                description: The object in SigNoz, once it is created or adopted.
                properties:
                  id:
                    description: The id that SigNoz gave it.
                    type: string
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: savedviews.resources.signoz.io
spec:
  group: resources.signoz.io
  names:
    categories:
    - bowline
    kind: SavedView
    listKind: SavedViewList
    plural: savedviews
    singular: savedview
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.signozResource.id
      name: ID
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A saved view of one of SigNoz's explorers.
        properties:
          spec:
            description: The saved view to keep in SigNoz.
            properties:
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              objectTemplate:
                description: "What is sent to SigNoz: exactly one of `spec` and `jsonSpec`."
                maxProperties: 1
                minProperties: 1
                properties:
                  jsonSpec:
                    description: The request body as JSON text, which SigNoz alone judges.
                    minLength: 1
                    type: string
                  spec:
                    description: "The typed form. Nothing in it is pruned: a mistake is refused by the webhook and never sent."
                    properties:
                      generateName:
                        description: Accepted so that exports apply as they are. Has no effect.
                        type: boolean
                      name:
                        description: >-
                          Identifies the view in SigNoz and cannot change. A DNS label; the resource's
                          name if left out.
                        type: string
                      schemaVersion:
                        description: "The version of this format: `v2` if left out. Known values: `v2`."
                        type: string
                      source:
                        description: "The explorer that lists it. Known values: `logs`, `traces`, `metrics`, `meter`, `ai_observability`."
                        type: string
                      spec:
                        properties:
                          display:
                            nullable: true
                            properties:
                              color:
                                type: string
                              fontSize:
                                type: string
                              format:
                                type: string
                              maxLines:
                                format: int64
                                type: integer
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          displayName:
                            description: The title.
                            type: string
                          panelType:
                            description: "Known values: `list`, `trace`, `graph`, `table`, `value`."
                            type: string
                          queries:
                            items:
                              properties:
                                spec:
                                  properties:
                                    aggregations:
                                      items:
                                        nullable: true
                                        properties:
                                          alias:
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          comparisonSpaceAggregationParam:
                                            nullable: true
                                            properties:
                                              operator:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              threshold:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          expression:
                                            description: For logs and traces, such as `p99(duration_nano)`.
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          metricName:
                                            description: For metrics, as are the fields that aggregate and reduce.
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          reduceTo:
                                            description: "Known values: `last`, `sum`, `avg`, `median`, `min`, `max`, `count`."
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          spaceAggregation:
                                            description: "Known values: `sum`, `avg`, `min`, `max`, `count`, `p50`, `p75`, `p90`, `p95`, `p99`."
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          temporality:
                                            description: "Known values: `cumulative`, `delta`, `unspecified`."
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          timeAggregation:
                                            description: "Known values: `rate`, `increase`, `latest`, `sum`, `avg`, `min`, `max`, `count`, `count_distinct`."
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                        x-kubernetes-preserve-unknown-fields: true
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    bucketOptions:
                                      description: How a heatmap groups values.
                                      nullable: true
                                      properties:
                                        kind:
                                          description: "Known values: `linear`, `log`."
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        spec:
                                          nullable: true
                                          properties:
                                            maxValue:
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            numBuckets:
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            scale:
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                          x-kubernetes-preserve-unknown-fields: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    cursor:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    disabled:
                                      description: Hides the result. Formulas can still use it.
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    expression:
                                      description: Combines other queries by name, such as `A / B`, or `A => B` for traces.
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    filter:
                                      description: Selects data, such as `service.name = 'cart'`.
                                      nullable: true
                                      properties:
                                        expression:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    functions:
                                      description: Applied to each series, in order.
                                      items:
                                        nullable: true
                                        properties:
                                          args:
                                            items:
                                              nullable: true
                                              properties:
                                                name:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                value:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          name:
                                            description: "Known values: `absolute`, `anomaly`, `clampMax`, `clampMin`, `cumulativeSum`, `cutOffMax`, `cutOffMin`, `ewma3`, `ewma5`, `ewma7`, `fillZero`, `log10`, `log2`, `median3`, `median5`, `median7`, `runningDiff`, `timeShift`."
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                        x-kubernetes-preserve-unknown-fields: true
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    groupBy:
                                      items:
                                        nullable: true
                                        properties:
                                          description:
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          fieldContext:
                                            description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          fieldDataType:
                                            description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          name:
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          signal:
                                            description: "Known values: `metrics`, `logs`, `traces`."
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          unit:
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                        x-kubernetes-preserve-unknown-fields: true
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    having:
                                      description: Filters the aggregated result.
                                      nullable: true
                                      properties:
                                        expression:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    legend:
                                      description: Names each series; `{{label}}` stands for a label's value.
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    limit:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    limitBy:
                                      nullable: true
                                      properties:
                                        keys:
                                          items:
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                        value:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    name:
                                      description: What formulas and rules call this query, such as `A`.
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    offset:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    order:
                                      items:
                                        nullable: true
                                        properties:
                                          direction:
                                            description: "Known values: `asc`, `desc`."
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          key:
                                            nullable: true
                                            properties:
                                              description:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              fieldContext:
                                                description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              fieldDataType:
                                                description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              name:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              signal:
                                                description: "Known values: `metrics`, `logs`, `traces`."
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              unit:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                            x-kubernetes-preserve-unknown-fields: true
                                        x-kubernetes-preserve-unknown-fields: true
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    query:
                                      description: The PromQL or ClickHouse SQL.
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    returnSpansFrom:
                                      description: The query whose spans are returned.
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    secondaryAggregations:
                                      description: Aggregations over the result of the first ones.
                                      items:
                                        nullable: true
                                        properties:
                                          alias:
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          expression:
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          groupBy:
                                            items:
                                              nullable: true
                                              properties:
                                                description:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                fieldContext:
                                                  description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                fieldDataType:
                                                  description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                name:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                signal:
                                                  description: "Known values: `metrics`, `logs`, `traces`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                unit:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          limit:
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          limitBy:
                                            nullable: true
                                            properties:
                                              keys:
                                                items:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                              value:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          order:
                                            items:
                                              nullable: true
                                              properties:
                                                direction:
                                                  description: "Known values: `asc`, `desc`."
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                key:
                                                  nullable: true
                                                  properties:
                                                    description:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    fieldContext:
                                                      description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    fieldDataType:
                                                      description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    name:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    signal:
                                                      description: "Known values: `metrics`, `logs`, `traces`."
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                    unit:
                                                      nullable: true
                                                      x-kubernetes-preserve-unknown-fields: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                              x-kubernetes-preserve-unknown-fields: true
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          stepInterval:
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                        x-kubernetes-preserve-unknown-fields: true
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    selectFields:
                                      description: The columns of a list of logs or spans.
                                      items:
                                        nullable: true
                                        properties:
                                          description:
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          fieldContext:
                                            description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          fieldDataType:
                                            description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          name:
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          signal:
                                            description: "Known values: `metrics`, `logs`, `traces`."
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                          unit:
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                        x-kubernetes-preserve-unknown-fields: true
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    signal:
                                      description: "Known values: `metrics`, `logs`, `traces`."
                                      type: string
                                    source:
                                      description: "Reads a special store of the signal. Known values: `meter`, `audit`."
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    stats:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    step:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                    stepInterval:
                                      description: "The width of a bucket: seconds, or a duration."
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                type:
                                  description: "Known values: `builder_query`, `builder_ai_query`, `builder_formula`, `builder_trace_operator`, `promql`, `clickhouse_sql`."
                                  type: string
                              required:
                              - type
                              - spec
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              x-kubernetes-validations:
                              - message: type builder_query needs spec.signal
                                rule: self.type != 'builder_query' || (has(self.spec) && has(self.spec.signal))
                            maxItems: 100
                            type: array
                          requestType:
                            description: "The form of the result: series over time, single numbers, rows or traces. Known values: `time_series`, `scalar`, `raw`, `raw_stream`, `trace`, `distribution`, `heatmap`."
                            type: string
                          selectedFields:
                            description: The columns.
                            items:
                              properties:
                                description:
                                  type: string
                                fieldContext:
                                  description: "Known values: `resource`, `attribute`, `tag`, `point`, `span`, `spanfield`, `log`, `logfield`, `trace`, `tracefield`, `metric`, `body`, `scope`, `event`."
                                  type: string
                                fieldDataType:
                                  description: "Known values: `string`, `str`, `bool`, `int64`, `number`, `float64`, `float32`, `float`, `double`, `decimal`, `int`, `int8`, `int16`, `int32`, `uint`, `uint8`, `uint16`, `uint32`, `uint64`, `[]string`, `string[]`, `[]bool`, `bool[]`, `[]int64`, `int64[]`, `[]float64`, `float64[]`, `[]number`, `number[]`, `[]json`, `json[]`, `[]dynamic`, `dynamic[]`."
                                  type: string
                                name:
                                  type: string
                                signal:
                                  description: "Known values: `metrics`, `logs`, `traces`."
                                  type: string
                                unit:
                                  type: string
                              required:
                              - name
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            nullable: true
                            type: array
                        required:
                        - displayName
                        - panelType
                        - requestType
                        - queries
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    required:
                    - source
                    - spec
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              providerConfigRef:
                description: >-
                  The ProviderConfig in this namespace, or the ClusterProviderConfig, that
                  reaches the backend.
                properties:
                  kind:
                    default: ProviderConfig
                    description: Its kind.
                    enum:
                    - ProviderConfig
                    - ClusterProviderConfig
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              valuesFrom:
                description: >-
                  Values written into the template, in either form, before it is sent. Those from
                  Secrets never show in status, events, logs or diffs.
                items:
                  properties:
                    path:
                      description: Where the value goes, such as `config.spec.url`; or a JSON pointer.
                      maxLength: 1024
                      minLength: 1
                      type: string
                    valueFrom:
                      description: Exactly one source.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        configMapKeyRef:
                          description: A key of a ConfigMap in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                        secretKeyRef:
                          description: A key of a Secret in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                      type: object
                  required:
                  - path
                  - valueFrom
                  type: object
                maxItems: 64
                minItems: 1
                type: array
            required:
            - objectTemplate
            - providerConfigRef
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              observedHash:
                description: A hash of what the template means, whatever its form or layout.
                type: string
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              signozResource:
                description: The object in SigNoz, once it is created or adopted.
                properties:
                  id:
                    description: The id that SigNoz gave it.
                    type: string
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: serviceaccounts.resources.signoz.io
spec:
  group: resources.signoz.io
  names:
    categories:
    - bowline
    kind: ServiceAccount
    listKind: ServiceAccountList
    plural: serviceaccounts
    singular: serviceaccount
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.signozResource.id
      name: ID
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: An account for a program that calls SigNoz. Its keys are made in SigNoz.
        properties:
          spec:
            description: The service account to keep in SigNoz.
            properties:
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              objectTemplate:
                description: "What is sent to SigNoz: exactly one of `spec` and `jsonSpec`."
                maxProperties: 1
                minProperties: 1
                properties:
                  jsonSpec:
                    description: The request body as JSON text, which SigNoz alone judges.
                    minLength: 1
                    type: string
                  spec:
                    description: "The typed form. Nothing in it is pruned: a mistake is refused by the webhook and never sent."
                    properties:
                      name:
                        description: "Identifies the account: lower-case letters, digits and `-`."
                        maxLength: 50
                        type: string
                    required:
                    - name
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              providerConfigRef:
                description: >-
                  The ProviderConfig in this namespace, or the ClusterProviderConfig, that
                  reaches the backend.
                properties:
                  kind:
                    default: ProviderConfig
                    description: Its kind.
                    enum:
                    - ProviderConfig
                    - ClusterProviderConfig
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              roles:
                description: >-
                  The names of exactly the roles to hold, such as `signoz-viewer`. An empty list
                  takes all away. If left out, roles are not touched.
                items:
                  maxLength: 50
                  minLength: 1
                  type: string
                maxItems: 100
                type: array
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              valuesFrom:
                description: >-
                  Values written into the template, in either form, before it is sent. Those from
                  Secrets never show in status, events, logs or diffs.
                items:
                  properties:
                    path:
                      description: Where the value goes, such as `config.spec.url`; or a JSON pointer.
                      maxLength: 1024
                      minLength: 1
                      type: string
                    valueFrom:
                      description: Exactly one source.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        configMapKeyRef:
                          description: A key of a ConfigMap in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                        secretKeyRef:
                          description: A key of a Secret in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                      type: object
                  required:
                  - path
                  - valueFrom
                  type: object
                maxItems: 64
                minItems: 1
                type: array
            required:
            - objectTemplate
            - providerConfigRef
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              observedHash:
                description: A hash of what the template means, whatever its form or layout.
                type: string
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              signozResource:
                description: The object in SigNoz, once it is created or adopted.
                properties:
                  id:
                    description: The id that SigNoz gave it.
                    type: string
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: tenantpolicies.fleetmanagement.grafana.com
spec:
  group: fleetmanagement.grafana.com
  names:
    categories:
    - bowline
    kind: TenantPolicy
    listKind: TenantPolicyList
    plural: tenantpolicies
    shortNames:
    - fmtp
    singular: tenantpolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.boundSubjectCount
      name: Subjects
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: >-
          Confines what some users, groups and service accounts write to their own
          collectors.
        properties:
          spec:
            description: Who is confined, where, and to which collectors.
            properties:
              namespaceSelector:
                description: The namespaces in which the policy holds, by their labels. Without it, all.
                properties:
                  matchExpressions:
                    description: Further requirements, all of which must hold.
                    items:
                      properties:
                        key:
                          description: The label.
                          type: string
                        operator:
                          description: "`In`, `NotIn`, `Exists` or `DoesNotExist`."
                          type: string
                        values:
                          description: The values for `In` and `NotIn`.
                          items:
                            type: string
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: Labels that must have these values.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              requiredMatchers:
                description: Whatever a subject writes must carry at least one of these matchers.
                items:
                  maxLength: 200
                  minLength: 1
                  type: string
                  x-kubernetes-validations:
                  - message: contains '=='; use '=' to test for equality
                    rule: "!self.contains('==') || self.contains('\"')"
                  - message: must be a key, one of =, !=, =~ and !~, and a value, such as team=a
                    rule: self.trim().matches('(?s)^([^=!~]+|[^"]*".*"[^=!~]*)(=|!=|!~).')
                maxItems: 100
                minItems: 1
                type: array
              subjects:
                description: The writers that the policy binds, as in a RoleBinding.
                items:
                  properties:
                    apiGroup:
                      description: Ignored.
                      type: string
                    kind:
                      description: "`User`, `Group` or `ServiceAccount`."
                      type: string
                    name:
                      description: Its name.
                      type: string
                    namespace:
                      description: A ServiceAccount's namespace.
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                minItems: 1
                type: array
            required:
            - subjects
            - requiredMatchers
            type: object
          status:
            description: What the operator last saw.
            properties:
              boundSubjectCount:
                description: How many subjects the policy names.
                format: int32
                type: integer
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,ServerSideApply=true
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: users.resources.signoz.io
spec:
  group: resources.signoz.io
  names:
    categories:
    - bowline
    kind: User
    listKind: UserList
    plural: users
    singular: user
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.signozResource.id
      name: ID
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: A person who may sign in to SigNoz.
        properties:
          spec:
            description: The user to keep in SigNoz.
            properties:
              interval:
                description: >-
                  How often drift is looked for and undone. Defaults to the operator's setting
                  (10m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              objectTemplate:
                description: "What is sent to SigNoz: exactly one of `spec` and `jsonSpec`."
                maxProperties: 1
                minProperties: 1
                properties:
                  jsonSpec:
                    description: The request body as JSON text, which SigNoz alone judges.
                    minLength: 1
                    type: string
                  spec:
                    description: "The typed form. Nothing in it is pruned: a mistake is refused by the webhook and never sent."
                    properties:
                      displayName:
                        type: string
                      email:
                        description: Identifies the user in SigNoz and cannot change.
                        type: string
                      frontendBaseUrl:
                        description: SigNoz's public address. If set, a new user is sent an invitation.
                        type: string
                      userRoles:
                        description: Ids of roles given once, at creation. Prefer `spec.roles`.
                        items:
                          properties:
                            id:
                              type: string
                          required:
                          - id
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        nullable: true
                        type: array
                    required:
                    - email
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              providerConfigRef:
                description: >-
                  The ProviderConfig in this namespace, or the ClusterProviderConfig, that
                  reaches the backend.
                properties:
                  kind:
                    default: ProviderConfig
                    description: Its kind.
                    enum:
                    - ProviderConfig
                    - ClusterProviderConfig
                    type: string
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              reclaimPolicy:
                default: Delete
                description: "What deleting this resource does to the remote object: `Delete` removes it, `Orphan` leaves it."
                enum:
                - Delete
                - Orphan
                type: string
              retryInterval:
                description: >-
                  The wait after a failure that may heal. Defaults to `interval` if that is set,
                  else to the operator's setting (1m).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              roles:
                description: >-
                  The names of exactly the roles to hold, such as `signoz-viewer`. An empty list
                  takes all away. If left out, roles are not touched.
                items:
                  maxLength: 50
                  minLength: 1
                  type: string
                maxItems: 100
                type: array
              suspend:
                description: >-
                  While true, the remote object is not changed, and deleting this resource leaves
                  it in place.
                type: boolean
              timeout:
                description: The limit for one reconcile. Defaults to the operator's setting (30s).
                maxLength: 64
                pattern: ^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$
                type: string
              valuesFrom:
                description: >-
                  Values written into the template, in either form, before it is sent. Those from
                  Secrets never show in status, events, logs or diffs.
                items:
                  properties:
                    path:
                      description: Where the value goes, such as `config.spec.url`; or a JSON pointer.
                      maxLength: 1024
                      minLength: 1
                      type: string
                    valueFrom:
                      description: Exactly one source.
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        configMapKeyRef:
                          description: A key of a ConfigMap in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                        secretKeyRef:
                          description: A key of a Secret in this namespace.
                          properties:
                            key:
                              description: The key.
                              maxLength: 253
                              minLength: 1
                              type: string
                            name:
                              description: The object's name.
                              maxLength: 253
                              minLength: 1
                              type: string
                            optional:
                              description: "Has no effect: nothing is sent until the key exists."
                              type: boolean
                          required:
                          - name
                          - key
                          type: object
                      type: object
                  required:
                  - path
                  - valueFrom
                  type: object
                maxItems: 64
                minItems: 1
                type: array
            required:
            - objectTemplate
            - providerConfigRef
            type: object
          status:
            default:
              observedGeneration: -1
            description: What the operator last saw.
            properties:
              conditions:
                description: The resource's state. `Ready` sums it up.
                items:
                  properties:
                    lastTransitionTime:
                      description: When `status` last changed.
                      format: date-time
                      type: string
                    message:
                      description: The cause and what to do about it.
                      type: string
                    observedGeneration:
                      description: The generation judged.
                      format: int64
                      type: integer
                    reason:
                      description: The cause, in one word.
                      type: string
                    status:
                      description: Whether it holds.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: The aspect described.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              lastForceSync:
                description: The last value of the `force-sync` annotation that was acted on.
                type: string
              observedGeneration:
                description: The generation that this status describes; -1 before the first reconcile.
                format: int64
                type: integer
              observedHash:
                description: A hash of what the template means, whatever its form or layout.
                type: string
              reconciledAt:
                description: >-
                  When this status last changed. A check that finds nothing to do does not move
                  it.
                format: date-time
                type: string
              remote:
                description: Where the remote object is, and what was last written to it.
                properties:
                  asked:
                    description: The id that the spec asked for.
                    type: string
                  basis:
                    description: The fingerprint of all that rendering depended on.
                    type: string
                  connection:
                    description: "The connection that led there: `default`, `<namespace>/<name>`, or `/<name>` for a cluster-scoped one."
                    type: string
                  endpoint:
                    description: The server that has the object.
                    type: string
                  hold:
                    description: "`Created` or `Adopted` if this resource holds the object; else `Displaced` or `Watching`."
                    type: string
                  id:
                    description: The object's id in the backend.
                    type: string
                  identity:
                    description: The name by which the backend knows the object.
                    type: string
                  incarnation:
                    description: Tells the object from a later one with the same id.
                    type: string
                  install:
                    description: The install of Bowline that wrote this.
                    type: string
                  mark:
                    description: The ownership mark on the object.
                    type: string
                  observed:
                    description: The fingerprint of what the backend then returned.
                    type: string
                  organisation:
                    description: The organisation that has the object, where a server has several.
                    type: string
                  rendered:
                    description: The fingerprint of what was last sent.
                    type: string
                  revision:
                    description: The backend's version of the object.
                    type: string
                  verified:
                    description: Whether the object was compared with the spec when it was last read.
                    type: boolean
                type: object
              signozResource:
                description: The object in SigNoz, once it is created or adopted.
                properties:
                  id:
                    description: The id that SigNoz gave it.
                    type: string
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
