# What a vendor's chart installs, and the one source that puts it in Grafana.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: queue
spec:
  groups:
    - name: queue
      rules:
        - alert: QueueIsBackingUp
          expr: sum(queue_depth) > 1000
          for: 10m
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: queue
  labels:
    grafana_dashboard: "1"
data:
  queue.json: '{"title": "Queue"}'
---
apiVersion: bowline.dev/v1alpha1
kind: MonitoringSource
metadata:
  name: charts
spec:
  prometheusRules:
    datasourceUid: grafanacloud-prom
    scope:
      cluster: ${bowline.cluster}
    grafanaVersion: "10.4"
    folder: ${bowline.cluster}
  dashboards:
    folder: ${bowline.cluster}
