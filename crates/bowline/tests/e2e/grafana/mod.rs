//! The three Grafana kinds, against the stand-in.

mod at_rest;
mod dashboards;
mod downloads;
mod folders;
mod groups;
mod legacy;
mod lifecycle;
mod lists;
mod mistakes;
mod read_back;
mod recording;
mod releases;
mod rules;
mod scope;
mod slos;
mod stacks;

use bowline_testbed::cluster::{Object, Operator, OperatorBuilder, Sandbox};
use bowline_testbed::grafana::{Grafana, Kind, PROMETHEUS, Profile, Quirks};
use bowline_testbed::server::When;
use bowline_testbed::wait;
use serde_json::{Value, json};

use crate::support;

const KINDS: [Kind; 3] = [Kind::Rule, Kind::Dashboard, Kind::Slo];
const RULES: &str = "/api/v1/provisioning/alert-rules";
const HEALTH: &str = "/api/prometheus/grafana/api/v1/rules";

/// A namespace and a Grafana of its own.
struct Scene {
    cluster: Sandbox,
    grafana: Grafana,
}

impl Scene {
    async fn new() -> Self {
        Self::of(Profile::Cloud).await
    }

    async fn of(profile: Profile) -> Self {
        Self { cluster: support::sandbox(&["grafana"]).await, grafana: Grafana::of(profile) }
    }

    async fn with(version: u32, quirks: Quirks) -> Self {
        let grafana = Grafana::of_version(version);
        grafana.with(|state| state.quirks = quirks);
        Self { cluster: support::sandbox(&["grafana"]).await, grafana }
    }

    /// An operator with the default interval of ten minutes: whatever a test then sees happen was
    /// not waiting for it.
    fn operator(&self) -> OperatorBuilder {
        self.cluster.operator().envs(self.grafana.env())
    }

    /// An operator that checks for drift every second.
    async fn vigilant_operator(&self) -> Operator {
        self.operator().flag("default-resources-interval", "1s").start().await
    }

    async fn apply(&self, kind: Kind, name: &str, changes: Value) -> Object {
        self.cluster.apply_value(&manifest(kind, name, changes)).await
    }

    /// Applies a resource and gives it with its uid, once it is Ready.
    async fn ready(&self, kind: Kind, name: &str, changes: Value) -> (Object, String) {
        let object = self.apply(kind, name, changes).await;
        let uid = uid(&object).await;
        (object, uid)
    }

    #[track_caller]
    fn get(&self, kind: Kind, uid: &str) -> Value {
        self.grafana.get(kind, uid).unwrap_or_else(|| panic!("Grafana has no {kind:?} {uid}"))
    }

    fn title(&self, kind: Kind, uid: &str) -> Option<String> {
        Some(self.grafana.get(kind, uid)?[kind.title_field()].as_str()?.to_owned())
    }

    async fn until_titled(&self, kind: Kind, uid: &str, title: &str) {
        wait::until(&format!("{kind:?} {uid} to be called {title}"), || {
            self.title(kind, uid).as_deref() == Some(title)
        })
        .await;
    }

    /// The sorted paths of all folders but the SLO app's.
    fn folders(&self) -> Vec<String> {
        let mut paths: Vec<_> =
            self.grafana.uids(Kind::Folder).iter().map(|uid| self.grafana.folder_path(uid)).collect();
        paths.sort();
        paths
    }

    /// Lets `count` whole drift checks of the alert rules pass.
    async fn rule_checks(&self, count: usize) {
        self.grafana.more_calls(&When::call("GET", HEALTH), count + 1).await;
    }

    /// The calls so far, as `METHOD path`.
    fn calls(&self, when: When) -> Vec<String> {
        self.grafana
            .matching(&when)
            .iter()
            .map(|call| format!("{} {}", call.request.method, call.request.path))
            .collect()
    }

    #[track_caller]
    fn assert_no_writes(&self) {
        assert_eq!(self.calls(When::writes()), [""; 0]);
    }
}

/// The uid of a resource's object, once it is Ready.
async fn uid(object: &Object) -> String {
    object.ready().await["status"]["uid"].as_str().expect("the status has a uid").to_owned()
}

/// A small resource that is titled by its name. A null in `changes` removes a field.
fn manifest(kind: Kind, name: &str, changes: Value) -> Value {
    let mut spec = match kind {
        Kind::Rule => json!({"folder": "shop", "datasourceUid": PROMETHEUS, "expr": "up", "threshold": "< 1"}),
        Kind::Slo => {
            json!({"target": 99.9, "indicator": {"type": "ratio", "source": PROMETHEUS, "params": {"good": "good_total", "total": "all_total"}}})
        }
        _ => json!({}),
    };
    let fields = spec.as_object_mut().unwrap();
    fields.extend([titled(kind, name), changes].into_iter().flat_map(|more| more.as_object().cloned().unwrap()));
    fields.retain(|_, value| !value.is_null());
    resource(kind, name, spec)
}

fn resource(kind: Kind, name: &str, spec: Value) -> Value {
    let kind = match kind {
        Kind::Rule => "GrafanaAlertRule",
        Kind::Slo => "GrafanaSLO",
        _ => "GrafanaDashboard",
    };
    json!({"apiVersion": "monitoring.grafana-operator.io/v1alpha1", "kind": kind, "metadata": {"name": name}, "spec": spec})
}

/// The part of a spec that gives the title.
fn titled(kind: Kind, title: &str) -> Value {
    if kind == Kind::Dashboard { json!({"json": json!({"title": title}).to_string()}) } else { json!({"title": title}) }
}

/// A schema-v2 dashboard that names no version of the API.
fn v2(title: &str) -> String {
    json!({"title": title, "elements": {}, "layout": {"kind": "GridLayout", "spec": {"items": []}}}).to_string()
}

/// A rule as a person saves it in the UI.
fn hand_made_rule(title: &str, folder: &str, group: &str) -> Value {
    json!({
        "title": title, "folderUID": folder, "ruleGroup": group, "condition": "A", "noDataState": "NoData", "execErrState": "Error",
        "data": [{"refId": "A", "datasourceUid": PROMETHEUS, "relativeTimeRange": {"from": 600, "to": 0}, "model": {"expr": "up"}}],
    })
}

#[track_caller]
fn assert_says(message: &str, words: &str) {
    assert!(message.contains(words), "expected {words:?} in: {message}");
}
