//! Reads the queries of Grafana's alert rules, and asks their datasources through Grafana.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use async_trait::async_trait;
use bowline_engine::http::Request;
use bowline_engine::tooling::audit::{Datasources, Query, Store};
use bowline_engine::{Call, Failure};
use bowline_prometheus::selectors::{from_logql, from_promql, is_templated};
use serde_json::Value;

use crate::Client;
use crate::client::RULES;

/// The uids of what Grafana has built in.
const BUILT_IN: [&str; 5] = ["__expr__", "-100", "grafana", "-- Grafana --", "__ml__"];

pub(super) enum Datasource {
    Queryable(Store),
    Gone,
    /// The token may not read it. Grafana Cloud says so of one that is gone, too.
    Forbidden(String),
    /// It cannot be asked, for this reason.
    Opaque(String),
}

pub struct ThroughGrafana;

#[async_trait]
impl Datasources for ThroughGrafana {
    async fn queries(&self, call: &Call, uids: &BTreeSet<&str>) -> Result<HashMap<String, Vec<Query>>, Failure> {
        let client = Client::new(&call.remote);
        let mut rules: Vec<Value> = client.json(Request::get(RULES).items_at(1)).await?;
        rules.retain(|rule| rule["uid"].as_str().is_some_and(|uid| uids.contains(uid)));
        let named: BTreeSet<_> = rules.iter().flat_map(queries).map(|(uid, _)| uid).collect();
        let mut datasources = HashMap::new();
        for uid in named {
            datasources.insert(uid, datasource(client, uid).await);
        }
        if datasources.values().any(|datasource| matches!(datasource, Datasource::Forbidden(_))) {
            let errors = evaluation_errors(client).await;
            for uid in rules.iter().flat_map(|rule| missed(rule, &errors)) {
                if let Some(datasource @ Datasource::Forbidden(_)) = datasources.get_mut(uid) {
                    *datasource = Datasource::Gone;
                }
            }
        }
        let of_rule = |rule: &Value| {
            let own = queries(rule).filter_map(|(uid, text)| Some(datasources.get(uid)?.query(uid, text)));
            (rule["uid"].as_str().unwrap_or_default().to_owned(), own.collect::<Vec<_>>())
        };
        Ok(rules.iter().map(of_rule).collect())
    }

    async fn has_series(
        &self,
        call: &Call,
        uid: &str,
        store: Store,
        selector: &str,
        lookback: Duration,
    ) -> Result<bool, Failure> {
        crate::datasources::has_series(call, uid, store, selector, lookback).await
    }
}

impl Datasource {
    pub(super) fn query(&self, uid: &str, text: &str) -> Query {
        match *self {
            Self::Queryable(store) => {
                let needs = if store == Store::Loki { from_logql(text) } else { from_promql(text) };
                Query::Selects { datasource: uid.to_owned(), store, needs }
            }
            Self::Gone => Query::DatasourceGone(uid.to_owned()),
            Self::Forbidden(ref why) | Self::Opaque(ref why) => Query::Unknown(why.clone()),
        }
    }
}

/// The datasource and the text of each step that is no expression.
fn queries(rule: &Value) -> impl Iterator<Item = (&str, &str)> {
    let steps = rule["data"].as_array().into_iter().flatten();
    let queries = steps.map(|step| {
        (step["datasourceUid"].as_str().unwrap_or_default(), step["model"]["expr"].as_str().unwrap_or_default())
    });
    queries.filter(|(uid, _)| !BUILT_IN.contains(uid))
}

/// What each rule's last evaluation failed with, by uid. Empty if Grafana does not say.
async fn evaluation_errors(client: Client<'_>) -> HashMap<String, String> {
    let request = Request::get("/api/prometheus/grafana/api/v1/rules").query("limit_alerts", 0);
    let answer: Value = client.json(request).await.unwrap_or_default();
    let groups = answer["data"]["groups"].as_array().into_iter().flatten();
    let rules = groups.filter_map(|group| group["rules"].as_array()).flatten();
    rules.filter_map(|rule| Some((rule["uid"].as_str()?.to_owned(), rule["lastError"].as_str()?.to_owned()))).collect()
}

/// The datasources that Grafana itself, which may read them all, did not find for this rule.
fn missed<'a>(rule: &'a Value, errors: &HashMap<String, String>) -> impl Iterator<Item = &'a str> {
    let error = rule["uid"].as_str().and_then(|uid| errors.get(uid)).map_or("", String::as_str);
    let is_named = move |step: &&Value| {
        step["refId"].as_str().is_some_and(|name| error.contains(&format!("'{name}': data source not found")))
    };
    rule["data"].as_array().into_iter().flatten().filter(is_named).filter_map(|step| step["datasourceUid"].as_str())
}

/// Asks for the one datasource, since a list holds only those that the token may see.
pub(super) async fn datasource(client: Client<'_>, uid: &str) -> Datasource {
    if uid.is_empty() || is_templated(uid) {
        return Datasource::Opaque("its datasource is not named outright".to_owned());
    }
    let read = async {
        let reply = client.call(Request::get("/api/datasources/uid").segment(uid)).await?;
        let says_so = |error: Value| {
            error["message"].as_str().is_some_and(|message| message.eq_ignore_ascii_case("data source not found"))
        };
        if reply.status == 404 && reply.json().is_ok_and(says_so) {
            return Ok(Datasource::Gone);
        }
        if reply.status == 403 {
            let failure = Client::failure(&reply);
            return Ok(Datasource::Forbidden(format!("datasource {uid:?} could not be read: {failure}")));
        }
        Ok(match Client::accept(reply)?.json::<Value>()?["type"].as_str().unwrap_or_default() {
            "prometheus" | "grafana-amazonprometheus-datasource" | "grafana-azureprometheus-datasource" => {
                Datasource::Queryable(Store::Prometheus)
            }
            "loki" => Datasource::Queryable(Store::Loki),
            other => Datasource::Opaque(format!("queries of {other} datasources are not read")),
        })
    };
    read.await.unwrap_or_else(|failure: Failure| {
        Datasource::Opaque(format!("datasource {uid:?} could not be read: {failure}"))
    })
}
