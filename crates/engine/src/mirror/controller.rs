//! Watches a kind, schedules its reconciles and writes their status.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use serde_json::{Value, json};
use tracing::Instrument;

use super::cache::{Entry, Stored, version};
use super::run::{Ending, Run, last_tick};
use super::verify::REWRITTEN;
use super::{Mirrors, Steward};
use crate::adapter::Word;
use crate::compare::scrub;
use crate::controls::Mode;
use crate::failure::Class;
use crate::kubernetes::{ControlLoop, Next, Observer, Reconciler, Turn};
use crate::ledger::Owed;
use crate::status::{self, Outcome, Status};
use crate::{Failure, Key, Resource, metrics, reason};

/// The wait after Kubernetes refused or missed a write.
const KUBERNETES_RETRY: Duration = Duration::from_secs(2);

/// Takes a mirror out of the running ones when its controller stops.
struct Running(Steward, Mirrors);

impl Drop for Running {
    fn drop(&mut self) {
        let Self(steward, mirrors) = self;
        let mut all = mirrors.0.lock();
        if all.get(&steward.kind.id).is_some_and(|known| Arc::ptr_eq(known, &steward.mirror)) {
            all.remove(&steward.kind.id);
        }
    }
}

/// Serves one kind until dropped.
pub(crate) async fn serve(steward: Steward, mirrors: Mirrors) {
    let _running = Running(steward.clone(), mirrors.clone());
    let control = ControlLoop::new(&steward.context.cluster, &steward.kind.id, steward.traits.workers);
    control.ignoring(steward.traits.create_attempt_annotation).run(Arc::new(Served { steward, mirrors })).await;
}

struct Served {
    steward: Steward,
    mirrors: Mirrors,
}

impl Observer for Served {
    fn applied(&self, resource: Resource, _: bool) {
        self.steward.remember(resource);
    }

    fn deleted(&self, key: &Key) {
        let steward = &self.steward;
        if let Some(entry) = steward.cache.remove(key) {
            entry.record().inspect(|record| steward.context.signals.fire(&steward.release_topic(&record.id)));
        }
    }

    fn synced(&self) {
        self.mirrors.0.lock().insert(self.steward.kind.id.clone(), self.steward.mirror.clone());
    }
}

/// Runs `work` for at most `limit`, as one piece of work for the memory budget.
pub(crate) async fn within<T>(limit: Duration, work: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    crate::memory::within(limit, work).await.unwrap_or_else(|| {
        let message = "the backend did not finish in time; if it is just slow, raise spec.timeout";
        Err(Failure::recoverable(reason::BACKEND_UNREACHABLE, message).in_doubt())
    })
}

#[async_trait]
impl Reconciler for Served {
    fn lane(&self, key: &Key) -> String {
        // A deletion goes to where the object is, which may not be where the spec points.
        let lane = |entry: Arc<Entry>| {
            entry
                .held()
                .filter(|_| entry.is_deleting())
                .map_or(&entry.connection, |record| &record.connection)
                .to_string()
        };
        self.steward.cache.get(key).map(lane).unwrap_or_default()
    }

    async fn reconcile(&self, turn: Turn<'_>) -> Next {
        let Some(entry) = self.steward.cache.get(turn.key) else { return Next::OnChange };
        let span = tracing::info_span!(
            "reconcile",
            kind = self.steward.kind.id.name(),
            namespace = entry.key.namespace,
            name = entry.key.name
        );
        self.steward.run(&turn, &entry).instrument(span).await
    }
}

