//! What the operator's periodic work shares.

use std::collections::HashMap;
use std::hash::Hash;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use super::Operator;
use crate::remote::connection::ConnectionRef;
use crate::runtime::metrics;

/// How long a kind that does not sync may hold up the work on the others.
const SYNC_PATIENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(200);

/// At most one task for each server, so that a dead one delays no other.
pub(super) struct PerServer<K>(HashMap<K, AbortOnDropHandle<()>>);

impl<K: Eq + Hash> PerServer<K> {
    pub fn new() -> Self {
        Self(HashMap::new())
    }

    /// Starts `work` for `server`, unless its last task still runs. Returns whether it did.
    pub fn start(&mut self, server: K, work: impl Future<Output = ()> + Send + 'static) -> bool {
        self.0.retain(|_, task| !task.is_finished());
        let is_free = !self.0.contains_key(&server);
        if is_free {
            self.0.insert(server, AbortOnDropHandle::new(tokio::spawn(work)));
        }
        is_free
    }
}

/// How many deletes the brakes hold back, for the metric.
#[derive(Default)]
pub(super) struct HeldBack(Mutex<HashMap<&'static str, Held>>);

/// Those of one backend.
#[derive(Default)]
pub(super) struct Held {
    pub orphans: HashMap<ConnectionRef, usize>,
    pub moves: usize,
}

impl HeldBack {
    pub fn update(&self, backend: &'static str, change: impl FnOnce(&mut Held)) {
        let mut all = self.0.lock();
        let held = all.entry(backend).or_default();
        change(held);
        let count = held.moves + held.orphans.values().sum::<usize>();
        let gauge = metrics::engine().brake_held.get_or_create(&metrics::labels(&[("backend", backend)])).clone();
        gauge.set(count.try_into().unwrap_or(i64::MAX));
    }
}

impl Operator {
    pub(super) async fn synced(&self) {
        let deadline = Instant::now() + SYNC_PATIENCE;
        while !self.is_synced() && Instant::now() < deadline {
            tokio::time::sleep(POLL).await;
        }
    }

    /// The names of the backends that have connections.
    pub(super) fn backend_names(&self) -> impl Iterator<Item = &'static str> {
        let backends = self.context.registry.backends().iter();
        backends.filter(|backend| backend.connections.is_some()).map(|backend| backend.name)
    }
}
