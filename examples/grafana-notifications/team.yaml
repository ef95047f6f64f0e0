# A team's paging: warnings go to Slack in office hours, and everything critical to PagerDuty.
# Both contact points read the Secret "paging" in the same namespace.
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaContactPoint
metadata:
  name: pager
spec:
  integrations:
    - type: pagerduty
      valuesFrom:
        - {path: integrationKey, valueFrom: {secretKeyRef: {name: paging, key: pagerduty}}}
---
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaContactPoint
metadata:
  name: chat
spec:
  integrations:
    - type: slack
      settings:
        title: '{{ template "${bowline.namespace}.title" . }}'
      valuesFrom:
        - {path: url, valueFrom: {secretKeyRef: {name: paging, key: slack}}}
---
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaNotificationTemplate
metadata:
  name: titles
spec:
  template: |
    {{ define "${bowline.namespace}.title" }}{{ .CommonLabels.alertname }} is {{ .Status }}{{ end }}
---
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaMuteTiming
metadata:
  name: office-hours
spec:
  timeIntervals:
    - weekdays: ['monday:friday']
      times: [{startTime: '09:00', endTime: '17:00'}]
      location: Europe/Berlin
---
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaNotificationRoute
metadata:
  name: team
spec:
  contactPointRef: {name: chat}
  activeTimingRefs: [{name: office-hours}]
  groupBy: [alertname]
  routes:
    - matchers: ['severity="critical"']
      contactPointRef: {name: pager}
      activeTimingRefs: []
---
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaSilence
metadata:
  name: disk-swap
spec:
  matchers: ['alertname="DiskFull"']
  startsAt: '2027-01-30T22:00:00Z'
  endsAt: '2027-01-31T06:00:00Z'
  comment: The disks are being replaced.
