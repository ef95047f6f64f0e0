//! Wakes a reconcile when something that it read changes.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tokio::sync::Notify;

/// Subscriptions between sweeps for those whose listener has gone.
const PRUNE_EVERY: usize = 4096;

/// What a signal wakes. A signal that comes while nobody waits is kept for the next wait.
#[derive(Clone, Debug, Default)]
pub struct Listener(Arc<Notify>);

impl Listener {
    /// Waits for a signal.
    pub async fn signalled(&self) {
        self.0.notified().await;
    }

    /// Signals directly.
    pub fn signal(&self) {
        self.0.notify_one();
    }
}

/// One-shot subscriptions by topic. Subscribe before reading, and again in each reconcile.
#[derive(Default)]
pub struct Signals(Mutex<Topics>);

#[derive(Default)]
struct Topics {
    listeners: HashMap<String, HashMap<usize, Weak<Notify>>>,
    added: usize,
}

impl Signals {
    /// Signals `listener` the next time that `topic` fires.
    pub fn subscribe(&self, topic: String, listener: &Listener) {
        let mut topics = self.0.lock();
        // The weak reference keeps the allocation, so its address stays unique.
        let address = Arc::as_ptr(&listener.0).addr();
        if topics.listeners.entry(topic).or_default().insert(address, Arc::downgrade(&listener.0)).is_none() {
            topics.added += 1;
            if topics.added.is_multiple_of(PRUNE_EVERY) {
                topics.listeners.retain(|_, listeners| {
                    listeners.retain(|_, listener| listener.strong_count() > 0);
                    !listeners.is_empty()
                });
            }
        }
    }

    /// Signals, and forgets, the listeners of `topic`.
    pub fn fire(&self, topic: &str) {
        let listeners = self.0.lock().listeners.remove(topic).unwrap_or_default();
        listeners.values().filter_map(Weak::upgrade).for_each(|listener| listener.notify_one());
    }
}
