//! A number of bytes that are lent out, with a cap for each server.

use std::collections::HashMap;

use parking_lot::Mutex;
use tokio::sync::Notify;

pub(super) struct Pool {
    size: usize,
    per_server: usize,
    lent: Mutex<HashMap<String, usize>>,
    returned: Notify,
}

/// Bytes that go back to their pool when this is dropped.
pub(super) struct Share {
    pool: &'static Pool,
    server: String,
    bytes: usize,
}

impl Pool {
    pub fn new(size: usize, per_server: usize) -> Self {
        Self { size, per_server, lent: Mutex::default(), returned: Notify::new() }
    }

    /// Waits until `bytes` fit. A request that does not fit holds up none that does.
    pub async fn take(&'static self, server: &str, bytes: usize) -> Share {
        loop {
            let returned = self.returned.notified();
            if let Some(share) = self.try_take(server, bytes) {
                return share;
            }
            returned.await;
        }
    }

    fn try_take(&'static self, server: &str, bytes: usize) -> Option<Share> {
        let mut lent = self.lent.lock();
        let own = lent.get(server).copied().unwrap_or_default() + bytes;
        (own <= self.per_server && lent.values().sum::<usize>() + bytes <= self.size).then(|| {
            lent.insert(server.to_owned(), own);
            Share { pool: self, server: server.to_owned(), bytes }
        })
    }
}

impl Share {
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        let mut lent = self.pool.lent.lock();
        let left = lent.remove(&self.server).unwrap_or_default().saturating_sub(self.bytes);
        if left > 0 {
            lent.insert(std::mem::take(&mut self.server), left);
        }
        self.pool.returned.notify_waiters();
    }
}
