//! Tells the log and the resource's events what was done.

use std::sync::Arc;

use super::cache::Entry;
use super::kind::ObjectKind;
use crate::kind::adapter::Word;
use crate::kind::context::Context;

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

    /// Reports that someone had condemned the object of `entry`.
    pub(super) fn report_condemned(&self, entry: &Entry, id: &str) {
        let message = format!(
            "The {} {id} was marked for deletion, and the mark was put back. Another cluster has this one's ids; if it was started from a snapshot, stop Bowline there or give it --dry-run.",
            self.kind.traits.noun
        );
        self.warn(entry, "MarkRestored", &message);
    }
}
