//! Finds the orphans behind one connection.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use super::{Batch, Orphan, SURVEY_TIMEOUT, Scope, Sweep, Why};
use crate::kind::adapter::{Call, Observed};
use crate::kind::registry::Backend;
use crate::ownership::ledger::{Brake, Owed, StoredDebt};
use crate::ownership::mark::{Fate, Owner, Ownership};
use crate::ownership::plan;
use crate::ownership::record::{Place, Server};
use crate::reconcile::object::{KindParts, within};
use crate::remote::connection::ConnectionRef;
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

    async fn survey_kind(&self, search: &Search<'_>, batch: &mut Batch) -> Result<(), Failure> {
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
        let about_it: Vec<_> =
            debts.iter().filter(|debt| debt.remote.id.is_empty() || debt.remote.id == orphan.object.id).collect();
        let owner = orphan.ownership.mark().map(|mark| &mark.owner);
        let is_kept = owner.is_some_and(|owner| self.ledger.keeps(owner))
            || (owner.is_some() && self.ledger.was_kept(&orphan.parts.kind.id, &orphan.object.id));
        // A debt at another address may be about this very object, unless it merely owes its delete.
        // What a move left in another organisation is another object.
        let may_be_it = |debt: &StoredDebt| !debt.binding().is_in_another_organisation(&orphan.call.remote);
        let is_spoken_for =
            about_it.iter().any(|debt| debt.owed == Owed::Keep || (debt.unasked.is_some() && may_be_it(debt)));
        match about_it.iter().find(|debt| debt.unasked.is_none() && debt.binding().is_behind(&orphan.call.remote)) {
            Some(debt) => batch.payable.push((orphan, StoredDebt::clone(debt))),
            None if is_spoken_for => {}
            None if is_kept => batch.kept.push(orphan),
            None => batch.orphans.push(orphan),
        }
    }
}
