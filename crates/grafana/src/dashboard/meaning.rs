//! What in a dashboard's body decides what people see, and who may see it.

use bowline_engine::Observed;
use bowline_engine::compare::{self, Difference};
use serde_json::{Value, json};

use crate::folder::Placed;
use crate::rewrites::{self, is_added, is_respelt};
use crate::{duration, json};

/// Grafana raises a shorter `refresh` to its minimum, which is this unless configured otherwise.
const MIN_REFRESH: u64 = 5000;
/// The lists and maps whose members are panels, queries and variables, in either schema.
const PARTS: [&str; 7] = ["panels", "elements", "targets", "queries", "templating", "list", "variables"];
/// Where the common data sources keep a query's text.
const QUERIES: [&str; 4] = ["expr", "expression", "query", "rawSql"];

pub(super) fn differences(desired: &Value, observed: &Observed) -> Vec<Difference> {
    let (stored, placed) = (observed.body.as_ref().unwrap_or(&Value::Null), Placed::of(observed));
    let mut found = compare::differences(
        &json!({"folder": desired["folder"], "schema": desired["schema"]}),
        &json!({"folder": placed.path.unwrap_or(placed.uid), "schema": stored["schema"]}),
    );
    let (sent, content) = (&desired["dashboard"], &stored["dashboard"]);
    let inner = if desired["schema"] != stored["schema"] {
        // The two schemas have no other field in common.
        compare::differences(&json!({"title": sent["title"]}), &json!({"title": content["title"]}))
    } else if sent == content {
        Vec::new()
    } else {
        compare::differences(sent, content)
    };
    let real = inner.into_iter().filter(|difference| !is_known_rewrite(difference));
    found.extend(real.map(|difference| Difference { path: format!("dashboard.{}", difference.path), ..difference }));
    found
}

fn is_known_rewrite(difference: &Difference) -> bool {
    let (Some(Value::String(sent)), Some(Value::String(stored))) = (&difference.desired, &difference.observed) else {
        return false;
    };
    let raised = duration::parse(sent).is_some_and(|wanted| wanted < MIN_REFRESH)
        && duration::parse(stored) == Some(MIN_REFRESH);
    (difference.path == "refresh" && raised) || sent.replace('\u{feff}', "") == *stored
}

/// The title decides, and being in a folder or not. So does a panel, query or variable that is lost,
/// and a query that is changed. Servers fill in defaults and migrate options, which decides nothing.
pub(super) fn decides(difference: &Difference) -> bool {
    let mut fields = difference.path.rsplit('.').map(|field| field.split('[').next().unwrap_or_default());
    let (field, parent) = (fields.next().unwrap_or_default(), fields.next().unwrap_or_default());
    let is_lost = difference.observed.as_ref().is_none_or(Value::is_null);
    match rewrites::root(difference) {
        "folder" => crate::folder::is_misplaced(difference, ""),
        // Schema v2 can say all that a classic dashboard does, but not the other way round.
        "schema" => difference.desired.as_ref().is_some_and(|schema| schema == "v2"),
        _ if is_added(difference) || is_respelt(difference) => false,
        _ if difference.path == "dashboard.title" => true,
        _ if QUERIES.contains(&field) => is_lost || difference.observed.as_ref().is_some_and(Value::is_string),
        _ => is_lost && (PARTS.contains(&field) || parent == "elements"),
    }
}

pub(super) fn cautions(desired: &Value, observed: &Observed) -> Vec<String> {
    let is_v2 = observed.body.as_ref().is_some_and(|body| body["schema"] == "v2");
    [
        (
            Placed::of(observed).path != Some(json::text(&desired["folder"])),
            "this moves the dashboard, so another folder's permissions decide who sees it",
        ),
        (
            is_v2 && desired["schema"] != "v2",
            "this replaces a dashboard of schema v2 by a classic one, which has no tabs or automatic layouts",
        ),
    ]
    .into_iter()
    .filter(|(applies, _)| *applies)
    .map(|(_, caution)| caution.to_owned())
    .collect()
}
