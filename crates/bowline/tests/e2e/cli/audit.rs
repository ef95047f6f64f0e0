//! `bowline audit`.

use std::collections::BTreeSet;

use bowline_testbed::background;
use bowline_testbed::cluster::{Kube, documents};
use bowline_testbed::grafana::{Kind, Role, TOKEN};
use bowline_testbed::prometheus::Prometheus;
use bowline_testbed::server::{Fault, When};
use futures::{StreamExt, stream};
use regex::Regex;
use serde_json::{Value, json};

use super::import::contents;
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

pub(super) async fn deploy(sandbox: &Kube, name: &str) {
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

/// What reports to Prometheus: twenty services that run, and ten that stopped before the lookback.
async fn prometheus(namespace: &str) -> Prometheus {
    const MINUTES: u16 = 9 * 24 * 60;
    let (long_ago, now) = (vec![Some(1.0)], [vec![None; MINUTES.into()], vec![Some(1.0)]].concat());
    let mut history = vec![(r#"up{service="on-another-cluster"}"#.to_owned(), now.clone())];
    let running = (0..20).map(|it| (format!("running{it}"), &now));
    for (service, values) in running.chain((0..10).map(|it| (format!("removed{it}"), &long_ago))) {
        let labels =
            format!("namespace={namespace:?},service={service:?},job={service:?},pod=\"{service}-7d9f-abcde\"");
        history.extend(["up", "requests_total"].map(|metric| (format!("{metric}{{{labels}}}"), values.clone())));
        // An absent() rule in Prometheus keeps writing this for a service that is gone.
        history.push((format!("ALERTS{{job={service:?}}}"), now.clone()));
    }
    Prometheus::start(jiff::Timestamp::now().as_second() - 60 * i64::from(MINUTES), &history, &[]).await.unwrap()
}

#[tokio::test]
async fn a_hundred_dead_alerts_are_flagged_among_four_hundred_live_ones_and_the_unmanaged_ones_retired_and_restored() {
    let (sandbox, grafana, operator) = grafana_scene().await;
    let prometheus = prometheus(sandbox.id()).await;
    grafana.connect_datasource(PROMETHEUS, prometheus.address());
    let folder = grafana.seed(Kind::Folder, json!({"title": "handmade"}));
    let (mut dead, mut unmanaged_dead, mut manifests) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
    for (state, service, count, templates) in [("live", "running", 20, &LIVE[..]), ("dead", "removed", 10, &DEAD[..])] {
        for (number, (index, template)) in
            (0..count).flat_map(|it| templates.iter().enumerate().map(move |one| (it, one)))
        {
            let query = template
                .replace('@', &format!("{service}{number}"))
                .replace('%', sandbox.id())
                .replace('¬', "removed0");
            let (name, is_managed) = (format!("{state}-{number}-{index}"), number % 2 == 0);
            if is_managed {
                manifests.push(alert(&name, json!({"expr": query})));
            } else {
                grafana.seed(Kind::Rule, handmade_rule(&name, &folder, PROMETHEUS, &query));
            }
            dead.extend((state == "dead").then(|| name.clone()));
            unmanaged_dead.extend((state == "dead" && !is_managed).then_some(name));
        }
    }
    let group = format!("{}/api/v1/provisioning/folder/{folder}/rule-groups/handmade", grafana.url());
    let put = background::http_client().put(group).bearer_auth(TOKEN).header("X-Disable-Provenance", "true");
    put.json(&json!({"interval": 300})).send().await.unwrap().error_for_status().unwrap();
    for name in (0..20).map(|number| format!("running{number}")).chain(["scaled-to-zero".to_owned()]) {
        deploy(&sandbox, &name).await;
    }
    let apply = async |manifests: &[Value]| {
        let applied = stream::iter(manifests).map(|manifest| sandbox.apply_value(manifest)).buffered(16);
        for resource in applied.collect::<Vec<_>>().await {
            resource.ready().await;
        }
    };
    apply(&manifests).await;
    let before = contents(&grafana);
    grafana.clear_calls();

    let audit = operator.cli(&["audit", "-o", "json"]).await;
    let report = reports(0, &audit);
    let managed = items(&report["items"]).iter().filter(|item| item["ownership"] == "managed").count();
    assert_eq!((items(&report["items"]).len(), managed, dead.len(), unmanaged_dead.len()), (500, 250, 100, 50));
    assert_eq!(flagged(&report), dead.iter().map(String::as_str).collect());
    assert!(items(&report["items"]).iter().all(|item| !items(&item["evidence"]).is_empty()));
    assert_eq!(grafana.writes().len(), 0);

    sandbox.scratch().write("audit.json", &audit.stdout).unwrap();
    exits(0, &operator.cli(&["retire", "audit.json", "--delete", "--yes", "--backup", "backup.yaml"]).await);
    assert_eq!(grafana.deleted().into_iter().map(|(_, uid)| uid).collect::<BTreeSet<_>>(), unmanaged_dead);
    apply(&documents(&read(sandbox.scratch().path().join("backup.yaml")))).await;
    let mut differences = bowline_engine::compare::differences(&before, &contents(&grafana));
    // Grafana numbers its rows itself.
    differences.retain(|difference| !difference.path.ends_with("].id"));
    assert_eq!(differences, []);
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

    let panel = |query: &str| json!({"datasource": {"uid": PROMETHEUS}, "targets": [{"expr": query}]});
    let on_gone = json!({"datasource": {"uid": "gone"}, "targets": [{"expr": "up"}]});
    grafana.seed(Kind::Dashboard, json!({"title": "empty", "tags": ["old"], "panels": [panel(removed)]}));
    grafana.seed(Kind::Dashboard, json!({"title": "no source", "panels": [on_gone]}));
    grafana.seed(Kind::Dashboard, json!({"title": "half empty", "panels": [panel(removed), on_gone, panel("up")]}));
    let query = json!({"type": "freeform", "freeform": {"query": "rate(up[$__rate_interval])"}});
    let slo = json!({"name": "API", "description": "-", "objectives": [{"value": 0.9, "window": "28d"}], "query": query,
        "destinationDatasource": {"uid": PROMETHEUS}, "alerting": {"fastBurn": {}}});
    grafana.seed(Kind::Slo, slo);
    grafana.edit(Kind::Rule, "logs", |rule| {
        rule["labels"] = json!({"team": "<b>shop</b>"});
        rule["notification_settings"] = json!({"receiver": "grafana-default-email"});
    });
    grafana.with(|state| state.firing.insert("logs".to_owned()));

    let report = reports(0, &operator.cli(&["audit", "-o", "json"]).await);
    let (generated, others): (Vec<_>, Vec<_>) =
        items(&report["items"]).iter().partition(|item| item["ownership"] == "provisioned");
    let by_the_app = grafana.generated(Kind::Rule).len() + grafana.generated(Kind::Dashboard).len();
    assert!(generated.len() == by_the_app && by_the_app > 0, "{generated:?}");
    let verdict = |title: &str| &others.iter().find(|item| item["title"] == title).unwrap()["verdict"];
    assert_eq!([verdict("empty"), verdict("half empty"), verdict("no source")], ["likelyDead", "live", "notJudged"]);
    let alerts = others.iter().filter(|item| item["type"] == "alert");
    let found: Value =
        alerts.map(|item| (item["title"].as_str().unwrap(), json!([item["ownership"], item["verdict"]]))).collect();
    let expected = json!({
        "ours": ["managed", "live"], "foreign": ["otherCluster", null], "orphan": ["orphaned", "live"],
        "no-source": ["unmanaged", "likelyDead"], "logs": ["unmanaged", "likelyDead"],
        "sql": ["unmanaged", "notJudged"], "flaky": ["unmanaged", "notJudged"], "private": ["unmanaged", "notJudged"],
    });
    assert_eq!(found, expected);

    let text = operator.cli(&["audit", "--html", "audit.html"]).await;
    assert_has(
        exits(0, &text),
        &[
            "its datasource \"gone\" no longer exists",
            "logs (grafana alert, unmanaged, firing)",
            "folder: handmade; labels: team=<b>shop</b>; contact point: grafana-default-email; last changed: 20",
            " by ann\n",
            "next: bowline retire --connection default logs\n",
            "next: bowline sweep\n",
            "likely dead alerts: 2; likely dead dashboards: 1; orphaned: 1; alerts not judged: 3;",
        ],
    );
    assert!(text.stdout.starts_with("Likely dead alerts (2)") && text.stdout.lines().count() < 35, "{}", text.stdout);
    let all = operator.cli(&["audit", "--all"]).await;
    assert_has(exits(0, &all), &["queries of postgres datasources are not read", "<script>"]);
    assert!(!all.stdout.contains('\x1b') && !text.stdout.contains("postgres"));
    let page = read(sandbox.scratch().path().join("audit.html"));
    assert_has(&page, &["Likely dead alerts (2)", "&lt;script&gt;alert(1)&lt;/script&gt; &amp;"]);
    assert!(!page.contains("<script") && !page.contains("src=") && !page.contains("<b>"));
    let counts = |pattern: &str| -> Vec<(String, usize)> {
        let found = Regex::new(pattern).unwrap();
        found.captures_iter(&page).map(|found| (found[1].to_owned(), found[2].parse().unwrap())).collect()
    };
    let tiles = counts(r"([^>]+)</a></dt><dd[^>]*>(\d+)");
    assert_eq!(tiles, counts(r"<h2>([^(]+) \((\d+)\)"));
    assert_eq!(tiles.iter().map(|(_, count)| count).sum::<usize>(), items(&report["items"]).len());

    // Only an administrator is told that a datasource does not exist.
    grafana.with(|state| state.role = Role::Admin);
    let report = reports(0, &operator.cli(&["audit", "-o", "json"]).await);
    assert!(flagged(&report).contains("no source") && !flagged(&report).contains("half empty"));

    grafana.down().await;
    assert_has(exits(1, &operator.cli(&["audit"]).await), &["not audited:"]);
}
