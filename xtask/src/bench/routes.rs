//! Notification routes, which share one tree.

use std::time::{Duration, Instant};

use anyhow::ensure;
use bowline_testbed::{grafana::Grafana, server::When};
use serde_json::{Value, json};

use super::{
    Bench, LATENCY,
    dashboards::API_VERSION,
    load::{self, Finish},
    table::{Table, goal, seconds},
};

const KIND: &str = "GrafanaNotificationRoute";
const INTERVAL: Duration = Duration::from_secs(5);
const INTERVALS: u32 = 4;

pub async fn run(bench: &Bench) -> anyhow::Result<Table> {
    let (size, sandbox, grafana) = (bench.size(500), bench.sandbox(&["grafana"]).await?, Grafana::cloud());
    grafana.set_latency(LATENCY);
    let operator = bench.operator(&sandbox).envs(grafana.env());
    let operator = operator.flag("default-resources-interval", &format!("{}s", INTERVAL.as_secs())).start().await;
    let is_ready = |route: &Value| {
        route["status"]["conditions"]
            .as_array()
            .into_iter()
            .flatten()
            .any(|it| it["type"] == "Ready" && it["status"] == "True")
    };
    let finish = Finish::watch(load::api(&sandbox, API_VERSION, KIND).await?, size, is_ready).await;

    // They arrive one by one at a running operator, which is the costlier case.
    let started = Instant::now();
    load::create_all(&sandbox, (0..size).map(route)).await?;
    let took = finish.reached(operator.pid()).await? - started;
    let (writes, stored) = (grafana.writes().len(), grafana.routes().len());
    ensure!(stored == size, "all {size} are Ready, but the tree has {stored}");

    // Counting starts between two drift checks.
    grafana.more_calls(&When::call("GET", "/policies"), 2).await;
    tokio::time::sleep(INTERVAL / 2).await;
    grafana.clear_calls();
    tokio::time::sleep(INTERVAL * INTERVALS).await;
    let calls = grafana.calls().len() as f64 / f64::from(INTERVALS);
    Ok(Table::new(format!("{size} notification routes"), &["Bowline", "Goal"])
        .with("From the first apply until all are Ready", [seconds(took)])
        .with("Writes of the tree", [writes.to_string(), goal("at most 25", writes <= 25)])
        .with(
            "Calls in each interval at rest",
            [calls.to_string(), goal("one read", calls <= 1.0 && grafana.writes().is_empty())],
        ))
}

fn route(number: usize) -> Value {
    let spec = json!({"matchers": [format!("service=s{number}")], "receiver": "grafana-default-email", "groupBy": ["alertname"]});
    json!({"apiVersion": API_VERSION, "kind": KIND, "metadata": {"name": format!("route-{number}")}, "spec": spec})
}
