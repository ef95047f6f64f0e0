//! Pays the ledger's debts.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use futures::StreamExt;
use parking_lot::Mutex;
use tracing::Instrument;

use super::Operator;
use super::background::PerServer;
use super::moves::{Moves, Name};
use crate::ownership::ledger::{Brake, Braking, Ledger, Owed, StoredDebt, Unasked};
use crate::ownership::mark::Owner;
use crate::ownership::record::{Place, Server};
use crate::reconcile::object::{KindParts, Permission, Reclaimed, within};
use crate::resource::status;
use crate::{Failure, reason};

/// A debt that has failed for this long is dropped, and its credential with it.
const DEBT_LIFE: Duration = Duration::from_secs(30 * 24 * 3600);
/// How many debts of one server are paid at once.
const AT_ONCE: usize = 4;
/// After this many in a row that got no answer, a server is left until the next round.
const MOST_UNANSWERED: usize = 8;

/// For how long a delete after a changed connection counts towards the brake. A rollout changes
/// many small connections one after another.
const BRAKE_MEMORY: Duration = Duration::from_secs(3600);

/// What the rounds remember.
#[derive(Default)]
struct Memory {
    /// The slots of the debts that met a brake. They are not tried again while it holds.
    held: HashSet<String>,
    /// What was lately deleted because a connection changed, and when.
    deleted: HashMap<(Server, Name), Instant>,
}

/// The debts in one place.
struct Round {
    debts: Vec<(Arc<KindParts>, StoredDebt)>,
    place: Place,
    brake: Brake,
    /// Why the brake should hold for the debts that nobody asked for, if it should.
    too_many: Option<String>,
    memory: Arc<Mutex<Memory>>,
    ledger: Arc<Ledger>,
    /// The limit for one debt.
    timeout: Duration,
}

fn name(debt: &StoredDebt) -> Name {
    (debt.kind.clone(), debt.remote.id.clone())
}

impl Operator {
    /// Tries the debts when one is added, and every retry interval.
    pub(super) async fn pay_debts(&self) {
        if self.context.settings.dry_run {
            return;
        }
        self.synced().await;
        let (mut rounds, memory) = (PerServer::new(), Arc::default());
        let mut credentials_may_remain = true;
        loop {
            let (debts, mut busy) = (self.ledger.debts(), false);
            let all = self.plan_rounds(&debts, &memory);
            self.account_for_brakes(&debts, &all, &memory).await;
            for round in all {
                busy |= !rounds.start((round.brake.backend.clone(), round.place.clone()), round.run());
            }
            if credentials_may_remain || !debts.is_empty() {
                let pruned = self.ledger.prune_credentials().await.inspect_err(
                    |failure| tracing::warn!(error = %failure, "cannot remove unneeded credentials from the ledger"),
                );
                credentials_may_remain = pruned.is_err() || !debts.is_empty();
            }
            let wait =
                self.context.settings.retry_interval.min(if busy { Duration::from_secs(1) } else { Duration::MAX });
            // Either way it is time to look again.
            let _ = tokio::time::timeout(wait, self.ledger.due.signalled()).await;
            // A person may have confirmed some with `bowline sweep`.
            if debts.iter().any(|debt| debt.unasked.is_some())
                && let Err(failure) = self.ledger.reload().await
            {
                tracing::warn!(error = %failure, "cannot read the ledger");
            }
        }
    }

    fn plan_rounds(&self, debts: &[StoredDebt], memory: &Arc<Mutex<Memory>>) -> Vec<Round> {
        let running = self.running.all();
        let mut by_place: BTreeMap<(&str, Place), Vec<_>> = BTreeMap::new();
        for debt in debts {
            if let Some(parts) = running.iter().find(|parts| parts.kind.id.full_name() == debt.kind) {
                let place = (parts.kind.backend.name, debt.binding().place());
                by_place.entry(place).or_default().push((parts.clone(), debt.clone()));
            }
        }
        memory.lock().deleted.retain(|_, at| at.elapsed() < BRAKE_MEMORY);
        let mut verdicts = HashMap::new();
        let round = |((backend, place), own): ((&str, Place), _)| {
            let served: Vec<_> = running.iter().filter(|parts| parts.kind.backend.name == backend).collect();
            let judge = || self.too_many(debts, &served, &place.server, memory);
            let too_many = verdicts.entry((backend.to_owned(), place.server.clone())).or_insert_with(judge).clone();
            Round {
                debts: own,
                brake: Brake::on_moves(backend, place.server.clone()),
                place,
                too_many,
                memory: memory.clone(),
                ledger: self.ledger.clone(),
                timeout: self.context.settings.timeout,
            }
        };
        by_place.into_iter().map(round).collect()
    }

    /// Why the brake should hold over what moves left on `server`.
    fn too_many(
        &self,
        debts: &[StoredDebt],
        served: &[&Arc<KindParts>],
        server: &Server,
        memory: &Mutex<Memory>,
    ) -> Option<String> {
        let unasked = debts.iter().filter(|debt| server.has(&debt.binding()));
        let left: Vec<_> =
            unasked.filter_map(|debt| Some((name(debt), debt.remote.connection.clone(), debt.unasked?))).collect();
        if left.is_empty() {
            return None;
        }
        let held_by = |parts: &&Arc<KindParts>| {
            let kind = parts.kind.id.full_name();
            parts.peers.held_on(server).into_iter().map(move |(id, connection)| ((kind.clone(), id), connection))
        };
        let held = served.iter().flat_map(held_by).collect();
        let deleted =
            memory.lock().deleted.keys().filter(|(from, _)| from == server).map(|(_, name)| name.clone()).collect();
        Moves { left, held, deleted }.too_many(self.context.settings.sweep_limit)
    }

