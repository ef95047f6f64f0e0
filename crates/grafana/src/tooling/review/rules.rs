//! The review of an alert rule.

use std::ops::Range;

use async_trait::async_trait;
use bowline_engine::registry::Severity;
use bowline_engine::tooling::review::{Check, Lint, Name, Presence, Review, Subject, Untranslated};
use bowline_engine::{Call, Failure, Finding, Resource};
use bowline_prometheus::alert::judge::{self, Flaw};
use bowline_prometheus::alert::replay::Series;
use bowline_prometheus::alert::{Condition, Evaluation, Language, Rule};
use bowline_prometheus::{go_template, promql, selectors};

use super::history;
use crate::rule::{Untranslatable, queries, struct_as_number, translate};
use crate::tooling::Rules;
use crate::{json, names, notify};

/// What Grafana adds to Prometheus's templates.
const IN_TEMPLATES: [&str; 9] = [
    "$labels",
    "$value",
    "$values",
    "filterLabels",
    "filterLabelsRe",
    "removeLabels",
    "removeLabelsRe",
    "mergeLabelValues",
    "_prometheusMode",
];
/// What its data sources fill in, also for a rule.
const IN_QUERIES: [&str; 8] = [
    "__interval",
    "__interval_ms",
    "__rate_interval",
    "__rate_interval_ms",
    "__range",
    "__range_s",
    "__range_ms",
    "__auto",
];

#[async_trait]
impl Review for Rules {
    fn lint(&self, subject: Subject<'_>) -> Vec<Lint> {
        [variables(subject), templates(subject), behaviour(subject).into_iter().collect()].concat()
    }

    /// The only lint of a query is that it does not parse.
    fn check_of(&self, _: &Resource, finding: &Finding) -> Option<Check> {
        (finding.severity == Severity::Lint && finding.path.ends_with(".expr")).then_some(Check::QuerySyntax)
    }

    fn provides(&self, subject: Subject<'_>) -> Vec<Name> {
        Vec::from_iter(subject.body["record"]["metric"].as_str().map(|metric| Name::metric(metric, "")))
    }

    fn needs(&self, Subject { resource, body, .. }: Subject<'_>) -> Vec<(String, Name)> {
        let mut needed = Vec::new();
        for query in queries(resource, body) {
            let is_own = resource.spec["datasourceUid"] != query.datasource;
            let path =
                if is_own { query.path.replace("model.expr", "datasourceUid") } else { "spec.datasourceUid".into() };
            needed.extend(names::datasource(&query.step["datasourceUid"]).map(|name| (path, name)));
            if query.language == Language::PromQl {
                let metrics = selectors::metrics(query.text).into_iter();
                needed.extend(metrics.map(|metric| (query.path.clone(), Name::metric(metric, query.datasource))));
            }
        }
        let target = names::datasource(&body["record"]["target_datasource_uid"]);
        needed.extend(target.map(|name| ("spec.record.targetDatasourceUid".to_owned(), name)));
        needed.extend(notify::review::needs(
            resource,
            "spec.notificationSettings",
            &resource.spec["notificationSettings"],
        ));
        needed
    }

    async fn look_up(&self, call: &Call, name: &Name) -> Result<Presence, Failure> {
        names::look_up(call, name).await
    }

    fn renaming(&self, old: Subject<'_>, id: Option<&str>, new: Subject<'_>) -> Option<String> {
        let is_same = |field: &str| !old.body[field].is_null() && old.body[field] == new.body[field];
        let fix = id.map(|id| format!("; to keep the rule, set spec.uid: {id}")).unwrap_or_default();
        (new.body["record"].is_null() && (is_same("title") || is_same("data"))).then(|| {
            format!("the rule is made again under another uid, which resets its alerts and breaks links to it{fix}")
        })
    }

    fn rule(&self, Subject { resource, body, .. }: Subject<'_>) -> Option<Result<Rule, Untranslated>> {
        Some(translate(resource, body).map_err(|cause| Untranslated {
            name: json::text(&resource.spec["title"]).trim().to_owned(),
            record: resource.spec["record"]["metric"].as_str().map(str::to_owned),
            cause: cause.to_string(),
        }))
    }

