//! Schedules reconciles: one at a time per object, a bounded number at once per lane.
//!
//! Each object has a small task that sleeps between reconciles. Lanes (one per connection) keep
//! a slow server from delaying others, and each has separate room for edits and for routine
//! checks, so that an edit never waits for a drift check.

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use futures::FutureExt;
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio_util::task::AbortOnDropHandle;

use super::Listener;
use crate::Key;

/// The wait after a reconcile that panicked.
const AFTER_PANIC: Duration = Duration::from_secs(60);

/// Which of a lane's two queues a reconcile joins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urgency {
    /// Something changed.
    Edit,
    /// Start-up or a timer.
    Routine,
}

/// When to reconcile again, if nothing changes before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// At this instant.
    At(Instant),
    /// Not until something changes.
    OnChange,
}

impl Next {
    /// After `delay`.
    pub fn after(delay: Duration) -> Self {
        Self::At(Instant::now() + delay)
    }
}

/// One reconcile.
pub struct Turn<'a> {
    /// The object.
    pub key: &'a Key,
    /// Why it runs.
    pub urgency: Urgency,
    /// When it became due.
    pub due: Instant,
    /// Subscribe this to whatever should run the object again.
    pub listener: &'a Listener,
}

/// Reconciles objects by key.
#[async_trait]
pub trait Reconciler: Send + Sync + 'static {
    /// The lane that the object queues in.
    fn lane(&self, _key: &Key) -> String {
        String::new()
    }

    /// Reconciles the object's current state.
    async fn reconcile(&self, turn: Turn<'_>) -> Next;
}

struct Lanes {
    width: usize,
    open: Mutex<HashMap<(String, bool), Arc<Semaphore>>>,
}

impl Lanes {
    fn get(&self, lane: String, urgency: Urgency) -> Arc<Semaphore> {
        let mut open = self.open.lock();
        open.retain(|_, room| Arc::strong_count(room) > 1);
        open.entry((lane, urgency == Urgency::Edit)).or_insert_with(|| Arc::new(Semaphore::new(self.width))).clone()
    }
}

/// The tasks of one controller. Dropping it stops them.
pub struct Workers {
    reconciler: Arc<dyn Reconciler>,
    lanes: Arc<Lanes>,
    tasks: HashMap<Key, (Listener, AbortOnDropHandle<()>)>,
}

impl Workers {
    /// Runs up to `width` reconciles at once per lane and urgency.
    pub fn new(reconciler: Arc<dyn Reconciler>, width: usize) -> Self {
        Self {
            reconciler,
            lanes: Arc::new(Lanes { width: width.max(1), open: Mutex::default() }),
            tasks: HashMap::new(),
        }
    }

    /// Reconciles `key` as soon as there is room; again, if it is running. `urgency` counts for
    /// a new key; waking a known one is always an edit.
    pub fn wake(&mut self, key: &Key, urgency: Urgency) {
        if let Some((listener, _)) = self.tasks.get(key) {
            return listener.signal();
        }
        let listener = Listener::default();
        let task =
            tokio::spawn(serve(self.reconciler.clone(), self.lanes.clone(), key.clone(), listener.clone(), urgency));
        self.tasks.insert(key.clone(), (listener, AbortOnDropHandle::new(task)));
    }

    /// Stops reconciling `key`, cancelling a reconcile under way.
    pub fn forget(&mut self, key: &Key) {
        self.tasks.remove(key);
    }
}

async fn serve(reconciler: Arc<dyn Reconciler>, lanes: Arc<Lanes>, key: Key, listener: Listener, mut urgency: Urgency) {
    let mut due = Instant::now();
    loop {
        let lane = reconciler.lane(&key);
        let mut queue = Box::pin(lanes.get(lane.clone(), urgency).acquire_owned());
        let permit = loop {
            tokio::select! {
                biased;
                () = listener.signalled() => {
                    due = Instant::now();
                    let now = reconciler.lane(&key);
                    // An edit keeps its place among edits.
                    if urgency == Urgency::Routine || now != lane {
                        urgency = Urgency::Edit;
                        queue = Box::pin(lanes.get(now, urgency).acquire_owned());
                    }
                }
                permit = &mut queue => break permit,
            }
        };
        let turn = Turn { key: &key, urgency, due, listener: &listener };
        let next = AssertUnwindSafe(reconciler.reconcile(turn)).catch_unwind().await.unwrap_or_else(|_| {
            tracing::error!(object = %key, "a reconcile panicked; please report this");
            Next::after(AFTER_PANIC)
        });
        drop((permit, queue));
        (urgency, due) = match next {
            Next::At(at) if tokio::time::timeout_at(at.into(), listener.signalled()).await.is_err() => {
                (Urgency::Routine, at)
            }
            Next::At(_) => (Urgency::Edit, Instant::now()),
            Next::OnChange => {
                listener.signalled().await;
                (Urgency::Edit, Instant::now())
            }
        };
    }
}
