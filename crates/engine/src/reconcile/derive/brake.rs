//! The brake on pruning, which trips by the same rule as the sweep's.
//!
//! It is stored as a condition of the parent, so it lasts through a restart and goes with the parent.
//! The condition stands for exactly one set of children, and the brake trips anew when the set changes.
//! A person releases it with an annotation that repeats the condition. So a confirmation deletes only
//! what was shown, and one that is left behind releases no later brake.

use kube::core::ObjectMeta;
use serde_json::{Value, json};

use super::Plan;
use crate::content::fingerprint::Fingerprint;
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

/// The stored condition, if the brake of `parent` has tripped.
fn tripped(parent: &Resource) -> Option<&Value> {
    status::condition(&parent.status, CONDITION)
}

/// The value of the annotation that releases the brake as it is stored.
fn confirmation(parent: &Resource) -> Option<String> {
    let tripped = tripped(parent)?;
    Some(format!("{} {}", tripped["lastTransitionTime"].as_str()?, tripped["message"].as_str()?))
}

/// Whether the brake has already tripped on exactly the children that `held` stands for.
pub(super) fn is_shown(parent: &Resource, held: &Condition) -> bool {
    tripped(parent).is_some_and(|tripped| tripped["message"] == held.message)
}

/// Whether the prunes of `plan`, which `held` stands for, have to wait for a person.
pub(super) fn holds(parent: &Resource, plan: &Plan, held: &Condition, limit: usize) -> bool {
    let prunes = plan.prunes().count();
    if tripped(parent).is_none() {
        return brake_holds(prunes - plan.expired, plan.children, limit)
            || brake_holds(prunes, plan.children, usize::MAX);
    }
    let confirmed = confirmation(parent).is_some_and(|value| parent.annotation(CONFIRMATION) == Some(&value));
    prunes > 0 && !(confirmed && is_shown(parent, held))
}

/// The condition that stands for these children. It names a few, and its checksum covers all.
pub(super) fn condition(noun: &str, held: impl Iterator<Item = ObjectMeta>) -> Condition {
    let mut held: Vec<_> = held.map(|child| [child.name, child.uid].map(Option::unwrap_or_default)).collect();
    held.sort();
    let checksum = Fingerprint::of_parts(&held.iter().flatten().map(String::as_str).collect::<Vec<_>>());
    let names = held.iter().take(NAMED).map(|[name, _]| name.as_str()).collect::<Vec<_>>().join(", ");
    let more = if held.len() > NAMED { format!(" and {} more", held.len() - NAMED) } else { String::new() };
    Condition::new(CONDITION, true, REASON, format!("{noun} {names}{more} (checksum {checksum})"))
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
    /// Lists them live, of every installed kind: a command may not know which ones the operator runs.
    pub async fn all(context: &Context) -> Result<Vec<Self>, Failure> {
        let mut all = Vec::new();
        for known in context.registry.kinds().iter().filter(|known| known.kind.is_parent()) {
            let (backend, kind) = (known.backend.name, &known.kind.id);
            let mut visit = |resource: Resource| {
                if tripped(&resource).is_some() {
                    all.push(Self { backend, kind: kind.clone(), resource });
                }
            };
            let listed = match context.cluster.crd(kind).await {
                Ok(Crd::Absent) => Ok(()),
                Ok(_) => context.cluster.list(kind, &mut visit).await.map(drop),
                Err(failure) => Err(failure),
            };
            // The operator's own account has no right to a kind that is turned off.
            if known.kind.enabled {
                listed?;
            }
        }
        Ok(all)
    }

    /// Which children would be deleted, for a person.
    pub fn children(&self) -> &str {
        tripped(&self.resource).and_then(|held| held["message"].as_str()).unwrap_or_default()
    }

    /// Releases the brake. The operator then prunes those children, if they are still just the unwanted ones.
    pub async fn confirm(&self, context: &Context) -> Result<(), Failure> {
        let metadata = json!({ "annotations": { CONFIRMATION: confirmation(&self.resource) } });
        context.cluster.patch_metadata(&self.kind, &self.resource, metadata).await.map(drop)
    }
}
