//! Writes what came of a reconcile into the resource's status.

use std::sync::Arc;

use serde_json::{Value, json};

use super::cache::Cache;
use super::cache::{Stored, version};
use super::kind::ObjectKind;
use super::run::{Ending, Run, is_passing};
use super::staleness;
use super::verify::REWRITTEN;
use crate::content::compare::scrub;
use crate::failure::Class;
use crate::kind::adapter::Word;
use crate::kind::context::Context;
use crate::kind::controls::Mode;
use crate::resource::status::{self, Outcome, Status};
use crate::{Failure, reason};

/// Writes statuses.
pub(crate) struct StatusWriter {
    pub(super) context: Arc<Context>,
    pub(super) kind: Arc<ObjectKind>,
    pub(super) cache: Arc<Cache>,
}

impl StatusWriter {
    /// Writes the status if it changed, then clears a create attempt that is over.
    pub(super) async fn save(&self, run: &mut Run<'_>, result: &Result<Ending, Failure>) -> Result<(), Failure> {
        let (entry, cluster, kind) = (run.entry, &self.context.cluster, &self.kind.id);
        let unsaved = entry.state.stored == Stored::No || run.record.as_ref() != entry.record();
        let silent = match result {
            Ok(Ending::Untouched) => run.staleness.is_none(),
            Ok(ending) => matches!(ending, Ending::Nothing),
            Err(failure) => is_passing(failure),
        };
        if self.context.settings.dry_run || (silent && (!unsaved || entry.is_deleting())) {
            return Ok(());
        }
        let resource = entry.outline();
        let mut status = self.status(run, &resource.status, result);
        if status != resource.status || entry.state.stored == Stored::No {
            status["reconciledAt"] = status::now().into();
            self.cache.remember_status(entry, &status, Stored::No);
            run.lock = None;
            let Some(stored) = cluster.put_status(kind, &resource, &status).await? else { return Ok(()) };
            self.cache.remember_status(entry, &status, Stored::At(version(&stored.metadata)));
            if let Some((word, message)) = staleness::news(&resource.status, &status) {
                tracing::warn!(reason = word, "{message}");
                self.context.events.warning(kind, &resource, word, message);
            }
            let newly = |failure: &&Failure| {
                status::condition(&resource.status, "Ready").is_none_or(|ready| ready["message"] != failure.message)
            };
            if let Some(failure) = result.as_ref().err().filter(|failure| failure.class != Class::Pending).filter(newly)
            {
                let word = if entry.is_deleting() { "DeleteFailed" } else { failure.reason };
                self.context.events.warning(
                    kind,
                    &resource,
                    self.kind.adapter.word(Word::Event(word)),
                    &failure.message,
                );
            }
        }
        if let Some(resource) = run.attempt_over.take() {
            cluster
                .patch_metadata(
                    kind,
                    &resource,
                    json!({ "annotations": { self.kind.traits.create_attempt_annotation: null } }),
                )
                .await?;
        }
        Ok(())
    }

    fn status(&self, run: &Run<'_>, stored: &Value, result: &Result<Ending, Failure>) -> Value {
        let (entry, noun) = (run.entry, self.kind.traits.noun);
        let word = |reason| {
            self.kind.adapter.word(if entry.is_deleting() {
                Word::DeleteCondition(reason)
            } else {
                Word::Condition(reason)
            })
        };
        let mut status = Status::new(stored, entry.generation);
        // What was read from the replaced operator's status stays in its form until it is confirmed.
        if run.record.as_ref().is_none_or(|record| !record.endpoint.is_empty()) {
            status.set("remote", json!(run.record));
            self.kind
                .adapter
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
        if let Some(staleness) = &run.staleness {
            staleness.apply(&mut status, matches!(result, Ok(Ending::InSync(..) | Ending::Untouched)));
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
                } else if report.reason.unwrap_or(reason) == reason::EXPIRED {
                    format!("The {noun} is over, and is not renewed.")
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
}
