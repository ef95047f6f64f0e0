//! Pipeline: a piece of collector configuration, and the matchers that say who gets it.

mod adapter;
mod alloy;
pub(crate) mod api;
mod check;
mod contents;
mod crd;
mod deletes;
mod manifest;
mod naming;
mod spec;
mod tooling;

use std::sync::Arc;

use bowline_engine::{Backend, Kind, KindId};

pub(crate) use self::{
    manifest::{asks_for, spec_of},
    naming::{IMPORT_MODE, READ_ONLY, adoption_target, is_read_only, remote_name},
    spec::ConfigType,
};
use crate::{Flags, Shared};

pub(crate) fn kind() -> KindId {
    crate::kind_id("Pipeline", "pipelines")
}

pub(crate) fn register(backend: &mut Backend, flags: &Flags, shared: &Arc<Shared>) {
    let scope = flags.pipeline_name_scope;
    let counts_collectors = flags.collectors.enable_collector_controller;
    let adapter = adapter::Pipelines { scope, counts_collectors, rate: flags.fleet_api_rps, shared: shared.clone() };
    backend.kinds.push(
        Kind::mirror(kind(), crd::build, adapter)
            .checked_by(crate::with_samples(move |resource| check::check(resource, scope)))
            .with_tooling(&tooling::Pipelines)
            .enabled(flags.enable_pipeline_controller),
    );
    backend.render_settings = format!("name-scope={scope:?}");
}
