//! Deletes many pipelines within the service's rate limit, which the stand-in enforces.

use std::time::Duration;

use anyhow::ensure;
use bowline_testbed::{
    cluster::status,
    fleet_management::{Behaviour, FleetManagement},
};
use serde_json::{Value, json};

use super::{
    Bench, LATENCY,
    collectors::API,
    load,
    table::{Table, goal, seconds},
};

const GOAL: Duration = Duration::from_secs(120);

pub async fn run(bench: &Bench) -> anyhow::Result<Table> {
    let (size, sandbox) = (bench.size(300), bench.sandbox(&["fleet-management"]).await?);
    let stack = FleetManagement::start_with(Behaviour { rate: None, ..Behaviour::default() });
    stack.server().set_latency(LATENCY);
    load::create_all(&sandbox, (0..size).map(pipeline)).await?;
    let (api, settings) = (load::api(&sandbox, API, "Pipeline").await?, bench.operator(&sandbox).envs(stack.env()));
    // Creating them is not what is measured, so that has no limit.
    let ready = load::Finish::watch(api.clone(), size, |pipeline| status::has(pipeline, "Ready", "True", "")).await;
    let mut operator = settings.clone().flag("fleet-api-rps", "500").start().await;
    ready.reached(operator.pid()).await?;
    operator.kill();
    ensure!(stack.pipelines().len() == size, "all {size} are Ready, but the stack has {}", stack.pipelines().len());

    stack.behave(|behaviour| behaviour.rate = Behaviour::default().rate);
    let _operator = settings.start().await;
    stack.reset_counts();
    let time = load::delete_all(api, &load::handles(&sandbox, (0..size).map(pipeline))).await?;
    ensure!(stack.pipelines().is_empty(), "the resources are gone, but {} pipelines are not", stack.pipelines().len());
    Ok(Table::new(format!("Deleting {size} pipelines"), &["Bowline", "Goal"])
        .with("Until all are gone", [seconds(time), goal(&format!("at most {}", seconds(GOAL)), time <= GOAL)])
        .with("Calls, and writes among them", [format!("{} and {}", stack.total_calls(), stack.writes())])
        .with("Calls refused by the rate limit", [stack.throttled().to_string(), goal("none", stack.throttled() == 0)]))
}

fn pipeline(number: usize) -> Value {
    let spec = json!({"contents": "prometheus.exporter.unix \"host\" { }\n", "matchers": [format!("team=t{number}")]});
    json!({"apiVersion": API, "kind": "Pipeline", "metadata": {"name": format!("p{number}")}, "spec": spec})
}
