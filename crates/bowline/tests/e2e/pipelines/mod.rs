//! Pipeline and PipelineDiscovery, against the Fleet Management stand-in.

mod applied;
mod conformance;
mod deletes;
mod discovery;
mod lifecycle;
mod ownership;
mod predecessor;

use bowline_testbed::{
    cluster::{Object, OperatorBuilder, Sandbox},
    fleet_management::{Behaviour, FleetManagement},
    server::When,
};
use serde_json::{Value, json};

use crate::support;

pub const API: &str = "fleetmanagement.grafana.com/v1alpha1";
const CONTENTS: &str = "prometheus.scrape \"app\" {\n  targets    = []\n  forward_to = [\n    a.b,\n  ]\n}\n";

const ADOPT: &str = "bowline.dev/adopt";
const FINALIZER: &str = "pipeline.fleetmanagement.grafana.com/finalizer";
const IMPORT_MODE: &str = "fleetmanagement.grafana.com/import-mode";
const PIPELINE_ID: &str = "fleetmanagement.grafana.com/fleet-pipeline-id";

/// A sandbox and a stack of its own.
pub struct Scene {
    pub sandbox: Sandbox,
    pub stack: FleetManagement,
}

impl Scene {
    /// The rate limit is lifted, so that drift checks can be a moment apart.
    pub async fn new(behaviour: Behaviour) -> Self {
        let stack = FleetManagement::start_with(Behaviour { rate: None, ..behaviour });
        Self { sandbox: support::sandbox(&["fleet-management"]).await, stack }
    }

    pub fn operator(&self) -> OperatorBuilder {
        self.sandbox.operator().envs(self.stack.env()).flag("fleet-api-rps", "200")
    }

    /// An operator that looks for drift twice a second.
    fn watchful_operator(&self) -> OperatorBuilder {
        self.operator().flag("default-resources-interval", "500ms")
    }

    /// Lets at least two whole drift checks pass.
    async fn drift_checks(&self) {
        self.stack.server().more_calls(&When::reads().path("ListPipelines"), 4).await;
    }

    /// Makes a pipeline as another tool would, and gives its id.
    fn foreign(&self, name: &str, extra: Value) -> String {
        let pipeline = json!({"name": name, "contents": CONTENTS, "matchers": ["team=a"], "enabled": true});
        self.stack.put_pipeline(merged(pipeline, extra))
    }

    fn pipeline(&self, name: &str) -> Object {
        self.sandbox.object(API, "Pipeline", name)
    }

    fn names(&self) -> Vec<Value> {
        self.stack.pipelines().iter().map(|pipeline| pipeline["name"].clone()).collect()
    }
}

pub fn manifest(kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": API, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

/// A Pipeline that equals what [`Scene::foreign`] makes, but for `spec`.
pub fn pipeline(name: &str, spec: Value) -> Value {
    manifest("Pipeline", name, merged(json!({"contents": CONTENTS, "matchers": ["team=a"]}), spec))
}

pub fn annotated(mut manifest: Value, annotations: Value) -> Value {
    manifest["metadata"]["annotations"] = annotations;
    manifest
}

fn merged(mut base: Value, extra: Value) -> Value {
    for (key, value) in extra.as_object().unwrap() {
        base[key] = value.clone();
    }
    base
}
