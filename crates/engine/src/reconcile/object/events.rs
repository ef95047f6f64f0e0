//! Tells the log and the resource's events what was done.

use std::sync::Arc;
use std::time::Duration;

use super::cache::Entry;
use super::kind::ObjectKind;
use super::run::Run;
use super::verify::named;
use crate::content::compare::scrub;
use crate::kind::adapter::{Call, Desired, Observed, Word};
use crate::kind::context::Context;

/// How long a revert waits to learn who made the edit.
const EDITOR_PATIENCE: Duration = Duration::from_secs(3);

/// An edit that is about to be undone.
#[derive(Default)]
pub(super) struct Drift {
    paths: Vec<String>,
    by: Option<String>,
}

/// Reports on the resources of one kind.
pub(crate) struct Announcer {
    pub(super) context: Arc<Context>,
    pub(super) kind: Arc<ObjectKind>,
}

impl Announcer {
    /// Logs something that was done, and publishes it as an event.
    pub(super) fn announce(&self, entry: &Entry, word: &'static str, message: &str) {
        tracing::info!(reason = word, "{message}");
        self.kind.adapter.finished(Word::Event(word));
        self.context.events.normal(&self.kind.id, &entry.outline(), self.kind.adapter.word(Word::Event(word)), message);
    }

    /// As [`Self::announce`], for something that a person should look at.
    pub(super) fn warn(&self, entry: &Entry, word: &'static str, message: &str) {
        tracing::warn!(reason = word, "{message}");
        self.kind.adapter.finished(Word::Event(word));
        self.context.events.warning(
            &self.kind.id,
            &entry.outline(),
            self.kind.adapter.word(Word::Event(word)),
            message,
        );
    }

    /// Describes the edit to `object`, while the backend still names its author.
    pub(super) async fn drift(&self, call: &Call, desired: &Desired, object: &Observed) -> Drift {
        let adapter = &self.kind.adapter;
        let paths = adapter.differences(desired, object).into_iter().map(|difference| difference.path).collect();
        let edit = tokio::time::timeout(EDITOR_PATIENCE, adapter.upkeep().last_edit(call, &object.id)).await;
        Drift { paths, by: edit.unwrap_or_default().by }
    }

    /// Reports that an edit was undone.
    pub(super) fn report_drift(&self, run: &Run<'_>, id: &str, Drift { mut paths, by }: Drift) {
        // What differs still is the server's way of storing it, and was nobody's edit.
        paths.retain(|path| !run.read_back.as_ref().is_some_and(|read_back| read_back.is_rewritten(path)));
        let by = by.map(|name| format!(" by {name:?}")).unwrap_or_default();
        let fields = if paths.is_empty() { String::new() } else { format!(" Changed: {}.", named(&paths)) };
        let message = format!(
            "The {} {id} was changed in the backend{by} and was put back.{fields} `bowline import log` recovers the edit.",
            self.kind.traits.noun
        );
        self.warn(run.entry, "DriftUndone", &scrub(&message, &run.secrets));
    }

    /// Reports that someone had condemned the object of `entry`.
    pub(super) fn report_condemned(&self, entry: &Entry, id: &str) {
        let message = format!(
            "The {} {id} was marked for deletion, and the mark was put back. Another cluster has this one's ids; if it was started from a snapshot, stop Bowline there or give it --dry-run.",
            self.kind.traits.noun
        );
        self.warn(entry, "MarkRestored", &message);
    }
}
