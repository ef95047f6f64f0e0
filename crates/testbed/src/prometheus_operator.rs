//! The PrometheusRule CRD, and the objects that charts install for a monitoring stack to find.

use serde_json::{Value, json};

use crate::{cluster::Kube, cluster_api::schemaless, repository};

pub const API_VERSION: &str = "monitoring.coreos.com/v1";

/// Installs the real CRD from `../shared`, or a schemaless one without it.
pub async fn install_crd(kube: &Kube) {
    let text = match repository::shared("specs/monitoring.coreos.com_prometheusrules.yaml") {
        Some(real) => std::fs::read_to_string(real).expect("a readable CRD"),
        None => schemaless("monitoring.coreos.com", "v1", "PrometheusRule", "prometheusrules").to_string(),
    };
    kube.install_crds(&text).await;
}

/// A PrometheusRule with one group.
pub fn rules(name: &str, rules: &[Value]) -> Value {
    let spec = json!({"groups": [{"name": "main", "rules": rules}]});
    json!({"apiVersion": API_VERSION, "kind": "PrometheusRule", "metadata": {"name": name}, "spec": spec})
}

/// A ConfigMap with one dashboard, labelled for the sidecar of Grafana's chart.
pub fn dashboard(name: &str, dashboard: &Value) -> Value {
    let metadata = json!({"name": name, "labels": {"grafana_dashboard": "1"}});
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"main.json": dashboard.to_string()}})
}

/// A MonitoringSource or a ClusterMonitoringSource.
pub fn source(kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": "bowline.dev/v1alpha1", "kind": kind, "metadata": {"name": name}, "spec": spec})
}
