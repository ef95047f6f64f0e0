//! From Grafana's rule formats to specs.

use serde_json::{Map, Value, json};

use super::spec::{AlertRuleSpec, Step, TimeRange};
use super::{api, render, threshold};
use crate::alerts::SETTINGS;
use crate::release::Feature;
use crate::{Converted, FolderPath, Release, duration, json, text};

const RECORD: [(&str, &str); 3] =
    [("metric", "metric"), ("from", "from"), ("target_datasource_uid", "targetDatasourceUid")];
const RULE: [(&str, &str); 12] = [
    ("title", "title"),
    ("ruleGroup", "ruleGroup"),
    ("condition", "condition"),
    ("for", "for"),
    ("keep_firing_for", "keepFiringFor"),
    ("labels", "labels"),
    ("annotations", "annotations"),
    ("noDataState", "noDataState"),
    ("execErrState", "execErrState"),
    ("missingSeriesEvalsToResolve", "missingSeriesEvalsToResolve"),
    ("isPaused", "isPaused"),
    ("editable", "editable"),
];
const STEP: [(&str, &str); 5] = [
    ("refId", "refId"),
    ("datasourceUid", "datasourceUid"),
    ("queryType", "queryType"),
    ("relativeTimeRange", "relativeTimeRange"),
    ("model", "model"),
];

/// Makes a spec with `expr` and no `threshold` ask for the values of `seconds` ago. Only the long
/// form can say that, so the spec becomes the steps that it stood for.
pub fn offset_query(spec: &mut Value, seconds: u32) {
    let Value::String(expr) = json::take(spec, "expr") else { return };
    let range = TimeRange { from: render::DEFAULT_RANGE.from + i64::from(seconds), to: seconds.into() };
    let mut steps = vec![Step { relative_time_range: Some(range), ..threshold::query(&expr) }];
    if spec["record"].is_null() {
        let condition = threshold::condition(None);
        json::set(spec, "condition", condition.ref_id.as_str());
        json::set(spec, "noDataState", "OK");
        steps.push(condition);
    }
    json::set(spec, "data", json::of(steps));
}

/// Removes from a spec the fields that refine it and that `release` lacks, and names them.
pub fn fit_release(spec: &mut Value, release: Release) -> Vec<String> {
    let optional = [
        ("", "missingSeriesEvalsToResolve", Feature::MISSING_SERIES, "alerts resolve one evaluation later"),
        ("", "keepFiringFor", Feature::KEEP_FIRING, "alerts resolve as soon as their condition ends"),
        ("/record", "targetDatasourceUid", Feature::RECORDING_TARGET, "series go where [recording_rules] says"),
    ];
    let remove = |(parent, key, Feature { field, since, .. }, effect): (&str, &str, Feature, &str)| {
        let removed = json::take(spec.pointer_mut(parent).filter(|_| release < since)?, key);
        (!removed.is_null()).then(|| format!("{field} needs Grafana {since} and is left out, so {effect}"))
    };
    optional.into_iter().filter_map(remove).collect()
}

/// The spec of a rule as Grafana's files and grafana-operator have it. `interval` is in seconds.
pub(crate) fn from_provisioned(
    mut rule: Value,
    group: &str,
    folder: &FolderPath,
    interval: Option<u64>,
) -> Result<Converted, String> {
    if folder.0.is_empty() {
        return Err("rules cannot live in General, or in no folder; name one, as with --folder".to_owned());
    }
    let uid = json::take(&mut rule, "uid");
    from_body(api_shaped(rule, group), uid.as_str().filter(|uid| !uid.is_empty()), &folder.to_string(), interval)
}

