# Written by `cargo xtask generate`. Do not edit.
- alert: BowlineNoLeader
  annotations:
    runbook: docs/runbooks.md#bowlinenoleader
    summary: No Bowline replica may write, so nothing is being reconciled
  expr: absent(bowline_leader{cluster=~"${bowline.cluster}|"} == 1)
  for: 5m
  labels:
    severity: critical
- alert: BowlineResourcesNotReady
  annotations:
    runbook: docs/runbooks.md#bowlineresourcesnotready
    summary: "{{ $labels.kind }} resources have not been Ready for 30 minutes: {{ $labels.reason }}"
  expr: >-
    sum by (kind, reason) (bowline_resources{cluster=~"${bowline.cluster}|",
    ready!="True", reason!~"Suspended|Paused|NotRegistered"}) > 0
  for: 30m
  labels:
    severity: warning
- alert: BowlineCredentialRefused
  annotations:
    runbook: docs/runbooks.md#bowlinecredentialrefused
    summary: "A backend refuses a credential: {{ or $labels.kind $labels.backend }}"
  expr: |-
    sum by (kind) (bowline_resources{cluster=~"${bowline.cluster}|", reason="Unauthorized"}) > 0
    or sum by (backend) (increase(bowline_backend_calls_total{cluster=~"${bowline.cluster}|", code="401"}[3m])) > 0
  for: 5m
  labels:
    severity: critical
- alert: BowlineBackendFailing
  annotations:
    runbook: docs/runbooks.md#bowlinebackendfailing
    summary: Over a quarter of the calls to {{ $labels.backend }} fail
  expr: |-
    sum by (backend) (rate(bowline_backend_calls_total{cluster=~"${bowline.cluster}|", code=~"5..|429|error"}[15m]))
    / sum by (backend) (rate(bowline_backend_calls_total{cluster=~"${bowline.cluster}|"}[15m])) > 0.25
  for: 15m
  labels:
    severity: warning
- alert: BowlineRateLimited
  annotations:
    runbook: docs/runbooks.md#bowlineratelimited
    summary: Calls to {{ $labels.backend }} have queued behind the rate limit for an hour
  expr: >-
    histogram_quantile(0.9, sum by (backend, le)
    (rate(bowline_limiter_wait_seconds_bucket{cluster=~"${bowline.cluster}|"}[15m]))) > 5
  for: 1h
  labels:
    severity: warning
- alert: BowlineSweepBrakeHeld
  annotations:
    runbook: docs/runbooks.md#bowlinesweepbrakeheld
    summary: The sweep found too many orphans in {{ $labels.backend }} and deleted none
  expr: max by (backend) (bowline_sweep_brake_held{cluster=~"${bowline.cluster}|"}) > 0
  labels:
    severity: warning
- alert: BowlineObjectsLeftBehind
  annotations:
    runbook: docs/runbooks.md#bowlineobjectsleftbehind
    summary: A {{ $labels.kind }} was removed before its object could be deleted
  expr: |-
    sum by (kind) (
      increase(bowline_objects_left_behind_total{cluster=~"${bowline.cluster}|"}[1h]) > 0
      or (bowline_objects_left_behind_total{cluster=~"${bowline.cluster}|"} > 0
          unless bowline_objects_left_behind_total{cluster=~"${bowline.cluster}|"} offset 1h)
    )
  labels:
    severity: warning
- alert: BowlineLedgerNotDraining
  annotations:
    runbook: docs/runbooks.md#bowlineledgernotdraining
    summary: Deletes have been owed to a backend for six hours
  expr: max(bowline_ledger_entries{cluster=~"${bowline.cluster}|"}) > 0
  for: 6h
  labels:
    severity: warning
- alert: BowlineDriftLoop
  annotations:
    runbook: docs/runbooks.md#bowlinedriftloop
    summary: >-
      Something keeps changing {{ $labels.kind }} objects, and Bowline keeps putting
      them back
  expr: >-
    sum by (kind)
    (increase(bowline_drift_undone_total{cluster=~"${bowline.cluster}|"}[30m])) > 0
  for: 3h
  labels:
    severity: warning
- alert: BowlineStandingBy
  annotations:
    runbook: docs/runbooks.md#bowlinestandingby
    summary: >-
      Bowline leaves {{ $labels.backend }} alone, because the operator that it
      replaces still runs
  expr: >-
    max by (backend) (bowline_backend_standing_by{cluster=~"${bowline.cluster}|"})
    > 0
  for: 1h
  labels:
    severity: warning
- alert: BowlineResourcesStale
  annotations:
    runbook: docs/runbooks.md#bowlineresourcesstale
    summary: "{{ $labels.kind }} resources watch something that is gone: {{ $labels.reason }}"
  expr: >-
    sum by (kind, reason) (bowline_stale_resources{cluster=~"${bowline.cluster}|"})
    > 0
  for: 1h
  labels:
    severity: warning
- alert: BowlineRulesUnhealthy
  annotations:
    runbook: docs/runbooks.md#bowlinerulesunhealthy
    summary: "{{ $labels.kind }} resources are in sync but cannot be evaluated: {{ $labels.reason }}"
  expr: >-
    sum by (kind, reason)
    (bowline_unhealthy_resources{cluster=~"${bowline.cluster}|"}) > 0
  for: 30m
  labels:
    severity: warning
