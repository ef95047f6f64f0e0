# Bowline's alerts about itself. Each has a section in docs/runbooks.md.
#
# They ask the data source grafanacloud-prom, for series whose `cluster` label is the cluster id
# or is absent.
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaAlertRule
metadata:
  name: bowline-no-leader
spec:
  title: BowlineNoLeader
  folder: Bowline/${bowline.cluster}
  datasourceUid: grafanacloud-prom
  expr: |-
    absent(bowline_leader{cluster=~"${bowline.cluster}|"} == 1)
  for: 5m
  labels:
    severity: critical
  annotations:
    summary: "No Bowline replica may write, so nothing is being reconciled"
    runbook: docs/runbooks.md#bowlinenoleader
---
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaAlertRule
metadata:
  name: bowline-resources-not-ready
spec:
  title: BowlineResourcesNotReady
  folder: Bowline/${bowline.cluster}
  datasourceUid: grafanacloud-prom
  expr: |-
    sum by (kind, reason) (bowline_resources{cluster=~"${bowline.cluster}|", ready!="True", reason!~"Suspended|Paused|NotRegistered"}) > 0
  for: 30m
  labels:
    severity: warning
  annotations:
    summary: "{{ $labels.kind }} resources have not been Ready for 30 minutes: {{ $labels.reason }}"
    runbook: docs/runbooks.md#bowlineresourcesnotready
---
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaAlertRule
metadata:
  name: bowline-credential-refused
spec:
  title: BowlineCredentialRefused
  folder: Bowline/${bowline.cluster}
  datasourceUid: grafanacloud-prom
  expr: |-
    sum by (kind) (bowline_resources{cluster=~"${bowline.cluster}|", reason="Unauthorized"}) > 0
    or sum by (backend) (increase(bowline_backend_calls_total{cluster=~"${bowline.cluster}|", code="401"}[3m])) > 0
  for: 5m
  labels:
    severity: critical
  annotations:
    summary: "A backend refuses a credential: {{ or $labels.kind $labels.backend }}"
    runbook: docs/runbooks.md#bowlinecredentialrefused
---
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaAlertRule
metadata:
  name: bowline-backend-failing
spec:
  title: BowlineBackendFailing
  folder: Bowline/${bowline.cluster}
  datasourceUid: grafanacloud-prom
  expr: |-
    sum by (backend) (rate(bowline_backend_calls_total{cluster=~"${bowline.cluster}|", code=~"5..|429|error"}[15m]))
    / sum by (backend) (rate(bowline_backend_calls_total{cluster=~"${bowline.cluster}|"}[15m])) > 0.25
  for: 15m
  labels:
    severity: warning
  annotations:
    summary: "Over a quarter of the calls to {{ $labels.backend }} fail"
    runbook: docs/runbooks.md#bowlinebackendfailing
---
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaAlertRule
metadata:
  name: bowline-rate-limited
spec:
  title: BowlineRateLimited
  folder: Bowline/${bowline.cluster}
  datasourceUid: grafanacloud-prom
  expr: |-
    histogram_quantile(0.9, sum by (backend, le) (rate(bowline_limiter_wait_seconds_bucket{cluster=~"${bowline.cluster}|"}[15m]))) > 5
  for: 1h
  labels:
    severity: warning
  annotations:
    summary: "Calls to {{ $labels.backend }} have queued behind the rate limit for an hour"
    runbook: docs/runbooks.md#bowlineratelimited
---
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaAlertRule
metadata:
  name: bowline-sweep-brake-held
spec:
  title: BowlineSweepBrakeHeld
  folder: Bowline/${bowline.cluster}
  datasourceUid: grafanacloud-prom
  expr: |-
    max by (backend) (bowline_sweep_brake_held{cluster=~"${bowline.cluster}|"}) > 0
  labels:
    severity: warning
  annotations:
    summary: "The sweep found too many orphans in {{ $labels.backend }} and deleted none"
    runbook: docs/runbooks.md#bowlinesweepbrakeheld
---
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaAlertRule
metadata:
  name: bowline-objects-left-behind
spec:
  title: BowlineObjectsLeftBehind
  folder: Bowline/${bowline.cluster}
  datasourceUid: grafanacloud-prom
  expr: |-
    sum by (kind) (
      increase(bowline_objects_left_behind_total{cluster=~"${bowline.cluster}|"}[1h]) > 0
      or (bowline_objects_left_behind_total{cluster=~"${bowline.cluster}|"} > 0
          unless bowline_objects_left_behind_total{cluster=~"${bowline.cluster}|"} offset 1h)
    )
  labels:
    severity: warning
  annotations:
    summary: "A {{ $labels.kind }} was removed before its object could be deleted"
    runbook: docs/runbooks.md#bowlineobjectsleftbehind
---
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaAlertRule
metadata:
  name: bowline-ledger-not-draining
spec:
  title: BowlineLedgerNotDraining
  folder: Bowline/${bowline.cluster}
  datasourceUid: grafanacloud-prom
  expr: |-
    max(bowline_ledger_entries{cluster=~"${bowline.cluster}|"}) > 0
  for: 6h
  labels:
    severity: warning
  annotations:
    summary: "Deletes have been owed to a backend for six hours"
    runbook: docs/runbooks.md#bowlineledgernotdraining
---
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaAlertRule
metadata:
  name: bowline-drift-loop
spec:
  title: BowlineDriftLoop
  folder: Bowline/${bowline.cluster}
  datasourceUid: grafanacloud-prom
  expr: |-
    sum by (kind) (increase(bowline_drift_undone_total{cluster=~"${bowline.cluster}|"}[30m])) > 0
  for: 3h
  labels:
    severity: warning
  annotations:
    summary: "Something keeps changing {{ $labels.kind }} objects, and Bowline keeps putting them back"
    runbook: docs/runbooks.md#bowlinedriftloop
---
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaAlertRule
metadata:
  name: bowline-standing-by
spec:
  title: BowlineStandingBy
  folder: Bowline/${bowline.cluster}
  datasourceUid: grafanacloud-prom
  expr: |-
    max by (backend) (bowline_backend_standing_by{cluster=~"${bowline.cluster}|"}) > 0
  for: 1h
  labels:
    severity: warning
  annotations:
    summary: "Bowline leaves {{ $labels.backend }} alone, because the operator that it replaces still runs"
    runbook: docs/runbooks.md#bowlinestandingby
---
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaAlertRule
metadata:
  name: bowline-resources-stale
spec:
  title: BowlineResourcesStale
  folder: Bowline/${bowline.cluster}
  datasourceUid: grafanacloud-prom
  expr: |-
    sum by (kind, reason) (bowline_stale_resources{cluster=~"${bowline.cluster}|"}) > 0
  for: 1h
  labels:
    severity: warning
  annotations:
    summary: "{{ $labels.kind }} resources watch something that is gone: {{ $labels.reason }}"
    runbook: docs/runbooks.md#bowlineresourcesstale
---
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaAlertRule
metadata:
  name: bowline-rules-unhealthy
spec:
  title: BowlineRulesUnhealthy
  folder: Bowline/${bowline.cluster}
  datasourceUid: grafanacloud-prom
  expr: |-
    sum by (kind, reason) (bowline_unhealthy_resources{cluster=~"${bowline.cluster}|"}) > 0
  for: 30m
  labels:
    severity: warning
  annotations:
    summary: "{{ $labels.kind }} resources are in sync but cannot be evaluated: {{ $labels.reason }}"
    runbook: docs/runbooks.md#bowlinerulesunhealthy
