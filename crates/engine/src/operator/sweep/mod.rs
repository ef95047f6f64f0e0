//! Finds and deletes objects whose resource went without the finalizer running.

mod moves;
mod survey;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::join_all;
use serde::Serialize;

pub use self::moves::Moved;
use crate::failure::Class;
use crate::kind::adapter::{Call, Observed};
use crate::kind::context::Context;
use crate::kind::registry::Backend;
use crate::ownership::ledger::{Brake, Braking, Ledger, StoredDebt};
use crate::ownership::mark::{Owner, Ownership};
use crate::ownership::plan::deletion::{Ground, Notice};
use crate::reconcile::object::{KindParts, Permission, Reader, Reclaimed, within};
use crate::remote::connection::ConnectionRef;
use crate::runtime::kubernetes::Crd;
use crate::runtime::metrics;
use crate::{Failure, KindId};

/// A live list of resources vouches for deletions for this long.
const CONFIRMATION_LIFE: Duration = Duration::from_secs(5);
/// The limit for surveying or tidying one kind on one connection.
const SURVEY_TIMEOUT: Duration = Duration::from_secs(600);

/// Whose orphans to take besides this install's.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scope {
    /// Those of the replaced operator.
    pub legacy: bool,
    /// Those of other installs with our cluster id.
    pub previous_installs: bool,
}

/// Why an object is an orphan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Why {
    /// This install marked it, and its resource is gone.
    ResourceGone,
    /// Another install with our cluster id marked it, and this cluster has no such resource.
    PreviousInstall,
    /// The replaced operator made it for this cluster, and no resource matches it.
    Legacy,
}

/// An object that no resource asks for.
pub struct Orphan {
    /// The kind of its resource.
    pub kind: String,
    /// The object as listed.
    pub object: Arc<Observed>,
    /// Why it is an orphan.
    pub why: Why,
    ownership: Ownership,
    parts: Arc<KindParts>,
    call: Call,
}

/// The orphans behind one connection.
pub struct Batch {
    /// The backend's name.
    pub backend: &'static str,
    /// The connection.
    pub connection: ConnectionRef,
    /// The orphans.
    pub orphans: Vec<Orphan>,
    /// How many objects there bear this install's mark.
    pub ours: usize,
    /// Whether the brake holds, so that only a person can have them deleted.
    pub braked: bool,
    /// What could not be looked at. Nothing of it is among the orphans.
    pub failures: Vec<Failure>,
    /// Orphans that the ledger says to keep, and whose mark does not say so yet.
    kept: Vec<Orphan>,
    /// Debts whose object is here. Their own connection may be gone for good.
    payable: Vec<(Orphan, StoredDebt)>,
    calls: Vec<(Arc<KindParts>, Call)>,
    /// The brake of the place that the connection led to, if it led anywhere.
    brake: Option<Brake>,
}

impl Batch {
    fn owners(&self) -> Vec<&Owner> {
        self.orphans.iter().filter_map(|orphan| orphan.ownership.mark()).map(|mark| &mark.owner).collect()
    }
}

/// The sweep over a set of kinds.
pub struct Sweep {
    context: Arc<Context>,
    ledger: Arc<Ledger>,
    kinds: Vec<Arc<KindParts>>,
    confirmed: tokio::sync::Mutex<Option<Confirmation>>,
}

/// The last live list of resources.
struct Confirmation {
    kind: KindId,
    at: Instant,
    owners: HashSet<Owner>,
}

impl Sweep {
    pub(crate) fn new(context: Arc<Context>, ledger: Arc<Ledger>, kinds: Vec<Arc<KindParts>>) -> Self {
        let kinds = kinds.into_iter().filter(|parts| !parts.kind.crd_uid.is_empty()).collect();
        Self { context, ledger, kinds, confirmed: tokio::sync::Mutex::default() }
    }

    /// A sweep over the enabled kinds whose CRDs are installed, for a one-off command.
    pub async fn open(context: &Arc<Context>) -> Result<Self, Failure> {
        let ledger = Arc::new(Ledger::new(context.clone()));
        ledger.reload().await?;
        let indebted: HashSet<_> = ledger.debts().into_iter().map(|debt| debt.debt.kind).collect();
        let mut kinds = Vec::new();
        for known in context.registry.kinds().iter().filter(|known| known.kind.enabled) {
            let is_indebted = indebted.contains(&known.kind.id.full_name());
            if known.kind.adapter().is_some_and(|adapter| adapter.traits().marked || is_indebted) {
                kinds.push(KindParts::new(Reader::snapshot(context, known).await?, ledger.clone()));
            }
        }
        Ok(Self::new(context.clone(), ledger, kinds))
    }

