//! Gathers what the judge needs to know of objects, in the way that their kind offers.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use bowline_engine::compare::scrub;
use bowline_engine::tooling::audit::{Audit, Datasources, Query, Store};
use bowline_engine::{Adapter, Call, Failure, Kind, memory};
use bowline_prometheus::promql_parser::util::display_duration;
use bowline_prometheus::selectors::Needs;
use futures::{StreamExt, stream};
use indicatif::ProgressBar;
use serde_json::Value;

use super::inventory::Inventory;
use super::judge::{Judge, Judgement, Verdict, questions};

/// How many calls are under way at once.
const AT_ONCE: usize = 8;
/// How many dashboards' queries are in memory at once.
const DASHBOARDS_AT_ONCE: usize = 50;
/// The most lines of evidence that an object keeps. A dashboard may have one for each panel.
const MAX_EVIDENCE: usize = 6;

/// By the object's id.
type Judgements = HashMap<String, Judgement>;
/// Whether a selector has series, by datasource and selector.
type Answers = HashMap<(String, String), Result<bool, String>>;

/// The setting in which the objects on one server are judged.
pub struct Inquiry<'a> {
    pub call: &'a Call,
    /// `Err` says why the cluster's names are not known.
    pub inventory: Result<&'a Inventory, &'a str>,
    /// The names of the clusters that the inventory covers.
    pub clusters: &'a [String],
    /// Whether other clusters are known to use the server too.
    pub shared: bool,
    /// How far back series are looked for. With `None` they are not.
    pub lookback: Option<Duration>,
    /// Counts the objects that are done.
    pub progress: ProgressBar,
}

impl Inquiry<'_> {
    /// Judges the objects with these ids. `None` if the kind offers nothing to judge by.
    pub async fn judge(&self, kind: &Kind, ids: &BTreeSet<&str>) -> Result<Option<Judgements>, Failure> {
        let lookback = self.lookback.as_ref().map(display_duration).unwrap_or_default();
        let judge =
            Judge { inventory: self.inventory, clusters: self.clusters, shared: self.shared, lookback: &lookback };
        let secrets = self.call.remote.secrets();
        let (Some(adapter), Some(treatment)) = (kind.adapter(), kind.tooling().audit()) else { return Ok(None) };
        let mut judgements = match treatment {
            Audit::Alert(needs) | Audit::Dashboard(needs) => {
                self.by_cluster(adapter.as_ref(), needs, ids, &judge).await
            }
            Audit::AlertWithDatasources(datasources) | Audit::DashboardWithDatasources(datasources) => {
                let judged = self.by_datasources(datasources, treatment.is_alert(), ids, &judge).await;
                judged.map_err(|failure| failure.scrubbed(&secrets))?
            }
            _ => return Ok(None),
        };
        for Judgement { evidence, .. } in judgements.values_mut() {
            let more = evidence.len().saturating_sub(MAX_EVIDENCE);
            evidence.truncate(MAX_EVIDENCE);
            evidence.iter_mut().for_each(|line| *line = scrub(line, &secrets));
            evidence.extend((more > 0).then(|| format!("and {more} more")));
        }
        Ok(Some(judgements))
    }

    /// Reads each object, and judges it by what the cluster has.
    async fn by_cluster(
        &self,
        adapter: &dyn Adapter,
        needs: fn(&Value) -> Needs,
        ids: &BTreeSet<&str>,
        judge: &Judge<'_>,
    ) -> Judgements {
        let judge_one = |id: String| {
            memory::scope(async move {
                let judgement = match adapter.read(self.call, &id).await {
                    Ok(read) => judge.judge(&needs(&read.and_then(|read| read.body).unwrap_or_default()), None),
                    Err(failure) => Judgement::new(Verdict::NotJudged, format!("it could not be read: {failure}")),
                };
                self.progress.inc(1);
                (id, judgement)
            })
        };
        let ids: Vec<String> = ids.iter().map(|id| (*id).to_owned()).collect();
        stream::iter(ids).map(judge_one).buffer_unordered(AT_ONCE).collect().await
    }

    /// Judges each object by its datasources too.
    async fn by_datasources(
        &self,
        datasources: &dyn Datasources,
        are_alerts: bool,
        ids: &BTreeSet<&str>,
        judge: &Judge<'_>,
    ) -> Result<Judgements, Failure> {
        let (mut answers, mut judgements) = (Answers::new(), Judgements::new());
        let ids: Vec<_> = ids.iter().copied().collect();
        // Alerts come in one list, however few are asked for.
        for batch in ids.chunks(if are_alerts { usize::MAX } else { DASHBOARDS_AT_ONCE }) {
            let objects = memory::scope(datasources.queries(self.call, &batch.iter().copied().collect())).await?;
            if let Some(lookback) = self.lookback {
                let mut open: BTreeSet<_> = objects.values().flatten().flat_map(lookups).collect();
                open.retain(|(datasource, _, selector)| !answers.contains_key(&(datasource.clone(), selector.clone())));
                let ask = |(id, store, selector): (String, Store, String)| async move {
                    let answer = datasources.has_series(self.call, &id, store, &selector, lookback).await;
                    let answer = answer.map_err(|failure| format!("datasource {id:?} could not be asked: {failure}"));
                    ((id, selector), answer)
                };
                answers.extend(stream::iter(open).map(ask).buffer_unordered(AT_ONCE).collect::<Vec<_>>().await);
            }
            let answers = self.lookback.map(|_| &answers);
            judgements
                .extend(objects.into_iter().map(|(id, queries)| (id, weigh(judge, &queries, are_alerts, answers))));
            self.progress.inc(batch.len() as u64);
        }
        Ok(judgements)
    }
}

/// The judgement on an object with these queries.
fn weigh(judge: &Judge<'_>, queries: &[Query], is_alert: bool, answers: Option<&Answers>) -> Judgement {
    let judge_query = |query: &Query| match (query, answers) {
        (Query::Selects { datasource, store, needs }, Some(answers)) => {
            let lookup = |selector: &str| {
                let answer = answers.get(&(datasource.clone(), selector.to_owned())).cloned();
                answer.unwrap_or_else(|| Err("its series were not asked for".to_owned()))
            };
            judge.judge(needs, Some((*store, &lookup)))
        }
        (Query::Selects { needs, .. }, None) => judge.judge(needs, None),
        (Query::DatasourceGone(id), _) => {
            Judgement::new(Verdict::LikelyDead, format!("its datasource {id:?} no longer exists"))
        }
        (Query::Unknown(why), _) => Judgement::new(Verdict::NotJudged, why),
    };
    // One failing query fails a whole alert, whatever the others select.
    match queries.iter().find(|query| is_alert && matches!(query, Query::DatasourceGone(_))) {
        Some(failing) => judge_query(failing),
        None => Judgement::any(queries.iter().map(judge_query).collect()),
    }
}

/// The datasource and the selector of each question that judging `query` raises.
fn lookups(query: &Query) -> Vec<(String, Store, String)> {
    let Query::Selects { datasource, store, needs } = query else { return Vec::new() };
    questions(needs, *store).into_iter().map(|selector| (datasource.clone(), *store, selector)).collect()
}
