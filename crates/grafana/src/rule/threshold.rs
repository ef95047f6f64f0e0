//! The short form: `expr` and `threshold` in place of Grafana's steps.

use bowline_prometheus::logql;
use serde_json::{Map, Value, json};

use super::spec::Step;

/// The pattern that `spec.threshold` must match.
pub(super) const PATTERN: &str = r"^ *(>=|<=|==|!=|>|<) *[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})? *$";

/// A comparison with a number, such as `> 0.05`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold {
    operator: &'static str,
    value: f64,
}

impl std::str::FromStr for Threshold {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        [">=", "<=", "==", "!=", ">", "<"]
            .into_iter()
            .find_map(|operator| {
                let value: f64 = text.trim().strip_prefix(operator)?.trim().parse().ok()?;
                value.is_finite().then_some(Self { operator, value })
            })
            .ok_or_else(|| {
                format!("{text:?} is no threshold; write one of >, >=, <, <=, == and != and a number, as in \"> 0.05\"")
            })
    }
}

/// The query, named A.
pub(super) fn query(expr: &str) -> Step {
    let mut query = step("A", json!({"expr": expr, "instant": true, "range": false}));
    // Loki's plugin reads only this. Without it, it returns whole series, on which Grafana cannot alert.
    if logql::may_be_logql(expr) {
        query.model.insert("queryType".into(), "instant".into());
        query.query_type = Some("instant".into());
    }
    query
}

/// The step, named B, that turns the query's result into alerts.
pub(super) fn condition(threshold: Option<Threshold>) -> Step {
    let compare = |kind: &str, value: f64| json!({"type": "threshold", "expression": "A", "conditions": [{"evaluator": {"type": kind, "params": [crate::json::number(value)]}}]});
    let math = |expression: String| json!({"type": "math", "expression": expression});
    let model = match threshold {
        Some(Threshold { operator: ">", value }) => compare("gt", value),
        Some(Threshold { operator: "<", value }) => compare("lt", value),
        // Threshold steps learnt the other comparisons only lately; math has always had them.
        Some(Threshold { operator, value }) => math(format!("$A {operator} {value}")),
        // Any series is an alert, even one whose value is 0, as from `up == 0`.
        None => math("is_number($A) || is_nan($A) || is_inf($A)".into()),
    };
    step("B", model)
}

fn step(ref_id: &str, model: Value) -> Step {
    let mut model = match model {
        Value::Object(model) => model,
        _ => Map::new(),
    };
    model.insert("refId".into(), ref_id.into());
    Step { ref_id: ref_id.into(), model, ..Step::default() }
}
