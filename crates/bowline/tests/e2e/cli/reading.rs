//! Files as people save them, and the conventions that every command keeps.

use std::io::{Read, Write};
use std::process::Stdio;

use bowline_testbed::cluster::documents;
use bowline_testbed::process::{Output, Scratch};
use serde_json::{Value, json};

use super::{GRAFANA, alert, assert_has, command, exits, grafana_scene, items, offline, reports};
use crate::support;

const CLEAN: &str = r#"apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaAlertRule
metadata: {name: one}
spec:
  title: Zahlungen über $5 支付
  folder: shop
  datasourceUid: grafanacloud-prom
  expr: |
    sum(rate(errors_total[5m]))
      > 1
  labels: {team: shop}
---
apiVersion: monitoring.grafana-operator.io/v1alpha1
kind: GrafanaAlertRule
metadata: {name: two}
spec: {title: two, folder: shop, datasourceUid: grafanacloud-prom, expr: up < 1, labels: {team: shop}}
"#;

const ANCHORED_LIST: &str = r#"apiVersion: v1
kind: List
items:
  - &one
    apiVersion: monitoring.grafana-operator.io/v1alpha1
    kind: GrafanaAlertRule
    metadata: {name: one}
    spec: &spec
      title: Zahlungen über $5 支付
      folder: shop
      datasourceUid: grafanacloud-prom
      expr: "sum(rate(errors_total[5m]))\n  > 1\n"
      labels: {team: shop}
  - <<: *one
    metadata: {name: two}
    spec: {<<: *spec, title: two, expr: up < 1}
"#;

const PROMETHEUS_RULE: &str = r#"apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {name: shop}
spec:
  groups:
    - name: money
      limit: 3
      rules:
        - alert: Über $5 支付
          expr: |
            sum(cost_total)
              > 5
          labels: &labels {page: yes}
        - {alert: Down, expr: up == 0, labels: *labels}
"#;

/// `text` as editors, shells and templates leave it.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let padded = format!("---\n# nothing here\n---\n{text}---\n\n---\n");
    let list = json!({"apiVersion": "v1", "kind": "List", "items": documents(&text.replace("yes", "'yes'"))});
    vec![windows.into_bytes(), utf16, padded.into_bytes(), format!("\u{feff}{list:#}").into_bytes()]
}

#[tokio::test]
async fn manifests_mean_the_same_however_they_were_saved() {
    let (sandbox, _grafana, operator) = grafana_scene().await;
    let plan = async |content: &[u8]| {
        sandbox.scratch().write("in.yaml", content).unwrap();
        assert_eq!(
            exits(0, &offline(sandbox.scratch(), &["validate", "in.yaml"]).await),
            "Checked 2 manifests: no problems.\n"
        );
        let report = reports(1, &operator.cli(&["diff", "-o", "json", "in.yaml"]).await);
        items(&report["changes"])
            .iter()
            .map(|change| json!([change["name"], change["id"], change["body"]]))
            .collect::<Value>()
    };
    let clean = plan(CLEAN.as_bytes()).await;
    assert_eq!(clean[0][2]["title"], "Zahlungen über $5 支付");
    for form in saved_forms(CLEAN).into_iter().chain([ANCHORED_LIST.into()]) {
        assert_eq!(plan(&form).await, clean, "{}", String::from_utf8_lossy(&form));
    }
}

#[tokio::test]
async fn imports_are_the_same_however_the_files_were_saved() {
    let folder = Scratch::new("cli").unwrap();
    let export = "apiVersion: 1\ngroups:\n  - name: g\n    folder: shop\n    interval: 1m\n    rules:\n      - title: Über $$5 支付\n        \
        condition: N\n        data: [{refId: N, datasourceUid: prom, relativeTimeRange: {from: 60}, model: {expr: up}}]\n";
    let dashboard = "{\n  \"title\": \"Über $5 支付\",\n  \"panels\": []\n}\n";
    for (clean, forms) in [(PROMETHEUS_RULE, 4), (export, 3), (dashboard, 3)] {
        let import = async |content: &[u8]| {
            folder.write("in", content).unwrap();
            exits(0, &offline(&folder, &["import", "file", "in"]).await).to_owned()
        };
        let expected = import(clean.as_bytes()).await;
        assert_has(&expected, &["Über $5 支付"]);
        for form in saved_forms(clean).into_iter().take(forms) {
            assert_eq!(import(&form).await, expected, "{}", String::from_utf8_lossy(&form));
        }
    }
}

#[tokio::test]
async fn converted_prometheus_rules_reach_grafana_and_what_is_lost_is_named() {
    let (sandbox, grafana, _operator) = grafana_scene().await;
    sandbox.scratch().write("rules.yaml", PROMETHEUS_RULE).unwrap();
    let output = offline(sandbox.scratch(), &["import", "file", "rules.yaml"]).await;
    assert_has(&output.stderr, &["rules.yaml:1: warning: group \"money\": limit has no counterpart"]);
    for object in sandbox.apply_all(exits(0, &output)).await {
        object.ready().await;
    }
    let rules = grafana.all(bowline_testbed::grafana::Kind::Rule);
    let rule = rules.iter().find(|rule| rule["title"] == "Über $5 支付").unwrap();
    assert_eq!((rules.len(), &rule["labels"]["page"], &rule["ruleGroup"]), (2, &json!("yes"), &json!("shop:money")));
}

