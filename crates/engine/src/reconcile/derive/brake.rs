//! The brake on pruning, which trips by the same rule as the sweep's.
//!
//! It is stored as a condition of the parent, so it lasts through a restart and goes with the parent.
//! A person releases it with an annotation that names the time at which it tripped. An annotation
//! that is left behind therefore releases no later brake, and the brake trips anew when more children
//! would go than the person was shown.

use serde_json::json;

use super::Plan;
use crate::kind::context::Context;
use crate::ownership::plan::brake_holds;
use crate::resource::status::{self, Condition};
use crate::runtime::kubernetes::Crd;
use crate::{Failure, KindId, Resource};

pub(super) const CONDITION: &str = "PruningHeld";
pub(super) const REASON: &str = "BrakeHeld";
pub(super) const CONFIRMATION: &str = "bowline.dev/confirm-pruning";
/// The most children that the condition names.
const NAMED: usize = 5;

/// When the brake of `parent` tripped, if it holds.
pub(super) fn held_since(parent: &Resource) -> Option<&str> {
    status::condition(&parent.status, CONDITION)?["lastTransitionTime"].as_str()
}

/// Whether `prunes` are more than the stored condition shows. Its message starts with that number.
pub(super) fn has_grown(parent: &Resource, prunes: usize) -> bool {
    let message = status::condition(&parent.status, CONDITION).and_then(|held| held["message"].as_str());
    message.and_then(|text| text.split(' ').next()?.parse().ok()).is_none_or(|shown: usize| prunes > shown)
}

/// Whether the prunes of `plan` have to wait for a person.
pub(super) fn holds(parent: &Resource, plan: &Plan, limit: usize) -> bool {
    let prunes = plan.prunes().count();
    match held_since(parent) {
        Some(since) => prunes > 0 && (parent.annotation(CONFIRMATION) != Some(since) || has_grown(parent, prunes)),
        None => {
            brake_holds(prunes - plan.expired, plan.children, limit) || brake_holds(prunes, plan.children, usize::MAX)
        }
    }
}

/// The condition of a parent that has `children` of `kind`, of which those called `held` would go.
pub(super) fn condition(kind: &KindId, held: &[&str], children: usize) -> Condition {
    let names = held[..held.len().min(NAMED)].join(", ");
    let more = if held.len() > NAMED { " and more" } else { "" };
    let message = format!("{} of its {children} {} resources: {names}{more}", held.len(), kind.name());
    Condition::new(CONDITION, true, REASON, message)
}

/// A parent whose pruning the brake holds back.
#[non_exhaustive]
pub struct HeldParent {
    /// The backend's name.
    pub backend: &'static str,
    /// The parent's kind.
    pub kind: KindId,
    /// The parent.
    pub resource: Resource,
}

impl HeldParent {
    /// Lists them live.
    pub async fn all(context: &Context) -> Result<Vec<Self>, Failure> {
        let mut all = Vec::new();
        for known in context.registry.kinds() {
            let (backend, kind) = (known.backend.name, &known.kind.id);
            if known.kind.enabled && known.kind.is_parent() && context.cluster.crd(kind).await? != Crd::Absent {
                let mut visit = |resource: Resource| {
                    if held_since(&resource).is_some() {
                        all.push(Self { backend, kind: kind.clone(), resource });
                    }
                };
                context.cluster.list(kind, &mut visit).await?;
            }
        }
        Ok(all)
    }

    /// Which children would be deleted, for a person.
    pub fn children(&self) -> &str {
        let held = status::condition(&self.resource.status, CONDITION);
        held.and_then(|held| held["message"].as_str()).unwrap_or_default()
    }

    /// Releases the brake. The operator then prunes what is still unwanted.
    pub async fn confirm(&self, context: &Context) -> Result<(), Failure> {
        let metadata = json!({ "annotations": { CONFIRMATION: held_since(&self.resource) } });
        context.cluster.patch_metadata(&self.kind, &self.resource, metadata).await.map(drop)
    }
}
