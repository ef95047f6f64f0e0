# What most charts ship, and what knows nothing of Bowline: a PrometheusRule and a labelled ConfigMap.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: queue
spec:
  groups:
    - name: queue
      rules:
        - alert: QueueIsBackingUp
          expr: sum(min_over_time(payments_queue_depth[10m])) > 1000
          labels:
            severity: critical
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: overview
  labels:
    grafana_dashboard: "1"
data:
  overview.json: |
    {
      "title": "Payments",
      "schemaVersion": 39,
      "panels": [{
        "type": "timeseries",
        "title": "Requests",
        "gridPos": {"x": 0, "y": 0, "w": 24, "h": 8},
        "datasource": {"uid": "grafanacloud-prom"},
        "targets": [{"refId": "A", "expr": "sum(rate(payments_requests_total[5m]))"}]
      }]
    }
