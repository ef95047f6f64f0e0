//! Finds the orphans behind one connection.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use futures::future::BoxFuture;

use super::{Batch, Orphan, SURVEY_TIMEOUT, Scope, Sweep, Why};
use crate::kind::adapter::{Call, Observed};
use crate::kind::registry::Backend;
use crate::ownership::ledger::{Brake, Owed, StoredDebt};
use crate::ownership::mark::{Fate, Owner, Ownership};
use crate::ownership::plan;
use crate::ownership::record::{Place, Server};
use crate::reconcile::object::{KindParts, within};
use crate::remote::connection::{ConnectionRef, Remote};
use crate::{Failure, reason};

/// One kind on one connection.
struct Search<'a> {
    parts: &'a Arc<KindParts>,
    call: &'a Call,
    scope: Scope,
    /// The owners of all known resources.
    known: HashSet<Owner>,
    /// The ids here whose delete is owed whatever their mark says.
    meant: HashSet<String>,
}

impl Batch {
    fn fail(&mut self, parts: &KindParts, call: &Call, failure: Failure) {
        let failure = Failure { message: format!("{}: {failure}", parts.kind.id.name()), ..failure };
        self.failures.push(failure.scrubbed(&call.remote.secrets()));
    }
}

impl Sweep {
    /// Finds the orphans on one connection, from lists started at or after `since`.
    pub async fn survey_connection(
        &self,
        backend: &Backend,
        connection: &ConnectionRef,
        scope: Scope,
        since: Instant,
    ) -> Batch {
        let mut batch = Batch {
            backend: backend.name,
            connection: connection.clone(),
            orphans: Vec::new(),
            ours: 0,
            braked: false,
            failures: Vec::new(),
            kept: Vec::new(),
            payable: Vec::new(),
            calls: Vec::new(),
            brake: None,
        };
        let remote = match self.context.connections.open(backend, connection).await {
            Ok(remote) => remote,
            Err(failure) => return Batch { failures: vec![failure], ..batch },
        };
        for parts in self.swept(backend) {
            let call = parts.objects.call(remote.clone(), since);
            if let Err(failure) = within(self.context.settings.timeout, parts.objects.identify(&call)).await {
                return Batch { failures: vec![failure], ..batch };
            }
            let is_meant = |debt: &StoredDebt| {
                debt.meant.is_some() && debt.kind == parts.kind.id.full_name() && debt.binding().is_behind(&remote)
            };
            let meant = self.ledger.debts().into_iter().filter(is_meant).map(|debt| debt.debt.remote.id).collect();
            let search = Search { parts, call: &call, scope, known: parts.peers.owners(), meant };
            match within(SURVEY_TIMEOUT, self.survey_kind(&search, &mut batch)).await {
                Ok(()) => batch.calls.push((parts.clone(), call)),
                Err(failure) => {
                    let never_answered = failure.reason == reason::BACKEND_UNREACHABLE && batch.calls.is_empty();
                    batch.fail(parts, &call, failure);
                    if never_answered {
                        break;
                    }
                }
            }
        }
        let brake =
            Brake::on_orphans(backend.name, Place { connection: connection.clone(), server: Server::of(&remote) });
        batch.braked = !batch.orphans.is_empty()
            && (plan::brake_holds(batch.orphans.len(), batch.ours, self.context.settings.sweep_limit)
                || self.ledger.is_tripped(&brake)
                || self.ledger.brakes_any(&batch.owners()));
        Batch { brake: Some(brake), ..batch }
    }

