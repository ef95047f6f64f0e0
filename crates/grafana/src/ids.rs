//! The names of the kinds that folders, routes and silences refer to.

use bowline_engine::KindId;

pub(crate) fn rule() -> KindId {
    crate::kind_id("GrafanaAlertRule", "grafanaalertrules")
}

pub(crate) fn dashboard() -> KindId {
    crate::kind_id("GrafanaDashboard", "grafanadashboards")
}

pub(crate) fn slo() -> KindId {
    crate::kind_id("GrafanaSLO", "grafanaslos")
}
