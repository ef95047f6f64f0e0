//! Bowline's own dashboard, alerts and runbooks.

use std::collections::BTreeSet;

use bowline_testbed::{
    cluster::documents,
    grafana::{Grafana, Kind},
    server::{Fault, When},
    wait,
};
use regex::Regex;
use serde_json::json;

use super::{scrape, shipped, shows, with_open_metrics};
use crate::support;

const ALERTS: &str = "deploy/monitoring/alerts.yaml";
const DASHBOARD: &str = "deploy/monitoring/dashboard.yaml";

/// The metrics that `text` names, each histogram once.
fn metrics_in(text: &str) -> BTreeSet<String> {
    let names = Regex::new(r"\b(bowline|process)_[a-z_]+").unwrap();
    names.find_iter(text).map(|name| name.as_str().trim_end_matches("_bucket").to_owned()).collect()
}

/// The metrics that have a sample in a scrape.
fn sampled(scraped: &str) -> BTreeSet<String> {
    let samples = scraped.lines().filter(|line| !line.starts_with('#'));
    metrics_in(&samples.filter_map(|line| line.split(['{', ' ']).next()).collect::<Vec<_>>().join(" "))
}

#[tokio::test]
async fn the_shipped_dashboard_and_alerts_reach_ready_and_ask_for_metrics_that_exist() {
    let (sandbox, grafana) = (support::sandbox(&["grafana", "fleet-management"]).await, Grafana::cloud());
    let settings = with_open_metrics(sandbox.operator()).envs(grafana.env());
    let operator = settings.flag("delete-timeout", "1s").flag("sweep-interval", "2s").start().await;
    let manifests = format!("{}---\n{}", shipped(ALERTS), shipped(DASHBOARD));
    let resources = sandbox.apply_all(&manifests).await;
    for resource in &resources {
        resource.ready().await;
    }
    let rules = grafana.all(Kind::Rule);
    assert_eq!(rules.len(), resources.len() - 1);
    let selector = format!("cluster=~\"{}|\"", sandbox.id());
    assert!(rules.iter().all(|rule| rule["data"][0]["model"]["expr"].as_str().unwrap().contains(&selector)));

    // Some metrics have no sample until there was drift, or a delete that had to wait.
    let dashboard = resources.last().unwrap();
    grafana.remove(Kind::Dashboard, &grafana.uids(Kind::Dashboard)[0]);
    dashboard.force_sync().await;
    shows(&operator, r#"bowline_drift_undone_total{kind="GrafanaDashboard"} 1"#).await;
    let outage = grafana.inject(When::call("DELETE", ""), Fault::Status(500));
    dashboard.remove().await;
    shows(&operator, r#"bowline_objects_left_behind_total{kind="GrafanaDashboard"} 1"#).await;
    outage.clear();
    // Nor have these, until a rule cannot be evaluated and its workload is gone.
    let reference = json!({"kind": "Deployment", "name": "gone"});
    support::let_read_workloads(&sandbox).await;
    resources[0].patch(json!({"spec": {"workloadRef": reference, "datasourceUid": "gone"}})).await;
    shows(&operator, r#"bowline_stale_resources{kind="GrafanaAlertRule",reason="WorkloadGone"} 1"#).await;
    shows(&operator, r#"bowline_unhealthy_resources{kind="GrafanaAlertRule",reason="EvaluationError"} 1"#).await;

    let mut named = metrics_in(&format!("{manifests}{}", shipped("docs/monitoring.md")));
    // This operator serves no webhook.
    named.remove("bowline_admission_reviews_total");
    let scraped = wait::eventually("every metric that we name", async || {
        let scraped = scrape(&operator).await;
        let missing = &named - &sampled(&scraped);
        if missing.is_empty() { Ok(scraped) } else { Err(format!("{missing:?}")) }
    })
    .await;
    assert!(!scraped.contains(sandbox.id()) && !scraped.contains("bowline-no-leader"), "a label is unbounded");
}

#[test]
fn every_query_is_promql() {
    let dashboard = documents(&shipped(DASHBOARD)).remove(0);
    let dashboard: serde_json::Value = serde_json::from_str(dashboard["spec"]["json"].as_str().unwrap()).unwrap();
    let panels = dashboard["panels"].as_array().unwrap().iter().flat_map(|panel| panel["targets"].as_array().unwrap());
    let alerts = documents(&shipped(ALERTS));
    for query in panels.chain(alerts.iter().map(|alert| &alert["spec"])).map(|it| it["expr"].as_str().unwrap()) {
        let parsed = bowline_grafana::promql_parser::parser::parse(&query.replace("$__rate_interval", "5m"));
        assert!(parsed.is_ok(), "{query}: {parsed:?}");
    }
}

#[test]
fn alerts_and_runbooks_match_one_to_one() {
    let runbooks = shipped("docs/runbooks.md");
    let sections: Vec<_> = runbooks.lines().filter_map(|line| line.strip_prefix("## ")).collect();
    let alerts = documents(&shipped(ALERTS));
    assert_eq!(alerts.iter().map(|alert| alert["spec"]["title"].as_str().unwrap()).collect::<Vec<_>>(), sections);
    for (alert, section) in alerts.iter().zip(sections) {
        assert_eq!(alert["spec"]["annotations"]["runbook"], format!("docs/runbooks.md#{}", section.to_lowercase()));
    }
}
