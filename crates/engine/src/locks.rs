//! One lock per remote object, held from a read to the write that rests on it.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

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
