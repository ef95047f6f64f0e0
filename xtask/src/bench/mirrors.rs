//! Grafana alert rules and SigNoz dashboards.

use anyhow::ensure;
use bowline_testbed::{
    grafana::{self, Grafana},
    signoz::{self, Generation, SigNoz, samples},
};
use serde_json::{Value, json};

use super::{
    Bench,
    dashboards::{API_VERSION, FOLDERS},
    load,
    table::Table,
    trial::{self, Entrant, Load, Trial},
};

/// Panels in a SigNoz dashboard, which make it about as large as the Grafana one.
const PANELS: usize = 24;

pub async fn alert_rules(bench: &Bench) -> anyhow::Result<Table> {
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

pub async fn signoz(bench: &Bench) -> anyhow::Result<Table> {
    let size = bench.size(2000);
    let (sandbox, signoz) = (bench.sandbox(&["signoz"]).await?, SigNoz::of(Generation::Newer));
    samples::connect(&sandbox, &signoz.url(), signoz::API_KEY).await;
    load::create_all(&sandbox, (0..size).map(dashboard)).await?;
    let operator = Entrant::Bowline(Box::new(bench.operator(&sandbox)));
    let load = Load {
        sandbox,
        api_version: samples::API_VERSION,
        kind: "Dashboard",
        size,
        backend: signoz.wire().clone(),
        follows_ready: None,
    };
    let (_, figures) = Trial::run(load, operator).await?;
    let stored = signoz.with(|state| state.rows(signoz::Kind::Dashboard).count());
    ensure!(stored == size, "all {size} are Ready, but SigNoz has {stored}");
    let title = format!("{size} SigNoz dashboards of {} KB", dashboard(0).to_string().len() / 1000);
    Ok(trial::tabulate(Table::new(title, &["Bowline"]), &[figures], Default::default()))
}

fn dashboard(number: usize) -> Value {
    let name = format!("dashboard-{number}");
    let mut body = samples::body(signoz::Kind::Dashboard, &name, "Measured");
    let panel = body["spec"]["panels"]["logs"].take();
    let place = |index: usize| {
        let content = json!({"$ref": format!("#/spec/panels/p{index}")});
        json!({"x": index % 2 * 6, "y": index / 2 * 6, "width": 6, "height": 6, "content": content})
    };
    body["spec"]["panels"] = (0..PANELS).map(|index| (format!("p{index}"), panel.clone())).collect();
    body["spec"]["layouts"][0]["spec"]["items"] = (0..PANELS).map(place).collect();
    samples::manifest(signoz::Kind::Dashboard, &name, samples::Form::Json, &body)
}
