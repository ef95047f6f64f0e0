//! Gathers what the judge needs to know of alerts, in the way that their kind offers.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use bowline_engine::tooling::audit::{Datasources, Query, Store};
use bowline_engine::{Adapter, Call, Failure};
use bowline_prometheus::selectors::Needs;
use futures::{StreamExt, stream};
use serde_json::Value;

use super::judge::{Judge, Judgement, Verdict, questions};
use crate::commands::link::AT_ONCE;
use crate::terminal;

/// By the alert's id.
pub type Judgements = HashMap<String, Judgement>;

/// Reads each alert, and judges it by what the cluster has.
pub async fn by_cluster(
    adapter: &dyn Adapter,
    needs: fn(&Value) -> Needs,
    call: &Call,
    ids: &BTreeSet<&str>,
    judge: &Judge<'_>,
) -> Judgements {
    let bar = terminal::progress("Reading rules", Some(ids.len()));
    let judge_one = async |id: &&str| {
        let judgement = match adapter.read(call, id).await {
            Ok(rule) => judge.judge(&needs(&rule.and_then(|rule| rule.body).unwrap_or_default()), None),
            Err(failure) => Judgement::new(Verdict::NotJudged, format!("it could not be read: {failure}")),
        };
        bar.inc(1);
        (id.to_string(), judgement)
    };
    stream::iter(ids).map(judge_one).buffer_unordered(AT_ONCE).collect().await
}

/// Judges each alert by its datasources too. Without `lookback`, no series are asked for.
pub async fn by_datasources(
    datasources: &dyn Datasources,
    call: &Call,
    ids: &BTreeSet<&str>,
    judge: &Judge<'_>,
    lookback: Option<Duration>,
) -> Result<Judgements, Failure> {
    let alerts = datasources.queries(call, ids).await?;
    let mut answers = HashMap::new();
    if let Some(lookback) = lookback {
        let lookups: BTreeSet<_> = alerts.values().flatten().flat_map(lookups).collect();
        let bar = terminal::progress("Asking for series", Some(lookups.len()));
        let ask = async |(id, store, selector): (_, _, String)| {
            let answer = datasources.has_series(call, id, store, &selector, lookback).await;
            bar.inc(1);
            ((id, selector), answer.map_err(|failure| format!("datasource {id:?} could not be asked: {failure}")))
        };
        answers = stream::iter(lookups).map(ask).buffer_unordered(AT_ONCE).collect().await;
    }

    let judge_query = |query: &Query| match query {
        Query::Selects { datasource, store, needs } if lookback.is_some() => {
            let lookup = |selector: &str| {
                let answer = answers.get(&(datasource.as_str(), selector.to_owned())).cloned();
                answer.unwrap_or_else(|| Err("its series were not asked for".to_owned()))
            };
            judge.judge(needs, Some((*store, &lookup)))
        }
        Query::Selects { needs, .. } => judge.judge(needs, None),
        Query::DatasourceGone(id) => {
            Judgement::new(Verdict::LikelyDead, format!("its datasource {id:?} no longer exists"))
        }
        Query::Unknown(why) => Judgement::new(Verdict::NotJudged, why),
    };
    let judge_alert = |queries: &[Query]| {
        // One failing query fails the whole alert, whatever the others select.
        match queries.iter().find(|query| matches!(query, Query::DatasourceGone(_))) {
            Some(failing) => judge_query(failing),
            None => Judgement::any(queries.iter().map(judge_query).collect()),
        }
    };
    Ok(alerts.iter().map(|(id, queries)| (id.clone(), judge_alert(queries))).collect())
}

/// The datasource and the selector of each question that judging `query` raises.
fn lookups(query: &Query) -> Vec<(&str, Store, String)> {
    let Query::Selects { datasource, store, needs } = query else { return Vec::new() };
    questions(needs, *store).into_iter().map(|selector| (datasource.as_str(), *store, selector)).collect()
}
