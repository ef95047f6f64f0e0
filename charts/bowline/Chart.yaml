apiVersion: v2
name: bowline
description: Observability as code for Grafana, SigNoz and Grafana Fleet Management, and Cluster API to Rancher Fleet
type: application
version: 0.2.0
appVersion: 0.2.0
# The webhook's matchConditions and the preStop sleep need 1.30.
kubeVersion: ">=1.30.0-0"
keywords: [operator, observability, grafana, signoz, cluster-api]