impl Steward {
    async fn run(&self, turn: &Turn<'_>, entry: &Entry) -> Next {
        let (started, mut run) = (Instant::now(), Run::new(turn, entry));
        let result = if !entry.is_deleting() {
            self.guarded_sync(&mut run).await
        } else if entry.has_finalizer(self.traits.finalizer) {
            self.finalize(&mut run).await.map(|()| Ending::Nothing)
        } else {
            return Next::OnChange;
        };
        let result = result.map_err(|failure| failure.scrubbed(&run.secrets));
        let saved = self.save(&mut run, &result).await;
        if run.indebted {
            self.ledger.due.signal();
        }
        self.account(entry, &result, started.elapsed());
        if let Err(failure) = saved {
            tracing::warn!(error = %failure, "cannot store the outcome");
            return Next::after(failure.retry_after.unwrap_or(KUBERNETES_RETRY));
        }
        let tick = |period| Next::At(last_tick(period) + period);
        let controls = &entry.controls;
        match result {
            Ok(Ending::Suspended) => Next::OnChange,
            Ok(Ending::Nothing) if entry.is_deleting() => Next::OnChange,
            Ok(Ending::InSync(_, report)) => report
                .recheck
                .filter(|sooner| *sooner < controls.interval)
                .map_or_else(|| tick(controls.interval), Next::after),
            Ok(Ending::Untouched | Ending::Nothing) => tick(controls.interval),
            Err(Failure { retry_after: Some(wait), .. }) => Next::after(wait),
            Err(failure) if failure.reason == reason::KUBERNETES_ERROR => Next::after(KUBERNETES_RETRY),
            // Each try is a write, so they thin out, as far as the drift check's pace.
            Err(failure) if failure.reason == reason::NOT_APPLIED => {
                Next::after(entry.failing_for().min(controls.interval).max(controls.retry_interval))
            }
            Err(failure) if failure.class == Class::Terminal => Next::OnChange,
            Err(failure) if failure.class == Class::Unauthorized => tick(controls.retry_interval),
            Err(_) => Next::after(controls.retry_interval),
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
            self.ledger.set_keep(&entry.owner, Some(&self.describe(entry))).await?;
        }
        if entry.controls.orphan {
            self.adopt_debts(run, Owed::Keep).await?;
        }
        let ending = within(entry.controls.timeout, self.sync(run)).await;
        let confirmed = matches!(ending, Ok(Ending::InSync(..) | Ending::Untouched));
        if !entry.controls.keeps() || (confirmed && !at_risk(run)) {
            self.ledger.set_keep(&entry.owner, None).await?;
        }
        ending
    }

    /// Writes the status if it changed, then clears a create attempt that is over.
    async fn save(&self, run: &mut Run<'_>, result: &Result<Ending, Failure>) -> Result<(), Failure> {
        let (entry, cluster, kind) = (run.entry, &self.context.cluster, &self.kind.id);
        let unsaved = entry.state.stored == Stored::No || run.record.as_ref() != entry.record();
        let silent = match result {
            Ok(ending) => matches!(ending, Ending::Untouched | Ending::Nothing),
            Err(failure) => is_passing(failure),
        };
        if self.context.settings.dry_run || (silent && (!unsaved || entry.is_deleting())) {
            return Ok(());
        }
        let resource = entry.outline();
        let mut status = self.status(run, &resource.status, result);
        if status != resource.status || entry.state.stored == Stored::No {
            status["reconciledAt"] = status::now().into();
            self.remember_status(entry, &status, Stored::No);
            run.lock = None;
            let Some(stored) = self.store(run, &resource, &status).await? else { return Ok(()) };
            self.remember_status(entry, &status, Stored::At(version(&stored.metadata)));
            let newly = |failure: &&Failure| {
                status::condition(&resource.status, "Ready").is_none_or(|ready| ready["message"] != failure.message)
            };
            if let Some(failure) = result.as_ref().err().filter(|failure| failure.class != Class::Pending).filter(newly)
            {
                let word = if entry.is_deleting() { "DeleteFailed" } else { failure.reason };
                self.context.events.warning(kind, &resource, self.adapter.word(Word::Event(word)), &failure.message);
            }
        }
        if let Some(resource) = run.attempt_over.take() {
            cluster
                .patch_metadata(
                    kind,
                    &resource,
                    json!({ "annotations": { self.traits.create_attempt_annotation: null } }),
                )
                .await?;
        }
        Ok(())
    }

    /// Writes the status, the cheaper way if this run has what that needs.
    async fn store(&self, run: &mut Run<'_>, resource: &Resource, status: &Value) -> Result<Option<Resource>, Failure> {
        let (cluster, kind) = (&self.context.cluster, &self.kind.id);
        // A read by name may have found a successor, which must not be given this status.
        if let Some(metadata) = run.metadata.take().filter(|metadata| metadata.uid == resource.metadata.uid)
            && let Some(stored) = cluster.try_put_status(kind, metadata, status).await
        {
            return Ok(Some(stored));
        }
        cluster.put_status(kind, resource, status).await
    }