#[tokio::test]
async fn yaml_is_read_as_kubectl_reads_it() {
    let sandbox = support::sandbox(&["grafana"]).await;
    let model = "{base: &b {k: 1, m: 1}, merged: {k: 2, <<: *b, m: 3}, y: 0, words: [no, On, nO, ~, 0755, 089, 0x1F, 1_000, 5.0, 1e3, .5, 1:30, 2026-01-02, !!str 5]}";
    let data = format!("[{{refId: A, datasourceUid: d, model: {{inner: {model}}}}}]");
    let manifest = format!(
        "apiVersion: {GRAFANA}\nkind: GrafanaAlertRule\nmetadata: {{name: a}}\nspec: {{title: a, folder: f, condition: A, data: {data}}}\n"
    );
    let file = sandbox.scratch().write("a.yaml", manifest).unwrap();
    let theirs = reports(
        0,
        &sandbox
            .tool(
                "kubectl",
                &["create", "--dry-run=client", "--validate=false", "-o", "json", "-f", file.to_str().unwrap()],
            )
            .await,
    );
    let grafana = bowline_testbed::grafana::Grafana::cloud();
    let mut diff = command(sandbox.scratch());
    diff.args(["diff", "--cluster-id", "c", "-o", "json", "a.yaml"]).envs(grafana.env());
    let ours = reports(1, &Output::of(diff).await.unwrap());
    assert_eq!(ours["changes"][0]["body"]["data"][0]["model"]["inner"], theirs["spec"]["data"][0]["model"]["inner"]);
}

#[tokio::test]
async fn errors_give_file_line_cause_and_suggestion() {
    let folder = Scratch::new("cli").unwrap();
    folder
        .write("a.yaml", CLEAN.replace("  folder: shop", "  foldr: shop").replace("expr: up", "expr: rate(up)"))
        .unwrap();
    folder
        .write(
            "b.yaml",
            format!(
                "kind: Deployment\napiVersion: apps/v1\n---\nkind: GrafanaAlert\napiVersion: {GRAFANA}\n---\na: [\n"
            ),
        )
        .unwrap();
    let steps = json!([{"refId": "A", "model": {"expr": "up"}}, {"refId": "B", "model": {"type": "math", "expression": "$Z > 1"}}]);
    let dangling = alert("dangling", json!({"expr": null, "condition": "C", "data": steps}));
    let twins = ["first", "second"].map(|name| alert(name, json!({"uid": "same"})));
    folder.write("c.yaml", format!("{dangling}\n---\n{}\n---\n{}\n", twins[0], twins[1])).unwrap();
    let expected = [
        "a.yaml:6:3: error: GrafanaAlertRule/one: spec.foldr: unknown field\n  hint: did you mean \"folder\"?\n",
        "a.yaml:4:1: error: GrafanaAlertRule/one: spec.folder: is required\n",
        "a.yaml:16:68: error: GrafanaAlertRule/two: spec.expr:",
        "b.yaml:4:1: error: GrafanaAlert: kind:",
        "did you mean \"GrafanaAlertRule\"?",
        "error: not valid YAML",
        "GrafanaAlertRule/dangling: spec.condition:",
        "GrafanaAlertRule/dangling: spec.data[1].model.expression:",
        "GrafanaAlertRule/second: spec: claims \"same\", as does GrafanaAlertRule/first at ./c.yaml:3",
        "missing.yaml: error: cannot read it",
        "Passed over 1 document of other kinds.",
    ];
    assert_has(exits(1, &offline(&folder, &["validate", ".", "missing.yaml"]).await), &expected);
}

#[tokio::test]
async fn an_empty_pipe_is_no_success() {
    let output = offline(&Scratch::new("cli").unwrap(), &["validate", "-"]).await;
    assert_has(exits(1, &output), &["<stdin>: error: there is no YAML or JSON document"]);
}

#[test]
fn stdin_is_read_and_a_closed_pipe_is_met_with_silence() {
    let folder = Scratch::new("cli").unwrap();
    for (args, code) in [(["validate", "-"], 1), (["completions", "bash"], 0)] {
        let mut child = command(&folder)
            .args(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        let _ = child.stdin.take().unwrap().write_all(CLEAN.replace("title", "titel").as_bytes());
        let mut stderr = String::new();
        child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        assert_eq!((child.wait().unwrap().code(), stderr.as_str()), (Some(code), ""));
    }
}

#[tokio::test]
async fn colour_is_for_those_who_want_it_and_completions_know_every_command() {
    let folder = Scratch::new("cli").unwrap();
    folder.write("a.yaml", CLEAN).unwrap();
    for (variables, coloured) in
        [(&[][..], false), (&["CLICOLOR_FORCE"], true), (&["CLICOLOR_FORCE", "NO_COLOR"], false)]
    {
        let mut validate = command(&folder);
        validate.args(["validate", "a.yaml"]).envs(variables.iter().map(|name| (name, "1")));
        assert_eq!(exits(0, &Output::of(validate).await.unwrap()).contains('\x1b'), coloured, "{variables:?}");
    }
    for shell in ["bash", "zsh", "fish"] {
        assert_has(
            exits(0, &offline(&folder, &["completions", shell]).await),
            &["audit", "fleet-management", "write-test"],
        );
    }
}