    /// The kinds of `backend` whose objects bear marks.
    fn swept<'a>(&'a self, backend: &'a Backend) -> impl Iterator<Item = &'a Arc<KindParts>> {
        self.kinds.iter().filter(|parts| parts.kind.traits.marked && parts.kind.backend.name == backend.name)
    }

    /// The connections to survey, each with its backend. Reads the ledger again.
    pub async fn connections(&self, scope: Scope) -> Result<Vec<(Arc<Backend>, ConnectionRef)>, Failure> {
        if scope.legacy && !self.context.cluster.namespaces().is_empty() {
            return Err(Failure::invalid(
                "the replaced operator's objects name no namespace, so they can only be judged against all namespaces; drop --watch-namespaces",
            ));
        }
        self.ledger.reload().await?;
        let mut all = Vec::new();
        for backend in self.context.registry.backends().iter().filter(|backend| self.swept(backend).next().is_some()) {
            let connections = self.context.connections.all(backend).await?;
            all.extend(connections.into_iter().map(|connection| (backend.clone(), connection)));
        }
        Ok(all)
    }

    /// Finds the orphans on every connection, from lists started at or after `since`.
    pub async fn survey(&self, scope: Scope, since: Instant) -> Result<Vec<Batch>, Failure> {
        let all = self.connections(scope).await?;
        let surveys = all.iter().map(|(backend, connection)| self.survey_connection(backend, connection, scope, since));
        Ok(join_all(surveys).await)
    }

    /// Whether a complete live list, under the CRD that the marks were made under, lacks the
    /// orphan's resource.
    async fn is_gone(&self, orphan: &Orphan) -> Result<bool, Failure> {
        let (cluster, kind) = (&self.context.cluster, &orphan.parts.kind.id);
        let mut confirmed = self.confirmed.lock().await;
        let list = match confirmed.take().filter(|list| list.kind == *kind && list.at.elapsed() < CONFIRMATION_LIFE) {
            Some(list) => list,
            None => {
                let mut owners = HashSet::new();
                cluster.list(kind, &mut |resource| owners.extend([Owner::of(kind, &resource.key())])).await?;
                if cluster.crd(kind).await? != Crd::Installed(orphan.parts.kind.crd_uid.clone()) {
                    return Err(Failure::waiting(format!(
                        "the CRD {} is being deleted or was replaced",
                        kind.full_name()
                    )));
                }
                Confirmation { kind: kind.clone(), at: Instant::now(), owners }
            }
        };
        let list = confirmed.insert(list);
        Ok(orphan.ownership.mark().is_none_or(|mark| !list.owners.contains(&mark.owner)))
    }

    /// Deletes one orphan at once, after checking it all again. Returns whether it did.
    pub async fn take(&self, orphan: &Orphan) -> Result<bool, Failure> {
        Ok(self.reclaim(orphan, Ground::ConfirmedOrphan, false).await? == Reclaimed::Deleted)
    }

    /// Gives the orphans of `batch` notice, and deletes those whose notice is over. Returns when
    /// the last of the running notices is over.
    pub(crate) async fn take_unattended(&self, batch: &Batch) -> Result<Option<Instant>, Failure> {
        let Some(brake) = &batch.brake else { return Ok(None) };
        if batch.braked {
            let why = format!("the resources of {} of {} objects are gone", batch.orphans.len(), batch.ours);
            return self.ledger.trip(brake, &why, &batch.owners()).await.map(|()| None);
        }
        // One mark that was put back stops the rest, so those come first.
        let mut orphans: Vec<_> = batch.orphans.iter().collect();
        orphans.sort_by_key(|orphan| orphan.parts.notices.notice(&orphan.call, &orphan.object).0 != Notice::Contested);
        let mut over = None;
        for orphan in orphans {
            let (kind, id, title) = (&orphan.kind, &orphan.object.id, &orphan.object.title);
            if self.context.settings.dry_run {
                tracing::info!(kind, id, title, "would sweep an orphan");
                continue;
            }
            match self.reclaim(orphan, Ground::Orphan, self.ledger.is_tripped(brake)).await {
                Ok(Reclaimed::Condemned(until)) => over = over.max(Some(until)),
                Ok(Reclaimed::Contested) => {
                    let why = format!("another cluster with this one's ids holds the {kind} {id} ({title:?})");
                    return self.ledger.trip(brake, &why, &batch.owners()).await.map(|()| None);
                }
                Ok(_) => {}
                Err(failure) => tracing::warn!(kind, id, error = %failure, "cannot sweep an orphan"),
            }
        }
        Ok(over)
    }

