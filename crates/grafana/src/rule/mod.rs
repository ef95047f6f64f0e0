//! GrafanaAlertRule.

mod adapter;
mod api;
mod check;
mod convert;
mod group;
mod health;
mod locks;
mod meaning;
mod render;
mod spec;
#[cfg(test)]
mod tests;
mod threshold;
mod write;

use bowline_engine::schema::{column, condition_column};
use bowline_engine::{Kind, KindId};

pub use convert::{Export, fit_release, from_export, offset_query};
pub use spec::*;
pub use threshold::Threshold;

use crate::marks::ClusterLabel;

/// The provisioning API's collection of rules.
pub(crate) const RULES: &str = "/api/v1/provisioning/alert-rules";

/// The kind's names.
pub fn id() -> KindId {
    crate::kind_id("GrafanaAlertRule", "grafanaalertrules")
}

/// The page of the rule with this uid, on the Grafana at `base`.
pub fn url(base: &str, uid: &str) -> String {
    format!("{base}/alerting/grafana/{uid}/view")
}

pub(crate) fn kind(label: ClusterLabel) -> Kind {
    let crd = || {
        let columns = vec![
            condition_column("Healthy", "Healthy", "status"),
            column("Folder", "string", ".spec.folder"),
            column("Title", "string", ".spec.title"),
        ];
        crate::schema::crd::<AlertRuleSpec>(&id(), &["gar", "galert"], columns, ClusterLabel::status_schema())
    };
    Kind::mirror(id(), crd, adapter::Rules { label, locks: locks::GroupLocks::default() }).checked_by(check::all)
}
