//! One answer from a backend, shared by every resource that needs it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::Failure;
use crate::runtime::memory::{self, Waiters};

/// How long a failure is handed to further callers, so that a crowd does not retry one by one.
const FAILURE_LIFE: Duration = Duration::from_secs(1);

/// A cached answer. Callers that arrive during a fetch wait for it.
pub struct Shared<T> {
    last: Mutex<Option<Fetched<T>>>,
    fetching: tokio::sync::Mutex<()>,
    waiters: Waiters,
}

struct Fetched<T> {
    started: Instant,
    ended: Instant,
    result: Result<Arc<T>, Failure>,
}

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self { last: Mutex::new(None), fetching: tokio::sync::Mutex::default(), waiters: Waiters::default() }
    }
}

impl<T> Shared<T> {
    /// The answer of a fetch that started at or after `since`; runs `fetch` if there is none.
    pub async fn get(
        &self,
        since: Instant,
        fetch: impl Future<Output = Result<T, Failure>>,
    ) -> Result<Arc<T>, Failure> {
        let asked = Instant::now();
        if let Some(answer) = self.usable(since, asked) {
            return answer;
        }
        let _fetching = self.after_any_fetch().await;
        if let Some(answer) = self.usable(since, asked) {
            return answer;
        }
        // Frees the old answer first, so that two large ones are not held at once.
        *self.last.lock() = None;
        let started = Instant::now();
        let result = memory::awaited(&self.waiters, fetch).await.map(Arc::new);
        *self.last.lock() = Some(Fetched { started, ended: Instant::now(), result: result.clone() });
        result
    }

    async fn after_any_fetch(&self) -> tokio::sync::MutexGuard<'_, ()> {
        let _waiter = self.waiters.join();
        self.fetching.lock().await
    }

    fn usable(&self, since: Instant, asked: Instant) -> Option<Result<Arc<T>, Failure>> {
        let last = self.last.lock();
        let usable = |last: &&Fetched<T>| match last.result {
            Ok(_) => last.started >= since,
            Err(_) => last.ended >= asked || (last.started >= since && last.ended + FAILURE_LIFE >= asked),
        };
        last.as_ref().filter(usable).map(|last| last.result.clone())
    }

    /// The last answer, however old, unless a fetch is under way.
    pub fn peek(&self) -> Option<Arc<T>> {
        self.last.lock().as_ref()?.result.clone().ok()
    }

    /// Forgets the answer, and that of a fetch under way, after a write that outdates them.
    pub async fn forget(&self) {
        let _fetching = self.after_any_fetch().await;
        *self.last.lock() = None;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};

    use futures::future::join_all;

    use super::*;

    #[tokio::test]
    async fn a_crowd_shares_one_fetch_and_a_later_instant_gets_another() {
        for fails in [false, true] {
            let (shared, fetches, since) = (Shared::default(), AtomicU32::new(0), Instant::now());
            let fetch = async || {
                fetches.fetch_add(1, Ordering::Relaxed);
                tokio::task::yield_now().await;
                if fails { Err(Failure::backend("down")) } else { Ok(()) }
            };
            let answers = join_all((0..50).map(|_| shared.get(since, fetch()))).await;
            assert!(answers.iter().all(|answer| answer.is_err() == fails));
            assert_eq!(fetches.load(Ordering::Relaxed), 1);
            assert_eq!(shared.get(Instant::now() + Duration::from_secs(1), fetch()).await.is_err(), fails);
            assert_eq!(fetches.load(Ordering::Relaxed), 2);
        }
    }
}
