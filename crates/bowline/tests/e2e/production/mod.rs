//! Installing Bowline, running it with standbys, watching it, and sharing it between tenants.

mod chart;
mod chart_settings;
mod failover;
mod getting_started;
mod guide;
mod install;
mod manual;
mod metrics;
mod migration;
mod monitoring;
mod pod;
mod process;
mod release;
mod secrets;
mod shipped_alerts;
mod status;
mod tenancy;
mod traces;
mod upgrade;
mod workflows;

use bowline_testbed::{
    background,
    cluster::{Operator, OperatorBuilder},
    repository,
    signoz::{self, samples},
};
use serde_json::{Value, json};

/// A file of the repository.
fn shipped(path: &str) -> String {
    std::fs::read_to_string(repository::root().join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// A Pipeline whose contents end in `version`.
fn pipeline(name: &str, version: &str) -> Value {
    json!({
        "apiVersion": "fleetmanagement.grafana.com/v1alpha1",
        "kind": "Pipeline",
        "metadata": {"name": name},
        "spec": {"contents": format!("prometheus.exporter.self \"{version}\" {{ }}"), "matchers": ["env=test"]},
    })
}

fn dashboard(name: &str) -> Value {
    json!({
        "apiVersion": "monitoring.grafana-operator.io/v1alpha1",
        "kind": "GrafanaDashboard",
        "metadata": {"name": name},
        "spec": {"uid": name, "json": json!({"title": name, "panels": []}).to_string()},
    })
}

/// Where an operator that was given port 0 says that it serves `what`.
async fn address_of(operator: &Operator, what: &str) -> String {
    let line: Value = serde_json::from_str(&operator.logged(&format!("serving {what}")).await).unwrap();
    line["address"].as_str().unwrap().to_owned()
}

fn with_open_metrics(operator: OperatorBuilder) -> OperatorBuilder {
    operator.flag("metrics-bind-address", "127.0.0.1:0").flag("metrics-secure", "false")
}

/// The metrics of an operator that was started [`with_open_metrics`].
async fn scrape(operator: &Operator) -> String {
    let url = format!("http://{}/metrics", address_of(operator, "metrics").await);
    let reply = background::http_client().get(url).send().await.unwrap();
    reply.error_for_status().unwrap().text().await.unwrap()
}

/// Waits until the metrics have this line.
async fn shows(operator: &Operator, sample: &str) {
    bowline_testbed::wait::eventually(sample, async || {
        let metrics = scrape(operator).await;
        if metrics.lines().any(|line| line == sample) { Ok(()) } else { Err(metrics) }
    })
    .await;
}

/// A client that trusts only this CA.
fn trusting(ca_pem: &[u8]) -> reqwest::ClientBuilder {
    background::init_tls();
    reqwest::Client::builder().no_proxy().tls_certs_only(reqwest::Certificate::from_pem_bundle(ca_pem).unwrap())
}

/// Whether the webhook at `origin` admits a Pipeline with these contents.
async fn admits(client: &reqwest::Client, origin: &str, contents: &str) -> bool {
    let mut object = pipeline("reviewed", "v1");
    object["spec"]["contents"] = contents.into();
    let (group, version) = ("fleetmanagement.grafana.com", "v1alpha1");
    let review = json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
        "uid": "1", "operation": "CREATE", "name": "reviewed", "namespace": "default", "object": object,
        "kind": {"group": group, "version": version, "kind": "Pipeline"},
        "resource": {"group": group, "version": version, "resource": "pipelines"},
        "userInfo": {"username": "someone"},
    }});
    let url = format!("{origin}/validate-fleetmanagement-grafana-com-v1alpha1-pipeline");
    let reply: Value = client.post(url).json(&review).send().await.unwrap().json().await.unwrap();
    reply["response"]["allowed"].as_bool().unwrap()
}

async fn assert_serves_webhook(client: &reqwest::Client, origin: &str) {
    assert!(admits(client, origin, "prometheus.exporter.self \"a\" { }").await);
    assert!(!admits(client, origin, "receivers: {}").await);
}

fn saved_view(name: &str) -> Value {
    let kind = signoz::Kind::SavedView;
    samples::manifest(kind, name, samples::Form::Typed, &samples::body(kind, name, name))
}

/// A connection of any of the four kinds, whose credential is the key `token` of `secret`.
fn connection(kind: &str, name: &str, url: &str, secret: &str) -> Value {
    let header = json!({"valueFrom": {"secretKeyRef": {"name": secret, "key": "token"}}});
    let mut spec = json!({"endpoint": {"value": url}, "auth": {"header": header}});
    let mut api_version = "resources.signoz.io/v1alpha1";
    if kind.ends_with("Connection") {
        spec["type"] = "grafana".into();
        api_version = "bowline.dev/v1alpha1";
    }
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, "spec": spec})
}

/// `resource` with a reference to a connection.
fn using(mut resource: Value, kind: &str, name: &str) -> Value {
    let field = if kind.ends_with("Connection") { "connectionRef" } else { "providerConfigRef" };
    resource["spec"][field] = json!({"kind": kind, "name": name});
    resource
}
