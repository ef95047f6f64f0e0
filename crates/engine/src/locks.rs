//! One lock per remote object, held from a read to the write that rests on it.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use tokio::sync::{Mutex, OwnedMutexGuard};

/// Held until dropped.
pub type Lock = OwnedMutexGuard<()>;

/// Locks by name. Only those that are held or awaited take memory.
#[derive(Default)]
pub struct Locks(parking_lot::Mutex<HashMap<String, Weak<Mutex<()>>>>);

impl Locks {
    /// Waits for the lock called `name`.
    pub async fn lock(&self, name: &str) -> Lock {
        let mutex = {
            let mut all = self.0.lock();
            all.retain(|_, mutex| mutex.strong_count() > 0);
            let shared = all.entry(name.to_owned()).or_default();
            let mutex = shared.upgrade().unwrap_or_default();
            *shared = Arc::downgrade(&mutex);
            mutex
        };
        mutex.lock_owned().await
    }
}

/// How long to wait for an object of the same name at another address.
const ALIAS_PATIENCE: Duration = Duration::from_secs(1);

/// The locks of one kind's objects.
#[derive(Default)]
pub(crate) struct ObjectLocks {
    by_server: Locks,
    by_name: Locks,
}

/// Held until dropped.
pub(crate) struct ObjectLock {
    _server: Lock,
    _name: Option<Lock>,
}

impl ObjectLocks {
    /// Waits for the object called `name` at `address`. Another address may lead to the same
    /// server, so work on that name elsewhere is waited for too, but only briefly: it may as well
    /// be another server, and hung.
    pub async fn lock(&self, address: &str, name: &str) -> ObjectLock {
        let server = self.by_server.lock(&format!("{address}\n{name}")).await;
        ObjectLock { _server: server, _name: tokio::time::timeout(ALIAS_PATIENCE, self.by_name.lock(name)).await.ok() }
    }
}
