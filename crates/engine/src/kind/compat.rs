//! What a kind does only so that the users of a replaced operator see what they are used to.

use serde_json::{Map, Value};

/// Where one of the engine's words appears, for kinds whose replaced operator had its own.
#[derive(Clone, Copy, Debug)]
pub enum Word {
    /// The reason of `Ready` and `Synced`.
    Condition(&'static str),
    /// The reason of `Ready` and `Synced` after a failed delete.
    DeleteCondition(&'static str),
    /// An event's reason: a condition's reason, or `Adopted`, `DriftUndone`, `Recreated`,
    /// `Moved`, `Deleted`, `Orphaned`, `HandedOver`, `DeleteFailed`, `LeftBehind` or `DryRun`.
    Event(&'static str),
}

impl Word {
    /// The engine's own word.
    pub fn text(self) -> &'static str {
        match self {
            Self::Condition(text) | Self::DeleteCondition(text) | Self::Event(text) => text,
        }
    }
}

/// The status fields, reasons and metrics of a replaced operator. A new kind needs none of it.
pub trait Compat: Send + Sync {
    /// The kind's own status fields that repeat the recorded id. Unlike `settle`, this follows
    /// every change of the record, in failures too.
    fn id_fields(&self, _id: Option<&str>) -> Map<String, Value> {
        Map::new()
    }

    /// The id that the replaced operator held, from the status that it left.
    fn inherited(&self, _status: &Value) -> Option<String> {
        None
    }

    /// The replaced operator's word for one of the engine's.
    fn word(&self, word: Word) -> &'static str {
        word.text()
    }

    /// Told of the end of each reconcile that ran, with the engine's event reasons or the
    /// condition's, for the replaced operator's metrics.
    fn finished(&self, _word: Word) {}
}

/// A kind that replaces nothing.
impl Compat for () {}
