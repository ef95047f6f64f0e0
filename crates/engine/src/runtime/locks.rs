//! One lock per remote object, held from a read to the write that rests on it.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use tokio::sync::{Mutex, OwnedMutexGuard};

/// Held until dropped.
pub type Lock = OwnedMutexGuard<()>;

/// Locks by name. Only those that are held or awaited take memory.
#[derive(Default)]
pub struct Locks(ByName<Mutex<()>>);

impl Locks {
    /// Waits for the lock called `name`.
    pub async fn lock(&self, name: &str) -> Lock {
        self.0.get(name).lock_owned().await
    }
}

/// One `T` for each name that is in use.
#[derive(Default)]
struct ByName<T>(parking_lot::Mutex<HashMap<String, Weak<T>>>);

impl<T: Default> ByName<T> {
    fn get(&self, name: &str) -> Arc<T> {
        let mut all = self.0.lock();
        all.retain(|_, used| used.strong_count() > 0);
        let shared = all.entry(name.to_owned()).or_default();
        let value = shared.upgrade().unwrap_or_default();
        *shared = Arc::downgrade(&value);
        value
    }
}

/// The locks of one kind's objects.
///
/// A lock covers one name at one address, so a hung server delays no other. But two addresses may
/// lead to one server. That matters only for an object that no live resource holds, since then
/// several may act on it. Whoever is about to do so [widens](ObjectLock::widen) its lock.
#[derive(Default)]
pub(crate) struct ObjectLocks {
    at_address: Locks,
    anywhere: ByName<Anywhere>,
}

#[derive(Default)]
struct Anywhere {
    mutex: Arc<Mutex<()>>,
    releases: AtomicU64,
}

/// Held until dropped.
pub(crate) struct ObjectLock {
    _at_address: Lock,
    anywhere: Arc<Anywhere>,
    releases_seen: u64,
    widened: Option<Lock>,
}

impl ObjectLocks {
    /// Waits for the object called `name` at `address`.
    pub async fn lock(&self, address: &str, name: &str) -> ObjectLock {
        let _at_address = self.at_address.lock(&format!("{address}\n{name}")).await;
        let anywhere = self.anywhere.get(name);
        ObjectLock { _at_address, releases_seen: anywhere.releases.load(Ordering::SeqCst), anywhere, widened: None }
    }
}

impl ObjectLock {
    /// Extends the lock to every address. Returns whether someone has acted on the name elsewhere
    /// since the lock was taken, in which case what was read under it must be read again.
    pub async fn widen(&mut self) -> bool {
        if self.widened.is_some() {
            return false;
        }
        self.widened = Some(self.anywhere.mutex.clone().lock_owned().await);
        self.anywhere.releases.load(Ordering::SeqCst) != self.releases_seen
    }
}

impl Drop for ObjectLock {
    fn drop(&mut self) {
        self.anywhere.releases.fetch_add(u64::from(self.widened.is_some()), Ordering::SeqCst);
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[tokio::test]
    async fn another_address_waits_only_between_two_that_widen_and_the_later_reads_again() {
        let locks = ObjectLocks::default();
        let mut first = locks.lock("a", "uid").await;
        assert!(!first.widen().await);
        assert!(locks.lock("a", "uid").now_or_never().is_none());

        let mut second = locks.lock("b", "uid").now_or_never().expect("another address is free");
        assert_eq!(second.widen().now_or_never(), None);
        drop(first);
        assert!(second.widen().await);
        assert!(!second.widen().await);
    }
}
