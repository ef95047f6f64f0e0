//! From an alert to a person: contact points, timings, routes and silences.

mod commands;
mod contact_points;
mod delivery;
mod recovery;
mod silences;
mod tenancy;
mod tree;

use bowline_testbed::cluster::{Kube, Object, OperatorBuilder, Sandbox};
use bowline_testbed::grafana::{Grafana, Kind, Profile};
use bowline_testbed::server::When;
use bowline_testbed::wait;
use serde_json::{Value, json};

use crate::support::{self, grafana::manifest};

const API_VERSION: &str = "monitoring.grafana-operator.io/v1alpha1";
const CONTACT_POINT: &str = "GrafanaContactPoint";
const TIMING: &str = "GrafanaMuteTiming";
const ROUTE: &str = "GrafanaNotificationRoute";
const CLUSTER_ROUTE: &str = "GrafanaClusterNotificationRoute";
const SILENCE: &str = "GrafanaSilence";

/// The operator has the default interval of ten minutes, so nothing that a test sees waited for it.
async fn scene(profile: Profile) -> (Sandbox, Grafana, OperatorBuilder) {
    let (sandbox, grafana) = (support::sandbox(&["grafana"]).await, Grafana::of(profile));
    let operator = sandbox.operator().envs(grafana.env());
    (sandbox, grafana, operator)
}

fn resource(kind: &str, name: &str, spec: Value) -> Value {
    json!({"apiVersion": API_VERSION, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

async fn apply(kube: &Kube, kind: &str, name: &str, spec: Value) -> Object {
    kube.apply_value(&resource(kind, name, spec)).await
}

/// Applies a rule or an SLO with more fields in its spec.
async fn alert(kube: &Kube, kind: Kind, name: &str, more: Value) -> Object {
    let mut manifest = manifest(kind, name, &format!("{} {name}", kube.namespace()));
    manifest["spec"].as_object_mut().unwrap().extend(more.as_object().cloned().unwrap());
    manifest["spec"].as_object_mut().unwrap().retain(|_, field| !field.is_null());
    kube.apply_value(&manifest).await
}

fn webhook(url: &str) -> Value {
    json!({"integrations": [{"type": "webhook", "settings": {"url": url}}]})
}

/// The id in Grafana of a resource's object, once it is Ready.
async fn uid(object: &Object) -> String {
    object.ready().await["status"]["uid"].as_str().unwrap().to_owned()
}

/// The types of the integrations with this name, sorted.
fn integrations(grafana: &Grafana, name: &str) -> Vec<String> {
    let all = grafana.notifications().integrations.into_values().filter(|it| it["name"] == name);
    let mut kinds = Vec::from_iter(all.map(|it| it["type"].as_str().unwrap().to_owned()));
    kinds.sort();
    kinds
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "expected {words:?} in: {text}");
}
