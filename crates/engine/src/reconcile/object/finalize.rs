//! Releases a resource that is being deleted.

use std::sync::Arc;
use std::time::Duration;

use super::Reclaimed;
use super::cache::Cache;
use super::cache::Entry;
use super::events::Announcer;
use super::kind::ObjectKind;
use super::locate::Locator;
use super::locate::Search;
use super::objects::Objects;
use super::reach::Router;
use super::reclaim::CREDENTIAL_GONE;
use super::reclaim::Reclaimer;
use super::render::Renderer;
use super::run::Run;
use super::schedule::within;
use crate::kind::adapter::{Desired, Naming};
use crate::kind::context::Context;
use crate::ownership::ledger::Ledger;
use crate::ownership::ledger::{Owed, StoredDebt, Unasked};
use crate::ownership::plan::Claim;
use crate::ownership::record::{Binding, Hold};
use crate::remote::connection::Remote;
use crate::remote::http;
use crate::runtime::kubernetes::Crd;
use crate::runtime::metrics;
use crate::{Failure, Resource, reason};

const LEFT_BEHIND: &str = "LeftBehind";
/// How long past the delete timeout a resource waits for the ledger to take its debt.
const LEDGER_PATIENCE: Duration = Duration::from_secs(120);

/// Decides when a resource that is being deleted may go.
pub(crate) struct Finalizer {
    pub(super) context: Arc<Context>,
    pub(super) kind: Arc<ObjectKind>,
    pub(super) ledger: Arc<Ledger>,
    pub(super) cache: Arc<Cache>,
    pub(super) objects: Arc<Objects>,
    pub(super) renderer: Arc<Renderer>,
    pub(super) locator: Arc<Locator>,
    pub(super) announcer: Arc<Announcer>,
    pub(super) router: Arc<Router>,
    pub(super) reclaimer: Arc<Reclaimer>,
}

impl Finalizer {
    /// Settles with the backend and removes the finalizer. A failure means that it stays for now.
    pub(super) async fn finalize(&self, run: &mut Run<'_>) -> Result<(), Failure> {
        let (context, kind) = (&self.context, &self.kind.id);
        // The policy that counts is the one stored now, not the one cached.
        let live = context.cluster.get(kind, &run.entry.key).await?;
        let Some(resource) =
            live.filter(|live| live.metadata.uid == run.entry.uid && live.has_finalizer(self.kind.traits.finalizer))
        else {
            return Ok(());
        };
        let resource = Resource { status: run.entry.status(), ..resource };
        let entry = self.cache.entry(resource.clone());
        let crd_stays = matches!(context.cluster.crd(kind).await?, Crd::Installed(uid) if uid == self.kind.crd_uid);
        let owed = if crd_stays && !entry.controls.keeps() { Owed::Delete } else { Owed::Keep };
        if context.settings.dry_run {
            let verb = if owed == Owed::Delete { "delete" } else { "keep" };
            self.announcer.announce(
                &entry,
                "DryRun",
                &format!("Would {verb} the {} and release this resource.", self.kind.traits.noun),
            );
            return Ok(());
        }

        self.adopt_debts(run, owed).await?;
        let mut unpaid = Vec::new();
        let patience = context.settings.delete_timeout.saturating_sub(resource.deleting_for());
        let attempt = self.pay_all(run, &entry, &resource, owed, &mut unpaid);
        if let Err(failure) = within(entry.controls.timeout.min(patience.max(Duration::from_secs(5))), attempt).await {
            let failure = failure.scrubbed(&run.secrets);
            let patience = context.settings.delete_timeout.saturating_sub(resource.deleting_for());
            // Only a delete of something that may exist is worth holding the resource for.
            let worth_waiting = owed == Owed::Delete
                && failure.reason != CREDENTIAL_GONE
                && (entry.held().is_some() || self.locator.attempt(&resource).is_some());
            if worth_waiting && !patience.is_zero() {
                let backoff =
                    (resource.deleting_for() / 2).max(Duration::from_secs(1)).min(entry.controls.retry_interval);
                let wait = failure.retry_after.unwrap_or(backoff).min(patience);
                return Err(failure.after(wait));
            }
            self.leave_behind(&entry, owed, &unpaid, &failure).await?;
        } else {
            self.ledger.set_keep(&entry.owner, None).await?;
        }
        context.cluster.set_finalizer(kind, &resource, self.kind.traits.finalizer, false).await?;
        Ok(())
    }

