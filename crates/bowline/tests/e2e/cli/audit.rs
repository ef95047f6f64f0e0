//! `bowline audit`.

use std::collections::BTreeSet;

use bowline_testbed::cluster::Sandbox;
use bowline_testbed::grafana::Kind;
use bowline_testbed::server::{Fault, When};
use serde_json::{Value, json};

use super::{PROMETHEUS, alert, assert_has, exits, grafana_scene, handmade_rule, items, read, reports};

/// Alerts on a service `@` that has been removed. `%` is a namespace that still exists.
const DEAD: [&str; 10] = [
    r#"up{service="@"} == 0"#,
    r#"absent(up{job="@"})"#,
    r#"sum(rate(requests_total{namespace="%",service="@",code=~"5.."}[$__rate_interval])) > 1"#,
    r#"up{namespace="@"} == 0"#,
    r#"up{service=~"@|@-canary"} == 0"#,
    r#"restarts_total{namespace="%",pod=~"@-.*"} > 3"#,
    r#"kube_deployment_status_replicas{deployment="@",env!="dev"} < 1"#,
    r#"up{service="@",pod=~"$pod"} == 0"#,
    r#"errors_total{service="@"} / on() group_left sum(requests_total{namespace="%"})"#,
    r#"(sum(up{service="@"}) or vector(0)) < 1"#,
];

/// Alerts on a service `@` that runs, some of which also mention the removed one `¬`.
const LIVE: [&str; 20] = [
    r#"up{service="@"} == 0"#,
    r#"absent(up{job="@"})"#,
    r#"up{namespace="%",service=~"@.*"} == 0"#,
    r#"up{service=~"¬|@"} == 0"#,
    r#"up{service=~"(?i)@$"} == 0"#,
    r#"up{namespace="%",service!="¬"} == 0"#,
    r#"up{namespace!~"¬.*"} == 0"#,
    r#"up{service=~"$service"} == 0"#,
    r#"up{namespace="${namespace}",service="[[service]]"} == 0"#,
    r#"${metric}{service=~"¬-${suffix:regex}"} > 0"#,
    r#"requests_total{service="@",code=~"5.."} > 0"#,
    r#"crashes_total{service="@"} > 0"#,
    r#"up{service="¬"} or up{service="@"}"#,
    r#"up{service="@"} unless up{service="¬"}"#,
    r#"up{service="@"} and on() absent(up{service="¬"})"#,
    r#"up{service="on-another-cluster"} == 0"#,
    r#"up{namespace="%",deployment="scaled-to-zero"} == 0"#,
    r#"up{service=~"¬|"} == 0"#,
    r#"backup_failures_total > 0"#,
    r#"up{namespace="%",pod=~"@-[a-z0-9]+-[a-z0-9]+"} == 0"#,
];

pub(super) async fn deploy(sandbox: &Sandbox, name: &str) {
    let labels = json!({"app": name});
    let pod = json!({"metadata": {"labels": labels}, "spec": {"containers": [{"name": "main", "image": "none"}]}});
    let spec = json!({"replicas": 0, "selector": {"matchLabels": labels}, "template": pod});
    sandbox
        .apply_value(&json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec}))
        .await;
}

pub(super) fn flagged(report: &Value) -> BTreeSet<&str> {
    items(&report["items"])
        .iter()
        .filter(|item| item["verdict"] == "likelyDead")
        .map(|item| item["title"].as_str().unwrap())
        .collect()
}