    fn status(&self, run: &Run<'_>, stored: &Value, result: &Result<Ending, Failure>) -> Value {
        let (entry, noun) = (run.entry, self.traits.noun);
        let word = |reason| {
            self.adapter.word(if entry.is_deleting() { Word::DeleteCondition(reason) } else { Word::Condition(reason) })
        };
        let mut status = Status::new(stored, entry.metadata.generation);
        // What was read from the replaced operator's status stays in its form until it is confirmed.
        if run.record.as_ref().is_none_or(|record| !record.endpoint.is_empty()) {
            status.set("remote", json!(run.record));
            self.adapter
                .id_fields(run.record.as_ref().map(|record| record.id.as_str()))
                .into_iter()
                .for_each(|(field, value)| status.set(&field, value));
        }
        if let Some(token) = entry.controls.force_sync.as_deref().filter(|_| !result.as_ref().is_err_and(is_passing)) {
            status.set("lastForceSync", token);
        }
        match &run.read_back {
            Some(read_back) if let Some(mut rewritten) = read_back.condition() => {
                rewritten.message = scrub(&rewritten.message, &run.secrets);
                status.set_condition(&rewritten);
            }
            Some(_) => status.remove_condition(REWRITTEN),
            None => {}
        }
        match result {
            Ok(Ending::InSync(reason, report)) => {
                // "Created" stands until the next change, or a check at rest would be a write.
                let earlier = [reason::CREATED, reason::UPDATED]
                    .map(word)
                    .into_iter()
                    .find(|earlier| *reason == reason::SYNCED && entry.is_ready() && entry.state.ready.1 == *earlier);
                let message = if entry.controls.mode == Mode::ReadOnly {
                    format!("The {noun} is only read, never changed.")
                } else {
                    format!("The {noun} matches the spec.")
                };
                status.set_outcome(
                    Outcome::InSync,
                    report.reason.or(earlier).unwrap_or_else(|| word(reason)),
                    &message,
                );
                report.fields.iter().for_each(|(field, value)| status.set(field, value.clone()));
                report.conditions.iter().for_each(|condition| status.set_condition(condition));
                report.cleared.iter().for_each(|kind| status.remove_condition(kind));
            }
            Ok(Ending::Suspended) => status.set_outcome(
                Outcome::Suspended,
                word(reason::SUSPENDED),
                &format!("The {noun} is not kept in sync while this resource is suspended."),
            ),
            // Only the record is news; the conditions still describe the generation that they did.
            Ok(Ending::Untouched | Ending::Nothing) => {
                status.set("observedGeneration", stored["observedGeneration"].clone())
            }
            Err(failure) => status.set_outcome(Outcome::of(failure), word(failure.reason), &failure.message),
        }
        status.into_value()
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
            self.adapter.finished(if entry.is_deleting() {
                Word::DeleteCondition(reason)
            } else {
                Word::Condition(reason)
            });
        }
    }

    /// Logs something that was done, and publishes it as an event.
    pub(super) fn announce(&self, entry: &Entry, word: &'static str, message: &str) {
        tracing::info!(reason = word, "{message}");
        self.adapter.finished(Word::Event(word));
        self.context.events.normal(&self.kind.id, &entry.outline(), self.adapter.word(Word::Event(word)), message);
    }

    /// As [`Steward::announce`], for something that a person should look at.
    pub(super) fn warn(&self, entry: &Entry, word: &'static str, message: &str) {
        tracing::warn!(reason = word, "{message}");
        self.adapter.finished(Word::Event(word));
        self.context.events.warning(&self.kind.id, &entry.outline(), self.adapter.word(Word::Event(word)), message);
    }
}

/// Whether a failure says nothing about the resource: a lost race, or lost leadership.
fn is_passing(failure: &Failure) -> bool {
    failure.reason == reason::WRITES_DISABLED
        || (failure.reason == reason::KUBERNETES_ERROR && failure.class == Class::Pending)
}
