//! From a spec to the body of a rule.

use bowline_engine::{Desired, Failure, Id, Resource};
use serde_json::{Value, json};

use super::spec::{AlertRuleSpec, ExecErrState, NoDataState, Step, TimeRange};
use super::{api, check, scoping, threshold};
use crate::marks::ClusterLabel;
use crate::scope::Scope;
use crate::text::{self, Placeholders};
use crate::{FolderPath, duration, folder, json};

const DEFAULT_INTERVAL: u64 = 60_000;
pub(super) const DEFAULT_RANGE: TimeRange = TimeRange { from: 600, to: 0 };

pub(super) fn render(
    resource: &Resource,
    here: Placeholders<'_>,
    label: &ClusterLabel,
    default_scope: &Scope,
) -> Result<Desired, Failure> {
    let mut spec: AlertRuleSpec = here.spec(resource).map_err(text::invalid)?;
    text::refuse(check::errors(&spec))?;
    let scope = default_scope.or_stated(resource, here).map_err(text::invalid)?;
    text::refuse(scoping::apply(&mut spec, &scope))?;
    let mut notes = ClusterLabel::notes(resource);
    scope.note(&mut notes, resource, &scoping::queries(resource));

    let stated = spec.evaluation_interval.as_deref().and_then(duration::parse);
    let interval = stated.or(spec.rule_group.is_none().then_some(DEFAULT_INTERVAL)).map(duration::format);
    let group = spec
        .rule_group
        .clone()
        .unwrap_or_else(|| format!("{}-{}", here.namespace, interval.as_deref().unwrap_or_default()));
    let mut annotations = json::of(&spec.annotations);
    for ours in [api::MARK, api::INTERVAL, api::NUDGE] {
        json::take(&mut annotations, ours);
    }
    if let Some(interval) = interval {
        json::set(&mut annotations, api::INTERVAL, interval);
    }

    let steps = take_steps(&mut spec);
    let last = steps.last().map(|step| step.ref_id.clone());
    let last = last.as_ref();
    let returns_only_alerts = spec.expr.is_some() && spec.threshold.is_none();
    let (folder, title) = (FolderPath::parse(&spec.folder).to_string(), spec.title.trim());
    // A recording rule's labels go onto its series, which would then match no others in a query.
    let labels = if spec.record.is_some() { json::of(&spec.labels) } else { label.labels(&spec.labels, here.cluster) };
    let mut body = json!({
        "title": title,
        "folder": folder,
        "ruleGroup": group,
        "condition": spec.condition.as_ref().or(last),
        "for": spec.pending_for,
        "keep_firing_for": spec.keep_firing_for,
        "labels": labels,
        "annotations": annotations,
        "noDataState": spec.no_data_state.unwrap_or(if returns_only_alerts { NoDataState::Ok } else { NoDataState::NoData }),
        "execErrState": spec.exec_err_state.unwrap_or(ExecErrState::Error),
        "missingSeriesEvalsToResolve": spec.missing_series_evals_to_resolve,
        "isPaused": spec.is_paused,
        "editable": spec.editable,
        "notification_settings": spec.notification_settings.as_ref().map(|settings| json!({
            "receiver": settings.receiver,
            "group_by": settings.group_by,
            "group_wait": settings.group_wait,
            "group_interval": settings.group_interval,
            "repeat_interval": settings.repeat_interval,
            "mute_time_intervals": settings.mute_time_intervals,
            "active_time_intervals": settings.active_time_intervals,
        })),
        "record": spec.record.as_ref().map(|record| json!({
            "metric": record.metric,
            "from": record.from.as_ref().or(last),
            "target_datasource_uid": record.target_datasource_uid,
        })),
    });
    // `json!` would copy the models, which may be large.
    json::set(&mut body, "data", steps.into_iter().map(|step| self::step(step, &spec)).collect::<Value>());
    api::normalise(&mut body);
    Ok(Desired {
        id: spec.uid.clone().map_or(Id::Any, Id::Pinned),
        identity: Some(folder::natural_key(&folder, title)),
        body,
        notes,
        ..Desired::default()
    })
}

/// The steps that the spec lists, or that its short form stands for.
fn take_steps(spec: &mut AlertRuleSpec) -> Vec<Step> {
    match &spec.expr {
        None => spec.data.take().unwrap_or_default(),
        Some(expr) if spec.record.is_some() => vec![threshold::query(expr)],
        Some(expr) => vec![
            threshold::query(expr),
            threshold::condition(spec.threshold.as_ref().and_then(|text| text.parse().ok())),
        ],
    }
}

/// The data source that a step asks, if anything names one.
pub(super) fn datasource<'a>(step: &'a Step, spec: &'a AlertRuleSpec) -> Option<&'a str> {
    let kind = step.model.get("type").map_or("", json::text);
    let expression = matches!(kind, "math" | "reduce" | "resample" | "threshold" | "classic_conditions" | "sql");
    let in_model = step.model.get("datasource").and_then(|source| source["uid"].as_str());
    let named = [
        step.datasource_uid.as_deref(),
        expression.then_some(api::EXPRESSIONS),
        in_model,
        spec.datasource_uid.as_deref(),
    ];
    named.into_iter().flatten().find(|uid| !uid.is_empty())
}

fn step(step: Step, spec: &AlertRuleSpec) -> Value {
    let datasource = datasource(&step, spec).unwrap_or_default();
    let default_range = if api::is_expression(datasource) { TimeRange::default() } else { DEFAULT_RANGE };
    let mut sent = json!({
        "refId": step.ref_id,
        "datasourceUid": datasource,
        "queryType": step.query_type,
        "relativeTimeRange": step.relative_time_range.unwrap_or(default_range),
    });
    json::set(&mut sent, "model", step.model);
    sent
}