#[tokio::test]
async fn a_hundred_dead_alerts_are_flagged_and_none_of_four_hundred_live_ones() {
    let (sandbox, grafana, operator) = grafana_scene().await;
    let folder = grafana.seed(Kind::Folder, json!({"title": "handmade"}));
    let seed = |uid: &str, template: &str, service: &str| {
        let query = template.replace('@', service).replace('%', sandbox.id()).replace('¬', "removed0");
        grafana.seed(Kind::Rule, handmade_rule(uid, &folder, PROMETHEUS, &query))
    };
    let mut dead = BTreeSet::new();
    for number in 0..20 {
        let service = format!("running{number}");
        deploy(&sandbox, &service).await;
        let pod = format!("{service}-7d9f-abcde");
        for metric in ["up", "requests_total"] {
            grafana.add_series(
                PROMETHEUS,
                &[
                    ("__name__", metric),
                    ("namespace", sandbox.id()),
                    ("service", &service),
                    ("job", &service),
                    ("pod", &pod),
                ],
            );
        }
        for (index, template) in LIVE.iter().enumerate() {
            seed(&format!("live-{number}-{index}"), template, &service);
        }
    }
    for number in 0..10 {
        let service = format!("removed{number}");
        // An absent() rule in Prometheus keeps writing this for a service that is gone.
        grafana.add_series(PROMETHEUS, &[("__name__", "ALERTS"), ("job", &service)]);
        dead.extend(
            DEAD.iter()
                .enumerate()
                .map(|(index, template)| seed(&format!("dead-{number}-{index}"), template, &service)),
        );
    }
    deploy(&sandbox, "scaled-to-zero").await;
    grafana.add_series(PROMETHEUS, &[("__name__", "up"), ("service", "on-another-cluster")]);
    grafana.clear_calls();

    let report = reports(0, &operator.cli(&["audit", "-o", "json"]).await);
    assert_eq!((items(&report["items"]).len(), dead.len()), (500, 100));
    assert_eq!(flagged(&report), dead.iter().map(String::as_str).collect());
    assert!(items(&report["items"]).iter().all(|item| !items(&item["evidence"]).is_empty()));
    assert_eq!(grafana.writes().len(), 0);
}

#[tokio::test]
async fn each_object_gets_its_owner_and_what_cannot_be_asked_is_not_judged() {
    let (sandbox, grafana, mut operator) = grafana_scene().await;
    operator.kill();
    let mut theirs = sandbox.operator().envs(grafana.env()).flag("cluster-id", "theirs").start().await;
    let foreign = sandbox.apply_value(&alert("foreign", json!({}))).await;
    foreign.ready().await;
    theirs.kill();
    foreign.rip_out().await;
    operator.restart().await;
    sandbox.apply_value(&alert("ours", json!({}))).await.ready().await;
    let orphan = sandbox.apply_value(&alert("orphan", json!({}))).await;
    orphan.ready().await;
    operator.kill();
    orphan.rip_out().await;

    let folder = grafana.seed(Kind::Folder, json!({"title": "handmade"}));
    grafana.add_datasource("sql", "postgres");
    grafana.add_datasource("logs", "loki");
    grafana.add_datasource("flaky", "prometheus");
    grafana.inject(When::call("GET", "/proxy/uid/flaky/"), Fault::Status(500));
    // An Editor in Grafana Cloud gets the same 403 for this one as for one that is gone.
    grafana.add_datasource("private", "prometheus");
    grafana.inject(When::call("GET", "/uid/private"), Fault::Status(403));
    let removed = r#"up{service="removed"}"#;
    for (uid, datasource, query) in [
        ("no-source", "gone", "up"),
        ("private", "private", removed),
        ("sql", "sql", ""),
        ("flaky", "flaky", removed),
        ("logs", "logs", r#"count_over_time({app="removed"} |= "x" [5m])"#),
    ] {
        grafana.seed(Kind::Rule, handmade_rule(uid, &folder, datasource, query));
    }
    grafana.add_series(PROMETHEUS, &[("__name__", "up")]);
    grafana.seed(Kind::Dashboard, json!({"title": "<script>alert(1)</script> & \u{1b}[2J"}));

    let report = reports(0, &operator.cli(&["audit", "-o", "json"]).await);
    let alerts = items(&report["items"]).iter().filter(|item| item["type"] == "alert");
    let found: Value =
        alerts.map(|item| (item["title"].as_str().unwrap(), json!([item["ownership"], item["verdict"]]))).collect();
    let expected = json!({
        "ours": ["managed", null], "foreign": ["otherCluster", null], "orphan": ["orphaned", "live"],
        "no-source": ["unmanaged", "likelyDead"], "logs": ["unmanaged", "likelyDead"],
        "sql": ["unmanaged", "notJudged"], "flaky": ["unmanaged", "notJudged"], "private": ["unmanaged", "notJudged"],
    });
    assert_eq!(found, expected);

    let text = operator.cli(&["audit", "--html", "audit.html"]).await;
    assert_has(
        exits(0, &text),
        &["its datasource \"gone\" no longer exists", "queries of postgres datasources are not read", "2 likely dead"],
    );
    assert!(!text.stdout.contains('\x1b'));
    let page = read(sandbox.scratch().path().join("audit.html"));
    assert_has(&page, &["Likely dead alerts (2)", "&lt;script&gt;alert(1)&lt;/script&gt; &amp;"]);
    assert!(!page.contains("<script") && !page.contains("src="));

    grafana.down().await;
    assert_has(exits(1, &operator.cli(&["audit"]).await), &["not audited:"]);
}
