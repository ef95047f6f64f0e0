//! `bowline test`, with the real promtool.

use std::process::Command;

use bowline_prometheus::rules::File;
use bowline_testbed::cluster::documents;
use bowline_testbed::process::{Output, Scratch};
use bowline_testbed::{repository, tools};
use regex::Regex;
use serde_json::{Value, json};

use super::{GRAFANA, PROMETHEUS, alert, assert_has, command, exits, files, offline, read, yaml};
use crate::scope::series;

async fn test(folder: &Scratch, args: &[&str]) -> Output {
    let mut command = command(folder);
    command.arg("test").args(args).env("PATH", tools::find("promtool").unwrap().parent().unwrap());
    Output::of(command).await.unwrap()
}

/// A rule whose steps are named A, B and so on. The last is its condition.
pub fn with_steps(name: &str, models: Value, more: Value) -> Value {
    let step = |(model, name): (&Value, char)| json!({"refId": name, "model": model});
    let data = Vec::from_iter(super::items(&models).iter().zip('A'..).map(step));
    let mut rule = alert(name, more);
    rule["spec"].as_object_mut().unwrap().remove("expr");
    (rule["spec"]["condition"], rule["spec"]["data"]) = (data.last().unwrap()["refId"].clone(), data.into());
    rule
}

pub fn threshold(of: &str, kind: &str, params: Value) -> Value {
    json!({"type": "threshold", "expression": of, "conditions": [{"evaluator": {"type": kind, "params": params}}]})
}

