//! Counts how often a route had to be put back, which shows that another tool rewrites the tree.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::client::Client;

/// How long it is remembered that a route had to be put back.
const MEMORY: Duration = Duration::from_secs(24 * 3600);

/// When each route was found to be gone, and put back.
#[derive(Default)]
struct Losses(Mutex<HashMap<String, Vec<Instant>>>);

impl Client<'_> {
    /// Notes that the route `id` was gone and has been put back.
    pub(in crate::notify) fn note_loss(&self, id: &str) {
        let losses = self.state::<Losses>();
        let mut losses = losses.0.lock();
        losses.entry(id.to_owned()).or_default().push(Instant::now());
        losses.retain(|_, times| {
            times.retain(|time| time.elapsed() < MEMORY);
            !times.is_empty()
        });
    }

    /// How often that has happened in the last day, as far as this process knows.
    pub(in crate::notify) fn losses(&self, id: &str) -> usize {
        self.state::<Losses>().0.lock().get(id).into_iter().flatten().filter(|time| time.elapsed() < MEMORY).count()
    }
}
