# Written by `cargo xtask generate`. Do not edit.
nameReference:
- fieldSpecs:
  - group: bowline.dev
    kind: Connection
    path: spec/auth/basic/password/valueFrom/configMapKeyRef/name
  - group: bowline.dev
    kind: Connection
    path: spec/auth/basic/username/valueFrom/configMapKeyRef/name
  - group: bowline.dev
    kind: Connection
    path: spec/auth/header/valueFrom/configMapKeyRef/name
  - group: bowline.dev
    kind: Connection
    path: spec/endpoint/valueFrom/configMapKeyRef/name
  - group: monitoring.grafana-operator.io
    kind: GrafanaContactPoint
    path: spec/integrations/valuesFrom/valueFrom/configMapKeyRef/name
  - group: monitoring.grafana-operator.io
    kind: GrafanaDashboard
    path: spec/configMapRef/name
  - group: resources.signoz.io
    kind: AuthDomain
    path: spec/valuesFrom/valueFrom/configMapKeyRef/name
  - group: resources.signoz.io
    kind: Dashboard
    path: spec/valuesFrom/valueFrom/configMapKeyRef/name
  - group: resources.signoz.io
    kind: NotificationChannel
    path: spec/valuesFrom/valueFrom/configMapKeyRef/name
  - group: resources.signoz.io
    kind: PlannedMaintenance
    path: spec/valuesFrom/valueFrom/configMapKeyRef/name
  - group: resources.signoz.io
    kind: ProviderConfig
    path: spec/auth/header/valueFrom/configMapKeyRef/name
  - group: resources.signoz.io
    kind: ProviderConfig
    path: spec/endpoint/valueFrom/configMapKeyRef/name
  - group: resources.signoz.io
    kind: Role
    path: spec/valuesFrom/valueFrom/configMapKeyRef/name
  - group: resources.signoz.io
    kind: RoutePolicy
    path: spec/valuesFrom/valueFrom/configMapKeyRef/name
  - group: resources.signoz.io
    kind: Rule
    path: spec/valuesFrom/valueFrom/configMapKeyRef/name
  - group: resources.signoz.io
    kind: SavedView
    path: spec/valuesFrom/valueFrom/configMapKeyRef/name
  - group: resources.signoz.io
    kind: ServiceAccount
    path: spec/valuesFrom/valueFrom/configMapKeyRef/name
  - group: resources.signoz.io
    kind: User
    path: spec/valuesFrom/valueFrom/configMapKeyRef/name
  kind: ConfigMap
  version: v1
- fieldSpecs:
  - group: bowline.dev
    kind: Connection
    path: spec/auth/basic/password/valueFrom/secretKeyRef/name
  - group: bowline.dev
    kind: Connection
    path: spec/auth/basic/username/valueFrom/secretKeyRef/name
  - group: bowline.dev
    kind: Connection
    path: spec/auth/header/valueFrom/secretKeyRef/name
  - group: bowline.dev
    kind: Connection
    path: spec/endpoint/valueFrom/secretKeyRef/name
  - group: fleetmanagement.grafana.com
    kind: ExternalAttributeSync
    path: spec/source/secretRef/name
  - group: monitoring.grafana-operator.io
    kind: GrafanaContactPoint
    path: spec/integrations/valuesFrom/valueFrom/secretKeyRef/name
  - group: resources.signoz.io
    kind: AuthDomain
    path: spec/valuesFrom/valueFrom/secretKeyRef/name
  - group: resources.signoz.io
    kind: Dashboard
    path: spec/valuesFrom/valueFrom/secretKeyRef/name
  - group: resources.signoz.io
    kind: NotificationChannel
    path: spec/valuesFrom/valueFrom/secretKeyRef/name
  - group: resources.signoz.io
    kind: PlannedMaintenance
    path: spec/valuesFrom/valueFrom/secretKeyRef/name
  - group: resources.signoz.io
    kind: ProviderConfig
    path: spec/auth/header/valueFrom/secretKeyRef/name
  - group: resources.signoz.io
    kind: ProviderConfig
    path: spec/endpoint/valueFrom/secretKeyRef/name
  - group: resources.signoz.io
    kind: Role
    path: spec/valuesFrom/valueFrom/secretKeyRef/name
  - group: resources.signoz.io
    kind: RoutePolicy
    path: spec/valuesFrom/valueFrom/secretKeyRef/name
  - group: resources.signoz.io
    kind: Rule
    path: spec/valuesFrom/valueFrom/secretKeyRef/name
  - group: resources.signoz.io
    kind: SavedView
    path: spec/valuesFrom/valueFrom/secretKeyRef/name
  - group: resources.signoz.io
    kind: ServiceAccount
    path: spec/valuesFrom/valueFrom/secretKeyRef/name
  - group: resources.signoz.io
    kind: User
    path: spec/valuesFrom/valueFrom/secretKeyRef/name
  kind: Secret
  version: v1
