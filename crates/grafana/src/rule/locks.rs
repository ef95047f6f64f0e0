//! One lock for each rule group.
//!
//! Grafana sets a group's interval by listing its rules and writing them all back. A rule that is
//! created in between is deleted, an edit is undone, and a deleted rule returns.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Weak};

use tokio::sync::{OwnedRwLockReadGuard, OwnedRwLockWriteGuard, RwLock};

/// Locks by the server's URL and the group's name. They leave out the connection, since several
/// may lead to one server, and the folder, which may not exist yet.
#[derive(Default)]
pub(super) struct GroupLocks(parking_lot::Mutex<HashMap<[String; 2], Weak<RwLock<()>>>>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    /// Beside other writes of single rules.
    Shared,
    /// For whatever sets the interval, or rests on it.
    Exclusive,
}

/// Held until dropped.
#[derive(Default)]
pub(super) struct Held(Vec<OwnedRwLockReadGuard<()>>, Vec<OwnedRwLockWriteGuard<()>>);

impl GroupLocks {
    /// Waits for the groups in the order of their names, so that no two callers wait for each other.
    pub async fn lock(&self, url: &str, groups: &[&str], access: Access) -> Held {
        let mut held = Held::default();
        for group in groups.iter().collect::<BTreeSet<_>>() {
            let lock = self.of(url, group);
            match access {
                Access::Shared => held.0.push(lock.read_owned().await),
                Access::Exclusive => held.1.push(lock.write_owned().await),
            }
        }
        held
    }

    fn of(&self, url: &str, group: &str) -> Arc<RwLock<()>> {
        let mut all = self.0.lock();
        all.retain(|_, lock| lock.strong_count() > 0);
        let slot = all.entry([url, group].map(str::to_owned)).or_default();
        let lock = slot.upgrade().unwrap_or_default();
        *slot = Arc::downgrade(&lock);
        lock
    }
}
