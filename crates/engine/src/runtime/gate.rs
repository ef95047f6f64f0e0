//! The gate that every write passes as it leaves.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::{Failure, reason};

/// Says whether this process may write. It is checked as each write leaves, so a leader that
/// was frozen past its lease writes nothing when it thaws.
#[derive(Clone, Debug)]
pub struct WriteGate(Arc<Mutex<Gate>>);

#[derive(Debug)]
enum Gate {
    Open,
    Until(Instant),
    Closed,
}

impl WriteGate {
    /// A gate that stays open: no leader election.
    pub fn open() -> Self {
        Self(Arc::new(Mutex::new(Gate::Open)))
    }

    /// A gate that is closed until [`WriteGate::open_until`] is called.
    pub fn closed() -> Self {
        Self(Arc::new(Mutex::new(Gate::Closed)))
    }

    /// Allows writes up to `deadline`.
    pub fn open_until(&self, deadline: Instant) {
        *self.0.lock() = Gate::Until(deadline);
    }

    /// Stops all writes.
    pub fn close(&self) {
        *self.0.lock() = Gate::Closed;
    }

    /// Whether a write may leave now.
    pub fn is_open(&self) -> bool {
        match *self.0.lock() {
            Gate::Open => true,
            Gate::Until(deadline) => Instant::now() < deadline,
            Gate::Closed => false,
        }
    }

    /// Fails unless a write may leave now.
    pub fn check(&self) -> Result<(), Failure> {
        if self.is_open() {
            return Ok(());
        }
        let message = "this process may not write: it is not the leader, or it is a dry run";
        Err(Failure::recoverable(reason::WRITES_DISABLED, message).after(Duration::from_secs(1)))
    }
}
