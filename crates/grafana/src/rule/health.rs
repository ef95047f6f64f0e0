//! Grafana's own verdict on each rule, from the API that its rule list page uses.
//!
//! One call gives the health of every rule and the interval of every group, which the
//! provisioning API's list lacks.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use bowline_engine::http::Request;
use bowline_engine::shared::Shared;
use bowline_engine::status::Condition;
use bowline_engine::{Failure, Observed};
use serde::Deserialize;

use crate::client::{Client, ago};

const HEALTHY: &str = "Healthy";
const MAX_MESSAGE: usize = 500;
/// How long an overview is believed when it says that a rule has not been evaluated.
const UNEVALUATED_LIFE: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
struct Answer {
    data: Groups,
}

#[derive(Deserialize)]
struct Groups {
    groups: Option<Vec<Group>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Group {
    interval: f64,
    rules: Option<Vec<Rule>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Rule {
    uid: Option<String>,
    annotations: Option<Annotations>,
    health: String,
    state: Option<String>,
    last_error: Option<String>,
    last_evaluation: Option<String>,
}

#[derive(Deserialize)]
struct Annotations {
    #[serde(rename = "__bowline__")]
    mark: Option<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Health {
    NotEvaluated,
    Ok,
    NoData,
    Error(String),
}

/// What Grafana says of one rule.
#[derive(Debug)]
pub(super) struct Verdict {
    pub health: Health,
    pub firing: bool,
    /// The interval of its group, in seconds.
    pub interval: u64,
}

/// The verdicts by uid, or by mark on servers too old to give the uid.
pub(super) struct Overview(Result<HashMap<String, Verdict>, Failure>);

#[derive(Default)]
struct State {
    overview: Shared<Overview>,
    rules: AtomicU32,
}

/// How recent an overview must be, for a caller that would like one from `wanted` on.
///
/// Applying thousands of rules would otherwise fetch all of them after each write. The larger
/// the answer, the longer it is reused: not at all up to 100 rules, and 10 s at 2,000.
pub(super) fn freshness(client: Client<'_>, wanted: Instant) -> Instant {
    match client.state::<State>().rules.load(Ordering::Relaxed) {
        0..=100 => wanted,
        rules => wanted.min(ago(Duration::from_millis(5) * rules)),
    }
}

/// An overview fetched at or after `since`. A failure is kept as long as an answer would be, so
/// that a token without the right to it costs one call as well.
pub(super) async fn overview(client: Client<'_>, since: Instant) -> Result<Arc<Overview>, Failure> {
    let state = client.state::<State>();
    let fetch = async {
        let answer = client
            .json::<Answer>(Request::get("/api/prometheus/grafana/api/v1/rules").query("limit_alerts", 0).items_at(5))
            .await;
        let verdicts = answer.map(verdicts);
        if let Ok(verdicts) = &verdicts {
            state.rules.store(verdicts.len().try_into().unwrap_or(u32::MAX), Ordering::Relaxed);
        }
        Ok(Overview(verdicts))
    };
    state.overview.get(since, fetch).await
}

/// As [`overview`], but a recent one if `rule` is still waiting for its first evaluation. The drift
/// check's overview would hide that evaluation for a whole interval.
pub(super) async fn overview_for(
    client: Client<'_>,
    rule: &Observed,
    paused: bool,
    since: Instant,
) -> Result<Arc<Overview>, Failure> {
    let known = overview(client, since).await?;
    if paused || known.0.is_err() || *known.health(rule) != Health::NotEvaluated {
        return Ok(known);
    }
    drop(known);
    overview(client, since.max(freshness(client, ago(UNEVALUATED_LIFE)))).await
}

fn verdicts(answer: Answer) -> HashMap<String, Verdict> {
    let mut all = HashMap::new();
    for group in answer.data.groups.into_iter().flatten() {
        for rule in group.rules.into_iter().flatten() {
            // Grafana calls a rule "ok" before it has ever run; only Go's zero time tells.
            let evaluated = rule.last_evaluation.is_some_and(|time| !time.starts_with("0001-"));
            let health = match rule.health.as_str() {
                "error" => Health::Error(rule.last_error.unwrap_or_default()),
                "nodata" => Health::NoData,
                "ok" if evaluated => Health::Ok,
                _ => Health::NotEvaluated,
            };
            let key =
                rule.uid.filter(|uid| !uid.is_empty()).or(rule.annotations.and_then(|annotations| annotations.mark));
            let firing = rule.state.is_some_and(|state| state == "firing");
            all.extend(key.map(|key| (key, Verdict { health, firing, interval: group.interval as u64 })));
        }
    }
    all
}

impl Overview {
    pub(super) fn verdict(&self, rule: &Observed) -> Option<&Verdict> {
        let all = self.0.as_ref().ok()?;
        all.get(&rule.id).or_else(|| all.get(rule.mark.as_ref()?))
    }

    fn health(&self, rule: &Observed) -> &Health {
        self.verdict(rule).map_or(&Health::NotEvaluated, |verdict| &verdict.health)
    }

    /// The `Healthy` condition. `expects_no_data` says that the rule treats no data as good news.
    pub(super) fn condition(&self, rule: &Observed, paused: bool, expects_no_data: bool) -> Condition {
        let condition =
            |status: Option<bool>, reason: &str, message: &str| Condition::new(HEALTHY, status, reason, message);
        if paused {
            return condition(None, "Paused", "spec.isPaused is set, so Grafana does not evaluate the rule");
        }
        if let Err(failure) = &self.0 {
            return condition(None, "HealthUnavailable", cut(&format!("Grafana's verdict cannot be read: {failure}")));
        }
        match self.health(rule) {
            Health::NotEvaluated => condition(None, NOT_EVALUATED, "Grafana has not evaluated the rule yet"),
            Health::NoData if !expects_no_data => condition(
                Some(false),
                "NoData",
                "the rule's query returns no data; check its metric and labels, or set noDataState to OK",
            ),
            Health::Ok | Health::NoData => {
                condition(Some(true), "Evaluating", "Grafana evaluates the rule without error")
            }
            Health::Error(error) => {
                condition(Some(false), "EvaluationError", cut(&format!("Grafana cannot evaluate the rule: {error}")))
            }
        }
    }
}

/// The reason of a `Healthy` condition that will soon change.
pub(super) const NOT_EVALUATED: &str = "NotEvaluated";

fn cut(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_MESSAGE)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    fn judged(rule: Value, expects_no_data: bool) -> (Option<bool>, String) {
        let answer = serde_json::from_value(json!({"data": {"groups": [{"interval": 60, "rules": [rule]}]}})).unwrap();
        let ours = Observed { id: "a".into(), mark: Some("m".into()), ..Observed::default() };
        let condition = Overview(Ok(verdicts(answer))).condition(&ours, false, expects_no_data);
        (condition.status, condition.reason)
    }

    #[test]
    fn a_rule_that_never_ran_is_not_called_healthy() {
        assert_eq!(
            judged(json!({"uid": "a", "health": "ok", "lastEvaluation": "0001-01-01T00:00:00Z"}), false),
            (None, "NotEvaluated".into())
        );
        assert_eq!(
            judged(json!({"uid": "a", "health": "ok", "lastEvaluation": "2026-01-01T00:00:00Z"}), false),
            (Some(true), "Evaluating".into())
        );
    }

    #[test]
    fn no_data_is_healthy_only_where_the_rule_says_so() {
        assert_eq!(judged(json!({"uid": "a", "health": "nodata"}), false).0, Some(false));
        assert_eq!(judged(json!({"uid": "a", "health": "nodata"}), true).0, Some(true));
    }

    #[test]
    fn a_server_that_gives_no_uids_is_read_by_the_mark() {
        let rule = json!({"annotations": {super::super::api::MARK: "m"}, "health": "error"});
        assert_eq!(judged(rule, false), (Some(false), "EvaluationError".into()));
    }
}
