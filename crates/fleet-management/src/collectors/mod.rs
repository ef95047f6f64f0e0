//! Collectors and their remote attributes.
//!
//! ```text
//! CollectorDiscovery ──creates──▶ Collector ───┐
//! RemoteAttributePolicy ─────────▶ rule ───────┼─▶ pass ─▶ BulkUpdateCollectors
//! ExternalAttributeSync ─fetches─▶ rule ───────┘     └───▶ progress ─▶ the rules' status
//! ```
//!
//! There is no reconcile per collector. Watches keep a compact copy of every resource in the
//! `World`, and one *pass* per connection plans for all its collectors at once against one shared
//! list. Only a pass writes to Fleet Management.

mod collector;
mod conditions;
mod controller;
mod crds;
mod discovery;
mod flags;
mod follow;
mod labels;
pub mod merge;
mod pass;
mod plan;
mod policy;
mod progress;
mod publish;
mod rule;
mod spec;
mod stack;
mod sync;
mod tooling;
mod world;
mod writer;

use std::sync::{Arc, LazyLock};

use bowline_engine::registry::right;
use bowline_engine::{Backend, Failure, Finding, Kind, KindId};

use self::collector::VALIDATION_ERROR;
pub use self::flags::Flags;
use self::follow::Follower;
use self::merge::OwnerKind;
use self::rule::Rule;
use self::world::World;
use crate::sources::AllowList;
use crate::{GROUP, Shared, kind_id};

/// Attribute sets that cost little when thousands of collectors have much the same ones.
pub mod attributes {
    pub use crate::attributes::*;
}

static COLLECTOR: LazyLock<KindId> = LazyLock::new(|| kind_id("Collector", "collectors"));
static DISCOVERY: LazyLock<KindId> = LazyLock::new(|| kind_id("CollectorDiscovery", "collectordiscoveries"));
static POLICY: LazyLock<KindId> = LazyLock::new(|| kind_id("RemoteAttributePolicy", "remoteattributepolicies"));
static SYNC: LazyLock<KindId> = LazyLock::new(|| kind_id("ExternalAttributeSync", "externalattributesyncs"));

/// What this module's controllers share.
struct Hub {
    flags: Flags,
    allowed: AllowList,
    shared: Arc<Shared>,
    world: World,
}

impl Hub {
    fn enables(&self, kind: OwnerKind) -> bool {
        match kind {
            OwnerKind::ExternalAttributeSync => self.flags.enable_external_sync_controller,
            OwnerKind::Collector => self.flags.enable_collector_controller,
            OwnerKind::RemoteAttributePolicy => self.flags.enable_policy_controller,
        }
    }

    /// Fails unless there is a controller for the Collectors that the other kinds act through.
    fn require_collectors(&self) -> Result<(), Failure> {
        let message = "this kind acts through Collector resources; \
            start the operator with --enable-collector-controller";
        match self.flags.enable_collector_controller {
            true => Ok(()),
            false => Err(Failure::terminal("InvalidConfig", message)),
        }
    }

    /// Why a rule with these findings cannot take effect.
    fn obstacle(&self, rule: &Rule, findings: &[Finding]) -> Option<Failure> {
        let pattern = || {
            let finding = findings.iter().find(|f| f.path.starts_with("spec.selector"))?;
            let message = format!("{finding}; what was set before stays until it is mended");
            Some(Failure::terminal(VALIDATION_ERROR, message).scrubbed(&[]))
        };
        spec::refusal(findings, VALIDATION_ERROR)
            .or_else(|| rule.selector.is_broken().then(pattern)?)
            .or_else(|| self.require_collectors().err())
    }
}

/// Adds the four kinds to `backend`, with the controllers and rights of those that are enabled.
pub(crate) fn register(mut backend: Backend, flags: &Flags, shared: &Arc<Shared>) -> Backend {
    let allowed = AllowList::new(flags.external_source_allow.clone());
    let hub = Arc::new(Hub {
        flags: flags.clone(),
        allowed: allowed.clone(),
        shared: shared.clone(),
        world: World::default(),
    });
    backend.kinds.extend([
        Kind::plain(COLLECTOR.clone(), crds::collector)
            .checked_by(crate::with_samples(spec::check_collector))
            .with_tooling(&tooling::Collectors)
            .enabled(flags.enable_collector_controller),
        Kind::plain(DISCOVERY.clone(), crds::discovery)
            .checked_by(crate::with_samples(spec::check_discovery))
            .parent()
            .enabled(flags.enable_collector_discovery_controller),
        Kind::plain(POLICY.clone(), crds::policy)
            .checked_by(crate::with_samples(spec::check_policy))
            .enabled(flags.enable_policy_controller),
        Kind::plain(SYNC.clone(), crds::sync)
            .checked_by(crate::with_samples(move |resource| spec::check_sync(resource, &allowed)))
            .enabled(flags.enable_external_sync_controller),
    ]);

    let (controllers, rights) = (&mut backend.controllers, &mut backend.rights);
    if flags.enable_collector_controller {
        controllers.push(Arc::new(controller::Collectors(hub.clone())));
    }
    if flags.enable_collector_discovery_controller {
        controllers.push(Follower::of(&hub, discovery::Discoveries));
        if flags.enable_collector_controller {
            rights.push(right(GROUP, &["collectors"], &["create", "delete"]));
        }
    }
    if flags.enable_policy_controller {
        controllers.push(Follower::of(&hub, policy::Policies));
    }
    if flags.enable_external_sync_controller {
        controllers.push(Follower::of(&hub, sync::Syncs::default()));
        rights.push(right("", &["secrets"], &["get", "list", "watch"]));
    }
    backend
}