fn api_shaped(mut rule: Value, group: &str) -> Value {
    for (export, api) in
        [("keepFiringFor", "keep_firing_for"), ("missing_series_evals_to_resolve", "missingSeriesEvalsToResolve")]
    {
        let value = json::take(&mut rule, export);
        json::fields(&mut rule).entry(api).or_insert(value);
    }
    // Some versions export -1 for "not set".
    if rule["missingSeriesEvalsToResolve"].as_i64().is_some_and(|count| count < 1) {
        json::take(&mut rule, "missingSeriesEvalsToResolve");
    }
    if let Some(record) = rule.get_mut("record").filter(|record| record.is_object()) {
        let target = json::take(record, "targetDatasourceUid");
        json::fields(record).entry("target_datasource_uid").or_insert(target);
    }
    let (dashboard, panel) = (json::take(&mut rule, "dashboardUid"), json::take(&mut rule, "panelId"));
    let mut annotations = json::take(&mut rule, "annotations");
    match (json::text(&dashboard), panel) {
        ("", _) => {}
        (_, Value::Null) => json::set(&mut rule, "dashboardUid", dashboard),
        (dashboard, panel) => {
            json::set(&mut annotations, "__dashboardUid__", dashboard);
            json::set(&mut annotations, "__panelId__", panel);
        }
    }
    json::set(&mut rule, "annotations", annotations);
    // Hand-written YAML has `severity: 1` and `page: true`, which Grafana reads as text.
    for key in ["labels", "annotations"] {
        for value in rule.get_mut(key).and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut) {
            if value.is_number() || value.is_boolean() {
                *value = value.to_string().into();
            }
        }
    }
    json::set(&mut rule, "ruleGroup", group);
    api::normalise(&mut rule);
    rule
}

/// Moves the fields of `from` that `names` lists into a new object, and notes the others.
fn renamed(mut from: Value, names: &[(&str, &str)], prefix: &str, notes: &mut Vec<String>) -> Value {
    let mut to = Value::from_iter(names.iter().map(|(api, spec)| (*spec, json::take(&mut from, api))));
    notes.extend(json::leftovers(prefix, &mut from));
    json::prune(&mut to);
    to
}

/// The spec that renders to this body. `interval` is its group's, in seconds.
pub(super) fn from_body(
    mut body: Value,
    uid: Option<&str>,
    folder: &str,
    interval: Option<u64>,
) -> Result<Converted, String> {
    let mut notes = Vec::new();
    json::take(&mut body, "folderUid");
    let settings =
        renamed(json::take(&mut body, "notification_settings"), &SETTINGS, "notification_settings.", &mut notes);
    let record = renamed(json::take(&mut body, "record"), &RECORD, "record.", &mut notes);
    let steps: Vec<_> =
        json::items(&json::take(&mut body, "data")).iter().map(|step| tidy_step(step.clone(), &mut notes)).collect();
    if let Some(annotations) = body.get_mut("annotations") {
        for ours in [api::MARK, api::INTERVAL, api::NUDGE] {
            json::take(annotations, ours);
        }
    }

    let mut spec = renamed(body, &RULE, "", &mut notes);
    json::fields(&mut spec).retain(|key, value| {
        !matches!((key.as_str(), json::text(value)), ("noDataState", "NoData") | ("execErrState", "Error"))
    });
    let interval = interval.map(|seconds| duration::format(seconds.saturating_mul(1000)));
    for (key, value) in [
        ("uid", json!(uid)),
        ("folder", json!(folder)),
        ("evaluationInterval", json!(interval)),
        ("notificationSettings", settings),
        ("record", record),
        ("data", steps.into()),
    ] {
        json::set(&mut spec, key, value);
    }
    json::prune(&mut spec);

    let typed: AlertRuleSpec = serde_json::from_value(spec.clone()).map_err(|error| error.to_string())?;
    notes.extend(
        super::check::errors(&typed).iter().map(|finding| format!("needs an edit before it applies: {finding}")),
    );
    text::escape(&mut spec);
    Ok(Converted { title: typed.title, spec, notes })
}

fn tidy_step(step: Value, notes: &mut Vec<String>) -> Value {
    let mut step = renamed(step, &STEP, "data[].", notes);
    let mut model = json::take(&mut step, "model");
    json::fields(&mut model)
        .retain(|key, value| !api::MODEL_DEFAULTS.iter().any(|(name, default)| name == key && value == default));
    json::set(&mut step, "model", model);
    if step["relativeTimeRange"] == json!({"from": 0, "to": 0}) {
        json::take(&mut step, "relativeTimeRange");
    }
    step
}