    /// Extends the resource's policy to what it left behind in moves that nobody asked for, and
    /// to the marks that an earlier resource of its name did not get to change.
    pub(super) async fn adopt_debts(&self, run: &mut Run<'_>, owed: Owed) -> Result<(), Failure> {
        for debt in self.ledger.debts_of(&self.kind.id, &run.entry.key) {
            if debt.unasked == Some(Unasked::ConnectionChanged) || (debt.unasked.is_some() && owed == Owed::Keep) {
                self.ledger.owe(&debt.asked(owed)).await?;
                run.indebted = true;
            } else if owed == Owed::Keep && debt.meant.is_some() {
                self.ledger.owe(&StoredDebt { meant: None, ..debt }).await?;
            }
        }
        Ok(())
    }

    /// What the resource owes for `record`: the one that it holds, or else one whose `asked` says
    /// which object its spec describes.
    fn debt(&self, owed: Owed, entry: &Entry, record: &Binding) -> StoredDebt {
        let meant = if record.is_held() { Some(record.id.clone()) } else { record.asked.clone() };
        let meant = meant.filter(|_| owed == Owed::Delete && self.kind.traits.marked);
        StoredDebt { meant, ..StoredDebt::new(owed, &self.kind.id, &entry.key, record) }
    }

    /// The id or natural key under which the resource would have created its object.
    fn described(&self, entry: &Entry, desired: &Desired) -> Option<String> {
        let derived = || self.context.identity.derive_id(self.kind.id.name(), &entry.key);
        match self.kind.traits.naming {
            Naming::Client => Some(desired.id.asked().map_or_else(derived, str::to_owned)),
            Naming::ServerUnique | Naming::ServerDuplicates => desired.identity.clone(),
        }
    }

    /// Pays what the resource owes. Whatever is known to be unpaid is in `unpaid` at every await.
    async fn pay_all(
        &self,
        run: &mut Run<'_>,
        entry: &Entry,
        resource: &Resource,
        owed: Owed,
        unpaid: &mut Vec<Binding>,
    ) -> Result<(), Failure> {
        let context = &self.context;
        // Deletion itself raises the generation by one.
        let settled = entry.held().is_some() && entry.state.ready_at.is_some_and(|at| Some(at + 1) >= entry.generation);
        unpaid.extend(entry.held().filter(|record| owed == Owed::Delete || record.is_sweepable() || !settled).cloned());
        if settled && unpaid.is_empty() {
            self.announcer.announce(entry, "Orphaned", &format!("Left the {} in place.", self.kind.traits.noun));
            return Ok(());
        }
        let current = context.connections.resolve_for_delete(&self.kind.backend, resource).await;
        if let Ok(remote) = &current {
            unpaid
                .iter_mut()
                .filter(|record| record.endpoint.is_empty())
                .for_each(|record| remote.address().clone_into(&mut record.endpoint));
        }
        // A create may have gone through without being recorded.
        let unrecorded = current.as_ref().ok().filter(|_| !settled).map(|remote| self.kind.place(remote));
        unpaid.extend(unrecorded.filter(|_| self.kind.traits.marked));
        let rendered = self.renderer.render(resource, &context.references.tracked(None), None).await;
        let desired = rendered.ok().map(|rendered| rendered.desired);
        run.secrets.extend(desired.iter().flat_map(|desired| desired.secrets.iter().cloned()));
        for place in unpaid.iter_mut().filter(|record| !record.is_held()) {
            place.asked = desired.as_ref().and_then(|desired| self.described(entry, desired));
        }

        while let Some(record) = unpaid.first().cloned() {
            let call = self.router.reach(&record, run.turn.due).await?;
            run.secrets.extend(call.remote.secrets());
            if record.id.is_empty() {
                let place = Binding { organisation: call.remote.organisation().cloned(), ..record };
                let mut found = self.reclaimer.marked_for(&call, &entry.owner, &place).await?;
                found.iter_mut().for_each(|found| found.asked.clone_from(&place.asked));
                unpaid.extend(found.into_iter().filter(|found| {
                    entry.held().is_none_or(|held| held.id != found.id || !held.is_through(&call.remote))
                }));
            } else {
                let debt = self.debt(owed, entry, &record);
                let reclaim = self.reclaimer.reclaim(&call, &debt, &run.secrets);
                let outcome = if desired.is_some() { reclaim.await } else { http::unquoted(reclaim).await }?;
                self.tell(entry, &record.id, &outcome);
            }
            unpaid.remove(0);
        }
        match (self.locator.attempt(resource), desired) {
            (Some(age), Some(desired)) if !settled => self.pay_attempt(run, entry, owed, &desired, age, current?).await,
            _ => Ok(()),
        }
    }

