//! `bowline diff --base`, and what `diff` says of names that lead nowhere.

use bowline_testbed::grafana::{Grafana, Kind};
use bowline_testbed::process::Scratch;
use serde_json::{Value, json};

use super::{alert, assert_has, detached, exits, grafana_scene, items, reports, yaml};

/// Each change but those that are none, as its action and its name, less any hash.
fn actions(report: &Value) -> Vec<String> {
    let line = |it: &Value| {
        format!("{} {}", it["action"].as_str().unwrap(), it["name"].as_str().unwrap().split('-').next().unwrap())
    };
    let all = items(&report["changes"]).iter().map(line);
    all.filter(|line| !line.starts_with("unchanged") && !line.starts_with("skipped")).collect()
}

#[tokio::test]
async fn each_removal_is_shown_as_what_the_operator_then_does() {
    let (sandbox, grafana, operator) = grafana_scene().await;
    let rule = |name: &str, mut spec: Value| {
        spec["expr"] = json!(format!("up{{job={}}} == 0", spec.get("title").unwrap_or(&json!(name))));
        alert(name, spec)
    };
    let before = [
        rule("stays", json!({})),
        rule("deleted", json!({})),
        rule("kept", json!({"reclaimPolicy": "Orphan"})),
        rule("suspended", json!({})),
        rule("giver", json!({"uid": "pinned", "title": "Handed"})),
        rule("old", json!({"title": "Renamed"})),
    ];
    let after = [
        rule("stays", json!({"title": "Retitled"})),
        rule("taker", json!({"uid": "pinned", "title": "Handed", "for": "5m"})),
        rule("new", json!({"title": "Renamed"})),
    ];
    let mut objects = Vec::new();
    for manifest in &before {
        objects.push(sandbox.apply_value(manifest).await);
        objects.last().unwrap().ready().await;
    }
    objects[3].patch(json!({"spec": {"suspend": true}})).await;
    sandbox.scratch().write("before.yaml", yaml(&before)).unwrap();
    sandbox.scratch().write("after.yaml", yaml(&after)).unwrap();

    let diff = async |format| operator.cli(&["diff", "--base=before.yaml", "after.yaml", "-o", format]).await;
    let report = reports(1, &diff("json").await);
    let expected = [
        "update stays",
        "adopt taker",
        "create new",
        "delete deleted",
        "orphan kept",
        "orphan suspended",
        "handOver giver",
        "delete old",
    ];
    assert_eq!(actions(&report), expected);
    let rename = format!(
        "resets its alerts and breaks links to it; to keep the rule, set spec.uid: {}",
        report["changes"][7]["id"].as_str().unwrap()
    );
    let words = [
        &rename,
        "the title is the label alertname",
        "another policy than its manifest",
        "+   5m",
        "2 to delete, 2 to orphan, 1 to hand over",
    ];
    assert_has(exits(1, &diff("text").await), &words);
    assert_has(exits(1, &diff("markdown").await), &["**hand over** ` GrafanaAlertRule "]);

    // With no status to ask, the old manifest tells which object a resource leaves.
    let moved = [rule("stays", json!({"uid": "fresh"})), rule("giver", json!({"title": "Handed"}))];
    sandbox.scratch().write("moved.yaml", yaml(&moved)).unwrap();
    sandbox.scratch().write("unmoved.yaml", yaml(&[before[0].clone(), before[4].clone()])).unwrap();
    for flags in [&[][..], &["--no-cluster"]] {
        let args = [&["diff", "--base=unmoved.yaml", "moved.yaml", "-ojson"], flags].concat();
        let found = reports(1, &operator.cli(&args).await);
        assert_eq!(actions(&found), ["create stays", "create giver", "delete stays", "delete giver"], "{flags:?}");
        assert_eq!(found["changes"][3]["id"], "pinned");
    }

    let (taker, mut foretold) = (sandbox.apply_value(&after[1]).await, Vec::new());
    for (object, change) in objects[1..].iter().zip(&items(&report["changes"])[3..]) {
        object.remove().await;
        foretold
            .extend((change["action"] == "delete").then(|| (Kind::Rule, change["id"].as_str().unwrap().to_owned())));
    }
    taker.ready().await;
    assert_eq!(Vec::from_iter(grafana.deleted().into_iter().filter(|(kind, _)| *kind == Kind::Rule)), foretold);
}