const TESTS: &str = r#"
rule_files: [rules/*.yaml]
tests:
  - input_series:
      - {series: 'depth{cluster="${bowline.cluster}", queue="a", ns="shop"}', values: 0+0x9 30+0x20}
      - {series: 'depth{cluster="other", queue="b", ns="shop"}', values: 99+0x30}
      - {series: 'jobs{queue="c"}', values: 0+0x10 1+0x20}
    alert_rule_test:
      - {eval_time: 14m, alertname: short}
      - eval_time: 15m
        alertname: short
        exp_alerts:
          - exp_labels: {queue: a, version: 1.10, team-name: shop}
            exp_annotations: {summary: a has 60}
      - {eval_time: 12m, alertname: steps, exp_alerts: []}
      - eval_time: 20m
        alertname: steps
        exp_alerts:
          - exp_labels: {cluster: prod, createdby: operator}
            exp_annotations: {summary: 30 is 1}
      - {eval_time: 14m, alertname: Late}
      - eval_time: 15m
        alertname: Late
        exp_alerts: [{exp_labels: {cluster: prod, queue: a, ns: shop, severity: page}}]
      - {eval_time: 20m, alertname: max, exp_alerts: []}
      - {eval_time: 21m, alertname: max, exp_alerts: [{exp_labels: {queue: c}}]}
      - {eval_time: 20m, alertname: min, exp_alerts: []}
      - {eval_time: 20m, alertname: median, exp_alerts: []}
      - {eval_time: 9m, alertname: count, exp_alerts: [{exp_labels: {queue: c}}]}
      - {eval_time: 9m, alertname: sum, exp_alerts: [{exp_labels: {queue: c}}]}
      - {eval_time: 20m, alertname: count, exp_alerts: []}
      - {eval_time: 10m, alertname: Plain, exp_alerts: [{exp_labels: {code: 0042}}]}
    promql_expr_test:
      - {expr: 'queue:depth', eval_time: 10m, exp_samples: [{labels: 'queue:depth{cluster="prod",queue="a"}', value: 30}]}
      - {expr: '1 / 0', eval_time: 0, exp_samples: [{labels: '{}', value: .inf}]}
"#;

#[tokio::test]
async fn rules_are_tested_as_they_would_be_sent() {
    let (folder, scope) = (Scratch::new("test").unwrap(), json!({"cluster": "${bowline.cluster}"}));
    let short = json!({
        "expr": "2 * queue:depth # doubled", "threshold": ">= 60", "for": "5m", "scope": scope,
        "labels": {"version": "1.10", "team-name": "${bowline.namespace}"},
        "annotations": {"summary": "{{ $labels.queue }} has {{ $values.A.Value }}"},
    });
    let recording = json!({"expr": "sum by (queue) (depth)", "record": {"metric": "queue:depth"}, "scope": scope});
    let steps = json!([
        {"expr": "sum by (cluster) (depth{queue=\"a\"})", "range": true},
        {"type": "reduce", "expression": "A", "reducer": "mean"},
        threshold("B", "within_range", json!([20, 40])),
    ]);
    let steps = with_steps("steps", steps, json!({"annotations": {"summary": "{{ $values.B }} is {{ $values.C }}"}}));
    let overrides = json!([{"match": {"alert": "Late"}, "set": {"labels": {"severity": "page"}}}]);
    let source = json!({
        "apiVersion": "bowline.dev/v1alpha1", "kind": "MonitoringSource", "metadata": {"name": "all"},
        "spec": {"prometheusRules": {"scope": scope, "overrides": overrides}},
    });
    let groups = json!([{"name": "g", "query_offset": "5m", "rules": [{"alert": "Late", "expr": "depth > 10"}]}]);
    let derived = json!({"apiVersion": "monitoring.coreos.com/v1", "kind": "PrometheusRule", "metadata": {"name": "r"}, "spec": {"groups": groups}});
    std::fs::create_dir(folder.path().join("rules")).unwrap();
    folder
        .write("rules/sent.yaml", yaml(&[alert("short", short), alert("total", recording), steps, source, derived]))
        .unwrap();
    // The ratio is NaN until 11m.
    let reduced = |reducer: &str, mode: &str, comparison: &str| {
        let steps = json!([
            {"expr": "jobs / jobs", "range": true},
            {"type": "reduce", "expression": "A", "reducer": reducer, "settings": {"mode": mode}},
            threshold("B", comparison, json!([0.5])),
        ]);
        with_steps(&format!("nan-{reducer}"), steps, json!({"title": reducer, "for": "0s"}))
    };
    let strict = ["max", "min", "median"].map(|reducer| reduced(reducer, "", "gt"));
    let dropping = ["count", "sum"].map(|reducer| reduced(reducer, "dropNN", "lt"));
    folder.write("rules/reduced.yaml", yaml(&[&strict[..], &dropping].concat())).unwrap();
    let plain = "groups:\n- name: p\n  limit: 5\n  rules: [{alert: Plain, expr: 1 * vector(1), labels: {code: 0042}}]";
    folder.write("rules/plain.yaml", plain).unwrap();
    let run = async |tests: &str| {
        folder.write("test.yaml", format!("\u{feff}{}", tests.replace('\n', "\r\n"))).unwrap();
        test(&folder, &["--strict", "--cluster-id=prod", "-n", "shop", "."]).await
    };

    assert_has(exits(0, &run(TESTS).await), &["passed ./test.yaml (16 cases)"]);
    for (right, wrong, words) in [
        ("a has 60", "a has 30", "alertname: short, time: 15m"),
        ("createdby: operator", "createdby: me", "alertname: steps, time: 20m"),
        ("\ntests:", "\nevaluation_interval: 30s\ntests:", "\"short\" is evaluated every 1m, but tested every 30s"),
        ("14m, alertname: short", "50m, alertname: short", "\"short\" has no data at 50m, where its server raises"),
        ("\ntests:", "\ntest:", "test: is no field of a test file"),
        ("rules/*.yaml", "rule/*.yaml", "matches no file"),
        ("14m, alertname: short", "14m, alertname: shrot", "did you mean \"short\""),
    ] {
        assert_has(exits(1, &run(&TESTS.replace(right, wrong)).await), &[words]);
    }
    assert_has(&offline(&folder, &["test", "test.yaml"]).await.stderr, &["promtool is not on PATH", "prometheus.io"]);
}

#[tokio::test]
async fn a_rule_that_cannot_be_translated_is_named_and_never_passes() {
    let folder = Scratch::new("test").unwrap();
    let sql = with_steps(
        "sql",
        json!([{"expr": "up", "instant": true}, {"type": "sql", "expression": "SELECT 1"}]),
        json!({}),
    );
    let logs = alert("logs", json!({"expr": r#"rate({a="b"} |= "x" [5m])"#}));
    let recorded =
        alert("rec", json!({"expr": "x default 0", "queryLanguage": "MetricsQL", "record": {"metric": "a:b"}}));
    let paused = alert("paused", json!({"isPaused": true}));
    folder.write("rules.yaml", yaml(&[sql, logs, recorded, paused, alert("fine", json!({}))])).unwrap();
    let misused = alert("struct", json!({"annotations": {"summary": "{{ humanize $values.A }}"}}));
    folder.write("struct.yaml", yaml(&[misused])).unwrap();
    let output = offline(&folder, &["validate", "--strict", "struct.yaml"]).await;
    assert_has(exits(1, &output), &["write $values.A.Value", "[template-empty]"]);
    let run = async |name: &str, expr: &str| {
        let cases =
            json!({"alert_rule_test": [{"eval_time": "1m", "alertname": name}], "promql_expr_test": [{"expr": expr}]});
        folder.write("test.yaml", json!({"rule_files": ["rules.yaml"], "tests": [cases]}).to_string()).unwrap();
        test(&folder, &["test.yaml"]).await
    };
    assert_has(
        exits(0, &run("fine", "up").await),
        &["warning: GrafanaAlertRule/sql", "warning: GrafanaAlertRule/logs"],
    );
    for (name, expr, words) in [
        ("sql", "up", "error: GrafanaAlertRule/sql: \"sql\" cannot be tested, as step B is of the type sql"),
        ("logs", "up", "error: GrafanaAlertRule/logs: \"logs\" cannot be tested, as its query is not PromQL"),
        ("paused", "up", "error: GrafanaAlertRule/paused"),
        ("fine", "a:b", "error: GrafanaAlertRule/rec"),
    ] {
        assert_has(exits(1, &run(name, expr).await), &[words, "FAILED"]);
    }
}

#[tokio::test]
async fn the_first_test_of_a_generated_alert_passes_until_the_alert_is_broken() {
    let folder = Scratch::new("test").unwrap();
    let ratio = r#"sum by (job) (rate(requests_total{code=~"5.."}[5m])) / sum by (job) (rate(requests_total[5m]))"#;
    let alerts: [&[&str]; 3] = [
        &["ratio", "--query", ratio, "--threshold", "> 0.05"],
        &["down", "--query", r#"up{job="api"} == 0"#],
        &["deep", "--query", "100 * depth", "--reduce", "max", "--threshold", "< 20"],
    ];
    for args in alerts {
        exits(0, &offline(&folder, &[&["generate", "alert", "--folder=shop", "--test"], args].concat()).await);
    }
    assert_has(exits(0, &test(&folder, &["--strict", "."]).await), &["3 passed"]);
    folder.write("ratio-alert.yaml", read(folder.path().join("ratio-alert.yaml")).replace("0.05", "0.5")).unwrap();
    assert_has(exits(1, &test(&folder, &["."]).await), &["2 passed, 1 failed"]);
}

/// Each case expects nothing, so each alert that fires is printed with its labels and annotations.
/// If both print the same, they give the same verdict on any expectation.
#[tokio::test]
#[ignore = "needs ../shared"]
async fn the_corpus_gives_the_same_verdicts_after_import_as_promtool_gives_before() {
    const ROUNDS: usize = 4;
    let (mut alerts, mut failures, mut refused, mut fired) = (0, 0, Vec::new(), std::collections::BTreeSet::new());
    let wanted = Regex::new(r"(?m)^ *((?:alertname: |rule: |Labels:|Annotations:).*?) *$").unwrap();
    for path in files(&repository::corpus("corpus/prometheus")) {
        let (folder, spec) = (Scratch::new("corpus").unwrap(), documents(&read(&path)).remove(0)["spec"].take());
        let rules = Vec::from_iter(File::read(&spec).groups.into_iter().flat_map(|group| group.rules).flatten());
        let (queries, recorded) =
            (rules.iter().map(|it| &*it.expr), rules.iter().filter_map(|it| it.record.as_deref()));
        let [series, _] =
            series::invent(&Vec::from_iter(queries), &Vec::from_iter(recorded), &mut fastrand::Rng::with_seed(19));
        // Grafana's templates have no `query`, so such a rule is refused rather than tested.
        let (asking, testable): (Vec<_>, Vec<_>) =
            rules.iter().filter(|rule| rule.record.is_none()).partition(|rule| {
                rule.annotations.iter().any(|(_, text)| bowline_prometheus::template::needs_server(text))
            });
        let cases = testable
            .iter()
            .flat_map(|rule| ["7m", "20m", "70m"].map(|at| json!({"eval_time": at, "alertname": rule.name})));
        let (cases, mut random) = (Value::from_iter(cases), fastrand::Rng::with_seed(19));
        let round = |_| {
            let shapes = ["0+0x70", "1+0x70", "0+1x70", "0+600x70", "700-10x70", "100+0x70"];
            let input =
                |it: &series::Series| json!({"series": it.written(None)["series"], "values": random.choice(shapes)});
            json!({"interval": "1m", "input_series": Value::from_iter(series.iter().map(input)), "alert_rule_test": cases})
        };
        let tests: Value = (0..ROUNDS).map(round).collect();
        let order = Value::from_iter(super::items(&spec["groups"]).iter().map(|group| group["name"].clone()));
        for (name, rules) in [("before.yaml", "original.yaml"), ("after.yaml", "imported")] {
            folder
                .write(name, json!({"rule_files": [rules], "group_eval_order": order, "tests": tests}).to_string())
                .unwrap();
        }
        folder.write("original.yaml", spec.to_string()).unwrap();
        exits(0, &offline(&folder, &["import", "file", path.to_str().unwrap(), "--output-dir=imported"]).await);
        assert_has(&read(&files(&folder.path().join("imported"))[0]), &[GRAFANA, PROMETHEUS]);

        let mut promtool = Command::new(tools::find("promtool").unwrap());
        promtool.args(["test", "rules", "before.yaml"]).current_dir(folder.path());
        let (before, after) = (Output::of(promtool).await.unwrap(), test(&folder, &["after.yaml"]).await);
        let verdicts = |text: &str| Vec::from_iter(wanted.captures_iter(text).map(|found| found[1].to_owned()));
        let expected = verdicts(&(before.stdout + &before.stderr));
        assert_eq!((verdicts(&after.stdout), after.code), (expected.clone(), before.code), "{}", path.display());
        assert!(!expected.iter().any(|line| line.starts_with("rule: ")), "{expected:?}");
        assert_eq!(after.stdout.matches("cannot be tested").count(), asking.len(), "{}", after.stdout);
        (alerts, failures) = (alerts + testable.len(), failures + after.stdout.matches("alertname: ").count());
        fired.extend(
            expected.iter().filter_map(|line| Some(line.strip_prefix("alertname: ")?.split(',').next()?.to_owned())),
        );
        refused.extend(asking.iter().map(|rule| rule.name.clone()));
    }
    println!(
        "{alerts} alerts, {} cases, {failures} fail alike, of {} names; refused: {refused:?}",
        3 * ROUNDS * alerts,
        fired.len()
    );
    assert!(fired.len() > alerts / 2 && refused.len() <= 1);
}
