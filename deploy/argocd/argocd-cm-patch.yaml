# Written by `cargo xtask generate`. Do not edit.
data:
  resource.customizations.health.bowline.dev_ClusterConnection: &health |
    -- Argo CD's health of any Bowline resource.
    local status = obj.status or {}
    local conditions = {}
    for _, condition in ipairs(status.conditions or {}) do
      conditions[condition.type] = condition
    end

    local ready = conditions["Ready"]
    local generation = obj.metadata.generation or 0
    if ready == nil or (status.observedGeneration or generation) < generation then
      return { status = "Progressing", message = "Waiting for Bowline to see this generation" }
    end

    local health = "Progressing"
    if conditions["Suspended"] ~= nil and conditions["Suspended"].status == "True" then
      health = "Suspended"
    elseif ready.status == "True" then
      health = "Healthy"
    elseif ready.status == "False" then
      health = "Degraded"
    end
    return { status = health, message = (ready.reason or "") .. ": " .. (ready.message or "") }
  resource.customizations.health.bowline.dev_ClusterMonitoringSource: *health
  resource.customizations.health.bowline.dev_Connection: *health
  resource.customizations.health.bowline.dev_MonitoringSource: *health
  resource.customizations.health.fleetmanagement.grafana.com_Collector: *health
  resource.customizations.health.fleetmanagement.grafana.com_CollectorDiscovery: *health
  resource.customizations.health.fleetmanagement.grafana.com_ExternalAttributeSync: *health
  resource.customizations.health.fleetmanagement.grafana.com_Pipeline: *health
  resource.customizations.health.fleetmanagement.grafana.com_PipelineDiscovery: *health
  resource.customizations.health.fleetmanagement.grafana.com_RemoteAttributePolicy: *health
  resource.customizations.health.fleetmanagement.grafana.com_TenantPolicy: *health
  resource.customizations.health.monitoring.grafana-operator.io_GrafanaAlertRule: *health
  resource.customizations.health.monitoring.grafana-operator.io_GrafanaClusterNotificationRoute: *health
  resource.customizations.health.monitoring.grafana-operator.io_GrafanaContactPoint: *health
  resource.customizations.health.monitoring.grafana-operator.io_GrafanaDashboard: *health
  resource.customizations.health.monitoring.grafana-operator.io_GrafanaMuteTiming: *health
  resource.customizations.health.monitoring.grafana-operator.io_GrafanaNotificationRoute: *health
  resource.customizations.health.monitoring.grafana-operator.io_GrafanaNotificationTemplate: *health
  resource.customizations.health.monitoring.grafana-operator.io_GrafanaSLO: *health
  resource.customizations.health.monitoring.grafana-operator.io_GrafanaSilence: *health
  resource.customizations.health.resources.signoz.io_AuthDomain: *health
  resource.customizations.health.resources.signoz.io_ClusterProviderConfig: *health
  resource.customizations.health.resources.signoz.io_Dashboard: *health
  resource.customizations.health.resources.signoz.io_NotificationChannel: *health
  resource.customizations.health.resources.signoz.io_PlannedMaintenance: *health
  resource.customizations.health.resources.signoz.io_ProviderConfig: *health
  resource.customizations.health.resources.signoz.io_Role: *health
  resource.customizations.health.resources.signoz.io_RoutePolicy: *health
  resource.customizations.health.resources.signoz.io_Rule: *health
  resource.customizations.health.resources.signoz.io_SavedView: *health
  resource.customizations.health.resources.signoz.io_ServiceAccount: *health
  resource.customizations.health.resources.signoz.io_User: *health
