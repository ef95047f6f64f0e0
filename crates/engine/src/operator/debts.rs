//! Pays the ledger's debts.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use futures::StreamExt;
use parking_lot::Mutex;
use tracing::Instrument;

use super::Operator;
use super::background::PerServer;
use crate::ledger::{Brake, Braking, Owed, StoredDebt, Unasked};
use crate::mark::Owner;
use crate::mirror::{Reclaimed, Steward, within};
use crate::record::Place;
use crate::{Failure, plan, reason, status};

/// A debt that has failed for this long is dropped, and its credential with it.
const DEBT_LIFE: Duration = Duration::from_secs(30 * 24 * 3600);
/// How many debts of one server are paid at once.
const AT_ONCE: usize = 4;
/// After this many in a row that got no answer, a server is left until the next round.
const MOST_UNANSWERED: usize = 8;

/// The debts in one place.
struct Round {
    debts: Vec<(Steward, StoredDebt)>,
    brake: Brake,
    /// Why the brake should hold for the debts that nobody asked for, if it should.
    too_many: Option<String>,
    /// The slots of the debts that met the brake. They are not tried again while it holds.
    held: Arc<Mutex<HashSet<String>>>,
}

impl Operator {
    /// Tries the debts when one is added, and every retry interval.
    pub(super) async fn pay_debts(&self) {
        if self.context.settings.dry_run {
            return;
        }
        self.synced().await;
        let (mut rounds, held) = (PerServer::new(), Arc::default());
        let mut credentials_may_remain = true;
        loop {
            let (debts, mut busy) = (self.ledger.debts(), false);
            let all = self.plan_rounds(&debts, &held);
            self.account_for_brakes(&debts, &all, &held).await;
            for round in all {
                busy |= !rounds.start((round.brake.backend.clone(), round.brake.place.clone()), round.run());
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

    fn plan_rounds(&self, debts: &[StoredDebt], held: &Arc<Mutex<HashSet<String>>>) -> Vec<Round> {
        let stewards = self.stewards();
        let mut by_place: BTreeMap<(&str, Place), Vec<(Steward, StoredDebt)>> = BTreeMap::new();
        for debt in debts {
            if let Some(steward) = stewards.iter().find(|steward| steward.kind.id.full_name() == debt.kind) {
                let place = (steward.backend.name, debt.binding().place());
                by_place.entry(place).or_default().push((steward.clone(), debt.clone()));
            }
        }
        let round = |((backend, place), debts): ((&str, Place), Vec<(Steward, StoredDebt)>)| {
            let served = stewards.iter().filter(|steward| steward.backend.name == backend);
            let too_many = too_many(&debts, served, &place, self.context.settings.sweep_limit);
            Round { debts, brake: Brake::new(Braking::Moves, backend, place), too_many, held: held.clone() }
        };
        by_place.into_iter().map(round).collect()
    }

    /// Counts what the brakes on moves hold back, and releases those that hold nothing.
    async fn account_for_brakes(&self, debts: &[StoredDebt], rounds: &[Round], held: &Mutex<HashSet<String>>) {
        let braked = |backend: &'static str| {
            let rounds =
                rounds.iter().filter(move |it| it.brake.backend == backend && self.ledger.is_tripped(&it.brake));
            rounds.flat_map(|round| &round.debts).map(|(_, debt)| debt).filter(|debt| debt.unasked.is_some())
        };
        self.backend_names().for_each(|name| self.held_back.update(name, |held| held.moves = braked(name).count()));
        let still: HashSet<_> = self.backend_names().flat_map(braked).map(StoredDebt::slot).collect();
        held.lock().retain(|slot| still.contains(slot));
        for brake in self.ledger.tripped().iter().filter(|brake| brake.holds == Braking::Moves) {
            if !debts.iter().any(|debt| debt.unasked.is_some() && debt.binding().place() == brake.place)
                && let Err(failure) = self.ledger.release(brake).await
            {
                tracing::warn!(error = %failure, "cannot release the brake");
            }
        }
    }
}

/// Why the brake should hold over `debts`, which are all in `place`. If the connection has
/// changed, the resources that are still there are about to move too, and count already.
fn too_many<'a>(
    debts: &[(Steward, StoredDebt)],
    stewards: impl Iterator<Item = &'a Steward>,
    place: &Place,
    limit: usize,
) -> Option<String> {
    let unasked: Vec<_> = debts.iter().filter(|(_, debt)| debt.unasked.is_some()).collect();
    let left: HashSet<_> = unasked.iter().map(|(steward, debt)| (&steward.kind.id, debt.remote.id.clone())).collect();
    if left.is_empty() {
        return None;
    }
    let still_held = |steward: &Steward| {
        steward.held_in(place).into_iter().filter(|id| !left.contains(&(&steward.kind.id, id.clone()))).count()
    };
    let all = left.len() + stewards.map(still_held).sum::<usize>();
    if unasked.iter().any(|(_, debt)| debt.unasked == Some(Unasked::ConnectionChanged)) {
        let why = format!("the connection {} leads elsewhere now, and {all} objects are left here", place.connection);
        plan::brake_holds(all, all, limit).then_some(why)
    } else {
        let why = format!("{} of {all} objects are not the ones that their resources record", left.len());
        plan::brake_holds(left.len(), all, limit).then_some(why)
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
            let (steward, debt) = &round.debts[index];
            let is_held = debt.unasked.is_some() && round.held.lock().contains(&debt.slot());
            if is_held || !steward.ledger.has(debt) || unanswered.load(Ordering::Relaxed) >= MOST_UNANSWERED {
                return;
            }
            let span = tracing::info_span!("ledger", kind = steward.kind.id.name(), resource = %debt.resource, id = debt.remote.id);
            match round.pay(steward, debt, since).instrument(span.clone()).await {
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

    async fn pay(&self, steward: &Steward, debt: &StoredDebt, since: Instant) -> Result<(), Failure> {
        let ledger = &steward.ledger;
        let attempt = async {
            let call = steward.reach(&debt.binding(), since).await?;
            steward.pay(&call, debt, self.too_many.is_some() || ledger.is_tripped(&self.brake)).await
        };
        let outcomes = match within(steward.context.settings.timeout, attempt).await {
            Err(failure) if debt.since.parse().is_ok_and(|since| status::age(since) > DEBT_LIFE) => {
                tracing::error!(endpoint = debt.remote.endpoint, error = %failure, "giving up on a debt after 30 days");
                return ledger.settle(debt).await;
            }
            outcomes => outcomes?,
        };
        match outcomes.first() {
            Some(Reclaimed::Condemned(_)) => return Ok(()),
            // A resource that wants the object strikes the debt itself once it holds it.
            Some(Reclaimed::Wanted(_)) if !debt.remote.id.is_empty() => return Ok(()),
            Some(stopped @ (Reclaimed::Braked | Reclaimed::Contested)) => {
                let (kind, id) = (steward.kind.id.name(), &debt.remote.id);
                let contested = format!("another cluster with this one's ids holds the {kind} {id}");
                let why = self.too_many.as_ref().filter(|_| *stopped == Reclaimed::Braked).unwrap_or(&contested);
                ledger.trip(&self.brake, why, &[]).await?;
                self.held.lock().insert(debt.slot());
                ledger.due.signal();
                return Ok(());
            }
            _ => {}
        }
        tracing::info!(?outcomes, "settled with the backend");
        ledger.settle(debt).await?;
        let owner = Owner::of(&steward.kind.id, &debt.resource);
        let more = !ledger.debts_of(&steward.kind.id, &debt.resource).is_empty();
        if debt.owed == Owed::Keep && !more && !steward.owners().contains(&owner) {
            ledger.set_keep(&owner, None).await?;
        }
        Ok(())
    }
}
