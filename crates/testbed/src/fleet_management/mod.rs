//! A stand-in for Grafana Fleet Management's pipeline and collector services.
//!
//! It enforces the rate limit, reformats pipelines, erases omitted fields and applies bulk updates
//! all or nothing. [`Behaviour`] holds a switch for each thing that is not known of the real one.

mod behaviour;
mod bulk;
mod collectors;
mod contents;
mod matching;
mod pipelines;
mod stack;
#[cfg(test)]
mod tests;
mod wire;

use serde_json::{Value, json};

pub use self::{
    behaviour::{Behaviour, BulkPath, Rate},
    stack::Stack,
};
use crate::server::{StandIn, When};

/// The stack's instance id.
pub const USERNAME: &str = "123456";
/// The access-policy token that a new stand-in accepts.
pub const PASSWORD: &str = "stand-in-access-policy-token";

/// A stack on loopback. Its methods act as another client would, unseen by the call log and the
/// rate limit, and panic if the service would refuse them.
#[derive(Clone)]
pub struct FleetManagement(StandIn<Stack>);

impl FleetManagement {
    /// Starts an empty stack with the default behaviour.
    pub fn start() -> Self {
        Self::start_with(Behaviour::default())
    }

    /// Starts an empty stack.
    pub fn start_with(behaviour: Behaviour) -> Self {
        Self(StandIn::start(Stack::new(behaviour)))
    }

    /// The call log and faults.
    pub fn server(&self) -> &StandIn<Stack> {
        &self.0
    }

    /// The base URL.
    pub fn url(&self) -> String {
        self.0.url()
    }

    /// The variables that make this stack an operator's default connection.
    pub fn env(&self) -> [(&'static str, String); 3] {
        [
            ("FLEET_MANAGEMENT_BASE_URL", self.url()),
            ("FLEET_MANAGEMENT_USERNAME", USERNAME.to_owned()),
            ("FLEET_MANAGEMENT_PASSWORD", self.0.with(|stack| stack.password.clone())),
        ]
    }

    /// Changes the behaviour for later calls.
    pub fn behave(&self, change: impl FnOnce(&mut Behaviour)) {
        self.0.with(|stack| change(&mut stack.behaviour));
    }

    /// Has later writes of a pipeline succeed without storing this field.
    pub fn lose(&self, field: Option<&'static str>) {
        self.0.with(|stack| stack.lost = field);
    }

    /// Accepts only this token from now on.
    pub fn set_password(&self, password: &str) {
        self.0.with(|stack| password.clone_into(&mut stack.password));
    }

    /// How often `rpc` was called, in either version.
    pub fn calls(&self, rpc: &str) -> usize {
        let suffix = format!("/{rpc}");
        self.0.calls().iter().filter(|call| call.request.path.ends_with(&suffix)).count()
    }

    /// How many calls arrived.
    pub fn total_calls(&self) -> usize {
        self.0.count(&When::any())
    }

    /// How many calls asked for a change.
    pub fn writes(&self) -> usize {
        self.0.count(&When::writes())
    }

    /// How many calls the rate limit refused.
    pub fn throttled(&self) -> usize {
        self.0.with(|stack| stack.throttled)
    }

    /// Sets all of these counts to zero.
    pub fn reset_counts(&self) {
        self.0.clear_calls();
        self.0.with(|stack| stack.throttled = 0);
    }

    /// Creates or replaces the pipeline of that name, and returns its id.
    pub fn put_pipeline(&self, mut pipeline: Value) -> String {
        pipeline["id"] = Value::Null;
        let stored = self.call_pipelines("UpsertPipeline", &json!({"pipeline": pipeline}));
        stored["id"].as_str().unwrap_or_default().to_owned()
    }

    /// Edits a pipeline, as in the UI.
    pub fn edit_pipeline(&self, name: &str, edit: impl FnOnce(&mut Value)) {
        let mut pipeline = self.pipeline(name).expect("the pipeline exists");
        edit(&mut pipeline);
        self.call_pipelines("UpdatePipeline", &json!({"pipeline": pipeline}));
    }

    /// Deletes a pipeline, as in the UI.
    pub fn delete_pipeline(&self, name: &str) {
        let pipeline = self.pipeline(name).expect("the pipeline exists");
        self.call_pipelines("DeletePipeline", &json!({"id": pipeline["id"]}));
    }

    /// The pipeline of that name, as the service would return it.
    pub fn pipeline(&self, name: &str) -> Option<Value> {
        self.0.with(|stack| stack.pipelines.by_name.get(name).cloned())
    }

    /// All pipelines, by name.
    pub fn pipelines(&self) -> Vec<Value> {
        self.0.with(|stack| stack.pipelines.by_name.values().cloned().collect())
    }

    fn call_pipelines(&self, rpc: &str, request: &Value) -> Value {
        let answer = self.0.with(|stack| stack.pipelines.call(rpc, false, request, &stack.behaviour));
        answer.expect("the method exists").expect("the service accepts the request")
    }

    /// Registers a collector with these local attributes, as it does itself when it starts.
    pub fn register(&self, id: &str, local: &[(&str, &str)]) {
        self.0.with(|stack| stack.collectors.register(id, local));
    }

    /// Edits a collector's stored JSON.
    pub fn edit_collector(&self, id: &str, edit: impl FnOnce(&mut Value)) {
        self.0.with(|stack| {
            let collector = stack.collectors.by_id.get_mut(id).expect("the collector exists");
            edit(collector);
            collectors::touch(collector);
        });
    }

    /// Sets one remote attribute, as in the UI.
    pub fn set_remote(&self, id: &str, key: &str, value: &str) {
        self.edit_collector(id, |collector| collector["remoteAttributes"][key] = value.into());
    }

    /// Forgets a collector, as the service does with one that has long been inactive.
    pub fn expire(&self, id: &str) {
        self.0.with(|stack| stack.collectors.by_id.remove(id));
    }

    /// A collector, as the service would return it.
    pub fn collector(&self, id: &str) -> Option<Value> {
        self.0.with(|stack| stack.collectors.by_id.get(id).cloned())
    }

    /// All collectors, by id.
    pub fn collectors(&self) -> Vec<Value> {
        self.0.with(|stack| stack.collectors.by_id.values().cloned().collect())
    }

    /// How many collectors satisfy `test`.
    pub fn count_collectors(&self, test: impl Fn(&Value) -> bool) -> usize {
        self.0.with(|stack| stack.collectors.by_id.values().filter(|c| test(c)).count())
    }
}
