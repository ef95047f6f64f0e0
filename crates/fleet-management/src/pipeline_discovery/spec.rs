//! A PipelineDiscovery's spec, CRD and checks.

use bowline_engine::{
    Finding, Resource,
    connection::ConnectionKinds,
    schema::{self, column, condition_column},
};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    discovery::{self, OnRemoved, SAMPLE},
    pipeline::{ConfigType, api::Content},
};

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct DiscoverySpec {
    pub poll_interval: Option<String>,
    pub selector: Selector,
    target_namespace: String,
    pub import_mode: ImportMode,
    pub policy: Policy,
    pub connection_ref: Option<Value>,
}

impl DiscoverySpec {
    /// Where the children of a discovery in the namespace `own` go.
    pub fn target<'a>(&'a self, own: &'a str) -> &'a str {
        if self.target_namespace.is_empty() { own } else { &self.target_namespace }
    }
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Selector {
    config_type: Option<ConfigType>,
    enabled: Option<bool>,
}

impl Selector {
    pub fn selects(&self, pipeline: &Content) -> bool {
        self.config_type.is_none_or(|wanted| wanted.wire() == pipeline.config_type)
            && self.enabled.is_none_or(|wanted| wanted == pipeline.enabled)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(super) enum ImportMode {
    #[default]
    Adopt,
    ReadOnly,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Policy {
    pub on_pipeline_removed: OnRemoved,
}

pub(super) fn check(resource: &Resource) -> Vec<Finding> {
    let spec: DiscoverySpec = match resource.spec_as() {
        Ok(spec) => spec,
        Err(failure) => return vec![Finding::error("spec", failure.message)],
    };
    let mut findings = discovery::check(spec.poll_interval.as_deref(), Some(&spec.target_namespace));
    if spec.selector == Selector::default() {
        findings.push(Finding::warning("spec.selector", "is empty, so every pipeline of the stack gets a Pipeline"));
    }
    let elsewhere = spec.target(resource.namespace()) != resource.namespace();
    if elsewhere && spec.connection_ref.is_some_and(|reference| reference["kind"] != "ClusterConnection") {
        let message = "Pipelines in another namespace cannot use this one's Connection; name a ClusterConnection";
        findings.push(Finding::error("spec.connectionRef", message));
    }
    findings
}

fn spec_schema() -> Value {
    json!({
        "type": "object",
        "description": "Which pipelines get a Pipeline, where and how.",
        "properties": {
            "pollInterval": {
                "type": "string", "default": "5m", "maxLength": 64,
                "description": "How often the stack's pipelines are listed; at least 1m.",
                "x-kubernetes-validations": [{"rule": "duration(self) >= duration('1m')", "message": "must be a duration of at least 1m"}],
            },
            "selector": {
                "type": "object",
                "description": "The pipelines that get a Pipeline. Without it, all.",
                "properties": {
                    "configType": {"type": "string", "enum": ["Alloy", "OpenTelemetryCollector"], "description": "Only pipelines of this type."},
                    "enabled": {"type": "boolean", "description": "Only enabled, or only disabled, pipelines."},
                },
            },
            "targetNamespace": {"type": "string", "maxLength": 63, "description": "Where the Pipelines go. Defaults to this namespace."},
            "importMode": {
                "type": "string", "enum": ["Adopt", "ReadOnly"], "default": "Adopt",
                "description": "`Adopt` makes each new Pipeline the source of truth for its pipeline. `ReadOnly` ones follow the stack.",
            },
            "policy": {
                "type": "object",
                "description": "What becomes of the Pipelines.",
                "properties": {"onPipelineRemoved": {
                    "type": "string", "enum": ["Keep", "Delete"], "default": "Keep",
                    "description": "Whether a Pipeline whose pipeline is gone or no longer selected is marked stale or deleted. The pipeline itself is never deleted.",
                }},
            },
        },
    })
}

fn status_schema() -> Value {
    let time = |description: &str| json!({"type": "string", "format": "date-time", "description": description});
    let count = |description: &str| json!({"type": "integer", "format": "int32", "description": description});
    let text = |description: &str| json!({"type": "string", "description": description});
    json!({
        "type": "object",
        "properties": {
            "lastSyncTime": time("The last poll that changed anything, this status included."),
            "lastSuccessTime": time("The last such poll that succeeded."),
            "pipelinesObserved": count("Pipelines that the selector picks."),
            "pipelinesManaged": count("Those of them that have a Pipeline of this discovery."),
            "pipelinesSkipped": count("Those of them that another Pipeline resource already manages."),
            "stalePipelines": {"type": "array", "items": {"type": "string"}, "description": "Up to 100 Pipelines whose pipelines are no longer listed."},
            "conflicts": {
                "type": "array",
                "maxItems": SAMPLE,
                "description": "Up to 100 pipelines whose Pipeline's name is taken.",
                "items": {
                    "type": "object",
                    "properties": {
                        "pipelineID": text("The pipeline's name."),
                        "crName": text("The name that is taken."),
                        "reason": text("`NotOwnedByDiscovery`, `OwnedByOtherDiscovery` or `NameSanitizationFailed`."),
                    },
                },
            },
        },
    })
}

pub(super) fn crd() -> CustomResourceDefinition {
    let columns = json!([
        column("Poll", "string", ".spec.pollInterval"),
        column("Mode", "string", ".spec.importMode"),
        column("Observed", "integer", ".status.pipelinesObserved"),
        column("Managed", "integer", ".status.pipelinesManaged"),
        column("Last Sync", "date", ".status.lastSyncTime"),
        condition_column("Ready", "Ready", "status"),
        column("Age", "date", ".metadata.creationTimestamp"),
    ]);
    let description = "Keeps a Pipeline resource for each pipeline of a Grafana Fleet Management stack.";
    let mut crd = schema::crd(&super::kind(), description, &["fmpd"], columns, spec_schema(), status_schema());
    schema::add_common_status(&mut crd);
    schema::add_connection_ref(&mut crd, &ConnectionKinds::bowline());
    crd
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_namespaced_connection_cannot_follow_children_elsewhere() {
        let paths = |kind: &str| -> Vec<_> {
            let spec = json!({"selector": {"enabled": true}, "targetNamespace": "b", "connectionRef": {"kind": kind, "name": "c"}});
            check(&Resource { spec, ..Resource::default() }).into_iter().map(|finding| finding.path).collect()
        };
        assert_eq!(paths("Connection"), ["spec.connectionRef"]);
        assert_eq!(paths("ClusterConnection"), [""; 0]);
    }
}