    async fn reclaim(&self, orphan: &Orphan, ground: Ground, braked: bool) -> Result<Reclaimed, Failure> {
        if !self.is_gone(orphan).await? {
            return Ok(Reclaimed::NotOurs);
        }
        let sweep = async {
            let mut under_way = false;
            loop {
                match orphan
                    .parts
                    .reclaimer
                    .sweep(&orphan.call, &orphan.object, &orphan.ownership, ground, braked)
                    .await
                {
                    Err(failure) if failure.class == Class::Pending => {
                        tokio::time::sleep(failure.retry_after.unwrap_or(Duration::from_secs(1))).await
                    }
                    Ok(Reclaimed::Absent) if under_way => return Ok(Reclaimed::Deleted),
                    ended => return ended,
                }
                under_way = true;
            }
        };
        let reclaimed = within(self.context.settings.timeout, sweep).await;
        let reclaimed = reclaimed.map_err(|failure| failure.scrubbed(&orphan.call.remote.secrets()))?;
        if reclaimed == Reclaimed::Deleted {
            metrics::count(&metrics::engine().orphans_swept, &orphan.kind);
            tracing::info!(kind = orphan.kind, id = orphan.object.id, title = orphan.object.title, "swept an orphan");
        }
        Ok(reclaimed)
    }

    /// Ends the sweep of one connection, whatever the brake says: pays the ledger's debts there,
    /// marks what it says to keep, and removes the containers that are now empty. All of that is
    /// tried; the failure is the first one.
    pub async fn finish(&self, batch: &Batch) -> Result<(), Failure> {
        let mut outcome = Ok(());
        for (orphan, debt) in &batch.payable {
            outcome = outcome.and(self.pay(orphan, debt).await);
        }
        for orphan in &batch.kept {
            outcome = outcome.and(self.keep(orphan).await);
        }
        for (parts, call) in &batch.calls {
            let tidied = within(SURVEY_TIMEOUT, parts.kind.adapter.tidy(call)).await;
            outcome = outcome.and(tidied.map_err(|failure| failure.scrubbed(&call.remote.secrets())));
        }
        outcome
    }

    async fn pay(&self, orphan: &Orphan, debt: &StoredDebt) -> Result<(), Failure> {
        if !self.ledger.has(debt) || !self.is_gone(orphan).await? {
            return Ok(());
        }
        let outcomes =
            within(self.context.settings.timeout, orphan.parts.reclaimer.pay(&orphan.call, debt, Permission::Withheld))
                .await?;
        // This connection may see less than the debt's own, so finding nothing settles nothing.
        if outcomes.iter().any(|outcome| matches!(outcome, Reclaimed::Deleted | Reclaimed::Kept)) {
            self.ledger.settle(debt).await?;
        }
        Ok(())
    }

    async fn keep(&self, orphan: &Orphan) -> Result<(), Failure> {
        // With the brake on, the only thing that can come of it is a mark that says to keep.
        match (self.reclaim(orphan, Ground::Orphan, true).await?, orphan.ownership.mark()) {
            (Reclaimed::Kept, Some(mark)) => self.ledger.set_keep(&mark.owner, None).await,
            _ => Ok(()),
        }
    }

    /// Whether the brake of `batch` has tripped, perhaps since it was surveyed.
    pub(crate) fn is_tripped(&self, batch: &Batch) -> bool {
        batch.brake.as_ref().is_some_and(|brake| self.ledger.is_tripped(brake))
    }

    /// Releases the brake of `batch`, whose orphans are gone.
    pub async fn release(&self, batch: &Batch) -> Result<(), Failure> {
        match &batch.brake {
            Some(brake) if batch.failures.is_empty() => self.ledger.release(brake).await,
            _ => Ok(()),
        }
    }

    /// Releases the brakes that remain of connections that are gone or lead elsewhere. For a
    /// person who has confirmed a sweep that saw all there is.
    pub async fn release_all(&self) -> Result<(), Failure> {
        let swept = |name: &str| self.kinds.iter().any(|parts| parts.kind.backend.name == name);
        for brake in self.ledger.tripped().iter().filter(|it| it.holds == Braking::Orphans && swept(&it.backend)) {
            self.ledger.release(brake).await?;
        }
        Ok(())
    }
}