#[tokio::test]
async fn removals_show_without_a_cluster_for_sources_invalid_manifests_and_emptied_folders() {
    let (folder, grafana) = (Scratch::new("base").unwrap(), Grafana::cloud());
    let source = |policy: &str| {
        let spec = json!({"prometheusRules": {}, "reclaimPolicy": policy});
        json!({"apiVersion": "bowline.dev/v1alpha1", "kind": "MonitoringSource", "metadata": {"name": "all"}, "spec": spec})
    };
    let rules = |alerts: &[(&str, &str)]| {
        let rules =
            alerts.iter().map(|(name, team)| json!({"alert": name, "expr": "up == 0", "labels": {"team": team}}));
        let spec = json!({"groups": [{"name": "g", "rules": Value::from_iter(rules)}]});
        json!({"apiVersion": "monitoring.coreos.com/v1", "kind": "PrometheusRule", "metadata": {"name": "r"}, "spec": spec})
    };
    std::fs::create_dir(folder.path().join("after")).unwrap();
    let removals = async |before: &[Value], after: &[Value]| {
        folder.write("before.yaml", yaml(before)).unwrap();
        folder.write("after/all.yaml", yaml(after)).unwrap();
        let args = ["diff", "--cluster-id=c", "--base=before.yaml", "after", "-ojson"];
        let mut found = actions(&reports(1, &detached(&folder, &grafana, &args).await));
        found.retain(|line| !line.starts_with("create"));
        found
    };
    let both = rules(&[("one", "a"), ("two", "a")]);
    let before = [source("Delete"), both.clone()];
    assert_eq!(removals(&before, &[source("Delete"), rules(&[("one", "b")])]).await, ["delete two"]);
    assert_eq!(removals(&before, &before[..1]).await, ["delete one", "delete two"]);
    assert_eq!(removals(&[source("Orphan"), both], &before[1..]).await, ["delete all", "orphan one", "orphan two"]);
    assert_eq!(removals(&[alert("invalid", json!({"expr": "up =="}))], &[]).await, ["delete invalid"]);

    let pinned = |uid: &str| [alert("moved", json!({"uid": uid}))];
    let unpinned = [alert("moved", json!({}))];
    assert_eq!(removals(&unpinned, &pinned("new")).await, ["delete moved"]);
    assert_eq!(removals(&pinned("old"), &unpinned).await, ["delete moved"]);
    let kept = [alert("moved", json!({"uid": "new", "reclaimPolicy": "Orphan"}))];
    assert_eq!(removals(&pinned("old"), &kept).await, ["orphan moved"]);
    assert!(removals(&pinned("new"), &kept).await.is_empty());
    let strict = async |before: &[Value], after: &[Value]| {
        folder.write("before.yaml", yaml(before)).unwrap();
        folder.write("after/all.yaml", yaml(after)).unwrap();
        detached(&folder, &grafana, &["diff", "--cluster-id=c", "--strict", "--base=before.yaml", "after", "-ojson"])
            .await
    };
    let moved = reports(1, &strict(&pinned("old"), &pinned("new")).await);
    assert_eq!([&moved["changes"][0]["replaces"], &moved["changes"][1]["id"]], ["old", "old"]);

    let sourceless = &before[1..];
    let output = strict(sourceless, &[rules(&[("one", "a")])]).await;
    assert_has(exits(2, &output), &["is changed, and was not compared", r#"would delete \"two\"""#]);
    assert_has(exits(2, &strict(sourceless, &[]).await), &["is removed", r#"would delete \"one\", \"two\"""#]);
    exits(0, &strict(sourceless, sourceless).await);
    assert!(!strict(&before, &before[..1]).await.stdout.contains("was not compared"));
    exits(2, &detached(&folder, &grafana, &["diff", "--cluster-id=c", "--base=nowhere", "before.yaml"]).await);
}

#[tokio::test]
async fn a_name_that_is_neither_in_the_backend_nor_in_the_files_is_reported() {
    let (folder, grafana) = (Scratch::new("names").unwrap(), Grafana::cloud());
    let settings =
        |receiver: &str| json!({"notificationSettings": {"receiver": receiver, "muteTimeIntervals": ["nights"]}});
    let dashboard = json!({"title": "d", "panels": [{"datasource": {"uid": "P18"}}, {"datasource": {"uid": "${ds}"}}]});
    let manifests = [
        alert("source", json!({"datasourceUid": "grafanacloud-porm"})),
        alert("receiver", settings("grafana-defualt-email")),
        json!({"apiVersion": super::GRAFANA, "kind": "GrafanaDashboard", "metadata": {"name": "d"}, "spec": {"json": dashboard.to_string()}}),
    ];
    folder.write("in.yaml", yaml(&manifests)).unwrap();
    let output = detached(&folder, &grafana, &["diff", "--cluster-id=c", "in.yaml"]).await;
    let words = [
        "did you mean \"grafanacloud-prom\"",
        "did you mean \"grafana-default-email\"",
        "the mute timing \"nights\" is neither",
        "the data source \"P18\" is neither",
    ];
    assert_has(exits(1, &output), &words);
    assert_eq!(output.stdout.matches("[missing-reference]").count(), 4);
    exits(2, &detached(&folder, &grafana, &["diff", "--cluster-id=c", "--strict", "in.yaml"]).await);

    let spec = json!({"name": "nights", "timeIntervals": [{"weekdays": ["sunday"]}]});
    let timing =
        json!({"apiVersion": super::GRAFANA, "kind": "GrafanaMuteTiming", "metadata": {"name": "n"}, "spec": spec});
    let rule = alert("muted", settings("grafana-default-email"));
    folder.write("both.yaml", yaml(&[rule.clone(), timing])).unwrap();
    folder.write("rule.yaml", yaml(&[rule])).unwrap();
    exits(1, &detached(&folder, &grafana, &["diff", "--cluster-id=c", "--strict", "both.yaml"]).await);
    let output = detached(&folder, &grafana, &["diff", "--cluster-id=c", "--base=both.yaml", "rule.yaml"]).await;
    assert_has(exits(1, &output), &["this change removes the mute timing \"nights\""]);
}
