# Each team applies this in its own namespace, with its pager's address in the Secret.
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaContactPoint
metadata:
  name: pager
spec:
  integrations:
    - type: webhook
      valuesFrom:
        - path: url
          valueFrom:
            secretKeyRef: {name: pager, key: url}
---
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaNotificationRoute
metadata:
  name: critical
spec:
  matchers: ['severity="critical"']
  contactPointRef: {name: pager}
  groupWait: 0s
