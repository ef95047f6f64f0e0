//! GrafanaSLO.

mod adapter;
mod api;
mod convert;
mod meaning;
mod render;
mod spec;
#[cfg(test)]
mod tests;

use bowline_engine::schema::column;
use bowline_engine::{Kind, KindId};

pub use spec::*;

use crate::dashboard;
use crate::marks::ClusterLabel;
use crate::scope::{self, Scope};

/// The kind's names.
pub fn id() -> KindId {
    crate::kind_id("GrafanaSLO", "grafanaslos")
}

/// The dashboard of the SLO with this uuid, on the Grafana at `base`.
pub fn url(base: &str, uuid: &str) -> String {
    dashboard::url(base, &format!("{}{uuid}", dashboard::SLO_PREFIX))
}

pub(crate) fn kind(label: ClusterLabel, scope: Scope) -> Kind {
    let crd = || {
        let columns = vec![column("Target", "number", ".spec.target"), column("Title", "string", ".spec.title")];
        crate::schema::crd::<SloSpec>(&id(), &["gslo"], columns, scope::schema(), ClusterLabel::status_schema())
    };
    Kind::mirror(id(), crd, adapter::Slos { label, scope }).checked_by(render::check)
}
