//! A rule as Grafana's provisioning API has it, and the body that we compare.
//!
//! The body is the API's object less its id, its mark and what is blank, with every value
//! spelt as Grafana would store it. `editable` stands for the provenance.

use bowline_engine::Observed;
use bowline_engine::adapter::Origin;
use serde_json::{Value, json};

use super::meaning;
use crate::notes;
use crate::{duration, json, marks};

/// The annotation that holds the mark. A label would reset the alert's state with each change
/// of the mark, and Grafana hides annotations named like this from notification templates.
pub(super) const MARK: &str = "__bowline__";
/// The annotation in which a rule states the interval that it wants for its group.
pub(super) const INTERVAL: &str = "__bowline_interval__";
/// The annotation that is added or removed to make a write count. Grafana drops an Editor's update
/// unless something other than the pause and the lock changes.
pub(super) const NUDGE: &str = "__bowline_write__";
/// The data source of expressions.
pub(super) const EXPRESSIONS: &str = "__expr__";
/// What Grafana adds to every model.
pub(super) const MODEL_DEFAULTS: [(&str, u32); 2] = [("intervalMs", 1000), ("maxDataPoints", 43200)];
/// What Grafana clears on a recording rule.
const ALERTING_ONLY: [&str; 7] = [
    "condition",
    "noDataState",
    "execErrState",
    "for",
    "keep_firing_for",
    "notification_settings",
    "missingSeriesEvalsToResolve",
];

/// Whether a step with this data source is an expression. `-100` is the old name.
pub(super) fn is_expression(datasource: &str) -> bool {
    matches!(datasource, EXPRESSIONS | "-100")
}

/// Rewrites a rule as Grafana would, and drops what is blank.
pub(super) fn normalise(rule: &mut Value) {
    if rule["record"].is_object() {
        json::fields(rule).retain(|key, _| !ALERTING_ONLY.contains(&key.as_str()));
    }
    for (key, field) in json::fields(rule) {
        match (key.as_str(), field) {
            ("for" | "keep_firing_for", Value::String(text)) => {
                *text = if duration::parse(text) == Some(0) { String::new() } else { duration::canonical(text) }
            }
            ("data", Value::Array(steps)) => steps.iter_mut().for_each(normalise_step),
            ("record", record @ Value::Object(_)) => json::prune(record),
            ("notification_settings", settings @ Value::Object(_)) => {
                for key in ["group_wait", "group_interval", "repeat_interval"] {
                    let spelt = duration::canonical(json::text(&settings[key]));
                    json::set(settings, key, spelt);
                }
                json::prune(settings);
            }
            _ => {}
        }
    }
    json::prune(rule);
}

fn normalise_step(step: &mut Value) {
    let mut model = json::take(step, "model");
    for (key, default) in MODEL_DEFAULTS {
        if model[key].as_f64().is_none_or(|value| value == 0.0) {
            json::set(&mut model, key, default);
        }
    }
    if let Some(query_type) = model["queryType"].as_str() {
        json::set(step, "queryType", query_type);
    }
    let range = json::take(step, "relativeTimeRange");
    let seconds = |end: &str| json::number(range[end].as_f64().unwrap_or_default());
    json::set(step, "relativeTimeRange", json!({"from": seconds("from"), "to": seconds("to")}));
    json::set(step, "model", model);
    json::prune(step);
}

/// A rule from the API. `None` if it has no uid, and so is no rule.
pub(super) fn observe(mut rule: Value) -> Option<Observed> {
    let id = json::take(&mut rule, "uid").as_str()?.to_owned();
    let incarnation = json::take(&mut rule, "id").as_u64().filter(|id| *id > 0).map(|id| id.to_string());
    let provenance = json::take(&mut rule, "provenance");
    let folder = json::take(&mut rule, "folderUID");
    for volatile in ["orgID", "updated", "updatedBy", "version"] {
        json::take(&mut rule, volatile);
    }
    let mark =
        rule.get_mut("annotations").and_then(|annotations| json::take(annotations, MARK).as_str().map(str::to_owned));
    let nudged = rule.get_mut("annotations").is_some_and(|annotations| !json::take(annotations, NUDGE).is_null());
    let origin = match json::text(&provenance) {
        _ if !rule["labels"][marks::SLO_LABEL].is_null() => Origin::Protected(marks::SLO_APP.to_owned()),
        "" | "api" => marks::origin(&rule["labels"]),
        other => Origin::Protected(format!("Grafana's {other} provisioning")),
    };
    json::set(&mut rule, "folderUid", folder);
    json::set(&mut rule, "editable", json::text(&provenance).is_empty());
    normalise(&mut rule);
    let (mut noted, switches) = (Value::Null, Vec::from_iter(meaning::switches(&rule).into_iter().map(String::from)));
    notes::FOLDER_UID.set(&mut noted, rule["folderUid"].as_str().map(String::from));
    notes::NUDGED.set(&mut noted, nudged.then_some(true));
    notes::SWITCHES.set(&mut noted, (!switches.is_empty()).then_some(switches));
    Some(Observed {
        id,
        title: json::text(&rule["title"]).to_owned(),
        mark,
        incarnation,
        origin,
        notes: noted,
        body: Some(rule),
        ..Observed::default()
    })
}

/// A body as the API takes it.
///
/// A recording rule goes without a condition and without states, so a server that does not know
/// `record` refuses it and cannot take it for an alert.
pub(super) fn wire(body: &Value, uid: &str, folder: &str, mark: Option<&str>) -> Value {
    let mut rule = body.clone();
    let fields = json::fields(&mut rule);
    fields.retain(|key, _| !matches!(key.as_str(), "folder" | "folderUid" | "editable"));
    fields.entry("for").or_insert_with(|| "0s".into());
    if let Some(mark) = mark {
        json::set(fields.entry("annotations").or_insert(Value::Null), MARK, mark);
    }
    json::set(&mut rule, "uid", uid);
    json::set(&mut rule, "folderUID", folder);
    rule
}
