//! The command line, run as users run it.

mod agreement;
mod audit;
mod backtest;
mod checks;
mod diff;
mod diff_base;
mod doctor;
mod example;
mod gate;
mod generate;
mod import;
mod import_files;
mod import_log;
mod import_managed;
mod reading;
mod retire;
mod signoz;
mod stale;
mod status;
mod unit_tests;

use std::path::{Path, PathBuf};
use std::process::Command;

use bowline_testbed::cluster::{Operator, Sandbox};
use bowline_testbed::grafana::Grafana;
use bowline_testbed::process::{Output, Scratch};
use serde_json::{Value, json};

use crate::support;

const GRAFANA: &str = "monitoring.grafana-operator.io/v1alpha1";
const PROMETHEUS: &str = "grafanacloud-prom";

/// `bowline` in `folder`, with no cluster and no credentials.
fn command(folder: &Scratch) -> Command {
    let mut command = Command::new(support::binary());
    command.env_clear().env("HOME", folder.path()).current_dir(folder.path());
    command
}

async fn offline(folder: &Scratch, args: &[&str]) -> Output {
    let mut command = command(folder);
    command.args(args);
    Output::of(command).await.unwrap()
}

/// An operator on an empty Grafana.
async fn grafana_scene() -> (Sandbox, Grafana, Operator) {
    let (sandbox, grafana) = (support::sandbox(&["grafana"]).await, Grafana::cloud());
    let operator = sandbox.operator().envs(grafana.env()).start().await;
    (sandbox, grafana, operator)
}

fn alert(name: &str, spec: Value) -> Value {
    let mut all = json!({"title": name, "folder": "shop", "datasourceUid": PROMETHEUS, "expr": "up == 0"});
    all.as_object_mut().unwrap().extend(spec.as_object().unwrap().clone());
    json!({"apiVersion": GRAFANA, "kind": "GrafanaAlertRule", "metadata": {"name": name}, "spec": all})
}

/// A YAML file of these documents.
fn yaml(documents: &[Value]) -> String {
    documents.iter().map(|document| format!("{document}\n---\n")).collect()
}

/// `bowline` in `folder`, with no cluster, on this Grafana.
async fn detached(folder: &Scratch, grafana: &Grafana, args: &[&str]) -> Output {
    let mut command = command(folder);
    command.args(args).arg("--no-cluster").envs(grafana.env());
    Output::of(command).await.unwrap()
}

/// A rule as someone makes it in Grafana's UI.
fn handmade_rule(uid: &str, folder: &str, datasource: &str, query: &str) -> Value {
    json!({
        "uid": uid, "title": uid, "folderUID": folder, "ruleGroup": "handmade", "condition": "A",
        "noDataState": "NoData", "execErrState": "Error", "for": "5m",
        "data": [{"refId": "A", "datasourceUid": datasource, "relativeTimeRange": {"from": 600, "to": 0}, "model": {"expr": query}}],
    })
}

/// The YAML and JSON files anywhere under `folder`, in order.
fn files(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    let is_data = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "yaml" || extension == "json");
    entries.into_iter().flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).filter(is_data).collect()
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

/// The standard output of a command that must have ended with `code`.
#[track_caller]
fn exits(code: i32, output: &Output) -> &str {
    assert_eq!(output.code, Some(code), "stdout:\n{}\nstderr:\n{}", output.stdout, output.stderr);
    &output.stdout
}

/// The same, as JSON.
#[track_caller]
fn reports(code: i32, output: &Output) -> Value {
    serde_json::from_str(exits(code, output)).unwrap()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in:\n{text}");
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}
