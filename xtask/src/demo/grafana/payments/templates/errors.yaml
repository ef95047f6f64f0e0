apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaAlertRule
metadata:
  name: high-error-rate
spec:
  title: High error rate
  folder: payments ${bowline.cluster}
  datasourceUid: grafanacloud-prom
  expr: sum(rate(payments_requests_total{status=~"5.."}[5m])) / sum(rate(payments_requests_total[5m]))
  threshold: "> 0.05"
  for: 5m
  noDataState: OK
  execErrState: OK
  scope:
    cluster: ${bowline.cluster}
