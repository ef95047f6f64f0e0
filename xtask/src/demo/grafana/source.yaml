# Puts the PrometheusRules and the dashboard ConfigMaps of every chart in Grafana.
apiVersion: bowline.dev/v1alpha1
kind: ClusterMonitoringSource
metadata:
  name: charts
spec:
  prometheusRules:
    datasourceUid: grafanacloud-prom
    scope:
      cluster: ${bowline.cluster}
    # So that `--live` works on the oldest Grafana that Bowline supports.
    grafanaVersion: "10.4"
    folder: ${bowline.namespace} ${bowline.cluster}
  dashboards:
    folder: ${bowline.namespace} ${bowline.cluster}
