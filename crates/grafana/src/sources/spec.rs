//! The two source resources.

use std::collections::BTreeMap;

use bowline_engine::connection::ConnectionKinds;
use bowline_engine::schema::{self, column, condition_column};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::json;
use crate::prometheus::Override;

/// What to read, and how to turn it into Grafana's rules and dashboards.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(extend("x-kubernetes-validations" = [
    {"rule": "has(self.prometheusRules) || has(self.dashboards)", "message": "set prometheusRules, dashboards or both; {} takes the defaults"},
]))]
pub(super) struct SourceSpec {
    /// The namespaces to read, by their labels. By default all.
    #[schemars(schema_with = "selector")]
    pub namespace_selector: Option<LabelSelector>,

    /// Derives a GrafanaAlertRule from each rule of the PrometheusRules.
    pub prometheus_rules: Option<RulesSpec>,

    /// Derives a GrafanaDashboard from each key of the ConfigMaps that ends in `.json` or `.json.url`.
    pub dashboards: Option<DashboardsSpec>,

    /// While true, nothing is changed or deleted in Grafana.
    pub suspend: bool,

    /// What becomes of a rule or a dashboard in Grafana when its resource goes. By default `Delete`.
    pub reclaim_policy: Option<ReclaimPolicy>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub(super) enum ReclaimPolicy {
    Delete,
    Orphan,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct RulesSpec {
    /// The PrometheusRules to read, by their labels. By default all.
    #[schemars(schema_with = "selector")]
    pub selector: Option<LabelSelector>,

    /// The data source that the rules ask. By default Grafana's default Prometheus.
    #[schemars(length(min = 1, max = 190))]
    pub datasource_uid: Option<String>,

    /// The data source that recording rules write to. By default the one that they ask, and for
    /// LogQL Grafana's default Prometheus.
    #[schemars(length(min = 1, max = 190))]
    pub target_datasource_uid: Option<String>,

    /// The language of the rules' queries. By default PromQL, or LogQL where a query has its syntax.
    pub query_language: Option<crate::rule::QueryLanguage>,

    /// The rules' folder. By default `${bowline.cluster}/${bowline.namespace}`.
    #[schemars(length(min = 1, max = 2048))]
    pub folder: Option<String>,

    /// Labels that confine each rule to one cluster's series, such as `cluster: "${bowline.cluster}"`.
    /// By default the operator's, which is none unless it is set. `{}` reads all series.
    pub scope: Option<BTreeMap<String, String>>,

    /// False leaves recording rules out, for a Prometheus that still records them.
    pub recording_rules: Option<bool>,

    /// Leaves out of the rules what this release of Grafana lacks, such as "11.6". Set it for a
    /// Grafana before 12.
    pub grafana_version: Option<String>,

    /// Changes to the rules, in order.
    #[schemars(length(max = 500))]
    pub overrides: Vec<Override>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct DashboardsSpec {
    /// The ConfigMaps to read, by their labels. By default those with `grafana_dashboard: "1"`.
    #[schemars(schema_with = "selector")]
    pub selector: Option<LabelSelector>,

    /// The folder of dashboards whose ConfigMap names none. By default
    /// `${bowline.cluster}/${bowline.namespace}`.
    #[schemars(length(min = 1, max = 2048))]
    pub folder: Option<String>,

    /// The annotation in which a ConfigMap names its folder. By default
    /// `k8s-sidecar-target-directory`, or else `grafana_folder`.
    #[schemars(length(min = 1))]
    pub folder_annotation: Option<String>,

    /// Replaces the data sources that the dashboards name, such as `prometheus: grafanacloud-prom`.
    pub datasources: BTreeMap<String, String>,

    /// Values for the dashboards' `__inputs`, by name.
    pub inputs: BTreeMap<String, String>,
}

fn selector(_: &mut SchemaGenerator) -> Schema {
    json_schema!({"type": "object", "properties": {
        "matchLabels": {"type": "object", "additionalProperties": {"type": "string"}, "description": "Labels that must all be equal."},
        "matchExpressions": {"type": "array", "description": "Conditions that must all hold.", "items": {
            "type": "object",
            "required": ["key", "operator"],
            "properties": {
                "key": {"type": "string", "description": "The label."},
                "operator": {"type": "string", "enum": ["In", "NotIn", "Exists", "DoesNotExist"], "description": "How it is tested."},
                "values": {"type": "array", "items": {"type": "string"}, "description": "The values for In and NotIn."},
            },
        }},
    }})
}

pub(super) fn crd(namespaced: bool) -> CustomResourceDefinition {
    let mut spec = crate::schema::of::<SourceSpec>();
    if namespaced {
        json::take(&mut spec["properties"], "namespaceSelector");
    }
    let (short_name, place) = if namespaced { ("msrc", "its own namespace") } else { ("cmsrc", "any namespace") };
    let description =
        format!("Derives Grafana's alert rules and dashboards from the PrometheusRules and ConfigMaps of {place}.");
    let columns = json!([
        condition_column("Ready", "Ready", "status"),
        condition_column("Reason", "Ready", "reason"),
        column("Rules", "integer", ".status.rules"),
        column("Dashboards", "integer", ".status.dashboards"),
        column("Age", "date", ".metadata.creationTimestamp"),
    ]);
    let mut crd = schema::crd(&super::kind(namespaced), &description, &[short_name], columns, spec, status());
    schema::add_common_status(&mut crd);
    schema::add_connection_ref(&mut crd, &ConnectionKinds::bowline());
    crd
}

fn status() -> Value {
    let field = |kind: &str, description: &str| json!({"type": kind, "description": description});
    json!({"type": "object", "properties": {
        "objects": field("integer", "How many PrometheusRules and ConfigMaps the source serves."),
        "rules": field("integer", "How many GrafanaAlertRules it has derived."),
        "dashboards": field("integer", "How many GrafanaDashboards it has derived."),
        "problems": {"type": "array", "description": "The first 100 problems, with the errors first.", "items": {"type": "object", "properties": {
            "severity": field("string", "`Error` for what does not work, and `Warning` for what works otherwise than written."),
            "object": field("string", "The kind, the namespace and the name of the object concerned."),
            "message": field("string", "The cause and the fix."),
        }}},
    }})
}