    async fn history(&self, call: &Call, of: &Evaluation, at: Range<u64>) -> Result<Vec<Series>, Failure> {
        history::ask(call, of, at).await
    }
}

fn variables(Subject { resource, body, .. }: Subject<'_>) -> Vec<Lint> {
    let mut found = Vec::new();
    for query in queries(resource, body).iter().filter(|query| query.language != Language::Other) {
        let mut all = promql::variables(query.text);
        // A misspelt placeholder has a warning of its own.
        all.retain(|variable| !IN_QUERIES.contains(&variable.name) && !variable.name.starts_with("bowline."));
        if let Some(variable) = all.iter().min_by_key(|variable| variable.is_quoted) {
            let message = format!("has {}, but a rule has no dashboard variables; write its value", variable.text);
            let report = if variable.is_quoted { Check::warning } else { Check::error };
            found.push(report(Check::QueryVariable, query.path.clone(), message));
        }
    }
    found
}

fn templates(Subject { resource, .. }: Subject<'_>) -> Vec<Lint> {
    let provides = |name: &str| IN_TEMPLATES.contains(&name) || go_template::PROMETHEUS_FUNCTIONS.contains(&name);
    let mut found = Vec::new();
    for field in ["labels", "annotations"].into_iter().filter(|_| resource.spec["record"].is_null()) {
        for (name, text) in resource.spec[field].as_object().into_iter().flatten() {
            let path = format!("spec.{field}.{name}");
            found.extend(struct_as_number(json::text(text)).map(|used| {
                let message = format!("takes {used} for a number, but it is a struct; write {used}.Value");
                Check::TemplateEmpty.warning(path.clone(), message)
            }));
            found.extend(go_template::check(json::text(text), &provides).err().map(|error| {
                match error {
                    go_template::Error::Variable(name) if name.starts_with("$external") => Check::TemplateEmpty
                        .warning(
                            path,
                            format!("uses {name}, which only Prometheus has; use $labels, or write the value"),
                        ),
                    error => Check::TemplateSyntax
                        .error(path, format!("is no valid template, as {error}; Grafana would send it as it stands")),
                }
            }));
        }
    }
    found
}

fn behaviour(Subject { resource, body, .. }: Subject<'_>) -> Option<Lint> {
    let is_short = resource.spec["expr"].is_string();
    let alert = match translate(resource, body) {
        Ok(rule) => Some(rule.evaluation).filter(|_| rule.record.is_none() && !rule.is_paused)?,
        Err(Untranslatable::NotReduced(path)) => {
            let fix = if is_short {
                "use a function such as rate or max_over_time"
            } else {
                "add a reduce step, or set instant: true"
            };
            let message = format!("gives a range of values for each series, which Grafana cannot judge; {fix}");
            return Some(Check::RangeResult.warning(path, message));
        }
        Err(Untranslatable::Other(_)) => return None,
    };
    let (query, threshold) = if is_short { ("spec.expr", "spec.threshold") } else { ("spec.data", "spec.condition") };
    let condition = alert.condition;
    Some(match judge::flaw(&alert)? {
        Flaw::QueryIsAlwaysEmpty => Check::NeverFires.warning(
            query,
            "never returns anything, as no value can pass one of its comparisons; check them, and ask for missing series with absent()",
        ),
        Flaw::ConditionIsNeverMet => Check::NeverFires.warning(
            threshold,
            format!("is never met, as the query cannot return a value {condition}; compare in the query or in the threshold, not in both"),
        ),
        Flaw::AlwaysFires if condition == Condition::Any => Check::AlwaysFires
            .warning(query, "fires for every series that it returns, whatever its value; add a threshold, or a comparison without bool"),
        Flaw::AlwaysFires => Check::AlwaysFires
            .warning(threshold, format!("is always met, as every value of the query is {condition}; change the threshold")),
        Flaw::RatioIsEmpty(matcher) => Check::EmptyWhenWell.warning(
            query,
            format!("is empty until a series has {matcher}, so the rule reports missing data while all is well; set noDataState: OK, or add \"or vector(0)\" to the numerator"),
        ),
        Flaw::FilterIsEmpty => Check::EmptyWhenWell
            .warning(query, "returns only what is an alert, so the rule reports missing data while all is well; set noDataState: OK"),
        _ => return None,
    })
}
