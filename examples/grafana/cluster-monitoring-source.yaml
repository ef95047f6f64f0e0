# Puts the rules and dashboards of every chart in Grafana, confined to this cluster's series.
apiVersion: bowline.dev/v1alpha1
kind: ClusterMonitoringSource
metadata:
  name: charts
spec:
  prometheusRules:
    scope:
      cluster: ${bowline.cluster}
    overrides:
      - match: {alert: KubePodCrashLooping}
        set: {for: 30m, labels: {severity: warning}}
      - match: {alert: Watchdog}
        drop: true
  dashboards: {}
