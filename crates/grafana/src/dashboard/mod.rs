//! GrafanaDashboard.

mod adapter;
mod convert;
mod document;
mod fetch;
mod inputs;
mod list;
mod meaning;
mod origin;
mod queries;
mod references;
mod render;
mod spec;
mod stored;
#[cfg(test)]
mod tests;
mod upkeep;

use bowline_engine::schema::column;
use bowline_engine::{Kind, KindId};

pub(crate) use convert::from_bytes;
pub use convert::from_json;
pub(crate) use document::{parse as read, parse_packed as read_packed};
pub(crate) use fetch::read as fetch_one;
pub(crate) use origin::{GRAFANA_COM, parse_site};
pub(crate) use queries::targets;
pub(crate) use references::linked_uids;
pub use spec::*;

/// What the uids of the SLO app's dashboards start with.
pub(crate) const SLO_PREFIX: &str = "grafana_slo_app-";

/// The kind's names.
pub fn id() -> KindId {
    crate::ids::dashboard()
}

/// The page of the dashboard with this uid, on the Grafana at `base`.
pub fn url(base: &str, uid: &str) -> String {
    format!("{base}/d/{uid}")
}

pub(crate) fn kind(grafana_com: String) -> Kind {
    let crd = || {
        crate::schema::crd::<DashboardSpec>(
            &id(),
            &["gdash"],
            vec![column("Folder", "string", ".spec.folder")],
            crate::schema::of::<Options>()["properties"].take(),
            serde_json::json!({}),
        )
    };
    Kind::mirror(id(), crd, adapter::Dashboards { grafana_com })
        .checked_by(render::check)
        .weighed_by(document::weight_in)
}
