//! Six made-up hours of the service in a real Prometheus, and a backtest on them.

use anyhow::{Context, Result, ensure};
use bowline_testbed::{
    cluster::Operator,
    prometheus::{History, Prometheus},
};
use jiff::Timestamp;
use serde_json::Value;

use super::{ERRORS, QUEUE, chart, items};
use crate::demo::stage::{narrate, show};

const MINUTES: i64 = 6 * 60;

/// Starts a Prometheus whose history ends now. In this cluster requests failed once, and the queue
/// backed up once and is doing so again. In another cluster it is always backed up.
pub async fn start(cluster: &str) -> Result<Prometheus> {
    let series = |name: &str, cluster: &str, more: &str, value: fn(i64) -> i64| -> History {
        let values = (0..=MINUTES).map(|minute| Some(value(minute) as f64));
        (format!("payments_{name}{{cluster=\"{cluster}\"{more}}}"), values.collect())
    };
    let history = [
        series("queue_depth", cluster, "", |minute| if matches!(minute, 60..100 | 330..) { 2500 } else { 40 }),
        series("queue_depth", "another", "", |_| 9000),
        series("requests_total", cluster, ",status=\"200\"", |minute| 600 * minute),
        series("requests_total", cluster, ",status=\"500\"", |minute| 150 * (minute.clamp(180, 220) - 180)),
    ];
    Prometheus::start(Timestamp::now().as_second() - 60 * MINUTES, &history, &[]).await
}

/// Replays the chart's alerts, and checks that they find this cluster's incidents and no others.
pub async fn backtest(operator: &Operator) -> Result<()> {
    let args = ["backtest", chart::TEMPLATES, chart::SOURCE, "--since=6h"];
    narrate("bowline", &args, async { Ok(operator.cli(&args).await) }).await?;
    let report: Value = serde_json::from_str(&operator.cli(&[&args[..], &["-o", "json"]].concat()).await.success()?)?;
    for (name, ongoing) in [(ERRORS, &[false][..]), (QUEUE, &[false, true])] {
        let rule = items(&report["rules"]).iter().find(|rule| rule["name"] == name);
        let episodes = items(&rule.with_context(|| format!("{name} was not replayed: {report}"))?["episodes"]);
        let found: Vec<_> = episodes.iter().map(|episode| episode["ongoing"] == true).collect();
        ensure!(found == ongoing, "{name} does not match the history's incidents: {episodes:?}");
    }
    show("Requests failed once. The queue backed up once, and is doing so again right now.");
    show("Another cluster's queue is full all the time in the same Prometheus, and does not count.");
    Ok(())
}
