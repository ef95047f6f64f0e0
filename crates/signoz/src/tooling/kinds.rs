//! What the commands need to know of each kind.

use bowline_engine::tooling::audit::Audit;
use bowline_engine::tooling::doctor::Scratch;
use bowline_engine::tooling::review::Review;
use bowline_engine::tooling::{KeyOrder, Tooling};
use bowline_prometheus::selectors::{Needs, from_promql};
use serde_json::{Value, json};

use super::from_filter;

pub(super) const KEY_ORDER: KeyOrder = KeyOrder {
    first: &["providerConfigRef", "title", "alert", "type", "threshold", "condition", "labels", "annotations", "from"],
    last: &["objectTemplate", "data"],
};

fn spec_of(body: &Value) -> Value {
    json!({"objectTemplate": {"jsonSpec": body.to_string()}})
}

/// The kinds that have no page, are not audited and get no write test.
pub struct Usual;

impl Tooling for Usual {
    fn key_order(&self) -> KeyOrder {
        KEY_ORDER
    }
}

pub struct Dashboards;

impl Tooling for Dashboards {
    fn review(&self) -> &dyn Review {
        self
    }

    fn page(&self, base: &str, id: &str) -> Option<String> {
        Some(format!("{base}/dashboard/{id}"))
    }

    fn key_order(&self) -> KeyOrder {
        KEY_ORDER
    }

    fn audit(&self) -> Option<Audit> {
        Some(Audit::Listed("dashboard"))
    }

    fn refused_spec(&self) -> Option<Value> {
        Some(json!({"providerConfigRef": {"name": "none"}, "objectTemplate": {"jsonSpec": "not JSON"}}))
    }

    fn scratch(&self, scratch: &Scratch<'_>) -> Option<Value> {
        let display = json!({"name": scratch.name, "description": scratch.description()});
        Some(spec_of(&json!({
            "schemaVersion": "v6", "name": scratch.name.replace('_', "-"), "tags": [],
            "spec": {"display": display, "variables": [], "panels": {}, "layouts": []},
        })))
    }
}

pub struct Rules;

impl Tooling for Rules {
    fn review(&self) -> &dyn Review {
        self
    }

    fn page(&self, base: &str, id: &str) -> Option<String> {
        Some(format!("{base}/alerts/overview?ruleId={id}"))
    }

    fn key_order(&self) -> KeyOrder {
        KEY_ORDER
    }

    fn audit(&self) -> Option<Audit> {
        Some(Audit::Alert(needs))
    }

    /// It asks for a metric that nothing reports.
    fn scratch(&self, scratch: &Scratch<'_>) -> Option<Value> {
        let query = json!({"type": "promql", "spec": {"name": "A", "query": scratch.name}});
        let threshold =
            json!({"name": "critical", "target": 1, "op": "above", "matchType": "at_least_once", "channels": []});
        Some(spec_of(&json!({
            "alert": scratch.name, "alertType": "METRIC_BASED_ALERT", "ruleType": "promql_rule",
            "description": scratch.description(), "version": "v5", "schemaVersion": "v2alpha1",
            "condition": {
                "compositeQuery": {"queryType": "promql", "panelType": "graph", "queries": [query]},
                "thresholds": {"kind": "basic", "spec": [threshold]},
            },
            "evaluation": {"kind": "rolling", "spec": {"evalWindow": "5m", "frequency": "1m"}},
            "notificationSettings": {"usePolicy": true},
        })))
    }
}

fn needs(rule: &Value) -> Needs {
    let query = |query: &Value| {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        match query["type"].as_str().unwrap_or_default() {
            "builder_formula" => None,
            "builder_query" => Some(from_filter(&text(&query["spec"]["filter"]["expression"]))),
            "promql" => Some(from_promql(&text(&query["spec"]["query"]))),
            other => Some(Needs::Unknown(format!("{other} queries are not read"))),
        }
    };
    Needs::Any(
        rule["condition"]["compositeQuery"]["queries"].as_array().into_iter().flatten().filter_map(query).collect(),
    )
}
