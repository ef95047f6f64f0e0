//! Locks for the writes that can destroy another: of a rule group's interval, of the whole policy
//! tree, and the removal of a folder.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};
use std::time::Duration;

use bowline_engine::Failure;
use bowline_engine::http::Reply;
use tokio::runtime::Handle;
use tokio::sync::{OwnedRwLockReadGuard, OwnedRwLockWriteGuard, RwLock};

/// How long a lock outlasts a write that got no answer. That write may still be on its way, and
/// must not land on top of the next.
const LATE_ARRIVAL: Duration = Duration::from_secs(5);

/// Locks by a server's URL and a name. They leave out the connection, since several may lead to
/// one server.
pub(crate) struct ServerLocks(parking_lot::Mutex<BTreeMap<[String; 2], Weak<RwLock<()>>>>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// For a write that must not be destroyed.
    Shared,
    /// For a write that can destroy others, and for what it rests on.
    Exclusive,
}

/// Held until dropped.
#[derive(Default)]
pub(crate) struct Held {
    shared: Vec<OwnedRwLockReadGuard<()>>,
    exclusive: Vec<OwnedRwLockWriteGuard<()>>,
    is_unanswered: bool,
}

impl ServerLocks {
    pub const fn new() -> Self {
        Self(parking_lot::Mutex::new(BTreeMap::new()))
    }

    /// Waits for the names in their order, so that no two callers wait for each other.
    pub async fn lock(&self, url: &str, names: &[&str], access: Access) -> Held {
        let mut held = Held::default();
        for name in names.iter().collect::<BTreeSet<_>>() {
            let lock = self.of(url, name);
            match access {
                Access::Shared => held.shared.push(lock.read_owned().await),
                Access::Exclusive => held.exclusive.push(lock.write_owned().await),
            }
        }
        held
    }

    fn of(&self, url: &str, name: &str) -> Arc<RwLock<()>> {
        let mut all = self.0.lock();
        all.retain(|_, lock| lock.strong_count() > 0);
        let slot = all.entry([url, name].map(str::to_owned)).or_default();
        let lock = slot.upgrade().unwrap_or_default();
        *slot = Arc::downgrade(&lock);
        lock
    }
}

impl Held {
    /// Makes the write that the exclusive lock is for. If it is cancelled, or Grafana's answer does
    /// not come, the lock is released late. It must not be repeatable, or a second try would hide that.
    pub async fn send(&mut self, write: impl Future<Output = Result<Reply, Failure>>) -> Result<Reply, Failure> {
        let was_unanswered = std::mem::replace(&mut self.is_unanswered, true);
        let result = write.await;
        self.is_unanswered = was_unanswered
            || result.as_ref().map_or_else(|failure| failure.in_doubt, |reply| matches!(reply.status, 502..=504));
        result
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        if self.is_unanswered
            && let Ok(runtime) = Handle::try_current()
        {
            let guards = std::mem::take(&mut self.exclusive);
            runtime.spawn(async move {
                tokio::time::sleep(LATE_ARRIVAL).await;
                drop(guards);
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use std::future::{pending, ready};

    use futures::FutureExt;

    use super::*;

    /// Whether the lock is free at once after a write that ends so, or is cancelled.
    async fn is_free_after(outcome: Option<Failure>) -> bool {
        let locks = ServerLocks::new();
        let mut held = locks.lock("url", &["name"], Access::Exclusive).await;
        match outcome {
            Some(failure) => assert!(held.send(ready(Err(failure))).await.is_err()),
            None => assert!(held.send(pending()).now_or_never().is_none()),
        }
        drop(held);
        assert!(locks.lock("url", &["another"], Access::Exclusive).now_or_never().is_some());
        assert!(locks.lock("another", &["name"], Access::Exclusive).now_or_never().is_some());
        locks.lock("url", &["name"], Access::Shared).now_or_never().is_some()
    }

    #[tokio::test]
    async fn a_lock_outlasts_only_a_write_that_may_still_land() {
        assert!(is_free_after(Some(Failure::invalid("never sent"))).await);
        assert!(!is_free_after(Some(Failure::backend("no reply"))).await);
        assert!(!is_free_after(None).await);
    }
}
