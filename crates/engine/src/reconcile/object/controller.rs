//! Watches a kind, and runs each reconcile: a sync, or a release of the finalizer.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use tracing::Instrument;

use super::cache::Cache;
use super::cache::Entry;
use super::finalize::Finalizer;
use super::kind::ObjectKind;
use super::run::{Ending, Run, is_passing};
use super::schedule::{self, KUBERNETES_RETRY};
use super::staleness::Staleness;
use super::status::StatusWriter;
use super::sync::Syncer;
use super::unanswered::Unanswered;
use crate::failure::Class;
use crate::kind::adapter::Word;
use crate::kind::context::Context;
use crate::ownership::ledger::Ledger;
use crate::ownership::ledger::Owed;
use crate::runtime::kubernetes::{ControlLoop, Next, Observer, Reconciler, Turn};
use crate::runtime::metrics;
use crate::{Failure, Key, Resource, reason};

/// The controller of one kind.
pub(crate) struct ObjectController {
    pub(super) context: Arc<Context>,
    pub(super) kind: Arc<ObjectKind>,
    pub(super) ledger: Arc<Ledger>,
    pub(super) cache: Arc<Cache>,
    pub(super) finalizer: Arc<Finalizer>,
    pub(super) syncer: Arc<Syncer>,
    pub(super) staleness: Arc<Staleness>,
    pub(super) status_writer: Arc<StatusWriter>,
    pub(super) unanswered: Unanswered,
    pub(super) synced: AtomicBool,
}

impl Observer for ObjectController {
    fn applied(&self, resource: Resource, _: bool) {
        self.cache.remember(resource);
    }

    fn deleted(&self, key: &Key) {
        self.staleness.forget(key);
        self.unanswered.forget(key);
        if let Some(entry) = self.cache.remove(key) {
            entry.record().inspect(|record| self.context.signals.fire(&self.kind.release_topic(&record.id)));
        }
    }

    fn synced(&self) {
        self.synced.store(true, Ordering::Release);
    }
}

#[async_trait]
impl Reconciler for ObjectController {
    fn lane(&self, key: &Key) -> String {
        // A deletion goes to where the object is, which may not be where the spec points.
        let lane = |entry: Arc<Entry>| {
            entry
                .held()
                .filter(|_| entry.is_deleting())
                .map_or(&entry.connection, |record| &record.connection)
                .to_string()
        };
        self.cache.get(key).map(lane).unwrap_or_default()
    }

    async fn reconcile(&self, turn: Turn<'_>) -> Next {
        let Some(entry) = self.cache.get(turn.key) else { return Next::OnChange };
        let span = tracing::info_span!(
            "reconcile",
            kind = self.kind.id.name(),
            namespace = entry.key.namespace,
            name = entry.key.name
        );
        self.run(&turn, &entry).instrument(span).await
    }
}

impl ObjectController {
    /// Serves the kind until dropped.
    pub async fn serve(self: Arc<Self>) {
        let control = ControlLoop::new(&self.context.cluster, &self.kind.id, self.kind.traits.workers);
        control.ignoring(self.kind.traits.create_attempt_annotation).run(self).await;
    }

    /// Whether every resource has been seen.
    pub fn is_synced(&self) -> bool {
        self.synced.load(Ordering::Acquire)
    }

    async fn run(&self, turn: &Turn<'_>, entry: &Entry) -> Next {
        let (started, mut run) = (Instant::now(), Run::new(turn, entry));
        let result = if !entry.is_deleting() {
            run.staleness = self.staleness.assess(entry, turn.listener).await;
            run.must_read = self.unanswered.contains(&entry.key);
            self.guarded_sync(&mut run).await
        } else if entry.has_finalizer {
            self.finalizer.finalize(&mut run).await.map(|()| Ending::Nothing)
        } else {
            return Next::OnChange;
        };
        let result = result.map_err(|failure| failure.scrubbed(&run.secrets));
        if run.is_updating && result.as_ref().is_err_and(|failure| failure.in_doubt) {
            self.unanswered.note(&entry.key);
        }
        let saved = self.status_writer.save(&mut run, &result).await;
        if run.indebted {
            self.ledger.due.signal();
        }
        self.account(entry, &result, started.elapsed());
        if let Err(failure) = saved {
            tracing::warn!(error = %failure, "cannot store the outcome");
            return Next::after(failure.retry_after.unwrap_or(KUBERNETES_RETRY));
        }
        if entry.is_deleting() && matches!(result, Ok(Ending::Nothing)) {
            return Next::OnChange;
        }
        let next = schedule::wait(&result, &entry.controls, || entry.failing_for()).into();
        let stale = run.staleness.and_then(|staleness| staleness.recheck).map(|wait| Instant::now() + wait);
        let is_confirmed = run.must_read && matches!(result, Ok(Ending::InSync(..)));
        let second_look = is_confirmed.then(|| self.unanswered.confirm(&entry.key, started)).flatten();
        match (next, stale.into_iter().chain(second_look).min()) {
            (Next::At(usual), Some(recheck)) => Next::At(usual.min(recheck)),
            (next, recheck) => recheck.map_or(next, Next::At),
        }
    }

    /// Syncs, with the ledger protecting an object that is to be kept until its mark does.
    async fn guarded_sync(&self, run: &mut Run<'_>) -> Result<Ending, Failure> {
        let entry = run.entry;
        let at_risk = |run: &Run<'_>| {
            entry.controls.keeps()
                && run.record.as_ref().is_some_and(|record| record.is_held() && record.is_sweepable())
        };
        if at_risk(run) {
            self.ledger.set_keep(&entry.owner, Some(&self.kind.describe(&entry.key))).await?;
        }
        if entry.controls.orphan {
            self.finalizer.adopt_debts(run, Owed::Keep).await?;
        }
        let ending = self.syncer.sync(run).await;
        let confirmed = matches!(ending, Ok(Ending::InSync(..) | Ending::Untouched));
        if !entry.controls.keeps() || (confirmed && !at_risk(run)) {
            self.ledger.set_keep(&entry.owner, None).await?;
        }
        ending
    }

    fn account(&self, entry: &Entry, result: &Result<Ending, Failure>, took: Duration) {
        let kind = self.kind.id.name();
        let reason = match result {
            Ok(Ending::InSync(reason, _)) => *reason,
            Ok(Ending::Untouched) => reason::SYNCED,
            Ok(Ending::Suspended) => reason::SUSPENDED,
            Ok(Ending::Nothing) => "Skipped",
            Err(failure) => failure.reason,
        };
        metrics::reconciled(kind, reason, took);
        match result {
            Err(failure) if failure.class == Class::Pending || is_passing(failure) => {
                tracing::debug!(reason, "{failure}")
            }
            Err(failure) => tracing::warn!(reason, "{failure}"),
            Ok(_) => tracing::debug!(reason, "reconciled"),
        }
        if matches!(result, Ok(Ending::InSync(..) | Ending::Untouched)) {
            metrics::engine()
                .last_sync
                .get_or_create(&metrics::labels(&[("kind", kind)]))
                .set(jiff::Timestamp::now().as_second());
        }
        if !matches!(result, Ok(Ending::Nothing)) {
            self.kind.adapter.finished(if entry.is_deleting() {
                Word::DeleteCondition(reason)
            } else {
                Word::Condition(reason)
            });
        }
    }
}
