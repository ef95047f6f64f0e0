# Written by `cargo xtask generate`. Do not edit.
fleet-management:
- group: bowline.dev
  namespaced: true
  plural: connections
- group: bowline.dev
  namespaced: false
  plural: clusterconnections
- group: fleetmanagement.grafana.com
  namespaced: true
  plural: pipelines
- group: fleetmanagement.grafana.com
  namespaced: true
  plural: pipelinediscoveries
- group: fleetmanagement.grafana.com
  namespaced: false
  plural: tenantpolicies
- group: fleetmanagement.grafana.com
  namespaced: true
  plural: collectors
- group: fleetmanagement.grafana.com
  namespaced: true
  plural: collectordiscoveries
- group: fleetmanagement.grafana.com
  namespaced: true
  plural: remoteattributepolicies
- group: fleetmanagement.grafana.com
  namespaced: true
  plural: externalattributesyncs
grafana:
- group: bowline.dev
  namespaced: true
  plural: connections
- group: bowline.dev
  namespaced: false
  plural: clusterconnections
- group: monitoring.grafana-operator.io
  namespaced: true
  plural: grafanaalertrules
- group: monitoring.grafana-operator.io
  namespaced: true
  plural: grafanadashboards
- group: monitoring.grafana-operator.io
  namespaced: true
  plural: grafanaslos
- group: monitoring.grafana-operator.io
  namespaced: true
  plural: grafananotificationroutes
- group: monitoring.grafana-operator.io
  namespaced: false
  plural: grafanaclusternotificationroutes
- group: monitoring.grafana-operator.io
  namespaced: true
  plural: grafanasilences
- group: monitoring.grafana-operator.io
  namespaced: true
  plural: grafanacontactpoints
- group: monitoring.grafana-operator.io
  namespaced: true
  plural: grafanamutetimings
- group: monitoring.grafana-operator.io
  namespaced: true
  plural: grafananotificationtemplates
- group: bowline.dev
  namespaced: true
  plural: monitoringsources
- group: bowline.dev
  namespaced: false
  plural: clustermonitoringsources
signoz:
- group: resources.signoz.io
  namespaced: true
  plural: providerconfigs
- group: resources.signoz.io
  namespaced: false
  plural: clusterproviderconfigs
- group: resources.signoz.io
  namespaced: true
  plural: dashboards
- group: resources.signoz.io
  namespaced: true
  plural: savedviews
- group: resources.signoz.io
  namespaced: true
  plural: notificationchannels
- group: resources.signoz.io
  namespaced: true
  plural: rules
- group: resources.signoz.io
  namespaced: true
  plural: routepolicies
- group: resources.signoz.io
  namespaced: true
  plural: plannedmaintenances
- group: resources.signoz.io
  namespaced: true
  plural: roles
- group: resources.signoz.io
  namespaced: true
  plural: users
- group: resources.signoz.io
  namespaced: true
  plural: serviceaccounts
- group: resources.signoz.io
  namespaced: true
  plural: authdomains
