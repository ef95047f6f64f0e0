//! PrometheusRules, through one source.

use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use bowline_testbed::{
    grafana::{self, Grafana},
    prometheus_operator::{self, rules, source},
    server::When,
    wait,
};
use serde_json::{Value, json};

use super::{
    Bench, LATENCY, PATIENCE,
    dashboards::API_VERSION,
    load,
    table::{Table, goal, seconds},
    trial::{self, Entrant, Load, Trial},
};

const RULES: usize = 20;
const MEMORY: u64 = 200_000_000;

pub async fn run(bench: &Bench) -> anyhow::Result<Table> {
    let (objects, sandbox, grafana) = (bench.size(1000), bench.sandbox(&["grafana"]).await?, Grafana::cloud());
    prometheus_operator::install_crd(&sandbox).await;
    load::create_all(&sandbox, (0..objects).map(|number| object(number, "1"))).await?;
    let spec = json!({"prometheusRules": {"scope": {"cluster": "${bowline.cluster}"}}});
    let source = sandbox.apply_value(&source("ClusterMonitoringSource", "all", spec)).await;
    let operator = Entrant::Bowline(Box::new(bench.operator(&sandbox).envs(grafana.env())));
    let load = Load {
        sandbox,
        api_version: API_VERSION,
        kind: "GrafanaAlertRule",
        size: objects * RULES,
        backend: grafana.wire().clone(),
    };
    let (trial, figures) = Trial::run_with(load, operator, all_healthy).await?;
    let stored = grafana.uids(grafana::Kind::Rule).len();
    ensure!(stored == objects * RULES, "all {} are Ready, but Grafana has {stored}", objects * RULES);
    ensure!(source.ready().await["status"]["rules"] == stored, "the source does not count every rule");

    grafana.clear_calls();
    let started = Instant::now();
    trial.load.sandbox.apply_value(&object(objects / 2, "2")).await;
    wait::until("the edit to arrive", || grafana.count(&When::writes()) > 0).await;
    let edit = grafana.writes().first().context("no write")?.arrived + LATENCY - started;

    let mut goals: [Option<String>; trial::ROWS.len()] = Default::default();
    goals[6] = Some(goal("none", figures.restart.kubernetes_writes + figures.restart.backend_writes == 0));
    goals[7] = Some(goal("under 200 MB", figures.peak_memory() < MEMORY));
    let table = Table::new(format!("{objects} PrometheusRules of {RULES} rules"), &["Bowline", "Goal"]);
    let table = trial::tabulate(table, &[figures], goals);
    Ok(table.with("One edited rule reaches Grafana after", [seconds(edit), goal("1 s", edit.as_secs() < 1)]))
}

/// Until then the rules are not at rest.
async fn all_healthy(trial: &Trial) -> anyhow::Result<()> {
    wait::within(PATIENCE, "every rule to be Healthy", async || {
        tokio::time::sleep(Duration::from_secs(10)).await;
        let rules = trial.load.sandbox.list(API_VERSION, trial.load.kind).await;
        match rules.iter().filter(|rule| !trial::is_true(rule, "Healthy")).count() {
            0 => Ok(()),
            left => Err(format!("{left} are not")),
        }
    })
    .await
}

/// `threshold` is that of its first rule.
fn object(number: usize, threshold: &str) -> Value {
    let rule = |index: usize| {
        let errors =
            format!("sum by (route) (rate(http_requests_total{{service=\"s{number}\", code=\"5{index:02}\"}}[5m]))");
        json!({
            "alert": format!("Service{number}Fails{index}"),
            "expr": format!("{errors} > {}", if index == 0 { threshold } else { "1" }),
            "for": "5m",
            "labels": {"severity": "page"},
            "annotations": {"summary": "{{ $labels.route }} fails {{ $value | humanize }} times a second."},
        })
    };
    rules(&format!("service-{number}"), &Vec::from_iter((0..RULES).map(rule)))
}
