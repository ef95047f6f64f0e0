//! Grafana alert rules.

use std::time::{Duration, Instant};

use anyhow::ensure;
use bowline_testbed::grafana::{self, Grafana};
use serde_json::{Value, json};

use super::{
    Bench,
    dashboards::{API_VERSION, FOLDERS},
    load,
    table::{Table, goal, seconds},
    trial::{self, Entrant, Load, Trial},
};

pub async fn run(bench: &Bench) -> anyhow::Result<Table> {
    let (size, kind) = (bench.size(2000), "GrafanaAlertRule");
    let (sandbox, grafana) = (bench.sandbox(&["grafana"]).await?, Grafana::cloud());
    grafana.with(|state| state.quirks.rules_unevaluated = true);
    load::create_all(&sandbox, (0..size).map(alert_rule)).await?;
    let operator = Entrant::Bowline(Box::new(bench.operator(&sandbox).envs(grafana.env())));
    let load = Load { sandbox, api_version: API_VERSION, kind, size, backend: grafana.wire().clone() };
    let mut healthy = Duration::ZERO;
    let evaluate = async |trial: &Trial| {
        let api = load::api(&trial.load.sandbox, API_VERSION, kind).await?;
        let finish = load::Finish::watch(api, size, |rule| trial::is_true(rule, "Healthy")).await;
        let evaluated = Instant::now();
        grafana.with(|state| state.quirks.rules_unevaluated = false);
        healthy = finish.reached(trial.pid()).await? - evaluated;
        Ok(())
    };
    let (_, figures) = Trial::run_with(load, operator, evaluate).await?;
    let stored = grafana.uids(grafana::Kind::Rule).len();
    ensure!(stored == size, "all {size} are Ready, but Grafana has {stored}");
    let mut goals: [_; trial::ROWS.len()] = Default::default();
    goals[6] = Some(goal("none", figures.restart.kubernetes_writes + figures.restart.backend_writes == 0));
    Ok(trial::tabulate(Table::new(format!("{size} alert rules"), &["Bowline", "Goal"]), &[figures], goals).with(
        "From Grafana's first evaluation until all are Healthy",
        [seconds(healthy), goal("at most 90 s", healthy <= Duration::from_secs(90))],
    ))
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
