//! Where a person can look at a remote object.

use bowline_engine::KindId;
use bowline_grafana::{dashboard, rule, slo};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// The page of the object with this id on the server at `base`, if its kind has pages.
pub fn url(kind: &KindId, base: &str, id: &str) -> Option<String> {
    let id = utf8_percent_encode(id, ESCAPED).to_string();
    Some(match kind.name() {
        "GrafanaAlertRule" => rule::url(base, &id),
        "GrafanaDashboard" => dashboard::url(base, &id),
        "GrafanaSLO" => slo::url(base, &id),
        "Rule" => format!("{base}/alerts/overview?ruleId={id}"),
        "Dashboard" => format!("{base}/dashboard/{id}"),
        _ => return None,
    })
}
