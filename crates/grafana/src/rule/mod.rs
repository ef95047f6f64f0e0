//! GrafanaAlertRule.

mod adapter;
mod api;
mod check;
mod convert;
mod export;
mod group;
mod health;
mod language;
mod math;
mod meaning;
mod render;
mod scoping;
mod spec;
#[cfg(test)]
mod tests;
mod threshold;
mod translate;
mod upkeep;
mod write;

use bowline_engine::schema::{column, condition_column};
use bowline_engine::{Kind, KindId};

pub(crate) use check::problems;
pub(crate) use convert::from_provisioned;
pub use convert::{fit_release, offset_query};
pub(crate) use export::read_export;
pub use export::{Export, from_export};
pub(crate) use language::{QueryLanguage, queries};
pub use spec::*;
pub use threshold::Threshold;
pub(crate) use translate::{Untranslatable, struct_as_number, translate};

use crate::marks::ClusterLabel;
use crate::notify::references;
use crate::scope::{self, Scope};

const NOTIFICATION_SETTINGS: &str = "notificationSettings";

/// The kind's names.
pub fn id() -> KindId {
    crate::ids::rule()
}

/// The page of the rule with this uid, on the Grafana at `base`.
pub fn url(base: &str, uid: &str) -> String {
    format!("{base}/alerting/grafana/{uid}/view")
}

pub(crate) fn kind(label: ClusterLabel, scope: Scope) -> Kind {
    let crd = || {
        let columns = vec![
            condition_column("Healthy", "Healthy", "status"),
            column("Folder", "string", ".spec.folder"),
            column("Title", "string", ".spec.title"),
        ];
        let mut crd = crate::schema::crd::<AlertRuleSpec>(
            &id(),
            &["gar", "galert"],
            columns,
            language::with_schema(scope::schema()),
            ClusterLabel::status_schema(),
        );
        crate::schema::extend(&mut crd, &[NOTIFICATION_SETTINGS], references::schema(true));
        crd
    };
    Kind::mirror(id(), crd, adapter::Rules { label, scope }).checked_by(check::all)
}
