//! Mirrors many collectors, rolls one policy out to them, and checks them for drift. The
//! stand-in enforces the service's rate limit throughout.

use std::time::{Duration, Instant};

use bowline_testbed::{
    cluster::{Object, Sandbox, status},
    fleet_management::FleetManagement,
    server::When,
    wait,
};
use serde_json::{Value, json};

use super::{
    Bench, LATENCY, PATIENCE, load,
    table::{Table, goal, megabytes, seconds},
    usage::Usage,
};

pub const API: &str = "fleetmanagement.grafana.com/v1alpha1";
/// The time in which the stand-in's rate limit regains its whole burst.
const REFILL: Duration = Duration::from_secs(17);

pub(super) async fn run(bench: &Bench) -> anyhow::Result<Table> {
    let size = bench.size(30_000);
    let sandbox = bench.sandbox(&["fleet-management"]).await?;
    let stack = populated(size);
    let settings = ["collector", "collector-discovery", "policy"]
        .iter()
        .fold(bench.operator(&sandbox).envs(stack.env()), |settings, kind| {
            settings.flag(&format!("enable-{kind}-controller"), "true")
        });

    // Long periods keep routine lists out of the count for the policy.
    let operator = settings.clone().flag("default-resources-interval", "24h").start().await;
    let api = load::api(&sandbox, API, "Collector").await?;
    let mirrored = load::Finish::watch(api, size, |mirror| status::has(mirror, "Ready", "True", "")).await;
    let started = Instant::now();
    apply(&sandbox, "CollectorDiscovery", json!({"pollInterval": "24h"})).await;
    let mirroring = mirrored.reached(operator.pid()).await? - started;

    let (before, started) = (stack.total_calls(), Instant::now());
    let spec = json!({"selector": {"matchers": ["collector.os=linux"]}, "attributes": {"team": "platform"}});
    let policy = apply(&sandbox, "RemoteAttributePolicy", spec).await;
    let ready = async || status::has(&policy.get().await, "Ready", "True", "").then_some(()).ok_or_else(String::new);
    wait::within(PATIENCE, "the policy to be ready", ready).await?;
    let (rollout, calls) = (started.elapsed(), stack.total_calls() - before);
    let reached = stack.count_collectors(|c| c["remoteAttributes"]["team"] == "platform");
    let busy = Usage::of(operator.pid())?;

    // A new process starts with a whole burst of its own.
    tokio::time::sleep(REFILL).await;
    drop(operator);
    let mut operator = settings.flag("default-resources-interval", "10s").spawn().await;
    operator.clear_kube_calls();
    let first_pages = When::any().body(r#""pageToken":"""#);
    let lists = stack.server().count(&first_pages);
    let begun = async || match stack.server().matching(&first_pages).get(lists + 1..lists + 3) {
        Some([second, third]) => Ok(second.arrived..third.arrived),
        _ => Err(String::new()),
    };
    let check = wait::within(PATIENCE, "two whole drift checks", begun).await?;
    let log = stack.server().calls();
    let check = log.iter().filter(|call| check.contains(&call.arrived)).count();
    let (writes, throttled) = (operator.kube_writes().len(), stack.throttled());
    let rest = Usage::of(operator.pid())?;

    let row = |figure: usize, text: &str, met: bool| [figure.to_string(), goal(text, met)];
    Ok(Table::new(format!("{size} collectors"), &["Bowline", "Goal"])
        .with("Time to mirror them", [seconds(mirroring)])
        .with("Collectors that one policy reached", row(reached, "all", reached == size))
        .with("Calls for that policy", row(calls, "at most 200", calls <= 200))
        .with("Time for that policy", [seconds(rollout)])
        .with("Calls for a drift check", row(check, "at most 61", check <= 61))
        .with("Kubernetes writes in a restart and two checks", row(writes, "none", writes == 0))
        .with("Calls refused by the rate limit", row(throttled, "none", throttled == 0))
        .with("Peak memory while mirroring and writing", [megabytes(busy.peak_memory)])
        .with("Peak memory after the restart", [megabytes(rest.peak_memory)]))
}

/// A stack whose collectors each report five attributes, one of them unique.
fn populated(size: usize) -> FleetManagement {
    let stack = FleetManagement::start();
    stack.server().set_latency(LATENCY);
    for number in 0..size {
        let (id, cluster) = (format!("host-{number:05}"), format!("cluster-{}", number % 40));
        let local = [
            ("collector.os", "linux"),
            ("collector.version", "v1.9.0"),
            ("cluster", &cluster),
            ("env", "prod"),
            ("hostname", &id),
        ];
        stack.register(&id, &local);
    }
    stack
}

async fn apply(sandbox: &Sandbox, kind: &str, spec: Value) -> Object {
    let manifest = json!({"apiVersion": API, "kind": kind, "metadata": {"name": "all"}, "spec": spec});
    sandbox.apply_value(&manifest).await
}
