//! Grafana Fleet Management as code: the seven kinds of `fleetmanagement.grafana.com`.
//!
//! | Module | Job |
//! |---|---|
//! | `pipeline` | Pipeline, an adapter on the engine |
//! | `pipeline_discovery`, `discovery` | PipelineDiscovery, and what both discoveries share |
//! | [`collectors`], [`sources`] | Collectors, their attributes, and where those come from |
//! | `tenancy` | TenantPolicy and the admission guards |
//! | `attributes`, [`client`], [`matcher`], [`metrics`], [`populations`] | What all of them use |

mod attributes;
pub mod client;
pub mod collectors;
mod discovery;
mod flags;
pub mod matcher;
pub mod metrics;
mod pipeline;
mod pipeline_discovery;
pub mod populations;
pub mod sources;
mod tenancy;
mod tooling;

use std::sync::Arc;

use bowline_engine::placeholders::{self, Placeholders};
use bowline_engine::{
    Backend, KindId,
    connection::{ConnectionKinds, DefaultAuth, DefaultConnection, Variable},
};
use bowline_engine::{Finding, Resource};

pub use self::{flags::Flags, tooling::PLUGIN};
use self::{metrics::Metrics, populations::Populations};

/// The earlier names of [`populations`].
#[doc(hidden)]
pub mod census {
    pub use crate::populations::{Population, Populations as Census};
}

/// What the two discoveries share.
pub mod mirror {
    pub use crate::discovery::*;
}

/// The backend's name in flags, metrics and a Connection's `type`.
pub const NAME: &str = "fleet-management";
/// The API group, inherited from fleet-management-operator.
pub const GROUP: &str = "fleetmanagement.grafana.com";
/// The API version.
pub const VERSION: &str = "v1alpha1";

/// What the backend's kinds have in common within one process.
#[derive(Default)]
pub struct Shared {
    /// The metrics that fleet-management-operator had.
    pub metrics: Metrics,
    /// The collectors last listed.
    pub census: Populations,
}

/// Registers the kinds, controllers and guards that `flags` ask for.
pub fn backend(flags: &Flags) -> Backend {
    let shared = Arc::new(Shared::default());
    let mut backend = Backend {
        connections: Some(ConnectionKinds::bowline()),
        default_connection: Some(default_connection(flags)),
        http: client::policy(flags.fleet_api_rps, flags.fleet_api_burst),
        replaced_lease: Some("0fcf8538.grafana.com"),
        ..Backend::new(NAME)
    };
    pipeline::register(&mut backend, flags, &shared);
    pipeline_discovery::register(&mut backend, flags, &shared);
    tenancy::register(&mut backend, flags, &shared);
    collectors::register(backend, &flags.collectors, &shared)
}

fn default_connection(flags: &Flags) -> DefaultConnection {
    let variable = |name, key| Variable { name, secret_key: Some(key) };
    DefaultConnection {
        endpoint: variable("FLEET_MANAGEMENT_BASE_URL", "base-url"),
        auth: DefaultAuth::Basic {
            username: variable("FLEET_MANAGEMENT_USERNAME", "username"),
            password: variable("FLEET_MANAGEMENT_PASSWORD", "password"),
        },
        secret_flag: "--fleet-management-secret",
        secret: flags.fleet_management_secret.clone(),
    }
}

/// Makes a check judge a spec whose placeholders are filled in.
fn with_samples(check: impl Fn(&Resource) -> Vec<Finding>) -> impl Fn(&Resource) -> Vec<Finding> {
    move |resource| {
        let filled = Placeholders::sample(resource).resource(resource);
        [check(&filled), placeholders::misspelt("spec", &resource.spec)].concat()
    }
}

/// One of the group's namespaced kinds.
pub(crate) fn kind_id(kind: &str, plural: &str) -> KindId {
    KindId::new(GROUP, VERSION, kind, plural, true)
}

/// Property tests that try the same cases on every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        rng_seed: proptest::test_runner::RngSeed::Fixed(7),
        failure_persistence: None,
        ..Default::default()
    }
}
