//! Carries out a [`Plan`], and says how it went.

use futures::{StreamExt, stream};
use serde_json::json;

use super::{Conflict, Derivation, Plan, Update, Write, brake};
use crate::kind::context::Context;
use crate::resource::status::Status;
use crate::runtime::kubernetes::Cluster;
use crate::{Failure, Key, KindId, Resource};

/// What became of a parent's children. Numbers in lists are positions, as in [`Write`].
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// How many wanted children existed before.
    pub present: usize,
    /// The sources whose children were created.
    pub created: Vec<usize>,
    /// How many children were changed.
    pub updated: usize,
    /// The objects that were deleted.
    pub pruned: Vec<usize>,
    /// The objects that are kept as stale.
    pub stale: Vec<usize>,
    /// The wanted children whose names are taken.
    pub conflicts: Vec<Conflict>,
    /// The children that were created or changed by someone else since the objects were listed.
    pub overtaken: Vec<Key>,
    /// Why wanted children could not be created or changed.
    pub failed_writes: Vec<Failure>,
    /// Why children could not be deleted, or their stale annotation not be changed.
    pub failed_removals: Vec<Failure>,
    /// Says that the brake holds, and how to release it.
    pub held: Option<Failure>,
}

/// Makes the children what `derivation` asks for, and keeps the brake in `status`, which the caller
/// stores on `parent`. A child that fails stops no other. It is safe to cancel and to repeat, and a
/// dry run only logs.
pub async fn apply<D: Derivation>(
    context: &Context,
    parent_kind: &KindId,
    parent: &Resource,
    derivation: &D,
    status: &mut Status,
) -> Report {
    let mut plan = Plan::new(derivation);
    let held = apply_brake(context, parent_kind, parent, derivation, &mut plan, status);
    Report { held, ..carry_out(context, derivation, plan).await }
}

/// As [`apply`], where each prune is of a child that a person removed from its parent by hand.
pub async fn apply_unbraked<D: Derivation>(context: &Context, derivation: &D) -> Report {
    carry_out(context, derivation, Plan::new(derivation)).await
}

async fn carry_out<D: Derivation>(context: &Context, derivation: &D, plan: Plan) -> Report {
    let Plan { writes, present, stale, conflicts, failures, .. } = plan;
    let mut report = Report { present, stale, conflicts, failed_writes: failures, ..Report::default() };
    if context.cluster.is_dry_run() {
        for write in &writes {
            let (action, child) = (write.action(), write.key(derivation));
            tracing::info!(kind = derivation.kind().name(), %child, action, "dry run: would change a derived resource");
        }
        return report;
    }

    let attempt = move |write: Write| async move { (write.send(&context.cluster, derivation).await, write) };
    let mut outcomes = std::pin::pin!(stream::iter(writes).map(attempt).buffered(D::WRITES_AT_ONCE));
    let (mut succeeded, mut failed) = (false, 0);
    while let Some((outcome, write)) = outcomes.next().await {
        succeeded |= outcome.is_ok();
        failed += usize::from(outcome.is_err());
        match (outcome, &write) {
            (Ok(false), _) => report.overtaken.push(write.key(derivation)),
            (Ok(true), Write::Create(source)) => report.created.push(*source),
            (Ok(true), Write::Update(..) | Write::SetStale(..)) => report.updated += 1,
            (Ok(true), Write::Prune(child)) => report.pruned.push(*child),
            (Err(failure), Write::Create(_) | Write::Update(..)) => report.failed_writes.push(failure),
            (Err(failure), Write::SetStale(..) | Write::Prune(_)) => report.failed_removals.push(failure),
        }
        if !succeeded && failed >= D::GIVE_UP_AFTER {
            break;
        }
    }
    report
}

/// Takes the prunes out of `plan` if the brake holds, and then says why.
fn apply_brake(
    context: &Context,
    parent_kind: &KindId,
    parent: &Resource,
    derivation: &impl Derivation,
    plan: &mut Plan,
    status: &mut Status,
) -> Option<Failure> {
    let noun = derivation.noun();
    let held = brake::condition(&noun, plan.prunes().map(|child| derivation.metadata(&derivation.objects()[child])));
    if !brake::holds(parent, plan, &held, context.settings.sweep_limit) {
        status.remove_condition(brake::CONDITION);
        return None;
    }
    let message = format!(
        "the brake holds back the deletion of {} of its {} {noun} resources, which the condition {} names; \
         if they should go, confirm with `bowline sweep --yes` or delete them yourself",
        plan.prunes().count(),
        plan.children,
        brake::CONDITION,
    );
    if !brake::is_shown(parent, &held) {
        status.remove_condition(brake::CONDITION);
        tracing::error!(kind = parent_kind.name(), parent = %parent.key(), held = %held.message, "{message}");
        if !context.cluster.is_dry_run() {
            context.events.warning(parent_kind, parent, brake::REASON, &message);
        }
    }
    status.set_condition(&held);
    plan.writes.retain(|write| !matches!(write, Write::Prune(_)));
    Some(Failure::recoverable(brake::REASON, message))
}

impl Write {
    fn action(&self) -> &'static str {
        match self {
            Self::Create(_) => "create",
            Self::Update(..) | Self::SetStale(_, false) => "update",
            Self::SetStale(_, true) => "mark as stale",
            Self::Prune(_) => "delete",
        }
    }

    fn key(&self, derivation: &impl Derivation) -> Key {
        match self {
            Self::Create(source) => {
                let wanted = derivation.wanted(&derivation.sources()[*source]);
                Key::new(wanted.namespace, wanted.name)
            }
            Self::Update(child, _) | Self::SetStale(child, _) | Self::Prune(child) => {
                Key::of(&derivation.metadata(&derivation.objects()[*child]))
            }
        }
    }

    /// Returns false if someone else wrote first.
    async fn send<D: Derivation>(&self, cluster: &Cluster, derivation: &D) -> Result<bool, Failure> {
        let kind = match self {
            Self::Create(_) => derivation.kind(),
            Self::Update(child, _) | Self::SetStale(child, _) | Self::Prune(child) => {
                derivation.kind_of(&derivation.objects()[*child])
            }
        };
        let target = |child: usize| derivation.metadata(&derivation.objects()[child]);
        match self {
            Self::Create(source) => {
                let child = manifest(derivation, *source)?;
                Ok(cluster.put(&kind, &child).await?.is_some())
            }
            Self::Update(_, Update::Replace(child)) => Ok(cluster.put(&kind, child).await?.is_some()),
            Self::Update(child, Update::Patch(patch)) => {
                cluster.patch(&kind, &target(*child), patch.clone()).await.map(|()| true)
            }
            Self::Update(child, Update::Operations(operations)) => {
                cluster.patch_with(&kind, &target(*child), operations).await.map(|()| true)
            }
            Self::SetStale(child, stale) => {
                let annotation = derivation.stale_annotation();
                let patch = json!({ "metadata": { "annotations": { annotation: stale.then_some("true") } } });
                cluster.patch(&kind, &target(*child), patch).await.map(|()| true)
            }
            Self::Prune(child) => {
                let child = target(*child);
                tracing::info!(kind = kind.name(), child = %Key::of(&child), "deleting a derived resource");
                cluster.delete(&kind, &child).await.map(|()| true)
            }
        }
    }
}

fn manifest(derivation: &impl Derivation, source: usize) -> Result<Resource, Failure> {
    let source = &derivation.sources()[source];
    derivation.create(source, &derivation.wanted(source))
}
