//! GrafanaDashboard.

mod adapter;
mod convert;
mod document;
mod fetch;
mod inputs;
mod meaning;
mod render;
mod spec;
mod stored;
#[cfg(test)]
mod tests;

use bowline_engine::schema::column;
use bowline_engine::{Kind, KindId};

pub use convert::from_json;
pub use spec::*;

/// What the uids of the SLO app's dashboards start with.
pub(crate) const SLO_PREFIX: &str = "grafana_slo_app-";

/// The kind's names.
pub fn id() -> KindId {
    crate::kind_id("GrafanaDashboard", "grafanadashboards")
}

/// The page of the dashboard with this uid, on the Grafana at `base`.
pub fn url(base: &str, uid: &str) -> String {
    format!("{base}/d/{uid}")
}

pub(crate) fn kind() -> Kind {
    let crd = || {
        crate::schema::crd::<DashboardSpec>(
            &id(),
            &["gdash"],
            vec![column("Folder", "string", ".spec.folder")],
            serde_json::json!({}),
        )
    };
    Kind::mirror(id(), crd, adapter::Dashboards).checked_by(render::check).weighed_by(document::weight_in)
}
