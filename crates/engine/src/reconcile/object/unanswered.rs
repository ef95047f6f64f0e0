//! Updates that got no answer, and may still land.
//!
//! If the spec is changed back meanwhile, the next reconcile finds the object in sync, and the late
//! update then spoils it. So the object is read once more, when the update has had time to arrive.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::Key;

/// How long after an unanswered update its object is read again.
const SECOND_LOOK: Duration = Duration::from_secs(15);

/// When each resource's second look is due.
#[derive(Default)]
pub(super) struct Unanswered(Mutex<HashMap<Key, Instant>>);

impl Unanswered {
    pub fn note(&self, key: &Key) {
        self.0.lock().insert(key.clone(), Instant::now() + SECOND_LOOK);
    }

    pub fn forget(&self, key: &Key) {
        self.0.lock().remove(key);
    }

    /// While this holds, no listing may vouch for the object.
    pub fn contains(&self, key: &Key) -> bool {
        self.0.lock().contains_key(key)
    }

    /// A reconcile that began at `started` found the object in sync. Gives when to look again, if
    /// that was too early.
    pub fn confirm(&self, key: &Key, started: Instant) -> Option<Instant> {
        let due = self.0.lock().get(key).copied().filter(|due| started < *due);
        if due.is_none() {
            self.forget(key);
        }
        due
    }
}