    fn survey_kind<'a>(&'a self, search: &'a Search<'a>, batch: &'a mut Batch) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(async move {
            let Search { parts, call, .. } = *search;
            let (listing, held) = (parts.objects.listing(call).await?, parts.peers.held_ids(&call.remote));
            let mut found = Vec::new();
            for object in listing.all() {
                if held.contains(&object.id) {
                    batch.ours += 1;
                    continue;
                }
                match within(self.context.settings.timeout, self.examine(search, object, &mut batch.ours)).await {
                    Ok(orphan) => found.extend(orphan),
                    Err(failure) => batch.fail(parts, call, failure),
                }
            }
            let (kind, mut owed) = (parts.kind.id.full_name(), HashMap::<Owner, Vec<StoredDebt>>::new());
            for debt in self.ledger.debts().into_iter().filter(|debt| debt.kind == kind) {
                owed.entry(Owner::of(&parts.kind.id, &debt.resource)).or_default().push(debt);
            }
            for orphan in found {
                if self.is_gone(&orphan).await? {
                    let debts = orphan.ownership.mark().and_then(|mark| owed.get(&mark.owner));
                    self.file(orphan, debts.map_or(&[], Vec::as_slice), batch);
                }
            }
            Ok(())
        })
    }

    /// `object` as an orphan, if no known resource holds or wants it. Counts it if it is `ours`.
    async fn examine(
        &self,
        search: &Search<'_>,
        mut object: Arc<Observed>,
        ours: &mut usize,
    ) -> Result<Option<Orphan>, Failure> {
        let Search { parts, call, scope, known, meant } = search;
        if object.mark_unlisted {
            let Some(read) = parts.objects.read(call, &object.id).await? else { return Ok(None) };
            object = Arc::new(read.summarised());
        }
        let ownership = parts.kind.marker.ownership(&object);
        // Objects that were let go do not count as ours, or they would loosen the brake.
        *ours += usize::from(matches!(&ownership, Ownership::Ours(mark) if mark.fate != Fate::Keep));
        let why = match &ownership {
            Ownership::Ours(_) => Why::ResourceGone,
            Ownership::OtherInstall(_) if scope.previous_installs => Why::PreviousInstall,
            Ownership::Legacy if scope.legacy => Why::Legacy,
            _ => return Ok(None),
        };
        let abandoned = ownership.mark().is_none_or(|mark| {
            (mark.fate != Fate::Keep || meant.contains(&object.id))
                && mark.owner.is_within(self.context.cluster.namespaces())
                && !known.contains(&mark.owner)
        });
        if !abandoned
            || parts.peers.claimant(call, &object, None, ownership.mark().map(|mark| &mark.owner)).await?.is_some()
        {
            return Ok(None);
        }
        let (kind, parts, call) = (parts.kind.id.name().to_owned(), Arc::clone(parts), Call::clone(call));
        Ok(Some(Orphan { kind, object, why, ownership, parts, call }))
    }

    /// Puts `orphan` where the ledger, which has these `debts` of its resource, says that it belongs.
    fn file(&self, orphan: Orphan, debts: &[StoredDebt], batch: &mut Batch) {
        let is_kept = orphan.ownership.mark().is_some_and(|mark| {
            self.ledger.keeps(&mark.owner) || self.ledger.was_kept(&orphan.parts.kind.id, &orphan.object.id)
        });
        match filing(&orphan.object.id, &orphan.call.remote, debts, is_kept) {
            Filing::Payable(debt) => batch.payable.push((orphan, debt.clone())),
            Filing::LeftToLedger => {}
            Filing::Kept => batch.kept.push(orphan),
            Filing::Orphan => batch.orphans.push(orphan),
        }
    }
}

/// What the sweep does with an object whose resource is gone.
#[derive(Debug, PartialEq, Eq)]
enum Filing<'a> {
    /// Pays this debt, through the connection that found the object.
    Payable(&'a StoredDebt),
    /// Nothing: a debt that the sweep may not pay could be about it.
    LeftToLedger,
    /// Has its mark say "keep".
    Kept,
    /// Deletes it, after notice and under the brake.
    Orphan,
}

