# Puts this namespace's PrometheusRules with the label team: payments in Grafana.
apiVersion: bowline.dev/v1alpha1
kind: MonitoringSource
metadata:
  name: payments
spec:
  prometheusRules:
    selector:
      matchLabels: {team: payments}
    folder: Payments
