//! What the commands need to know of each kind.

use bowline_engine::tooling::audit::Audit;
use bowline_engine::tooling::doctor::Scratch;
use bowline_engine::tooling::review::Review;
use bowline_engine::tooling::{KeyOrder, Tooling};
use serde_json::{Value, json};

use super::audit::ThroughGrafana;
use super::audit_dashboards::Panels;
use crate::{FolderPath, dashboard, rule, slo};

const REPLACED: &str = "grafana-cloud-operator";
/// Every write test uses one folder, since an empty one cannot be removed before Grafana 13.
const SCRATCH_FOLDER: &str = "bowline_doctor";
const KEY_ORDER: KeyOrder = KeyOrder {
    first: &[
        "title",
        "alert",
        "refId",
        "folder",
        "uid",
        "type",
        "datasourceUid",
        "expr",
        "threshold",
        "condition",
        "for",
        "keepFiringFor",
        "ruleGroup",
        "evaluationInterval",
        "labels",
        "annotations",
        "from",
    ],
    last: &["data", "model", "json", "gzipJson"],
};

fn is_in_folder(spec: &Value, folder: &str) -> bool {
    FolderPath::parse(spec["folder"].as_str().unwrap_or_default()).0.starts_with(&FolderPath::parse(folder).0)
}

pub struct Rules;

impl Tooling for Rules {
    fn review(&self) -> &dyn Review {
        self
    }

    fn page(&self, base: &str, id: &str) -> Option<String> {
        Some(rule::url(base, id))
    }

    fn import_keys(&self, spec: &Value) -> Vec<String> {
        if let Some(uid) = spec["uid"].as_str() {
            return vec![uid.to_owned()];
        }
        let [group, title, labels] = ["ruleGroup", "title", "labels"].map(|field| &spec[field]);
        // Release 0.1.0 did not put a PrometheusRule's namespace and name before its groups.
        let plain_group = crate::json::text(group).rsplit(':').next();
        let keys = [
            json!([group, title, labels, spec["expr"], spec["data"]]),
            json!([group, title, labels]),
            json!([group, title, labels.get("severity").unwrap_or(labels)]),
            json!([spec["folder"], plain_group, title, labels]),
        ];
        keys.iter().map(Value::to_string).collect()
    }

    fn key_order(&self) -> KeyOrder {
        KEY_ORDER
    }

    fn audit(&self) -> Option<Audit> {
        Some(Audit::AlertWithDatasources(&ThroughGrafana))
    }

    fn replaced_operator(&self) -> &'static str {
        REPLACED
    }

    fn is_in_folder(&self, spec: &Value, folder: &str) -> bool {
        is_in_folder(spec, folder)
    }

    fn scratch(&self, scratch: &Scratch<'_>) -> Option<Value> {
        Some(json!({
            "title": scratch.name, "folder": SCRATCH_FOLDER, "ruleGroup": scratch.name, "isPaused": true,
            "annotations": {"summary": scratch.description()},
            "condition": "A", "data": [{"refId": "A", "model": {"type": "math", "expression": "0"}}],
        }))
    }

    /// Grafana may drop a write that only resumes a rule. This rule is never true.
    fn scratch_edit(&self, spec: &mut Value) -> Option<&'static str> {
        spec["isPaused"] = false.into();
        Some("a change of only the pause takes effect")
    }
}

pub struct Dashboards;

impl Tooling for Dashboards {
    fn review(&self) -> &dyn Review {
        self
    }

    fn page(&self, base: &str, id: &str) -> Option<String> {
        Some(dashboard::url(base, id))
    }

    fn key_order(&self) -> KeyOrder {
        KEY_ORDER
    }

    fn audit(&self) -> Option<Audit> {
        Some(Audit::DashboardWithDatasources(&Panels))
    }

    fn replaced_operator(&self) -> &'static str {
        REPLACED
    }

    fn is_in_folder(&self, spec: &Value, folder: &str) -> bool {
        is_in_folder(spec, folder)
    }

    fn config_map<'a>(&self, spec: &'a Value) -> Option<(&'static str, &'a str)> {
        Some(("spec.configMapRef", spec["configMapRef"]["name"].as_str()?))
    }

    fn size_hint(&self) -> Option<&'static str> {
        Some("a dashboard can go in gzipJson")
    }

    fn refused_spec(&self) -> Option<Value> {
        Some(json!({"json": "not JSON"}))
    }

    fn scratch(&self, scratch: &Scratch<'_>) -> Option<Value> {
        let content =
            json!({"title": scratch.name, "description": scratch.description(), "schemaVersion": 39, "panels": []});
        Some(json!({"json": content.to_string()}))
    }
}

pub struct Slos;

impl Tooling for Slos {
    fn review(&self) -> &dyn Review {
        self
    }

    fn page(&self, base: &str, id: &str) -> Option<String> {
        Some(slo::url(base, id))
    }

    fn key_order(&self) -> KeyOrder {
        KEY_ORDER
    }

    fn is_in_folder(&self, spec: &Value, folder: &str) -> bool {
        is_in_folder(spec, folder)
    }

    /// It counts metrics that nothing reports.
    fn scratch(&self, scratch: &Scratch<'_>) -> Option<Value> {
        let name = scratch.name;
        let params = json!({"good": format!("{name}_good_total"), "total": format!("{name}_total")});
        Some(json!({
            "title": name, "description": scratch.description(), "target": 99,
            "indicator": {"type": "ratio", "source": scratch.datasource, "params": params},
        }))
    }
}
