//! What the commands need to know of each kind.

use bowline_engine::tooling::audit::Audit;
use bowline_engine::tooling::doctor::Scratch;
use bowline_engine::tooling::review::Review;
use bowline_engine::tooling::{KeyOrder, Tooling};
use bowline_prometheus::selectors::{Needs, from_promql};
use serde_json::{Value, json};

use super::items;
use crate::filter::from_filter;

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
        Some(Audit::Dashboard(panels_need))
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

/// What a query of this type selects. A formula selects nothing of its own.
fn query_needs(kind: &Value, spec: &Value) -> Option<Needs> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    match kind.as_str().unwrap_or_default() {
        "builder_formula" | "signoz/Formula" => None,
        "builder_query" | "signoz/BuilderQuery" => Some(from_filter(&text(&spec["filter"]["expression"]))),
        "promql" | "signoz/PromQLQuery" => Some(from_promql(&text(&spec["query"]))),
        "signoz/CompositeQuery" => Some(composite_needs(spec)),
        other => Some(Needs::Unknown(format!("{other} queries are not read"))),
    }
}

fn composite_needs(composite: &Value) -> Needs {
    let queries = items(&composite["queries"]).iter();
    Needs::Any(queries.filter_map(|query| query_needs(&query["type"], &query["spec"])).collect())
}

fn needs(rule: &Value) -> Needs {
    composite_needs(&rule["condition"]["compositeQuery"])
}

fn panels_need(dashboard: &Value) -> Needs {
    let panels = dashboard["spec"]["panels"].as_object().into_iter().flat_map(|panels| panels.values());
    let plugins = panels.flat_map(|panel| items(&panel["spec"]["queries"])).map(|query| &query["spec"]["plugin"]);
    Needs::Any(plugins.filter_map(|plugin| query_needs(&plugin["kind"], &plugin["spec"])).collect())
}
