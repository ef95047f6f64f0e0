//! The chart's copies of `deploy/monitoring`, for Prometheus and for Grafana's dashboard sidecar.

use std::path::Path;

use anyhow::{Context, ensure};
use bowline_testbed::cluster::documents;
use serde_json::{Value, json};

use super::{Files, read, text, yaml};

/// The fields of a GrafanaAlertRule that mean the same in a Prometheus rule.
const SHARED: [&str; 4] = ["expr", "for", "labels", "annotations"];
/// Those that say only what it is called and where it lives.
const PLACING: [&str; 3] = ["title", "folder", "datasourceUid"];

pub fn files(root: &Path) -> anyhow::Result<Files> {
    let alerts = documents(&read(root, "deploy/monitoring/alerts.yaml")?);
    let rules = alerts.iter().map(|alert| prometheus_rule(&alert["spec"])).collect::<anyhow::Result<_>>()?;
    let dashboards = documents(&read(root, "deploy/monitoring/dashboard.yaml")?);
    let dashboard = text(&dashboards.first().context("deploy/monitoring/dashboard.yaml is empty")?["spec"]["json"]);
    ensure!(!dashboard.contains("${bowline."), "the dashboard's JSON has a variable that only Bowline can fill in");
    Ok(Files::from([
        ("charts/bowline/files/alerts.yaml".into(), yaml([rules])?),
        ("charts/bowline/files/dashboard.json".into(), dashboard.to_owned()),
    ]))
}

fn prometheus_rule(spec: &Value) -> anyhow::Result<Value> {
    let mut rule = json!({"alert": spec["title"], "labels": {}});
    for (field, value) in spec.as_object().into_iter().flatten().filter(|(field, _)| !PLACING.contains(&field.as_str()))
    {
        ensure!(
            SHARED.contains(&field.as_str()),
            "the alert {} has {field}, which a Prometheus rule lacks",
            spec["title"]
        );
        rule[field] = value.clone();
    }
    Ok(rule)
}
