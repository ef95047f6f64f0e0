//! `bowline backtest` on a real Prometheus, beside the time that its queries take alone.

use std::{
    process::Command,
    time::{Duration, Instant},
};

use anyhow::ensure;
use bowline_testbed::{
    grafana::{self, Grafana},
    process::{Output, Scratch},
    prometheus::{History, Prometheus},
};
use futures::{StreamExt, TryStreamExt, stream};
use serde_json::{Value, json};

use super::{
    Bench,
    dashboards::API_VERSION,
    table::{Table, goal, megabytes, seconds},
};

const RUNS: usize = 3;
/// As many queries as `backtest` has under way.
const AT_ONCE: usize = 4;
const SERVICES: usize = 10;
const PODS: usize = 4;
const MINUTES: usize = 7 * 24 * 60 + 60;
/// 2026-01-05T00:00:00Z, and an hour past seven days later.
const START: i64 = 1_767_571_200;
const END: &str = "2026-01-12T01:00:00Z";

pub async fn run(bench: &Bench) -> anyhow::Result<Table> {
    let (size, folder) = (bench.size(200), Scratch::new("backtest")?);
    folder.write("rules.yaml", (0..size).map(|number| format!("{}\n---\n", rule(number))).collect::<String>())?;
    let history = history();
    let backtest = async |url: &str| {
        let mut command = Command::new(&bench.binary);
        command.env_clear().envs([("GRAFANA_CLOUD_URL", url), ("GRAFANA_CLOUD_API_KEY", grafana::TOKEN)]);
        command.args(["backtest", "--no-cluster", "--since=7d", "--until", END]).arg(folder.path());
        let started = Instant::now();
        let said = Output::of(command).await?.success()?;
        ensure!(said.contains(&format!("Replayed {size} rule")), "not all were replayed:\n{said}");
        Ok(started.elapsed())
    };

    // The stand-in only records which queries there are. It answers one call at a time, so for the
    // measurement Prometheus itself serves the path of Grafana's proxy.
    let (plain, recorder) = (Prometheus::start(START, &history, &[]).await?, Grafana::cloud());
    recorder.connect_datasource(grafana::PROMETHEUS, plain.address());
    backtest(&recorder.url()).await?;
    drop(plain);
    let mut queries = Vec::from_iter(recorder.calls().into_iter().map(|call| call.request));
    queries.retain(|request| request.path.ends_with("/query_range"));
    let prefix = format!("--web.route-prefix=/api/datasources/proxy/uid/{}", grafana::PROMETHEUS);
    let prometheus = Prometheus::start(START, &history, &[&prefix]).await?;
    let (url, client) = (format!("http://{}", prometheus.address()), reqwest::Client::builder().no_proxy().build()?);

    let (mut alone, mut whole, mut bytes) = (Vec::new(), Vec::new(), 0);
    for _ in 0..RUNS {
        let started = Instant::now();
        let replies = stream::iter(&queries).map(async |request| {
            let reply = client.get(format!("{url}{}", request.path)).query(&request.query).send().await?;
            anyhow::Ok(reply.error_for_status()?.bytes().await?.len() as u64)
        });
        bytes = replies.buffer_unordered(AT_ONCE).try_collect::<Vec<_>>().await?.iter().sum();
        alone.push(started.elapsed());
        whole.push(backtest(&url).await?);
    }
    let [alone, whole] = [alone, whole].map(|mut times: Vec<Duration>| {
        times.sort();
        times[RUNS / 2]
    });
    let ratio = whole.as_secs_f64() / alone.as_secs_f64();
    let title = format!("Replaying {size} rules over 7 days: {} queries, {}", queries.len(), megabytes(bytes));
    let cells = [seconds(alone), seconds(whole), format!("{ratio:.2}"), goal("at most 1.3", ratio <= 1.3)];
    Ok(Table::new(title, &["The queries alone", "Bowline", "Ratio", "Goal"])
        .with(&format!("Median of {RUNS} runs"), cells))
}

/// Each pod's requests, of which a share fails for a quarter of an hour now and then.
fn history() -> Vec<History> {
    let mut random = fastrand::Rng::with_seed(19);
    let mut all = Vec::new();
    for (service, pod, code) in (0..SERVICES * PODS * 2).map(|it| (it / (2 * PODS), it / 2 % PODS, [200, 500][it % 2]))
    {
        let mut total = 0;
        let values = (0..MINUTES).map(|minute| {
            let is_bad = (minute + 97 * service) % 700 < 15;
            total += random.u32(if code == 200 {
                500..700
            } else if is_bad {
                50..150
            } else {
                0..6
            });
            Some(f64::from(total))
        });
        all.push((format!(r#"requests_total{{service="s{service}",pod="p{pod}",code="{code}"}}"#), values.collect()));
    }
    all
}

/// In turn a ratio with a threshold, a filter as in Prometheus, and a threshold for each pod.
fn rule(number: usize) -> Value {
    let all = format!(r#"service="s{}""#, number % SERVICES);
    let errors = format!(r#"rate(requests_total{{{all},code="500"}}[5m])"#);
    let (expr, threshold) = match number % 3 {
        0 => (format!("sum({errors}) / sum(rate(requests_total{{{all}}}[5m]))"), Some("> 0.05")),
        1 => (format!("sum by (pod) ({errors}) > 1"), None),
        _ => (format!("sum by (pod) (rate(requests_total{{{all}}}[5m]))"), Some("> 11")),
    };
    let mut spec = json!({"title": format!("Rule {number}"), "folder": "bench", "datasourceUid": grafana::PROMETHEUS, "expr": expr, "for": "5m"});
    threshold.into_iter().for_each(|threshold| spec["threshold"] = threshold.into());
    json!({"apiVersion": API_VERSION, "kind": "GrafanaAlertRule", "metadata": {"name": format!("rule-{number}")}, "spec": spec})
}
