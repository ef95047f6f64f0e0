//! Judges Grafana's alert rules, asking their datasources through Grafana.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use bowline_engine::Failure;
use bowline_engine::http::Request;
use bowline_grafana::Client;
use futures::{StreamExt, stream};
use serde_json::Value;

use super::judge::{Judge, Judgement, Store, Verdict};
use super::query::{Needs, from_logql, from_promql, is_templated};
use crate::commands::link::AT_ONCE;
use crate::terminal;

/// The uids of what Grafana has built in.
const BUILT_IN: [&str; 5] = ["__expr__", "-100", "grafana", "-- Grafana --", "__ml__"];

#[derive(Clone)]
enum Datasource {
    Queryable(Store),
    Gone,
    /// The token may not read it. Grafana Cloud says so of one that is gone, too.
    Forbidden(String),
    /// It cannot be asked, for this reason.
    Opaque(String),
}

/// One query of a rule.
struct Step<'a> {
    uid: &'a str,
    datasource: &'a Datasource,
    needs: Needs,
}

/// A judgement for each of the rules with these uids. Without `lookback`, no series are asked for.
pub async fn judge_rules(
    client: Client<'_>,
    uids: &BTreeSet<&str>,
    judge: &Judge<'_>,
    lookback: Option<Duration>,
) -> Result<HashMap<String, Judgement>, Failure> {
    let mut rules: Vec<Value> = client.json(Request::get("/api/v1/provisioning/alert-rules").items_at(1)).await?;
    rules.retain(|rule| rule["uid"].as_str().is_some_and(|uid| uids.contains(uid)));
    let mut datasources = HashMap::new();
    for uid in rules.iter().flat_map(queries).map(|(uid, _)| uid).collect::<BTreeSet<_>>() {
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
    let steps = |rule| {
        queries(rule).filter_map(|(uid, query)| Some(Step::new(uid, datasources.get(uid)?, query))).collect::<Vec<_>>()
    };
    let rules: Vec<_> = rules.iter().map(|rule| (rule["uid"].as_str().unwrap_or_default(), steps(rule))).collect();

    let mut answers = HashMap::new();
    if let Some(lookback) = lookback {
        let questions: BTreeSet<_> = rules.iter().flat_map(|(_, steps)| steps).flat_map(Step::questions).collect();
        let bar = terminal::progress("Asking for series", Some(questions.len()));
        let ask = async |(uid, store, selector): (_, _, String)| {
            let answer = has_series(client, uid, store, &selector, lookback).await;
            bar.inc(1);
            ((uid, selector), answer.map_err(|failure| format!("datasource {uid:?} could not be asked: {failure}")))
        };
        answers = stream::iter(questions).map(ask).buffer_unordered(AT_ONCE).collect().await;
    }

    let judge_step = |step: &Step<'_>| {
        let lookup = |selector: &str| {
            answers
                .get(&(step.uid, selector.to_owned()))
                .cloned()
                .unwrap_or_else(|| Err("its series were not asked for".to_owned()))
        };
        match step.datasource {
            Datasource::Queryable(store) if lookback.is_some() => judge.judge(&step.needs, Some((*store, &lookup))),
            _ => judge.judge(&step.needs, None),
        }
    };
    let judge_rule = |(uid, steps): &(&str, Vec<Step<'_>>)| {
        // One failing query fails the whole rule, whatever the others select.
        let judgement = match steps.iter().find(|step| matches!(step.datasource, Datasource::Gone)) {
            Some(step) => {
                Judgement::new(Verdict::LikelyDead, format!("its datasource {:?} no longer exists", step.uid))
            }
            None => Judgement::any(steps.iter().map(judge_step).collect()),
        };
        (uid.to_string(), judgement)
    };
    Ok(rules.iter().map(judge_rule).collect())
}

impl<'a> Step<'a> {
    fn new(uid: &'a str, datasource: &'a Datasource, query: &str) -> Self {
        let needs = match datasource {
            Datasource::Queryable(Store::Prometheus) => from_promql(query),
            Datasource::Queryable(Store::Loki) => from_logql(query),
            Datasource::Forbidden(why) | Datasource::Opaque(why) => Needs::Unknown(why.clone()),
            Datasource::Gone => Needs::Any(Vec::new()),
        };
        Self { uid, datasource, needs }
    }

    fn questions(&self) -> Vec<(&'a str, Store, String)> {
        let Datasource::Queryable(store) = *self.datasource else { return Vec::new() };
        self.needs.questions(store).into_iter().map(|selector| (self.uid, store, selector)).collect()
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
async fn datasource(client: Client<'_>, uid: &str) -> Datasource {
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

async fn has_series(
    client: Client<'_>,
    uid: &str,
    store: Store,
    selector: &str,
    lookback: Duration,
) -> Result<bool, Failure> {
    let end = jiff::Timestamp::now().as_second();
    let path = if store == Store::Loki { "loki/api/v1/series" } else { "api/v1/series" };
    let request = path.split('/').fold(Request::get("/api/datasources/proxy/uid").segment(uid), Request::segment);
    let request = request
        .query("match[]", selector)
        .query("start", end.saturating_sub_unsigned(lookback.as_secs()))
        .query("end", end)
        .query("limit", 1);
    let reply: Value = client.json(request).await?;
    // A store that could not reach all its parts says so in warnings, and still calls it a success.
    let complete = reply["status"] == "success" && reply["warnings"].as_array().is_none_or(Vec::is_empty);
    match &reply["data"] {
        Value::Array(series) if complete || !series.is_empty() => Ok(!series.is_empty()),
        Value::Null if complete && store == Store::Loki => Ok(false),
        _ => Err(Failure::backend("its answer was incomplete")),
    }
}
