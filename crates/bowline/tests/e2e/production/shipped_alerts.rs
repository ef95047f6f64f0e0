//! Bowline's alerts about itself, run by `bowline test`.

use std::process::Command;

use bowline_testbed::cluster::documents;
use bowline_testbed::process::{Output, Scratch};
use bowline_testbed::{repository, tools};
use serde_json::{Value, json};

use super::shipped;

/// An alert's title, the labels that it gets from its query, the minute at which it starts to fire,
/// and series that raise it and that do not. A series is a metric, labels and values.
type Case = (&'static str, &'static str, u32, &'static [&'static str], &'static [&'static str]);

#[rustfmt::skip]
const CASES: [Case; 14] = [
    ("BowlineNoLeader", "", 5, &["leader  0x400"], &["leader pod=a 0x400", "leader pod=b 1x400"]),
    ("BowlineResourcesNotReady", "kind=K,reason=Invalid", 30,
        &["resources kind=K,ready=False,reason=Invalid 1x400"],
        &["resources kind=K,ready=True,reason=Synced 9x400", "resources kind=K,ready=False,reason=Suspended 1x400"]),
    ("BowlineCredentialRefused", "kind=K", 5,
        &["resources kind=K,reason=Unauthorized 1x400"], &["resources kind=K,reason=Unauthorized 0x400"]),
    ("BowlineCredentialRefused", "backend=b", 6,
        &["backend_calls_total backend=b,code=401 0+1x400"], &["backend_calls_total backend=b,code=401 7x400"]),
    ("BowlineBackendFailing", "backend=b", 16,
        &["backend_calls_total backend=b,code=503 0+1x400", "backend_calls_total backend=b,code=200 0+2x400"],
        &["backend_calls_total backend=b,code=503 0+1x400", "backend_calls_total backend=b,code=404 0+4x400"]),
    ("BowlineRateLimited", "backend=b", 61,
        &["limiter_wait_seconds_bucket backend=b,le=10 0x400", "limiter_wait_seconds_bucket backend=b,le=+Inf 0+1x400"],
        &["limiter_wait_seconds_bucket backend=b,le=1 0+1x400", "limiter_wait_seconds_bucket backend=b,le=+Inf 0+1x400"]),
    ("BowlineSweepBrakeHeld", "backend=b", 2,
        &["sweep_brake_held backend=b 0 0 1x400"], &["sweep_brake_held backend=b 0x400"]),
    ("BowlineObjectsLeftBehind", "kind=K", 2,
        &["objects_left_behind_total kind=K _ _ 1x400"], &["objects_left_behind_total kind=K 0x400"]),
    ("BowlineObjectsLeftBehind", "kind=K", 71,
        &["objects_left_behind_total kind=K 1x70 2x400"], &["objects_left_behind_total kind=K 1x400"]),
    ("BowlineLedgerNotDraining", "", 360, &["ledger_entries  1x400"], &["ledger_entries  1x100 0 1x300"]),
    ("BowlineDriftLoop", "kind=K", 181, &["drift_undone_total kind=K 0+1x400"], &["drift_undone_total kind=K 0 5x400"]),
    ("BowlineStandingBy", "backend=b", 60,
        &["backend_standing_by backend=b 1x400"], &["backend_standing_by backend=b 1x10 0x400"]),
    ("BowlineResourcesStale", "kind=K,reason=R", 60,
        &["stale_resources kind=K,reason=R 1x400"], &["stale_resources kind=K,reason=R 1x10 0x400"]),
    ("BowlineRulesUnhealthy", "kind=K,reason=R", 30,
        &["unhealthy_resources kind=K,reason=R 1x400"], &["unhealthy_resources kind=K,reason=R 1x10 0x400"]),
];

fn pairs(labels: &str) -> impl Iterator<Item = (&str, &str)> {
    labels.split(',').filter_map(|pair| pair.split_once('='))
}

fn series(all: &[&str], cluster: &str) -> Vec<Value> {
    let one = |text: &&str| {
        let [metric, labels, values] = text.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!("{text}") };
        let labels = String::from_iter(pairs(labels).map(|(name, value)| format!(",{name}={value:?}")));
        json!({"series": format!("bowline_{metric}{{cluster={cluster:?}{labels}}}"), "values": values})
    };
    all.iter().map(one).collect()
}

/// What `spec` raises for a result with these labels.
fn raised(spec: &Value, labels: &str) -> Value {
    let (mut all, mut annotations) = (spec["labels"].clone(), spec["annotations"].clone());
    pairs(labels).for_each(|(name, value)| all[name] = value.into());
    let label =
        |name: &regex::Captures<'_>| name[1].split(" $labels.").find_map(|it| all[it].as_str()).unwrap().to_owned();
    let templates = regex::Regex::new(r"\{\{(.*?) \}\}").unwrap();
    annotations["summary"] = templates.replace_all(spec["annotations"]["summary"].as_str().unwrap(), label).into();
    json!([{"exp_labels": all, "exp_annotations": annotations}])
}

#[tokio::test]
async fn each_fires_when_it_should_and_not_for_a_healthy_or_another_cluster() {
    const ALERTS: &str = "deploy/monitoring/alerts.yaml";
    let (alerts, mut tests) = (documents(&shipped(ALERTS)), Vec::new());
    for spec in alerts.iter().map(|alert| &alert["spec"]) {
        let cases = Vec::from_iter(CASES.iter().filter(|case| spec["title"] == case.0));
        assert!(!cases.is_empty(), "{} has no case", spec["title"]);
        for (title, labels, minute, bad, good) in cases {
            let at = |minute: u32, expected: Value| json!({"eval_time": format!("{minute}m"), "alertname": title, "exp_alerts": expected});
            let test = |series: Vec<Value>, checks: Value| json!({"interval": "1m", "input_series": series, "alert_rule_test": checks});
            let firing = json!([at(minute - 1, json!([])), at(*minute, raised(spec, labels))]);
            tests.push(test([series(bad, "ours"), series(good, "ours-2")].concat(), firing));
            tests.push(test([series(good, "ours"), series(bad, "ours-2")].concat(), json!([at(*minute, json!([]))])));
        }
    }
    let scratch = Scratch::new("alerts").unwrap();
    let file = json!({"rule_files": [repository::root().join(ALERTS)], "tests": tests});
    let mut command = Command::new(crate::support::binary());
    command.env_clear().env("PATH", tools::find("promtool").unwrap().parent().unwrap());
    command
        .args(["test", "--strict", "--cluster-id", "ours"])
        .arg(scratch.write("test.yaml", file.to_string()).unwrap());
    let output = Output::of(command).await.unwrap();
    assert_eq!(output.code, Some(0), "{}{}", output.stdout, output.stderr);
}
