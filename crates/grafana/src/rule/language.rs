//! Which language a rule's queries are in. The spelling of a data source's uid has no say in it.

use bowline_engine::Resource;
use bowline_engine::registry::Finding;
use bowline_engine::tooling::review::INVALID_QUERY;
use bowline_prometheus::alert::Language;
use bowline_prometheus::{logql, promql};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::api;
use crate::json;

const FIELD: &str = "queryLanguage";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
pub(crate) enum QueryLanguage {
    #[serde(rename = "PromQL")]
    PromQl,
    #[serde(rename = "LogQL")]
    LogQl,
    #[serde(rename = "MetricsQL")]
    MetricsQl,
    Other,
}

impl QueryLanguage {
    pub(super) fn stated(resource: &Resource) -> Option<Self> {
        Self::deserialize(&resource.spec[FIELD]).ok()
    }
}

/// Adds the field to the schemas of other `fields`.
pub(super) fn with_schema(mut fields: Value) -> Value {
    let schema = json!({
        "type": "string",
        "enum": ["PromQL", "LogQL", "MetricsQL", "Other"],
        "description": "The language in which the queries are checked. By default PromQL, or LogQL where a query has its syntax. Of MetricsQL only the brackets are checked, and of Other nothing. It is not sent to Grafana.",
    });
    json::set(&mut fields, FIELD, schema);
    fields
}

/// `plugin` is the type of data source that the query's model names. That is more exact than what
/// the rule states for all its queries, but MetricsQL is also asked through Prometheus's plugin.
pub(super) fn of(stated: Option<QueryLanguage>, plugin: Option<&str>, expr: &str) -> QueryLanguage {
    match (plugin.filter(|plugin| !plugin.is_empty()), stated) {
        (Some("loki"), _) => QueryLanguage::LogQl,
        (Some(plugin), None | Some(QueryLanguage::LogQl)) if plugin.contains("prometheus") => QueryLanguage::PromQl,
        (_, Some(stated)) => stated,
        (Some(_), None) => QueryLanguage::Other,
        (None, None) if logql::is_logql(expr) => QueryLanguage::LogQl,
        (None, None) => QueryLanguage::PromQl,
    }
}

pub(super) fn check(path: &str, expr: &str, language: QueryLanguage) -> Option<Finding> {
    let [not_promql, not_logql] = INVALID_QUERY;
    let message = match language {
        QueryLanguage::PromQl => match (promql::check(expr).err()?, promql::check_brackets(expr)) {
            (cause, Err(_)) => format!("{not_promql}: {cause}"),
            (cause, Ok(())) => format!("{not_promql}: {cause}; if it is MetricsQL or LogQL, say so in {FIELD}"),
        },
        QueryLanguage::MetricsQl => format!("{not_promql} or MetricsQL: {}", promql::check_brackets(expr).err()?),
        QueryLanguage::LogQl => format!("{not_logql}: {}", promql::check_brackets(expr).err()?),
        QueryLanguage::Other => return None,
    };
    Some(Finding::lint(path, message))
}

/// A step that asks a data source.
pub(crate) struct Query<'a> {
    /// The field of the spec that holds its text.
    pub path: String,
    pub step: &'a Value,
    pub datasource: &'a str,
    /// Empty if its data source's queries are no `expr`.
    pub text: &'a str,
    pub language: Language,
}

/// The queries in the rendered `body` of `resource`.
pub(crate) fn queries<'a>(resource: &Resource, body: &'a Value) -> Vec<Query<'a>> {
    let query = |(index, step): (usize, &'a Value)| {
        let (model, is_short) = (&step["model"], resource.spec["expr"].is_string());
        let text = json::text(&model["expr"]);
        let language = match of(QueryLanguage::stated(resource), model["datasource"]["type"].as_str(), text) {
            _ if text.is_empty() => Language::Other,
            QueryLanguage::PromQl => Language::PromQl,
            QueryLanguage::LogQl => Language::LogQl,
            QueryLanguage::MetricsQl | QueryLanguage::Other => Language::Other,
        };
        let path = if is_short { "spec.expr".to_owned() } else { format!("spec.data[{index}].model.expr") };
        Query { path, step, datasource: json::text(&step["datasourceUid"]), text, language }
    };
    let all = json::items(&body["data"]).iter().enumerate().map(query);
    all.filter(|query| !api::is_expression(query.datasource)).collect()
}
