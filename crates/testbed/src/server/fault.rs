//! Which calls go wrong, and how.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
    time::Duration,
};

use tokio::sync::watch;

use super::{Reply, Request};
use crate::wait;

/// Selects calls. Every part that is set must match.
#[derive(Clone, Debug, Default)]
pub struct When {
    method: Option<String>,
    path: Option<String>,
    body: Option<String>,
    header: Option<(String, String)>,
    write: Option<bool>,
    skip: usize,
    times: Option<usize>,
}

impl When {
    /// Every call.
    pub fn any() -> Self {
        Self::default()
    }

    /// Calls with this method whose path contains `path`.
    pub fn call(method: &str, path: &str) -> Self {
        Self { method: Some(method.to_owned()), ..Self::any().path(path) }
    }

    /// Calls that ask for a change.
    pub fn writes() -> Self {
        Self { write: Some(true), ..Self::any() }
    }

    /// Calls that ask for no change.
    pub fn reads() -> Self {
        Self { write: Some(false), ..Self::any() }
    }

    /// Only calls whose path contains this.
    pub fn path(self, part: &str) -> Self {
        Self { path: Some(part.to_owned()), ..self }
    }

    /// Only calls whose body contains this.
    pub fn body(self, part: &str) -> Self {
        Self { body: Some(part.to_owned()), ..self }
    }

    /// Only calls whose header `name` contains `part`.
    pub fn header(self, name: &str, part: &str) -> Self {
        Self { header: Some((name.to_owned(), part.to_owned())), ..self }
    }

    /// Lets the first `count` matching calls pass.
    pub fn skip(self, count: usize) -> Self {
        Self { skip: count, ..self }
    }

    /// Stops after `count` calls. Without it a fault lasts until it is cleared.
    pub fn times(self, count: usize) -> Self {
        Self { times: Some(count), ..self }
    }

    pub(super) fn matches(&self, request: &Request, write: bool) -> bool {
        self.method.as_ref().is_none_or(|method| *method == request.method)
            && self.path.as_ref().is_none_or(|part| request.path.contains(part))
            && self.header.as_ref().is_none_or(|(name, part)| request.header(name).is_some_and(|it| it.contains(part)))
            && self.write.is_none_or(|wanted| wanted == write)
            && self.body.as_ref().is_none_or(|part| String::from_utf8_lossy(&request.body).contains(part))
    }
}

/// What happens to a call in place of an honest answer.
#[derive(Clone, Debug)]
pub enum Fault {
    /// This status with a JSON message, and no effect.
    Status(u16),
    /// 429 with `Retry-After` in seconds, and no effect.
    RetryAfter(u64),
    /// A login page with status 200, as an authenticating proxy sends, and no effect.
    Html200,
    /// This reply, and no effect.
    Reply(Reply),
    /// No answer for as long as the client waits, and no effect.
    Hang,
    /// The connection closes unanswered, with no effect.
    Reset,
    /// The effect happens, then the connection closes unanswered.
    LostReply,
    /// The effect happens, then this status comes back, as from a gateway that timed out.
    StatusAfterEffect(u16),
    /// An honest answer, this much later.
    Delay(Duration),
}

/// Where a [`Gate`] stops a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// The call has arrived and changed nothing yet.
    BeforeEffect,
    /// The call has had its effect and the client does not know.
    AfterEffect,
}

pub(super) enum Action {
    Fault(Fault),
    Hold(Moment, watch::Receiver<bool>),
}

pub(super) struct Rule {
    when: When,
    pub action: Action,
    seen: AtomicUsize,
    hits: AtomicUsize,
    cleared: AtomicBool,
}

impl Rule {
    pub fn new(when: When, action: Action) -> Arc<Self> {
        Arc::new(Self { when, action, seen: 0.into(), hits: 0.into(), cleared: false.into() })
    }

    /// Whether the rule takes this call, which is then counted against `skip` and `times`.
    pub fn takes(&self, request: &Request, write: bool) -> bool {
        if self.cleared.load(SeqCst) || !self.when.matches(request, write) {
            return false;
        }
        let place = self.seen.fetch_add(1, SeqCst).checked_sub(self.when.skip);
        place.is_some_and(|place| self.when.times.is_none_or(|times| place < times))
    }

    pub fn count_hit(&self) {
        self.hits.fetch_add(1, SeqCst);
    }
}

/// A fault in force. Dropping this handle does not end it.
pub struct Injected(pub(super) Arc<Rule>);

impl Injected {
    /// How many calls it has met.
    pub fn hits(&self) -> usize {
        self.0.hits.load(SeqCst)
    }

    /// Waits until it has met `count` calls.
    pub async fn hit(&self, count: usize) {
        let what = format!("{count} calls that match {:?}", self.0.when);
        wait::until(&what, || self.hits() >= count).await;
    }

    /// Ends it for later calls.
    pub fn clear(&self) {
        self.0.cleared.store(true, SeqCst);
    }
}

/// Stops matching calls so that a test can act between two steps of the client.
///
/// Dropping the gate closes the connections of the held calls: those held before their effect
/// never have it.
#[must_use = "dropping a gate removes it"]
pub struct Gate {
    pub(super) rule: Injected,
    pub(super) open: watch::Sender<bool>,
}

impl Gate {
    /// Waits until a call is held.
    pub async fn reached(&self) {
        self.rule.hit(1).await;
    }

    /// How many calls it has stopped.
    pub fn held(&self) -> usize {
        self.rule.hits()
    }

    /// Lets the held calls go on, even those whose client has died, and removes the gate.
    pub fn release(self) {
        self.open.send_replace(true);
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        self.rule.clear();
    }
}
