//! What in an SLO's body decides what is measured and who is alerted.

use bowline_engine::compare::Difference;
use serde_json::Value;

use super::api;
use crate::folder::{self, Placed};
use crate::rewrites::{self, is_added, is_respelt};
use crate::{duration, json, marks};

/// Where the app puts an SLO that names no folder.
const DEFAULT_FOLDER: &str = "Grafana SLO";

/// One spelling for each meaning. It is for comparing only: fingerprints are of the body itself.
fn canonical(mut body: Value) -> Value {
    // The comparison takes an empty object for an absent one, but here it switches an alert on.
    for name in api::BURNS {
        if let Some(burn) = body.get_mut("alerting").and_then(|alerting| alerting.get_mut(name)) {
            json::set(burn, "enabled", true);
        }
    }
    if let Some(Value::String(window)) = body.pointer_mut("/objectives/0/window") {
        *window = duration::canonical(window);
    }
    rewrites::sort(body.pointer_mut("/query/ratio/groupByLabels"));
    body
}

pub(super) fn differences(desired: Value, observed: Value, mut placed: Placed<'_>) -> Vec<Difference> {
    if desired["folder"].is_null() && placed.path == Some(DEFAULT_FOLDER) {
        placed.path = Some("");
    }
    folder::differences(&canonical(desired), canonical(observed), placed)
}

/// An SLO's name, folder, objective, query, destination, labels and alerts decide. Its description
/// and annotations do not, nor does a default that the app fills in.
pub(super) fn decides(difference: &Difference) -> bool {
    let path = difference.path.as_str();
    match rewrites::root(difference) {
        "alerting" if path.split('.').any(|field| field == "annotations") => false,
        // An alert that stays on is as wrong as one that is missing.
        "alerting" if is_added(difference) => {
            let has_burn = |alerting: &Value| api::BURNS.iter().any(|burn| alerting[burn].is_object());
            api::BURNS.iter().any(|burn| path.ends_with(burn)) || difference.observed.as_ref().is_some_and(has_burn)
        }
        "query" => !is_respelt(difference) && (!is_added(difference) || path.contains("groupByLabels")),
        "folder" => !is_added(difference) && folder::is_misplaced(difference, DEFAULT_FOLDER),
        "name" | "objectives" | "destinationDatasource" | "labels" | "alerting" => !is_added(difference),
        _ => false,
    }
}

/// What it costs to give the SLO `current` these labels, if they are other than its own.
pub(super) fn relabelling(current: &Value, labels: &Value) -> Option<String> {
    let change = marks::relabelling(&current["labels"], labels)?;
    Some(format!("{change}, which starts new series for the SLO and resets its alerts"))
}
