//! What rules, SLOs and routes all know of alerts: their labels and their notification settings.

use serde_json::{Value, json};

/// The label on alerts whose value is `<cluster>/<namespace>` of their rule or SLO.
pub(crate) const NAMESPACE_LABEL: &str = "bowline_namespace";
/// The status field that says that an object has [`NAMESPACE_LABEL`].
pub(crate) const NAMESPACE_STATUS_FIELD: &str = "namespaceLabel";
/// The label that the SLO app gives each burn alert.
pub(crate) const SEVERITY_LABEL: &str = "grafana_slo_severity";

/// The API's names for notification settings, and the spec's.
pub(crate) const SETTINGS: [(&str, &str); 7] = [
    ("receiver", "receiver"),
    ("group_by", "groupBy"),
    ("group_wait", "groupWait"),
    ("group_interval", "groupInterval"),
    ("repeat_interval", "repeatInterval"),
    ("mute_time_intervals", "muteTimeIntervals"),
    ("active_time_intervals", "activeTimeIntervals"),
];

/// One of an SLO's two alerts.
pub(crate) struct Burn {
    pub field: &'static str,
    pub name: &'static str,
    pub severity: &'static str,
}

pub(crate) const BURNS: [Burn; 2] = [
    Burn { field: "fastBurn", name: "fast-burn", severity: "critical" },
    Burn { field: "slowBurn", name: "slow-burn", severity: "warning" },
];

/// The schema of [`NAMESPACE_STATUS_FIELD`].
pub(crate) fn namespace_status_schema() -> (&'static str, Value) {
    let description =
        format!("Whether the alerts carry the label {NAMESPACE_LABEL}, for the namespace's routes and silences.");
    (NAMESPACE_STATUS_FIELD, json!({"type": "boolean", "description": description}))
}
