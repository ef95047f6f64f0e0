//! An SLO as the SLO app has it, and the body that we compare.
//!
//! The body is the app's object less its id, its mark and what is blank, with each list of
//! labels or annotations as a map.

use bowline_engine::Observed;
use bowline_engine::adapter::Standing;
use serde_json::{Value, json};

use crate::{json, marks};

/// Where an SLO has lists of `{key, value}`.
const PAIRS: [&str; 7] = [
    "/labels",
    "/alerting/labels",
    "/alerting/annotations",
    "/alerting/fastBurn/labels",
    "/alerting/fastBurn/annotations",
    "/alerting/slowBurn/labels",
    "/alerting/slowBurn/annotations",
];
pub(super) const BURNS: [&str; 2] = ["fastBurn", "slowBurn"];

/// Moves the decimal point by `places`. Arithmetic would make 99.9% into 0.9990000000000001.
pub(super) fn shift(value: f64, places: i8) -> f64 {
    format!("{value}e{places}").parse().unwrap_or(value)
}

/// Drops what is blank or implied. An empty burn alert is one that is switched on, and stays.
pub(super) fn normalise(slo: &mut Value) {
    let mut alerting = json::take(slo, "alerting");
    let burns = BURNS.map(|burn| (burn, json::take(&mut alerting, burn)));
    if alerting["advancedOptions"]["minFailures"].as_i64().unwrap_or_default() == 0 {
        json::take(&mut alerting, "advancedOptions");
    }
    json::prune(&mut alerting);
    for (name, mut burn) in burns.into_iter().filter(|(_, burn)| burn.is_object()) {
        json::prune(&mut burn);
        json::set(&mut alerting, name, burn);
    }
    json::set(slo, "alerting", alerting);

    let destination = json::take(slo, "destinationDatasource")["uid"].clone();
    let mut query = json::take(slo, "query");
    for form in json::fields(&mut query).values_mut().filter(|form| form.is_object()) {
        if form["sourceDatasourceUid"] == destination {
            json::take(form, "sourceDatasourceUid");
        }
        json::fields(form)
            .iter_mut()
            .filter(|(key, _)| key.ends_with("Metric"))
            .for_each(|(_, metric)| drop(json::take(metric, "type")));
        json::prune(form);
    }
    json::prune(&mut query);
    json::set(slo, "query", query);
    if !destination.is_null() {
        json::set(slo, "destinationDatasource", json!({"uid": destination}));
    }
    json::prune(slo);
}

/// An SLO from the app. `None` if it has no uuid, and so is no SLO.
pub(super) fn observe(mut slo: Value) -> Option<Observed> {
    let id = json::take(&mut slo, "uuid").as_str()?.to_owned();
    let read_only = json::take(&mut slo, "readOnly");
    let folder = json::take(&mut slo, "folder");
    json::set(&mut slo, "folderUid", json::text(&folder["uid"]));
    for pointer in PAIRS {
        if let Some(pairs) = slo.pointer_mut(pointer) {
            *pairs =
                json::items(pairs).iter().map(|pair| (json::text(&pair["key"]), json::text(&pair["value"]))).collect();
        }
    }
    let description = json::take(&mut slo, "description");
    let whole = json::text(&description).trim();
    let (before, last_line) = whole.rsplit_once('\n').unwrap_or(("", whole));
    let mark = marks::parse(last_line).map(str::to_owned);
    json::set(&mut slo, "description", if mark.is_some() { before.trim() } else { whole });
    normalise(&mut slo);

    let status = &read_only["status"];
    let standing = match json::text(&status["type"]) {
        "error" => Standing::Failed(format!(
            "the SLO app accepted the SLO and then failed: {}",
            json::text(&status["message"])
        )),
        doing @ ("creating" | "updating" | "deleting") => {
            Standing::Pending(format!("the SLO app is still {doing} the SLO"))
        }
        // The app need not give a status at all, and then nothing more can be known.
        "created" | "updated" | "" => Standing::Active,
        _ => Standing::Pending("the SLO app has not said whether the SLO works".to_owned()),
    };
    let title = json::text(&slo["name"]).to_owned();
    Some(Observed {
        id,
        identity: Some(title.clone()),
        title,
        mark,
        standing,
        incarnation: read_only["creationTimestamp"].as_u64().map(|time| time.to_string()),
        origin: marks::origin(&slo["labels"]),
        body: Some(slo),
        ..Observed::default()
    })
}

/// A body as the app takes it.
///
/// The mark ends the description. Labels reach every recorded series, so a mark among them would
/// cut the SLO's history each time it changed.
pub(super) fn wire(body: &Value, uuid: &str, folder: &str, mark: Option<&str>) -> Value {
    let mut slo = body.clone();
    json::take(&mut slo, "folder");
    json::take(&mut slo, "folderUid");
    for pointer in PAIRS {
        if let Some(pairs) = slo.pointer_mut(pointer) {
            *pairs = json::fields(pairs).iter().map(|(key, value)| json!({"key": key, "value": value})).collect();
        }
    }
    let description = json::text(&body["description"]);
    let description =
        mark.map_or_else(|| description.to_owned(), |mark| format!("{description}\n\n{}{mark}", marks::MARK_PREFIX));
    json::set(&mut slo, "description", description.trim());
    json::set(&mut slo, "uuid", uuid);
    if !folder.is_empty() {
        json::set(&mut slo, "folder", json!({"uid": folder}));
    }
    slo
}
