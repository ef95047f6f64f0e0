//! The review of a dashboard, in the classic schema or in schema v2.

use std::collections::{BTreeMap, BTreeSet};

use async_trait::async_trait;
use bowline_engine::tooling::review::{Check, Lint, Name, Presence, Review, Subject};
use bowline_engine::{Call, Failure};
use bowline_prometheus::{logql, promql};
use serde_json::Value;

use crate::tooling::Dashboards;
use crate::{json, names};

/// The most different queries that are checked in one dashboard.
const MAX_QUERIES: usize = 5000;

#[derive(Default)]
struct Contents<'a> {
    /// The PromQL queries, each with the title of the first panel that has it.
    queries: BTreeMap<&'a str, &'a str>,
    datasources: BTreeSet<Name>,
}

impl<'a> Contents<'a> {
    fn of(subject: Subject<'a>) -> Self {
        let mut contents = Self::default();
        contents.read(&subject.body["dashboard"], "", "");
        contents
    }

    /// `plugin` and `title` are those of the enclosing panel.
    fn read(&mut self, value: &'a Value, plugin: &'a str, title: &'a str) {
        let Value::Object(fields) = value else {
            return json::items(value).iter().for_each(|item| self.read(item, plugin, title));
        };
        let (source, is_v2) = (&value["datasource"], value["kind"] == "DataQuery");
        self.datasources.extend(names::datasource(&source[if is_v2 { "name" } else { "uid" }]));
        let own = if is_v2 { &value["group"] } else { &source["type"] };
        let plugin = own.as_str().unwrap_or(if source.is_null() { plugin } else { "" });
        let title = value["title"].as_str().unwrap_or(title);
        let expr = json::text(&value["expr"]);
        let is_promql = plugin.contains("prometheus") && !expr.trim().is_empty() && !logql::is_logql(expr);
        if is_promql && value["hide"] != true && self.queries.len() < MAX_QUERIES {
            self.queries.entry(expr).or_insert(title);
        }
        fields.values().for_each(|field| self.read(field, plugin, title));
    }
}

/// The field that the dashboard's JSON comes from.
fn origin(subject: Subject<'_>) -> String {
    let given = ["gzipJson", "configMapRef"].into_iter().find(|field| !subject.resource.spec[field].is_null());
    format!("spec.{}", given.unwrap_or("json"))
}

#[async_trait]
impl Review for Dashboards {
    fn lint(&self, subject: Subject<'_>) -> Vec<Lint> {
        let lint = |(query, title): (&str, &str)| {
            let message =
                format!("a query of {title:?} is not valid PromQL: {}", promql::check_templated(query).err()?);
            Some(Check::DashboardQuery.warning(origin(subject), message))
        };
        Contents::of(subject).queries.into_iter().filter_map(lint).collect()
    }

    fn needs(&self, subject: Subject<'_>) -> Vec<(String, Name)> {
        Contents::of(subject).datasources.into_iter().map(|name| (origin(subject), name)).collect()
    }

    async fn look_up(&self, call: &Call, name: &Name) -> Result<Presence, Failure> {
        names::look_up(call, name).await
    }
}
