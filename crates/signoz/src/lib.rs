//! The kinds of `resources.signoz.io`: dashboards, alerting and access control in SigNoz.
//!
//! Each kind is a description of its request body (`schemas`, written with `shape`) and of how
//! SigNoz treats it (`kinds`). One adapter serves them all.

mod adapter;
mod api;
mod crd;
mod credentials;
mod filter;
mod import;
mod kinds;
mod schemas;
mod shape;
mod template;
#[cfg(test)]
mod testing;
mod tooling;

use bowline_engine::connection::ConnectionKinds;
use bowline_engine::{Backend, Kind, KindId};
use clap::ArgAction;

use crate::adapter::Mirrored;
pub use crate::tooling::PLUGIN;

const NAME: &str = "signoz";
const GROUP: &str = "resources.signoz.io";
const VERSION: &str = "v1alpha1";

/// Names the one SigNoz object that a resource may adopt.
const PIN: &str = "resources.signoz.io/signoz-resource-id";

/// The settings of the SigNoz backend.
#[derive(clap::Args, Clone, Debug)]
#[group(id = "signoz")]
#[command(next_help_heading = "SigNoz")]
pub struct Flags {
    /// Mark dashboards, rules and route policies as this cluster's. Without marks, another
    /// cluster can adopt them and the sweep cannot find them.
    #[arg(
        long,
        value_name = "BOOL",
        default_value_t = true,
        action = ArgAction::Set,
        num_args = 0..=1,
        require_equals = true,
        default_missing_value = "true",
    )]
    pub signoz_marks: bool,
}

/// Registers the SigNoz kinds.
pub fn backend(flags: &Flags) -> Backend {
    let register = |object: &'static dyn kinds::Object| {
        let adapter = Mirrored::new(object, flags.signoz_marks);
        let checker = adapter.clone();
        Kind::mirror(adapter.id(), move || crd::build(object), adapter)
            .checked_by(move |resource| checker.check(resource))
            .with_tooling(object.tooling())
            .weighed_by(template::weight)
    };
    Backend {
        kinds: kinds::ALL.into_iter().map(register).collect(),
        connections: Some(ConnectionKinds {
            namespaced: KindId::new(GROUP, VERSION, "ProviderConfig", "providerconfigs", true),
            cluster: KindId::new(GROUP, VERSION, "ClusterProviderConfig", "clusterproviderconfigs", false),
            field: "providerConfigRef",
            required: true,
            typed: false,
            header: "SIGNOZ-API-KEY",
            scheme: None,
        }),
        replaced_lease: Some("1f9508b2.signoz.io"),
        render_settings: format!("marks={}", flags.signoz_marks),
        ..Backend::new(NAME)
    }
}
