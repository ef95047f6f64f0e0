# Which value sets which flag. The Deployment's arguments and docs/reference/flags.md both come
# from this table. An empty value passes no flag, a list is joined by commas, and a map repeats
# the flag as KEY=VALUE.
flags:
  - {flag: cluster-id, value: clusterId}
  - {flag: previous-cluster-ids, value: previousClusterIds}
  - {flag: watch-namespaces, value: watchNamespaces}
  - {flag: default-connection-namespaces, value: defaultConnectionNamespaces}
  - {flag: dry-run, value: dryRun}
  - {flag: default-resources-interval, value: reconcile.interval}
  - {flag: default-resources-retry-interval, value: reconcile.retryInterval}
  - {flag: default-resources-timeout, value: reconcile.timeout}
  - {flag: delete-timeout, value: reconcile.deleteTimeout}
  - {flag: sweep-interval, value: sweep.interval}
  - {flag: sweep-limit, value: sweep.limit}
  - {flag: stale-check-interval, value: staleCheck.interval}
  - {flag: stale-check-lookback, value: staleCheck.lookback}
  - {flag: replaced-operator-check, value: replacedOperator.check}
  - {flag: replaced-operator-namespaces, value: replacedOperator.namespaces}
  - {flag: log-level, value: log.level}
  - {flag: log-format, value: log.format}
  - {flag: leader-elect, value: leaderElection.enabled}
  - {flag: leader-election-lease-duration, value: leaderElection.leaseDuration}
  - {flag: leader-election-renew-deadline, value: leaderElection.renewDeadline}
  - {flag: leader-election-retry-period, value: leaderElection.retryPeriod}
  - {flag: metrics-secure, value: metrics.secure}
  - {flag: grafana-cluster-label, value: grafana.clusterLabel}
  - {flag: grafana-com-url, value: grafana.grafanaComUrl}
  - {flag: signoz-marks, value: signoz.marks}
  - {flag: enable-pipeline-controller, value: fleetManagement.controllers.pipeline}
  - {flag: enable-pipeline-discovery-controller, value: fleetManagement.controllers.pipelineDiscovery}
  - {flag: enable-collector-controller, value: fleetManagement.controllers.collector}
  - {flag: enable-collector-discovery-controller, value: fleetManagement.controllers.collectorDiscovery}
  - {flag: enable-policy-controller, value: fleetManagement.controllers.remoteAttributePolicy}
  - {flag: enable-external-sync-controller, value: fleetManagement.controllers.externalAttributeSync}
  - {flag: enable-tenant-policy-enforcement, value: fleetManagement.enforceTenantPolicies}
  - {flag: enforce-cross-namespace-discovery-authz, value: fleetManagement.authorizeCrossNamespaceDiscovery}
  - {flag: pipeline-name-scope, value: fleetManagement.pipelineNameScope}
  - {flag: fleet-api-rps, value: fleetManagement.requestsPerSecond}
  - {flag: external-source-allow, value: fleetManagement.externalSources.allow}
  - {flag: external-source-secret-label-selector, value: fleetManagement.externalSources.secretSelector}
  - {flag: capi-fleet, value: clusterApi.mode}
  - {flag: capi-cluster-selector, value: clusterApi.clusterSelector}
  - {flag: capi-class-namespaces, value: clusterApi.classNamespaces}
  - {flag: capi-cluster-groups, value: clusterApi.clusterGroups}
  - {flag: capi-template-values, value: clusterApi.templateValues}
  - {flag: capi-legacy-labels, value: clusterApi.legacyLabels}
  - {flag: capi-agent-namespace, value: clusterApi.agent.namespace}
  - {flag: capi-agent-env, value: clusterApi.agent.env}
  - {flag: capi-agent-host-network, value: clusterApi.agent.hostNetwork}
  - {flag: capi-agent-tolerations, value: clusterApi.agent.tolerations}

# Flags that templates/_args.tpl works out, and the values that it reads for them.
derived:
  - {flag: grafana-default-scope, values: [grafana.defaultScope]}
  - {flag: backends, values: [grafana.enabled, signoz.enabled, fleetManagement.enabled, clusterApi.mode]}
  - {flag: operator-namespace, values: []}
  - {flag: health-probe-bind-address, values: [probes.port]}
  - {flag: metrics-bind-address, values: [metrics.enabled, metrics.port]}
  - {flag: metrics-cert-path, values: [metrics.certificateSecret]}
  - {flag: webhook-port, values: [webhook.port]}
  - {flag: webhook-configuration, values: [webhook.enabled]}
  - {flag: webhook-secret, values: [webhook.enabled]}
  - {flag: webhook-cert-path, values: [webhook.certManager.enabled, webhook.certificateSecret]}
  - {flag: grafana-secret, values: [grafana.existingSecret, grafana.existingSecretKeys, grafana.url]}
  - {flag: fleet-management-secret, values: [fleetManagement.existingSecret, fleetManagement.existingSecretKeys, fleetManagement.url]}

# Flags that the pod also gets as variables, for the commands that are run inside it.
variables:
  - backends
  - cluster-id
  - previous-cluster-ids
  - operator-namespace
  - watch-namespaces
  - default-connection-namespaces
  - dry-run
  - sweep-limit
  - grafana-secret
  - grafana-cluster-label
  - grafana-default-scope
  - grafana-com-url
  - signoz-marks
  - fleet-management-secret
  - enable-pipeline-controller
  - pipeline-name-scope