    /// Counts what the brakes on moves hold back, and releases those that hold nothing.
    async fn account_for_brakes(&self, debts: &[StoredDebt], rounds: &[Round], memory: &Mutex<Memory>) {
        let braked = |backend: &'static str| {
            let rounds =
                rounds.iter().filter(move |it| it.brake.backend == backend && self.ledger.is_tripped(&it.brake));
            rounds.flat_map(|round| &round.debts).map(|(_, debt)| debt).filter(|debt| debt.unasked.is_some())
        };
        self.backend_names().for_each(|name| self.held_back.update(name, |held| held.moves = braked(name).count()));
        let still: HashSet<_> = self.backend_names().flat_map(braked).map(StoredDebt::slot).collect();
        memory.lock().held.retain(|slot| still.contains(slot));
        for brake in self.ledger.tripped().iter().filter(|brake| brake.holds == Braking::Moves) {
            if !debts.iter().any(|debt| debt.unasked.is_some() && debt.binding().server() == brake.server)
                && let Err(failure) = self.ledger.release(brake).await
            {
                tracing::warn!(error = %failure, "cannot release the brake");
            }
        }
    }
}

impl Round {
    /// Tries each debt. One's failure never ends the round; only a server that does not answer does.
    async fn run(mut self) {
        // So that the same few cannot use up the patience in every round.
        fastrand::shuffle(&mut self.debts);
        let (since, unanswered) = (Instant::now(), AtomicUsize::new(0));
        let (round, unanswered) = (&self, &unanswered);
        let each = futures::stream::iter(0..self.debts.len()).for_each_concurrent(AT_ONCE, |index| async move {
            let (parts, debt) = &round.debts[index];
            let is_held = debt.unasked.is_some() && round.memory.lock().held.contains(&debt.slot());
            if is_held || !round.ledger.has(debt) || unanswered.load(Ordering::Relaxed) >= MOST_UNANSWERED {
                return;
            }
            let span = tracing::info_span!("ledger", kind = parts.kind.id.name(), resource = %debt.resource, id = debt.remote.id);
            match round.pay(parts, debt, since).instrument(span.clone()).await {
                Err(failure) if failure.reason == reason::BACKEND_UNREACHABLE => {
                    span.in_scope(|| tracing::warn!(error = %failure, "cannot settle with the backend yet"));
                    unanswered.fetch_add(1, Ordering::Relaxed);
                }
                Err(failure) => span.in_scope(|| tracing::warn!(error = %failure, "cannot settle with the backend yet")),
                Ok(()) => unanswered.store(0, Ordering::Relaxed),
            }
        });
        each.await;
    }

    async fn pay(&self, parts: &KindParts, debt: &StoredDebt, since: Instant) -> Result<(), Failure> {
        let ledger = &self.ledger;
        let attempt = async {
            let call = parts.router.reach(&debt.binding(), since).await?;
            let braked = self.too_many.is_some() || ledger.is_tripped(&self.brake);
            parts.reclaimer.pay(&call, debt, if braked { Permission::Withheld } else { Permission::Unattended }).await
        };
        let outcomes = match within(self.timeout, attempt).await {
            Err(failure) if debt.since.parse().is_ok_and(|since| status::age(since) > DEBT_LIFE) => {
                tracing::error!(endpoint = debt.remote.endpoint, error = %failure, "giving up on a debt after 30 days");
                return ledger.settle(debt).await;
            }
            outcomes => outcomes?,
        };
        match outcomes.first() {
            Some(Reclaimed::Deleted) if debt.unasked == Some(Unasked::ConnectionChanged) => {
                self.memory.lock().deleted.insert((self.place.server.clone(), name(debt)), Instant::now());
            }
            Some(Reclaimed::Condemned(_)) => return Ok(()),
            // A resource that wants the object strikes the debt itself once it holds it.
            Some(Reclaimed::Wanted(_)) if !debt.remote.id.is_empty() => return Ok(()),
            Some(stopped @ (Reclaimed::Braked | Reclaimed::Contested)) => {
                let (kind, id) = (parts.kind.id.name(), &debt.remote.id);
                let contested = format!("another cluster with this one's ids holds the {kind} {id}");
                let why = self.too_many.as_ref().filter(|_| *stopped == Reclaimed::Braked).unwrap_or(&contested);
                ledger.trip(&self.brake, why, &[]).await?;
                self.memory.lock().held.insert(debt.slot());
                ledger.due.signal();
                return Ok(());
            }
            _ => {}
        }
        tracing::info!(?outcomes, "settled with the backend");
        ledger.settle(debt).await?;
        let owner = Owner::of(&parts.kind.id, &debt.resource);
        let more = !ledger.debts_of(&parts.kind.id, &debt.resource).is_empty();
        if debt.owed == Owed::Keep && !more && !parts.peers.owners().contains(&owner) {
            ledger.set_keep(&owner, None).await?;
        }
        Ok(())
    }
}
