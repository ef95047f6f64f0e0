//! The memory budget of the process, on which documents and replies draw.
//!
//! A piece of work, such as one reconcile, runs in a [`scope`]. It calls [`draw`] before it builds
//! something large, and keeps what it drew until the scope ends.
//!
//! | The work needs | It |
//! |---|---|
//! | Up to 1 MiB | Never waits |
//! | Up to 32 MiB | Shares a pool with others, of which no one server gets all |
//! | More | Waits its turn: one such piece of work runs at a time |
//!
//! Answers that many resources wait for, such as lists, have a pool of their own, since those
//! resources may hold all of the other.

mod pool;
#[cfg(test)]
mod tests;

use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit, watch};

use pool::{Pool, Share};

const FREE: usize = 1 << 20;
const POOL: usize = 48 << 20;
/// The most of a pool that the work for one server holds, so that a hung server leaves room.
const PER_SERVER: usize = 32 << 20;
/// How often a deadline is looked at again while its work waits for memory.
const RECHECK: Duration = Duration::from_millis(50);

struct Budget {
    resources: Pool,
    shared: Pool,
    turn: Semaphore,
}

impl Budget {
    fn new() -> Self {
        Self { resources: Pool::new(POOL, PER_SERVER), shared: Pool::new(POOL, PER_SERVER), turn: Semaphore::new(1) }
    }
}

static BUDGET: LazyLock<Budget> = LazyLock::new(Budget::new);

tokio::task_local! {
    static WORK: Arc<Work>;
}

struct Work {
    budget: &'static Budget,
    pool: &'static Pool,
    /// The work that this is a part of has the turn.
    covered: bool,
    /// The work that this is a part of holds some of a pool.
    outer_holds: bool,
    /// Of the answer that this work fetches, if it fetches one.
    waiters: Waiters,
    account: Mutex<Account>,
    /// Branches of one piece of work draw one after another.
    drawing: tokio::sync::Mutex<()>,
    waits: Arc<Mutex<Waits>>,
}

#[derive(Default)]
struct Account {
    server: String,
    drawn: usize,
    shares: Vec<Share>,
    turn: Option<SemaphorePermit<'static>>,
    /// It goes on in the turn of work that waits for it.
    borrowed: bool,
}

/// Counts the work that has the turn and waits for one shared answer. Fetching that answer must not
/// wait for the turn as well, or each would wait for the other.
#[derive(Clone, Default)]
pub(crate) struct Waiters(watch::Sender<usize>);

/// One of [`Waiters`], until it is dropped.
pub(crate) struct Waiter(Waiters);

impl Waiters {
    /// Counts the current work, if it has the turn.
    pub(crate) fn join(&self) -> Option<Waiter> {
        WORK.try_with(|work| work.has_turn(&work.account.lock())).unwrap_or(false).then(|| {
            self.0.send_modify(|count| *count += 1);
            Waiter(self.clone())
        })
    }

    async fn any(&self) {
        // The sender is our own, so the channel stays open.
        let _ = self.0.subscribe().wait_for(|count| *count > 0).await;
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        self.0.0.send_modify(|count| *count -= 1);
    }
}

/// The time spent waiting for memory.
#[derive(Default)]
struct Waits {
    ended: Duration,
    since: Option<Instant>,
}

impl Waits {
    fn total(&self) -> Duration {
        self.ended + self.since.map(|since| since.elapsed()).unwrap_or_default()
    }
}

/// A wait that is under way.
struct Wait<'a>(&'a Mutex<Waits>);

impl<'a> Wait<'a> {
    fn start(waits: &'a Mutex<Waits>) -> Self {
        waits.lock().since.get_or_insert_with(Instant::now);
        Self(waits)
    }
}

impl Drop for Wait<'_> {
    fn drop(&mut self) {
        let mut waits = self.0.lock();
        *waits = Waits { ended: waits.total(), since: None };
    }
}

impl Work {
    fn new(budget: &'static Budget, pool: &'static Pool) -> Self {
        let (waiters, account, drawing, waits) = Default::default();
        Self { budget, pool, covered: false, outer_holds: false, waiters, account, drawing, waits }
    }

    fn has_turn(&self, account: &Account) -> bool {
        self.covered || account.turn.is_some() || account.borrowed
    }

