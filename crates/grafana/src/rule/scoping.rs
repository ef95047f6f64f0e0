//! Confines a rule to its scope.

use bowline_engine::Resource;
use bowline_engine::registry::Finding;
use bowline_prometheus::logql;
use bowline_prometheus::scope::Language;
use serde_json::Value;

use super::spec::AlertRuleSpec;
use super::{api, render};
use crate::json;
use crate::scope::{self, Scope};

/// Rewrites the queries and adds the labels. After a finding, `spec` must not be sent.
pub(super) fn apply(spec: &mut AlertRuleSpec, scope: &Scope) -> Vec<Finding> {
    if scope.is_empty() {
        return Vec::new();
    }
    let mut found = Vec::from_iter(scope.label(&mut spec.labels, spec.record.is_none()));
    if let Some(expr) = &mut spec.expr {
        let language = language_of(expr);
        found.extend(scope.confine("spec.expr", expr, language));
    }
    let mut steps = spec.data.take();
    for (index, step) in steps.iter_mut().flatten().enumerate() {
        if render::datasource(step, spec).is_some_and(api::is_expression) {
            continue;
        }
        let path = format!("spec.data[{index}].model");
        let plugin = step.model.get("datasource").map_or("", |source| json::text(&source["type"])).to_owned();
        found.extend(match step.model.get_mut("expr") {
            Some(Value::String(expr)) => {
                let language = if plugin == "loki" { Language::LogQl } else { language_of(expr) };
                scope.confine(&format!("{path}.expr"), expr, language)
            }
            _ => Some(scope::refusal(&path, "it has no expr in PromQL or LogQL", "filter in the query itself")),
        });
    }
    spec.data = steps;
    found
}

/// A query that both languages take is scoped alike in both.
fn language_of(query: &str) -> Language {
    if logql::is_logql(query) { Language::LogQl } else { Language::PromQl }
}

/// The queries of a rule as they are written. A step that has none gives null.
pub(super) fn queries(resource: &Resource) -> Vec<&Value> {
    let steps = json::items(&resource.spec["data"]).iter().map(|step| &step["model"]["expr"]);
    steps.chain([&resource.spec["expr"]]).collect()
}
