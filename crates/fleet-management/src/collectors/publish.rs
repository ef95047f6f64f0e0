//! Writes what a pass found to Kubernetes, and only what has changed.

use std::sync::Arc;
use std::time::Duration;

use bowline_engine::status::{Outcome, Status};
use bowline_engine::{Context, Failure, metrics, reason};
use jiff::Timestamp;
use serde_json::json;

use super::collector::{Entry, FINALIZER, Stored};
use super::conditions::set_failure;
use super::merge::{Operation, Owned};
use super::plan::{Step, Verdict};
use super::stack::Live;
use super::writer::Work;
use super::{COLLECTOR, Hub};

/// Writes to Collector resources, keeping the world and the caller's copy up to date.
#[derive(Clone, Copy)]
pub(super) struct Publisher<'a> {
    pub hub: &'a Hub,
    pub context: &'a Context,
}

impl Publisher<'_> {
    /// Makes `record` durable, so that a crash after the remote write forgets nothing. Returns
    /// whether the resource is still there to hold it.
    pub async fn record(self, entry: &mut Entry, record: &Arc<[Owned]>) -> Result<bool, Failure> {
        let stored = Stored { record: record.clone(), ..(*entry.stored).clone() };
        self.store(entry, stored).await
    }

    /// Reports a verdict. `seen` is the collector, or `None` if the stack could not be read.
    async fn report(
        self,
        entry: &mut Entry,
        record: &Arc<[Owned]>,
        seen: Option<Option<&Live>>,
        verdict: &Verdict,
    ) -> Result<(), Failure> {
        let (reason, message) = match verdict {
            Verdict::InSync => (reason::SYNCED, "the collector has all that is set for it"),
            Verdict::Suspended => (reason::SUSPENDED, "spec.suspend is set"),
            Verdict::Failed(failure) => (failure.reason, failure.message.as_str()),
            Verdict::Needs(_) => return Ok(()),
        };
        let (collector, old) = (entry.collector.clone(), entry.stored.clone());
        let mut new = Stored {
            record: record.clone(),
            generation: collector.generation,
            force_sync: collector.force_sync.clone().or(old.force_sync.clone()),
            ..(*old).clone()
        };
        if let Some(live) = seen {
            new.facts = live.map(|live| live.facts.clone());
        }
        let changed = &*old.verdict.0 != reason || !bowline_engine::status::same_cause(&old.verdict.1, message);
        if changed || new.generation != old.generation {
            let conditions: serde_json::Value = serde_json::from_str(&old.conditions).unwrap_or_default();
            let mut status = Status::new(&json!({ "conditions": conditions }), Some(new.generation));
            match verdict {
                Verdict::Failed(failure) => set_failure(&mut status, failure),
                Verdict::Suspended => status.set_outcome(Outcome::Suspended, reason, message),
                _ => status.set_outcome(Outcome::InSync, reason, message),
            }
            new.conditions = status.into_value()["conditions"].to_string().into();
        }
        if new != *old
            && let Some(live) = seen
        {
            new.updated_at = live.and_then(|live| live.updated_at);
        }
        if self.store(entry, new).await? && changed {
            self.hub.shared.metrics.synced(COLLECTOR.name(), reason);
            let warning = matches!(verdict, Verdict::Failed(_));
            self.event(entry, warning, reason, message);
        }
        Ok(())
    }

    /// Publishes an event, unless it is about a child that nobody has edited: those come in
    /// thousands, and the policy or discovery behind them reports for all.
    fn event(self, entry: &Entry, warning: bool, reason: &str, message: &str) {
        let (collector, events) = (&entry.collector, &self.context.events);
        if collector.is_bare_child() {
            return;
        }
        if warning {
            tracing::warn!(collector = &*collector.path, reason, "{message}");
            events.warning(&COLLECTOR, &collector.stub(), reason, message);
        } else {
            events.normal(&COLLECTOR, &collector.stub(), reason, message);
        }
    }

    /// Lets a deleted resource go.
    pub async fn release(self, entry: &mut Entry) -> Result<(), Failure> {
        self.set_finalizer(entry, false).await?;
        self.hub.shared.metrics.synced(COLLECTOR.name(), "Deleted");
        Ok(())
    }

    /// Lets a deleted resource go although its attributes could not be removed.
    async fn abandon(self, entry: &mut Entry, cause: &Failure) -> Result<(), Failure> {
        self.release(entry).await?;
        let keys: Vec<_> = entry.stored.record.iter().map(|owned| &owned.key).collect();
        let (collector, id) = (&entry.collector, &entry.collector.id);
        let message = format!("gave up removing {keys:?} from the collector {id}: {cause}");
        tracing::warn!(collector = &*collector.path, "{message}");
        self.context.events.warning(&COLLECTOR, &collector.stub(), "LeftBehind", &message);
        metrics::count(&metrics::engine().left_behind, COLLECTOR.name());
        Ok(())
    }

    /// How much longer a deleted Collector is held.
    pub fn patience(self, entry: &Entry) -> Option<Duration> {
        let waited = Timestamp::now().duration_since(entry.collector.deleted_at?);
        Some(self.context.settings.delete_timeout.saturating_sub(waited.try_into().unwrap_or_default()))
    }

    /// Reports a verdict, or for a deleted resource acts on it.
    pub async fn conclude(self, entry: &mut Entry, step: &Step, seen: Option<Option<&Live>>) -> Result<(), Failure> {
        match (&step.verdict, self.patience(entry)) {
            (verdict, None) => self.report(entry, &step.record, seen, verdict).await,
            (Verdict::Needs(_), _) => Ok(()),
            (Verdict::Failed(cause), Some(Duration::ZERO)) => self.abandon(entry, cause).await,
            (Verdict::Failed(cause), _) => {
                let failure = Failure::recoverable("DeleteFailed", &cause.message);
                self.report(entry, &step.record, seen, &Verdict::Failed(Arc::new(failure))).await
            }
            _ => {
                self.event(entry, false, "Deleted", "the attributes that were set are removed");
                self.release(entry).await
            }
        }
    }

    /// Says what is about to be changed, keeping a copy of any value that someone else had set.
    pub fn announce(self, entry: &Entry, work: &Work, live: Option<&Arc<Live>>) {
        let Some(live) = live else { return };
        let mut undone = false;
        for operation in &work.operations {
            let (key, value) = operation.entry();
            let recorded = entry.stored.record.iter().find(|owned| owned.key == *key);
            if matches!(operation, Operation::Replace(..)) && recorded.is_none_or(|r| r.ours(&live.remote).is_none()) {
                let (id, key, was, value) = (&*entry.collector.id, &**key, live.remote.get(key), &**value);
                tracing::info!(id, key, was, value, "replacing a value that was set elsewhere");
                undone |= recorded.is_some();
            }
        }
        if undone {
            metrics::count(&metrics::engine().drift_undone, COLLECTOR.name());
        }
        if !work.operations.is_empty() {
            let keys: Vec<_> = work.operations.iter().map(|op| op.entry().0).collect();
            self.event(entry, false, "AttributesUpdated", &format!("changing {keys:?}"));
        }
        if work.has_settings() {
            // With no edit, it is drift, or a value that fleet-management-operator never sent.
            let (name, enabled) = (&live.facts.name, live.facts.enabled.unwrap_or(true));
            let message = format!("applying spec.name and spec.enabled; they were {name:?} and {enabled}");
            self.event(entry, !entry.is_edited(), "SettingsApplied", &message);
        }
    }

    async fn store(self, entry: &mut Entry, mut stored: Stored) -> Result<bool, Failure> {
        if !entry.stored.finalizer && !self.set_finalizer(entry, true).await? {
            return Ok(false);
        }
        stored.finalizer = true;
        if stored == *entry.stored {
            return Ok(true);
        }
        let (stub, status) = (entry.collector.stub(), stored.to_status());
        let Some(reply) = self.context.cluster.put_status(&COLLECTOR, &stub, &status).await? else {
            return Ok(false);
        };
        entry.stored = Arc::new(Stored::read(&status, true, &mut self.hub.world.pools()));
        self.hub.world.wrote(entry, &reply);
        Ok(true)
    }

    /// Returns whether the resource now is as asked.
    async fn set_finalizer(self, entry: &mut Entry, present: bool) -> Result<bool, Failure> {
        // Others' finalizers are not kept in memory, and must be written back.
        let (cluster, stub) = (&self.context.cluster, entry.collector.stub());
        let mut resource = cluster.get(&COLLECTOR, &stub.key()).await?;
        resource.take_if(|found| found.metadata.uid != stub.metadata.uid);
        if let Some(found) = resource.take_if(|found| found.has_finalizer(FINALIZER) != present) {
            if present && found.is_deleting() {
                return Ok(false);
            }
            resource = cluster.set_finalizer(&COLLECTOR, &found, FINALIZER, present).await?;
        }
        let Some(reply) = resource else {
            return Ok(false);
        };
        Arc::make_mut(&mut entry.stored).finalizer = present;
        self.hub.world.wrote(entry, &reply);
        Ok(true)
    }
}
