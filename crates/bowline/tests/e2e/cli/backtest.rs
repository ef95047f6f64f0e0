//! `bowline backtest`, on a real Prometheus behind the stand-in's proxy.

use std::process::Command;

use bowline_testbed::grafana::Grafana;
use bowline_testbed::process::{Output, Scratch};
use bowline_testbed::prometheus::{History, Prometheus};
use bowline_testbed::tools;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::unit_tests::{threshold, with_steps};
use super::{PROMETHEUS, alert, assert_has, detached, exits, items, read, reports, yaml};

const MINUTES: i64 = 300;
const HOSTILE: &str = "<script>alert(1)</script>";

/// Three queues that wander between 0 and 99, and now and then are not scraped for a while.
fn history() -> Vec<History> {
    let mut random = fastrand::Rng::with_seed(19);
    let mut series = |(index, queue): (i64, &str)| {
        let mut depth = 50;
        let values = (0..=MINUTES).map(|minute| {
            depth = (depth + random.i32(-25..=25)).clamp(0, 99);
            ((minute + 31 * index) % 100 < 88).then_some(depth.into())
        });
        (format!("depth{{queue=\"{queue}\"}}"), values.collect())
    };
    (0..).zip(["a", "b", HOSTILE]).map(&mut series).collect()
}

/// The history ends shortly before now. The store takes so few samples that ranges must be halved.
async fn scene() -> (Scratch, Grafana, Prometheus, i64) {
    let (start, grafana) = ((Timestamp::now().as_second() / 60 - MINUTES - 1) * 60, Grafana::cloud());
    let prometheus = Prometheus::start(start, &history(), &["--query.max-samples=800"]).await.unwrap();
    grafana.connect_datasource(PROMETHEUS, prometheus.address());
    (Scratch::new("backtest").unwrap(), grafana, prometheus, start)
}

#[tokio::test]
async fn episodes_are_those_that_promtool_finds_at_every_minute() {
    let (folder, grafana, _prometheus, start) = scene().await;
    let originals = json!([
        {"alert": "Pending", "expr": "depth > 60", "for": "3m", "labels": {"severity": "page"}},
        {"alert": "Kept", "expr": "depth < 20", "for": "1m", "keep_firing_for": "4m"},
        {"alert": "Gone", "expr": "absent(depth{queue=\"a\"})"},
        {"alert": "threshold", "expr": "sum(depth) >= 170", "for": "2m"},
        {"alert": "steps", "expr": "max_over_time(depth{queue=\"b\"}[10m:10s]) < 70"},
    ]);
    folder.write("originals.yaml", json!({"groups": [{"name": "g", "rules": originals}]}).to_string()).unwrap();
    folder
        .write("three.yaml", json!({"groups": [{"name": "g", "rules": items(&originals)[..3]}]}).to_string())
        .unwrap();
    exits(0, &super::offline(&folder, &["import", "file", "three.yaml", "--output-dir=rules"]).await);
    let steps = json!([
        {"expr": "depth{queue=\"b\"}"}, {"type": "reduce", "expression": "A", "reducer": "max"}, threshold("B", "lt", json!([70])),
    ]);
    let short = alert("threshold", json!({"expr": "sum(depth)", "threshold": ">= 170", "for": "2m"}));
    folder.write("rules/own.yaml", yaml(&[short, with_steps("steps", steps, json!({}))])).unwrap();

    let until = Timestamp::from_second(start + 60 * MINUTES).unwrap().to_string();
    let args = ["backtest", "rules", "--since=5h", "--until", &until, "-o", "json", "--html=page.html"];
    let report = reports(0, &detached(&folder, &grafana, &args).await);
    let mut cases = Vec::new();
    for rule in items(&report["rules"]) {
        assert!(items(&rule["episodes"]).len() > 1, "{rule}");
        for minute in 0..=MINUTES {
            let at = |time: &Value| (time.as_str().unwrap().parse::<Timestamp>().unwrap().as_second() - start) / 60;
            let fires = |it: &&Value| at(&it["start"]) <= minute && (minute < at(&it["end"]) || it["ongoing"] == true);
            let alerts = items(&rule["episodes"]).iter().filter(fires).map(|it| json!({"exp_labels": it["labels"]}));
            cases.push(json!({"eval_time": format!("{minute}m"), "alertname": rule["name"], "exp_alerts": Value::from_iter(alerts)}));
        }
    }
    assert_eq!(cases.len(), 5 * 301);
    let input = |(series, values): History| {
        let values = values.iter().map(|value| value.map_or("_".to_owned(), |value| value.to_string()));
        json!({"series": series, "values": Vec::from_iter(values).join(" ")})
    };
    let test = json!({"interval": "1m", "input_series": Value::from_iter(history().into_iter().map(input)), "alert_rule_test": cases});
    let mut promtool = Command::new(tools::find("promtool").unwrap());
    let file =
        folder.write("test.yaml", json!({"rule_files": ["originals.yaml"], "tests": [test]}).to_string()).unwrap();
    promtool.args(["test", "rules"]).arg(file);
    Output::of(promtool).await.unwrap().success().unwrap();

    assert!(grafana.calls().iter().any(|call| call.status == Some(422)) && grafana.writes().is_empty());
    let page = read(folder.path().join("page.html"));
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script"));
    assert_eq!([page.matches("<svg").count(), page.matches("class=\"threshold\"").count()], [5, 4]);
}

#[tokio::test]
async fn a_rule_that_cannot_be_replayed_stops_no_other_and_diff_sets_old_against_new() {
    let (folder, grafana, _prometheus, _) = scene().await;
    let deep = |threshold: &str| alert("deep", json!({"expr": "max(depth)", "threshold": threshold}));
    let scoped = alert("scoped", json!({"scope": {"cluster": "${bowline.cluster}"}}));
    folder.write("in.yaml", yaml(&[alert("lost", json!({"datasourceUid": "gone"})), scoped, deep("> 90")])).unwrap();
    let output = detached(&folder, &grafana, &["backtest", "in.yaml", "--since=6h"]).await;
    let words =
        ["NO DATA", "░", "▄", "lost (in.yaml:1): data source \"gone\"", "pass --cluster-id", "1 would have fired"];
    assert_has(exits(1, &output), &words);

    folder.write("old.yaml", yaml(&[deep("> 90")])).unwrap();
    folder
        .write("new.yaml", yaml(&[deep("> 100"), alert("typo", json!({"expr": "dept > 1 or absent(other)"}))]))
        .unwrap();
    let args =
        ["diff", "--cluster-id=c", "--base=old.yaml", "new.yaml", "--backtest", "--since=6h", "--series", "-ojson"];
    let report = reports(1, &detached(&folder, &grafana, &args).await);
    let sides = ["old", "new"].map(|side| items(&report["changes"][0]["backtest"][side]["episodes"]).is_empty());
    assert_eq!(sides, [false, true]);
    let [problem] = items(&report["problems"]) else { panic!("{report}") };
    assert_has(problem["message"].as_str().unwrap(), &["the metric \"dept\" has no series"]);
}