    /// New work, or a part of the current one that gives its memory back sooner.
    fn begin(pool: fn(&'static Budget) -> &'static Pool) -> Self {
        let part_of = |outer: &Arc<Work>| {
            let account = outer.account.lock();
            Self {
                covered: outer.has_turn(&account),
                waiters: outer.waiters.clone(),
                outer_holds: outer.outer_holds || !account.shares.is_empty(),
                account: Mutex::new(Account { server: account.server.clone(), ..Account::default() }),
                waits: outer.waits.clone(),
                ..Self::new(outer.budget, pool(outer.budget))
            }
        };
        WORK.try_with(part_of).unwrap_or_else(|_| Self::new(&BUDGET, pool(&BUDGET)))
    }

    async fn draw(&self, bytes: usize, ahead: usize) {
        let _drawing = self.drawing.lock().await;
        let (server, needed, held) = {
            let mut account = self.account.lock();
            account.drawn = account.drawn.saturating_add(bytes);
            let needed = account.drawn.saturating_add(ahead).saturating_sub(FREE);
            let held: usize = account.shares.iter().map(Share::bytes).sum();
            if self.has_turn(&account) || needed <= held {
                return;
            }
            (account.server.clone(), needed, held)
        };
        let (_wait, ordinary) = (Wait::start(&self.waits), needed <= PER_SERVER);
        if !ordinary && self.budget.turn.available_permits() == 0 {
            tracing::info!(mebibytes = needed >> 20, "large work waits its turn");
        }
        // Those who hold a part of the pool and want more could wait for each other for ever. So
        // they also queue for the turn, whose holder never waits for memory.
        tokio::select! {
            biased;
            share = self.pool.take(&server, needed - held), if ordinary => self.account.lock().shares.push(share),
            turn = self.budget.turn.acquire(), if !ordinary || held > 0 || self.outer_holds => {
                let mut account = self.account.lock();
                account.turn = turn.ok();
                account.shares.clear();
            }
            () = self.waiters.any() => self.account.lock().borrowed = true,
        }
    }
}

/// Runs `work`, and then gives back what it drew.
pub fn scope<F: Future>(work: F) -> impl Future<Output = F::Output> {
    let work = Box::pin(work);
    async move { WORK.scope(Work::begin(|budget| &budget.resources).into(), work).await }
}

/// As [`scope`], for fetching an answer that other work waits for.
pub(crate) fn shared<F: Future>(work: F) -> impl Future<Output = F::Output> {
    let work = Box::pin(work);
    async move { WORK.scope(Work::begin(|budget| &budget.shared).into(), work).await }
}

/// As [`shared`], where `waiters` lend their turn to `work`.
pub(crate) fn awaited<F: Future>(waiters: &Waiters, work: F) -> impl Future<Output = F::Output> {
    let (work, waiters) = (Box::pin(work), waiters.clone());
    async move { WORK.scope(Work { waiters, ..Work::begin(|budget| &budget.shared) }.into(), work).await }
}

/// Runs `work` in the current scope, or in one of its own if there is none.
pub(crate) async fn ensure_scope<F: Future>(work: F) -> F::Output {
    let current = WORK.try_with(Arc::clone).unwrap_or_else(|_| Work::begin(|budget| &budget.resources).into());
    WORK.scope(current, work).await
}

/// As [`scope`], for at most `limit`. Time spent waiting for memory does not count.
pub(crate) fn within<F: Future>(limit: Duration, work: F) -> impl Future<Output = Option<F::Output>> {
    scope(async move {
        let (waits, started) = (WORK.with(|work| work.waits.clone()), Instant::now());
        let before = waits.lock().total();
        let (mut work, mut left) = (std::pin::pin!(work), limit);
        loop {
            if let Ok(output) = tokio::time::timeout(left, &mut work).await {
                return Some(output);
            }
            let waited = waits.lock().total().saturating_sub(before);
            left = limit.checked_sub(started.elapsed().saturating_sub(waited))?.max(RECHECK);
        }
    })
}

/// Says which server the current work is for.
pub(crate) fn attribute(server: &str) {
    // Outside a scope there is nothing to attribute.
    let _ = WORK.try_with(|work| server.clone_into(&mut work.account.lock().server));
}

/// Waits until there is room for `bytes` more. Outside a [`scope`] it does nothing.
pub async fn draw(bytes: usize) {
    draw_ahead(bytes, 0).await;
}

/// As [`draw`] for a document that is to be written, with room for the server's copy of it too.
/// Waiting for both at once is better than waiting for the second with the first in memory.
pub async fn draw_twice(bytes: usize) {
    draw_ahead(bytes, bytes).await;
}

async fn draw_ahead(bytes: usize, ahead: usize) {
    if let Ok(work) = WORK.try_with(Arc::clone) {
        work.draw(bytes, ahead).await;
    }
}
