# Written by `cargo xtask generate`. Do not edit.
fleet-management:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
grafana:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
signoz:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: ""
      namespace: ""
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
      name: ""
      namespace: ""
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
