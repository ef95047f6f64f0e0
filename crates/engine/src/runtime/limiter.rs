//! The rate limit and the concurrency cap of one server. First come, first served.

use std::time::{Duration, Instant};

use tokio::sync::{Mutex, Semaphore, SemaphorePermit};

pub(crate) struct Limiter {
    rate: f64,
    burst: f64,
    /// Tokens, and when they were counted. Waiting with the lock held keeps the queue in order.
    bucket: Mutex<(f64, Instant)>,
    paused_until: parking_lot::Mutex<Instant>,
    in_flight: Semaphore,
}

impl Limiter {
    /// `rate` is in calls a second; anything but a positive number means no limit.
    pub fn new(rate: f64, burst: u32, concurrency: usize) -> Self {
        let burst = f64::from(burst.max(1));
        let now = Instant::now();
        Self {
            rate,
            burst,
            bucket: Mutex::new((burst, now)),
            paused_until: parking_lot::Mutex::new(now),
            in_flight: Semaphore::new(concurrency.max(1)),
        }
    }

    /// Waits for a call's turn. Hold the result until the call ends. Cancelling costs no token.
    pub async fn admit(&self) -> Option<SemaphorePermit<'_>> {
        let permit = self.in_flight.acquire().await.ok();
        self.take(1.0).await;
        permit
    }

    /// Waits as long as a call would for the rate limit, and leaves the turn to the next one.
    pub async fn wait_for_room(&self) {
        self.take(0.0).await;
    }

    /// Waits until there is a whole token, and takes `count`.
    async fn take(&self, count: f64) {
        let mut bucket = self.bucket.lock().await;
        loop {
            let now = Instant::now();
            let paused_until = *self.paused_until.lock();
            let wait = if paused_until > now {
                // The server has said that its bucket is empty, so ours restarts without a burst.
                *bucket = (1.0, paused_until);
                paused_until - now
            } else if self.rate > 0.0 {
                let tokens =
                    (bucket.0 + now.saturating_duration_since(bucket.1).as_secs_f64() * self.rate).min(self.burst);
                if tokens >= 1.0 {
                    *bucket = (tokens - count, now);
                    return;
                }
                Duration::from_secs_f64(((1.0 - tokens) / self.rate).min(3600.0))
            } else {
                return;
            };
            tokio::time::sleep(wait).await;
        }
    }

    /// Holds all calls back for `delay`.
    pub fn pause(&self, delay: Duration) {
        let mut until = self.paused_until.lock();
        *until = (*until).max(Instant::now() + delay);
    }
}
