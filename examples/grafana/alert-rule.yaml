# The short form: one PromQL query and a threshold.
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaAlertRule
metadata:
  name: high-error-rate
spec:
  title: High error rate in ${bowline.cluster}
  folder: payments
  datasourceUid: grafanacloud-prom
  expr: |
    sum(rate(http_requests_total{namespace="${bowline.namespace}", status=~"5.."}[5m]))
    /
    sum(rate(http_requests_total{namespace="${bowline.namespace}"}[5m]))
  threshold: "> 0.05"
  noDataState: OK
  for: 5m
  labels:
    severity: critical
  annotations:
    summary: More than 5% of requests fail
