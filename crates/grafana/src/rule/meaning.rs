//! What in a rule's body decides what the rule does.

use bowline_engine::compare::Difference;
use serde_json::Value;

use super::api;
use crate::folder::{self, Placed};
use crate::release::Feature;
use crate::rewrites::{self, is_added, is_respelt};
use crate::{json, marks};

/// The fields that not every Grafana knows.
const LATER_FIELDS: [(&str, Feature); 6] = [
    ("/notification_settings", Feature::ROUTING),
    ("/notification_settings/active_time_intervals", Feature::ACTIVE_TIMES),
    ("/record", Feature::RECORDING),
    ("/record/target_datasource_uid", Feature::RECORDING_TARGET),
    ("/keep_firing_for", Feature::KEEP_FIRING),
    (MISSING_SERIES, Feature::MISSING_SERIES),
];
const MISSING_SERIES: &str = "/missingSeriesEvalsToResolve";
/// The fields whose change alone Grafana does not count as one.
pub(super) const UNSEEN: [&str; 2] = ["isPaused", "editable"];
/// Grafana groups by these as well, unless it groups by all labels.
const ALWAYS_GROUPED_BY: [&str; 2] = ["alertname", "grafana_folder"];
const ROUTING: [&str; 7] = [
    "receiver",
    "group_by",
    "group_wait",
    "group_interval",
    "repeat_interval",
    "mute_time_intervals",
    "active_time_intervals",
];

/// Whether the field says more than leaving it out would.
fn is_set(body: &Value, pointer: &str) -> bool {
    body.pointer(pointer).is_some_and(|value| pointer != MISSING_SERIES || matches!(value.as_i64(), Some(1 | 3..)))
}

fn later_fields(body: &Value) -> impl Iterator<Item = (&'static str, Feature)> {
    LATER_FIELDS.into_iter().filter(|(pointer, _)| is_set(body, pointer))
}

/// What a body needs of the server.
pub(super) fn features(body: &Value) -> Vec<Feature> {
    later_fields(body).map(|(_, feature)| feature).chain(folder::feature(body)).collect()
}

/// Which of the fields that a server may drop in silence are set. A list keeps this of each rule.
pub(super) fn switches(body: &Value) -> Vec<&'static str> {
    UNSEEN.into_iter().filter(|key| body[key] == true).chain(later_fields(body).map(|(pointer, _)| pointer)).collect()
}

/// Whether a rule with these [`switches`] cannot be what `desired` says.
pub(super) fn contradicts(desired: &Value, stored: &[String]) -> bool {
    let has = |switch: &str| stored.iter().any(|stored| stored == switch);
    !switches(desired).into_iter().all(has) || UNSEEN.into_iter().any(|key| has(key) && desired[key] != true)
}

/// One spelling for each meaning. It is for comparing only: fingerprints are of the body itself.
fn canonical(mut body: Value) -> Value {
    if !is_set(&body, MISSING_SERIES) {
        json::take(&mut body, &MISSING_SERIES[1..]);
    }
    // Each label is then a difference of its own.
    for key in ["labels", "annotations"] {
        json::fields(json::fields(&mut body).entry(key).or_insert(Value::Null));
    }
    if let Some(settings) = body.get_mut("notification_settings") {
        if let Some(Value::Array(labels)) = settings.get_mut("group_by") {
            if labels.iter().any(|label| label == "...") {
                labels.retain(|label| label == "...");
            } else {
                labels.extend(ALWAYS_GROUPED_BY.map(Value::from));
            }
        }
        for list in ["group_by", "mute_time_intervals", "active_time_intervals"] {
            rewrites::sort(settings.get_mut(list));
        }
    }
    for step in body.get_mut("data").and_then(Value::as_array_mut).into_iter().flatten() {
        if api::is_expression(json::text(&step["datasourceUid"])) {
            json::set(step, "datasourceUid", api::EXPRESSIONS);
            json::take(step, "relativeTimeRange");
        }
    }
    body
}

pub(super) fn differences(desired: Value, observed: Value, placed: Placed<'_>) -> Vec<Difference> {
    folder::differences(&canonical(desired), canonical(observed), placed)
}

/// A rule's name, place, queries, condition, durations, states, pause, lock, recording, labels and
/// routing decide. Its annotations do not, nor does a default that the server fills in.
pub(super) fn decides(difference: &Difference) -> bool {
    let root = rewrites::root(difference);
    let inner = difference.path.split_once('.').map(|(_, inner)| inner);
    match (root, inner) {
        ("labels", Some(name)) => !(is_added(difference) && name.starts_with("__")),
        ("folder", _) => folder::is_misplaced(difference, ""),
        ("record", Some(_)) => !is_added(difference),
        ("notification_settings", Some(field)) => ROUTING.contains(&field.split('[').next().unwrap_or_default()),
        // The step's own `datasourceUid` is the one that counts.
        ("data", Some(field)) => {
            let added_field = is_added(difference) && !field.ends_with(']');
            !(added_field || is_respelt(difference) || field.starts_with("model.datasource."))
        }
        _ => matches!(
            root,
            "title"
                | "ruleGroup"
                | "data"
                | "condition"
                | "for"
                | "keep_firing_for"
                | "noDataState"
                | "execErrState"
                | "missingSeriesEvalsToResolve"
                | "isPaused"
                | "editable"
                | "record"
                | "labels"
                | "notification_settings"
        ),
    }
}

/// What it costs to give the rule `current` these labels, if they are other than its own.
pub(super) fn relabelling(current: &Value, labels: &Value) -> Option<String> {
    let effect = if current["record"].is_object() {
        "which ends the series that it records and starts new ones"
    } else {
        "which resets its alerts: those that fire resolve, and fire again once `for` has passed"
    };
    Some(format!("{}, {effect}", marks::relabelling(&current["labels"], labels)?))
}

pub(super) fn cautions(desired: &Value, current: &Value) -> Vec<String> {
    let remade = if desired["editable"] == true && current["editable"] != true {
        Some("unlocking the rule deletes it and makes it again, which resets its alerts")
    } else {
        (desired["ruleGroup"] != current["ruleGroup"])
            .then_some("if its new group exists with another interval, the rule is made again, which resets its alerts")
    };
    let relabelled = relabelling(current, &desired["labels"]).map(|change| format!("this {change}"));
    let renamed = (desired["title"] != current["title"] && desired["record"].is_null()).then_some(
        "the title is the label alertname, so this resets its alerts, and silences of the old title miss them",
    );
    relabelled.into_iter().chain(renamed.into_iter().chain(remade).map(str::to_owned)).collect()
}
