apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaSLO
metadata:
  name: availability
spec:
  title: API Availability
  folder: payments ${bowline.cluster}
  target: 99.9
  timeWindow: 30d
  indicator:
    type: ratio
    source: grafanacloud-prom
    params:
      good: payments_requests_total{status!~"5.."}
      total: payments_requests_total
