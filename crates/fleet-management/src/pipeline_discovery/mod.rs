//! PipelineDiscovery: a Pipeline resource for each pipeline that a stack already has.
//!
//! A discovery only reads the stack. Its children are reconciled like any Pipeline, but removing
//! one never deletes its pipeline.

mod children;
mod controller;
mod manifest;
mod poll;
mod spec;

use std::sync::Arc;

use bowline_engine::{Backend, Kind, KindId, registry::right};

use crate::{Flags, GROUP, Shared};

fn kind() -> KindId {
    crate::kind_id("PipelineDiscovery", "pipelinediscoveries")
}

fn registered() -> Kind {
    Kind::plain(kind(), spec::crd).checked_by(crate::with_samples(spec::check)).parent()
}

pub(crate) fn register(backend: &mut Backend, flags: &Flags, shared: &Arc<Shared>) {
    let enabled = flags.enable_pipeline_discovery_controller;
    backend.kinds.push(registered().enabled(enabled));
    if enabled {
        backend.controllers.push(Arc::new(controller::Discoveries {
            width: flags.controller_pipeline_discovery_max_concurrent.into(),
            scope: flags.pipeline_name_scope,
            metrics: shared.metrics.clone(),
        }));
        backend.rights.push(right(GROUP, &["pipelines"], &["list", "create", "update", "patch", "delete"]));
    }
}