/// Sorts the object `id` behind `remote`, given the `debts` of its resource and whether the ledger
/// remembers a "keep" for it.
fn filing<'a>(id: &str, remote: &Remote, debts: &'a [StoredDebt], is_kept: bool) -> Filing<'a> {
    let about_it = || debts.iter().filter(|debt| debt.remote.id.is_empty() || debt.remote.id == id);
    // A debt at another address may be about this very object, unless it merely owes its delete.
    // What a move left in another organisation is another object.
    let may_be_it = |debt: &StoredDebt| !debt.binding().is_in_another_organisation(remote);
    let is_spoken_for = about_it().any(|debt| debt.owed == Owed::Keep || (debt.unasked.is_some() && may_be_it(debt)));
    match about_it().find(|debt| debt.unasked.is_none() && debt.binding().is_behind(remote)) {
        Some(debt) => Filing::Payable(debt),
        None if is_spoken_for => Filing::LeftToLedger,
        None if is_kept => Filing::Kept,
        None => Filing::Orphan,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ownership::ledger::Unasked;
    use crate::ownership::record::Binding;
    use crate::ownership::samples::{ELSEWHERE, HERE, held, remote};
    use crate::{Key, KindId};

    fn debt(owed: Owed, binding: Binding) -> StoredDebt {
        StoredDebt::new(owed, &KindId::config_map(), &Key::new("shop", "cpu"), &binding)
    }

    fn delete(binding: Binding) -> StoredDebt {
        debt(Owed::Delete, binding)
    }

    fn unasked(cause: Unasked, binding: Binding) -> StoredDebt {
        StoredDebt { unasked: Some(cause), ..delete(binding) }
    }

    #[test]
    fn an_object_is_an_orphan_only_if_the_ledger_has_no_say_in_it() {
        use Filing::{Kept, LeftToLedger, Orphan};
        let (remote, cpu) = (remote(HERE, Some("1")), || held("cpu"));
        let moved = |binding| unasked(Unasked::ConnectionChanged, binding);
        for (reason, debts, is_kept, expected) in [
            ("its resource vanished without the finalizer running", vec![], false, Orphan),
            ("a remembered keep outlasts a restored mark", vec![], true, Kept),
            ("a keep for another object does not cover it", vec![debt(Owed::Keep, held("disk"))], false, Orphan),
            ("a delete of another object does not waive its notice", vec![delete(held("disk"))], false, Orphan),
            ("nor does a delete at another address", vec![delete(cpu().at(ELSEWHERE))], false, Orphan),
            ("nor does a delete in another organisation", vec![delete(cpu().of_org(Some("2")))], false, Orphan),
            ("a delete at another address does not undo a keep", vec![delete(cpu().at(ELSEWHERE))], true, Kept),
            (
                "a keep at another address may be for it",
                vec![debt(Owed::Keep, cpu().at(ELSEWHERE))],
                false,
                LeftToLedger,
            ),
            ("the old half of a move is under its own brake", vec![moved(cpu())], false, LeftToLedger),
            ("the move's address may be this server", vec![moved(cpu().at(ELSEWHERE))], false, LeftToLedger),
            ("a move in another organisation left another object", vec![moved(cpu().of_org(Some("2")))], false, Orphan),
            ("a move's second object gets its own notice", vec![unasked(Unasked::Stray, cpu())], false, LeftToLedger),
        ] {
            assert_eq!(filing("cpu", &remote, &debts, is_kept), expected, "{reason}");
        }
    }

    #[test]
    fn the_sweep_pays_what_a_person_asked_for_on_this_server() {
        let (remote, cpu) = (remote(HERE, Some("1")), || held("cpu"));
        for (reason, debt, is_kept) in [
            ("a deleted resource is never braked", delete(cpu()), false),
            ("the debt's own connection may be gone", delete(cpu().through("gone")), false),
            ("a debt with no id is for whatever has the resource's mark", delete(held("")), false),
            ("the policy at the moment of deletion beats an earlier keep", delete(cpu()), true),
            ("a keep is owed like a delete", debt(Owed::Keep, cpu()), false),
        ] {
            let debts = [delete(held("disk")), debt];
            assert_eq!(filing("cpu", &remote, &debts, is_kept), Filing::Payable(&debts[1]), "{reason}");
        }
    }
}