    /// Reclaims what a create with an unknown outcome may have made.
    async fn pay_attempt(
        &self,
        run: &Run<'_>,
        entry: &Entry,
        owed: Owed,
        desired: &Desired,
        age: Duration,
        remote: std::sync::Arc<Remote>,
    ) -> Result<(), Failure> {
        let call = self.objects.call(remote, run.turn.due);
        self.objects.identify(&call).await?;
        let search = Search { call: &call, entry, desired, attempt: Some(age), due: run.turn.due };
        let found = match &desired.identity {
            Some(natural_key) => self.locator.with_natural_key(search, natural_key).await?,
            None => Vec::new(),
        };
        let mine: Vec<_> = found.iter().filter(|object| self.locator.claim(search, object) == Claim::Held).collect();
        match mine.as_slice() {
            [] if entry.held().is_none() && age < self.context.settings.create_grace => Err(Failure::pending(format!(
                "a create was sent and its outcome is unknown; waiting for the {} to show",
                self.kind.traits.noun
            ))),
            [] => Ok(()),
            [object] => {
                let record =
                    self.kind.place(&call.remote).to_object(&object.id, object.identity.as_deref(), Hold::Created);
                let outcome = self.reclaimer.reclaim(&call, &self.debt(owed, entry, &record), &run.secrets).await?;
                self.tell(entry, &object.id, &outcome);
                Ok(())
            }
            several => Err(self.locator.ambiguous(several.iter().map(|object| object.id.as_str()))),
        }
    }

    fn tell(&self, entry: &Entry, id: &str, outcome: &Reclaimed) {
        let noun = self.kind.traits.noun;
        match outcome {
            Reclaimed::Deleted => self.announcer.announce(entry, "Deleted", &format!("Deleted the {noun} {id}.")),
            Reclaimed::Kept => self.announcer.announce(entry, "Orphaned", &format!("Left the {noun} {id} in place.")),
            Reclaimed::Wanted(by) | Reclaimed::Taken(by) => {
                self.announcer.announce(entry, "HandedOver", &format!("Left the {noun} {id} to the resource {by}."))
            }
            Reclaimed::NotOurs => self.announcer.warn(
                entry,
                "Orphaned",
                &format!("Left the {noun} {id} in place, since it is no longer this resource's."),
            ),
            Reclaimed::Absent => tracing::info!(id, "the {noun} is already gone"),
            Reclaimed::Braked | Reclaimed::Condemned(_) | Reclaimed::Contested => {}
        }
    }

    /// Hands what could not be done to the ledger, so that the resource can go.
    async fn leave_behind(
        &self,
        entry: &Entry,
        owed: Owed,
        unpaid: &[Binding],
        failure: &Failure,
    ) -> Result<(), Failure> {
        // Without this entry the sweep would delete the object, so the resource waits for it.
        let protect = owed == Owed::Keep && self.kind.traits.marked;
        self.ledger.set_keep(&entry.owner, protect.then(|| self.kind.describe(&entry.key)).as_deref()).await?;
        // A ledger that cannot be written must not hold a namespace for good; the sweep remains.
        let overdue = entry.outline().deleting_for() > self.context.settings.delete_timeout + LEDGER_PATIENCE;
        for record in unpaid.iter().filter(|_| owed == Owed::Delete || self.kind.traits.marked) {
            match self.ledger.owe(&self.debt(owed, entry, record)).await {
                Err(unrecorded) if overdue || unrecorded.reason == reason::LEDGER_FULL => {
                    tracing::error!(error = %unrecorded, id = record.id, "cannot note what is left behind")
                }
                recorded => recorded?,
            }
            if owed == Owed::Delete && !record.id.is_empty() {
                metrics::count(&metrics::engine().left_behind, self.kind.id.name());
                let (noun, id, endpoint) = (self.kind.traits.noun, &record.id, &record.endpoint);
                let message = format!(
                    "Released {} without deleting the {noun} {id} on {endpoint}; the delete is retried from the ledger. Cause: {failure}",
                    self.kind.describe(&entry.key)
                );
                self.announcer.warn(entry, LEFT_BEHIND, &message);
                // A namespace that is being deleted takes no new events.
                self.ledger.warn(LEFT_BEHIND, &message);
            }
        }
        Ok(())
    }
}
