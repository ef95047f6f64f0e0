//! Runs the sweep on each connection, and answers the sweeps of clones of this cluster.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tracing::Instrument;

use super::Operator;
use super::background::{HeldBack, PerServer};
use crate::Failure;
use crate::kind::registry::Backend;
use crate::operator::sweep::{Scope, Sweep};
use crate::remote::connection::ConnectionRef;

/// The sweep makes do with a drift check's list if it is no older than this.
const LIST_AGE: Duration = Duration::from_secs(60);

/// The sweep of one connection.
struct Round {
    sweep: Sweep,
    backend: Arc<Backend>,
    connection: ConnectionRef,
    period: Duration,
    /// Whether every kind is swept, so that finding no orphan means that there is none.
    complete: bool,
    dry_run: bool,
    held_back: Arc<HeldBack>,
}

impl Operator {
    pub(super) async fn sweep_periodically(&self) {
        let period = self.context.settings.sweep_interval;
        if period.is_zero() {
            return;
        }
        let mut rounds = PerServer::new();
        loop {
            self.synced().await;
            let started = self.start_rounds(&mut rounds).await;
            started.as_ref().err().inspect(|failure| tracing::warn!(error = %failure, "the sweep could not start"));
            tokio::time::sleep(started.map_or(period.min(self.context.settings.retry_interval), |()| period)).await;
        }
    }

    async fn start_rounds(&self, rounds: &mut PerServer<(&'static str, ConnectionRef)>) -> Result<(), Failure> {
        let (settings, complete, running) = (&self.context.settings, self.is_synced(), self.running.all());
        let sweep = || Sweep::new(self.context.clone(), self.ledger.clone(), running.clone());
        let connections = sweep().connections(Scope::default()).await?;
        for name in self.backend_names() {
            let exists =
                |gone: &ConnectionRef| connections.iter().any(|(backend, it)| backend.name == name && it == gone);
            self.held_back.update(name, |held| held.orphans.retain(|connection, _| exists(connection)));
        }
        for (backend, connection) in connections {
            let span = tracing::info_span!("sweep", backend = backend.name, %connection);
            let (period, dry_run, held_back) = (settings.sweep_interval, settings.dry_run, self.held_back.clone());
            let round = Round { sweep: sweep(), backend, connection, period, complete, dry_run, held_back };
            rounds.start((round.backend.name, round.connection.clone()), round.run().instrument(span));
        }
        Ok(())
    }

    /// Twice in every default interval, puts back condemned marks that no drift check would: those of
    /// resources that are suspended, failing, or checked more rarely.
    pub(super) async fn guard_marks(&self) {
        if self.context.settings.dry_run {
            return;
        }
        let mut guards = PerServer::new();
        loop {
            tokio::time::sleep(self.context.settings.interval / 2).await;
            for parts in self.running.all() {
                for (place, sample) in parts.guard.unguarded() {
                    let parts = parts.clone();
                    guards.start((parts.kind.id.clone(), place), async move {
                        if let Err(failure) = parts.guard.guard_marks(&sample).await {
                            tracing::debug!(kind = parts.kind.id.name(), error = %failure, "cannot check the marks");
                        }
                    });
                }
            }
        }
    }
}

impl Round {
    /// Sweeps, and once more when the notices are over, if that is before the next round.
    async fn run(self) {
        let next_round = Instant::now() + self.period;
        while let Some(over) = self.sweep_once().await.filter(|over| *over < next_round) {
            tokio::time::sleep_until(over.into()).await;
        }
    }

    /// Returns when the running notices are over.
    async fn sweep_once(&self) -> Option<Instant> {
        let (sweep, now) = (&self.sweep, Instant::now());
        let since = now.checked_sub(LIST_AGE.min(self.period / 2)).unwrap_or(now);
        let batch = sweep.survey_connection(&self.backend, &self.connection, Scope::default(), since).await;
        batch.failures.iter().for_each(|failure| tracing::warn!(error = %failure, "part of the sweep was skipped"));
        let warn = |failure: Failure| tracing::warn!(error = %failure, "cannot finish the sweep");
        let over = sweep.take_unattended(&batch).await.map_err(warn).ok().flatten();
        if batch.orphans.is_empty() && self.complete {
            sweep.release(&batch).await.unwrap_or_else(warn);
        }
        // What could not be looked at is still held.
        let held = if batch.braked || sweep.is_tripped(&batch) { batch.orphans.len() } else { 0 };
        if held > 0 || batch.failures.is_empty() {
            self.held_back.update(self.backend.name, |all| _ = all.orphans.insert(self.connection.clone(), held));
        }
        if !self.dry_run {
            sweep.finish(&batch).await.unwrap_or_else(warn);
        }
        tracing::debug!(orphans = batch.orphans.len(), ours = batch.ours, held, "sweep done");
        over
    }
}
