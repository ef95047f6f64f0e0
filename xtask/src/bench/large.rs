//! Dashboards that are large, or that would be once parsed.

use std::io::Write;

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, write::GzEncoder};
use serde_json::{Value, json};

use super::dashboards::API_VERSION;

pub const MEGABYTE: usize = 1_000_000;

/// `bytes` of ordinary panels, without indentation.
pub fn ordinary(title: &str, bytes: usize) -> String {
    let panel = |number: usize| {
        let expr = format!(
            "sum by (status) (rate(http_requests_total{{service=\"s{number}\", cluster=~\"$cluster\"}}[$__rate_interval]))"
        );
        let source = json!({"type": "prometheus", "uid": "${datasource}"});
        let custom = json!({
            "axisCenteredZero": false, "axisColorMode": "text", "axisPlacement": "auto", "barAlignment": 0,
            "drawStyle": "line", "fillOpacity": 10, "gradientMode": "none", "lineInterpolation": "linear",
            "lineWidth": 1, "pointSize": 5, "showPoints": "never", "stacking": {"group": "A", "mode": "none"},
        });
        let steps = json!([{"color": "green", "value": null}, {"color": "red", "value": 80}]);
        json!({
            "id": number, "type": "timeseries", "title": format!("Requests of service {number}"), "datasource": source,
            "description": "Requests a second by status, summed over the pods of the service.",
            "gridPos": {"h": 8, "w": 12, "x": 0, "y": number * 8},
            "fieldConfig": {"defaults": {"unit": "reqps", "custom": custom, "thresholds": {"mode": "absolute", "steps": steps}}, "overrides": []},
            "options": {"legend": {"calcs": [], "displayMode": "list", "placement": "bottom", "showLegend": true}},
            "targets": [{"refId": "A", "expr": expr, "legendFormat": "{{status}}", "editorMode": "code", "range": true}],
        })
        .to_string()
    };
    let panels: Vec<_> = (1..=bytes / panel(9999).len()).map(panel).collect();
    format!(r#"{{"title":"{title}","schemaVersion":41,"panels":[{}]}}"#, panels.join(","))
}

/// Two million objects of one field.
pub fn tiny_objects() -> String {
    format!(r#"{{"title":"Tiny objects","panels":[{}{{}}]}}"#, r#"{"a":0},"#.repeat(2_000_000))
}

/// A GrafanaDashboard with `json` in `gzipJson`.
pub fn packed(name: &str, json: &str) -> anyhow::Result<Value> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(json.as_bytes())?;
    let spec = json!({"gzipJson": BASE64_STANDARD.encode(packer.finish()?)});
    Ok(json!({"apiVersion": API_VERSION, "kind": "GrafanaDashboard", "metadata": {"name": name}, "spec": spec}))
}
