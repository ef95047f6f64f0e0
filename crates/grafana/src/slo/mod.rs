//! GrafanaSLO.

mod adapter;
mod api;
mod burn_routes;
mod convert;
mod meaning;
mod render;
mod spec;
#[cfg(test)]
mod tests;
mod upkeep;

use bowline_engine::registry::right;
use bowline_engine::schema::column;
use bowline_engine::{Backend, Kind, KindId};

pub use spec::*;

use crate::alerts::BURNS;
use crate::dashboard;
use crate::marks::ClusterLabel;
use crate::notify::references;
use crate::scope::{self, Scope};

/// The kind's names.
pub fn id() -> KindId {
    crate::ids::slo()
}

/// The dashboard of the SLO with this uuid, on the Grafana at `base`.
pub fn url(base: &str, uuid: &str) -> String {
    dashboard::url(base, &format!("{}{uuid}", dashboard::SLO_PREFIX))
}

pub(crate) fn kind(label: ClusterLabel, scope: Scope) -> Kind {
    let crd = || {
        let columns = vec![column("Target", "number", ".spec.target"), column("Title", "string", ".spec.title")];
        let mut crd =
            crate::schema::crd::<SloSpec>(&id(), &["gslo"], columns, scope::schema(), ClusterLabel::status_schema());
        for burn in &BURNS {
            crate::schema::extend(&mut crd, &["alerting", burn.field], references::schema(true));
        }
        crd
    };
    Kind::mirror(id(), crd, adapter::Slos { label, scope }).checked_by(render::check)
}

/// Adds the controller that gives burn alerts their routes, and its rights.
pub(crate) fn register_burn_routes(backend: &mut Backend) {
    backend.controllers.push(std::sync::Arc::new(burn_routes::BurnRoutes));
    backend.rights.push(right(crate::GROUP, &["grafananotificationroutes"], &["create", "update", "delete"]));
}
