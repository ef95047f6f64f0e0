//! Grafana alert rules.

use anyhow::ensure;
use bowline_testbed::grafana::{self, Grafana};
use serde_json::{Value, json};

use super::{
    Bench,
    dashboards::{API_VERSION, FOLDERS},
    load,
    table::Table,
    trial::{self, Entrant, Load, Trial},
};

pub async fn run(bench: &Bench) -> anyhow::Result<Table> {
    let (size, kind) = (bench.size(2000), "GrafanaAlertRule");
    let (sandbox, grafana) = (bench.sandbox(&["grafana"]).await?, Grafana::cloud());
    load::create_all(&sandbox, (0..size).map(alert_rule)).await?;
    let operator = Entrant::Bowline(Box::new(bench.operator(&sandbox).envs(grafana.env())));
    let load = Load {
        sandbox,
        api_version: API_VERSION,
        kind,
        size,
        backend: grafana.wire().clone(),
        follows_ready: Some("Healthy"),
    };
    let (_, figures) = Trial::run(load, operator).await?;
    let stored = grafana.uids(grafana::Kind::Rule).len();
    ensure!(stored == size, "all {size} are Ready, but Grafana has {stored}");
    Ok(trial::tabulate(Table::new(format!("{size} alert rules"), &["Bowline"]), &[figures], Default::default()))
}

pub fn alert_rule(number: usize) -> Value {
    let spec = json!({
        "title": format!("Service {number} is failing"),
        "folder": format!("Team {}", number % FOLDERS),
        "datasourceUid": grafana::PROMETHEUS,
        "expr": format!("sum(rate(http_requests_total{{service=\"s{number}\", status=~\"5..\"}}[5m]))"),
        "threshold": "> 1",
        "for": "5m",
        "labels": {"severity": "page"},
        "annotations": {"summary": "More than one request a second fails."},
    });
    json!({"apiVersion": API_VERSION, "kind": "GrafanaAlertRule", "metadata": {"name": format!("rule-{number}")}, "spec": spec})
}
