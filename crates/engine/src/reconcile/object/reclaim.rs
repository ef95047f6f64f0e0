//! Gives up remote objects. [`Reclaimer::destroy`] is the only caller of an adapter's `delete`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cache::Cache;
use super::cache::Entry;
use super::copy::{Copier, Loss};
use super::kind::ObjectKind;
use super::notice::Notices;
use super::objects::Objects;
use super::peers::Peers;
use super::probe::Prober;
use super::reach::Router;
use super::reach::credential;
use crate::kind::adapter::{Call, Observed, Standing};
use crate::kind::context::Context;
use crate::ownership::ledger::Ledger;
use crate::ownership::ledger::{Owed, StoredDebt, Unasked};
use crate::ownership::listing;
use crate::ownership::mark::{Fate, Mark, Owner, Ownership};
use crate::ownership::plan::Situation;
use crate::ownership::plan::deletion::{Case, Claimant, Credential, Found, Ground, Successor, Verdict, decide};
use crate::ownership::record::{Binding, Hold};
use crate::remote::http;
use crate::runtime::metrics;
use crate::{Failure, Key, reason};
use futures::future::BoxFuture;

/// The reason while an unmarked object can be reached only with another connection's credential.
pub(super) const CREDENTIAL_GONE: &str = "CredentialGone";

/// What became of an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reclaimed {
    Deleted,
    /// It stays, and no mark on it invites the sweep.
    Kept,
    /// It did not exist.
    Absent,
    /// It is not this resource's, so it was left alone.
    NotOurs,
    /// This live resource holds it, so it was left alone.
    Taken(Key),
    /// This live resource may take it over, so it was left for now.
    Wanted(Key),
    /// The brake holds, so it was left for now.
    Braked,
    /// It has been given notice, until then.
    Condemned(Instant),
    /// It had been given notice, and someone put its mark back.
    Contested,
}

/// How far a delete that nobody asked for may go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Permission {
    /// The brake holds.
    Withheld,
    Unattended,
    /// A person has confirmed it.
    Confirmed,
}

/// An object that is up for deletion.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    ground: Ground,
    evidence: Evidence<'a>,
    braked: bool,
    /// See [`Case::suspended`].
    suspended: bool,
    /// See [`Case::returning`].
    returning: bool,
}

impl<'a> Candidate<'a> {
    fn new(ground: Ground, evidence: Evidence<'a>, braked: bool) -> Self {
        Self { ground, evidence, braked, suspended: false, returning: false }
    }
}

/// What says that an object is ours to delete.
#[derive(Clone, Copy)]
enum Evidence<'a> {
    Debt(&'a StoredDebt),
    /// The sweep listed it, and found it to be this one's.
    Survey(&'a Observed, &'a Ownership),
}

impl<'a> Evidence<'a> {
    /// The object's id and natural key.
    fn names(self) -> (&'a str, Option<&'a str>) {
        match self {
            Self::Debt(debt) => (&debt.remote.id, debt.remote.identity.as_deref()),
            Self::Survey(listed, _) => (&listed.id, listed.identity.as_deref()),
        }
    }
}

/// Whether two reads show the same owner and the same policy.
fn is_unchanged(then: &Ownership, now: &Ownership) -> bool {
    let standing = |mark: &Mark| mark.with_fate(if mark.fate == Fate::Keep { Fate::Keep } else { Fate::Delete });
    match then.mark().zip(now.mark()) {
        Some((then, now)) => standing(then) == standing(now),
        None => then == now,
    }
}

/// Deletes or keeps objects, for the finalizer, the ledger and the sweep alike.
pub(crate) struct Reclaimer {
    pub(super) context: Arc<Context>,
    pub(super) kind: Arc<ObjectKind>,
    pub(super) ledger: Arc<Ledger>,
    pub(super) cache: Arc<Cache>,
    pub(super) objects: Arc<Objects>,
    pub(super) peers: Arc<Peers>,
    pub(super) notices: Arc<Notices>,
    pub(super) router: Arc<Router>,
    pub(super) prober: Arc<Prober>,
    pub(super) copier: Arc<Copier>,
}

impl Reclaimer {
    /// Deletes or keeps the object of a resource that is being deleted.
    pub(super) async fn reclaim(
        &self,
        call: &Call,
        debt: &StoredDebt,
        secrets: &[String],
    ) -> Result<Reclaimed, Failure> {
        self.dispose(call, Candidate::new(Ground::Finalizer, Evidence::Debt(debt), false), secrets).await
    }

    /// Reads the object live under its lock, and does what [`decide`] says.
    fn dispose<'a>(
        &'a self,
        call: &'a Call,
        candidate: Candidate<'a>,
        secrets: &'a [String],
    ) -> BoxFuture<'a, Result<Reclaimed, Failure>> {
        Box::pin(async move {
            let (id, natural_key) = candidate.evidence.names();
            let mut lock = self.objects.lock(call, self.kind.lock_name(id, natural_key)).await;
            let (verdict, object, other) = loop {
                let (verdict, object, other) = self.judge(call, candidate).await?;
                // While a resource is there and the mark names it, nobody else takes the object.
                let is_guarded =
                    candidate.ground == Ground::Finalizer && self.kind.marker.ownership(&object).mark().is_some();
                let writes = matches!(verdict, Verdict::Delete | Verdict::Keep | Verdict::Condemn);
                if is_guarded || !writes || !lock.widen().await {
                    break (verdict, object, other);
                }
            };
            // The lock is still held, so the claimant cannot take the object before the debt is there to strike.
            if let (Verdict::Wanted, Ground::Finalizer, Evidence::Debt(debt)) =
                (verdict, candidate.ground, candidate.evidence)
            {
                self.ledger.owe(debt).await?;
            }
            let other = match (verdict, candidate.evidence) {
                (Verdict::Delete, Evidence::Debt(debt)) => Some(debt.resource.clone()),
                _ => other,
            };
            let outcome = self.carry_out(verdict, call, &object, other.unwrap_or_default(), secrets).await?;
            if matches!(outcome, Reclaimed::Deleted | Reclaimed::Kept | Reclaimed::Contested) {
                self.notices.withdraw_notice(id);
            }
            Ok(outcome)
        })
    }

    /// Reads the object and gathers what [`decide`] asks for. Returns the verdict, the object (a
    /// blank one if there is none), and the other resource that the verdict is about.
    async fn judge(&self, call: &Call, candidate: Candidate<'_>) -> Result<(Verdict, Observed, Option<Key>), Failure> {
        let read = self.objects.read(call, candidate.evidence.names().0).await?;
        let (exists, object) = (read.is_some(), read.unwrap_or_default());
        let ownership = self.kind.marker.ownership(&object);
        let resource = match candidate.evidence {
            Evidence::Debt(debt) => Some(debt.resource.clone()),
            Evidence::Survey(..) => self.peers.named_by(&ownership),
        };
        let successor =
            resource.as_ref().filter(|_| candidate.ground != Ground::Finalizer).and_then(|key| self.cache.get(key));
        let mut case = self.case(call, candidate, exists.then_some(&object), successor.as_deref());
        let mut other = resource.clone();
        loop {
            match (decide(&case), successor.as_ref().and_then(|successor| successor.held())) {
                (Verdict::Probe, Some(now)) => {
                    case.same_object = Some(self.prober.is_same_object(call, &object, &ownership, now).await?);
                }
                (Verdict::FindClaimant, _) => {
                    let gave_it_up = candidate.ground == Ground::Finalizer || case.successor == Successor::HoldsSameId;
                    let (except, from) =
                        (resource.as_ref().filter(|_| gave_it_up), self.owner_of(candidate.evidence, &ownership));
                    let (key, claimant) = self.peers.claimant(call, &object, except, from.as_ref()).await?.unzip();
                    (other, case.claimant) = (key, Some(claimant.unwrap_or(Claimant::None)));
                }
                (verdict, _) => return Ok((verdict, object, other)),
            }
        }
    }

    /// The facts that cost no call.
    fn case(
        &self,
        call: &Call,
        candidate: Candidate<'_>,
        object: Option<&Observed>,
        successor: Option<&Entry>,
    ) -> Case {
        let ownership = object.map_or(Ownership::Unmarked, |object| self.kind.marker.ownership(object));
        let (is_ours, keep, credential, successor) = match candidate.evidence {
            Evidence::Debt(debt) => (
                object.is_some_and(|object| self.is_owed(call, debt, object, &ownership)),
                debt.owed == Owed::Keep,
                credential(&call.remote, &debt.binding()),
                successor.map_or(Successor::None, |successor| relation(successor, &debt.binding())),
            ),
            Evidence::Survey(_, surveyed) => (
                is_unchanged(surveyed, &ownership),
                false,
                Credential::Own,
                successor.map_or(Successor::None, |_| Successor::Wants),
            ),
        };
        Case {
            ground: candidate.ground,
            keep,
            ledger_keeps: self.owner_of(candidate.evidence, &ownership).is_some_and(|owner| self.ledger.keeps(&owner)),
            was_kept: object.is_some_and(|object| self.ledger.was_kept(&self.kind.id, &object.id)),
            is_meant: object.is_some_and(|object| self.is_meant(candidate, object)),
            suspended: candidate.suspended,
            returning: candidate.returning,
            found: match ownership.mark() {
                _ if object.is_none() => Found::Nothing,
                _ if !is_ours => Found::Foreign,
                Some(mark) if mark.fate == Fate::Keep => Found::MarkedKeep,
                Some(_) => Found::Marked,
                None => Found::Recorded,
            },
            credential,
            successor,
            braked: candidate.braked,
            notice: self.notices.notice(call, object.unwrap_or(&Observed::default())).0,
            same_object: None,
            claimant: None,
        }
    }

    /// See [`Case::is_meant`].
    fn is_meant(&self, candidate: Candidate<'_>, object: &Observed) -> bool {
        let Evidence::Debt(debt @ StoredDebt { meant: Some(meant), .. }) = candidate.evidence else { return false };
        // A successor may have come and gone while this waited for the object's lock.
        let stands = || self.ledger.debts_of(&self.kind.id, &debt.resource).iter().any(|it| it.meant == debt.meant);
        (*meant == object.id || meant == self.kind.lock_name(&object.id, object.identity.as_deref()))
            && (candidate.ground == Ground::Finalizer || stands())
    }

    /// The resource that last held the object, if that is known.
    fn owner_of(&self, evidence: Evidence<'_>, ownership: &Ownership) -> Option<Owner> {
        match evidence {
            Evidence::Debt(debt) => Some(Owner::of(&self.kind.id, &debt.resource)),
            Evidence::Survey(..) => ownership.mark().map(|mark| mark.owner.clone()),
        }
    }

    /// Whether `object` is the one that `debt` is about, and still its resource's.
    fn is_owed(&self, call: &Call, debt: &StoredDebt, object: &Observed, ownership: &Ownership) -> bool {
        let rival = self.peers.holder(&call.remote, object, ownership, Some(&debt.resource));
        let situation = Situation {
            traits: &self.kind.traits,
            install: self.kind.marker.install(),
            namespaces: self.context.cluster.namespaces(),
            owner: &Owner::of(&self.kind.id, &debt.resource),
            record: Some(&debt.remote),
            object,
            ownership,
            rival: rival.as_ref(),
        };
        situation.may_delete()
    }

    /// `other` is the resource that the verdict is about, if any.
    async fn carry_out(
        &self,
        verdict: Verdict,
        call: &Call,
        object: &Observed,
        other: Key,
        secrets: &[String],
    ) -> Result<Reclaimed, Failure> {
        let (noun, ownership, through) =
            (self.kind.traits.noun, self.kind.marker.ownership(object), call.remote.reference());
        match (verdict, ownership.mark()) {
            (Verdict::Delete, _) => self.destroy(call, object, &other, secrets).await.map(|()| Reclaimed::Deleted),
            (Verdict::Gone, _) => Ok(Reclaimed::Absent),
            (Verdict::Keep, Some(mark)) => self.keep_object(call, object, mark).await.map(|()| Reclaimed::Kept),
            (Verdict::Keep, None) => Ok(Reclaimed::Kept),
            (Verdict::Condemn, Some(mark)) => self.notices.condemn(call, object, mark).await.map(Reclaimed::Condemned),
            (Verdict::Wait, _) => Ok(Reclaimed::Condemned(self.notices.notice(call, object).1)),
            (Verdict::Contested, _) => Ok(Reclaimed::Contested),
            (Verdict::Braked, _) => Ok(Reclaimed::Braked),
            (Verdict::Taken, _) => Ok(Reclaimed::Taken(other)),
            (Verdict::Wanted, _) => Ok(Reclaimed::Wanted(other)),
            (Verdict::HandOver, _) => {
                self.context.signals.fire(&self.kind.release_topic(&object.id));
                Err(Failure::pending(format!("waiting for the resource {other} to take the {noun} over")))
            }
            (Verdict::Unseen, _) => Err(Failure::recoverable(
                reason::PROVIDER_CONFIG_NOT_READY,
                format!(
                    "the connection {through} does not find the {noun}, but may be of another organisation; restore the credential that made it"
                ),
            )),
            (Verdict::NeedsOwnCredential, _) => Err(Failure::recoverable(
                CREDENTIAL_GONE,
                format!(
                    "the {noun} {} bears no mark, so the connection {through} may not delete it; restore the connection that held it, or delete it in the backend",
                    object.id
                ),
            )),
            (Verdict::Leave | Verdict::Condemn | Verdict::Probe | Verdict::FindClaimant, _) => Ok(Reclaimed::NotOurs),
        }
    }

    /// Has the mark of `object`, which was just read, say to keep it.
    async fn keep_object(&self, call: &Call, object: &Observed, mark: &Mark) -> Result<(), Failure> {
        if mark.fate != Fate::Keep {
            self.ledger.remember_kept(&self.kind.id, &object.id, call.remote.address()).await?;
            self.kind.adapter.restamp(call, object, &mark.with_fate(Fate::Keep).to_string()).await?;
            self.objects.read(call, &object.id).await?;
        }
        Ok(())
    }

    /// Deletes `object`, which was just read under its lock and found to be ours. `holder` is its
    /// resource, or has no name.
    async fn destroy(&self, call: &Call, object: &Observed, holder: &Key, secrets: &[String]) -> Result<(), Failure> {
        self.context.gate.check()?;
        self.ledger.forget_kept(&self.kind.id, &object.id, call.remote.address()).await?;
        self.copier.log(call, object, Some(holder).filter(|key| !key.name.is_empty()), secrets, Loss::Deleted).await;
        self.kind.adapter.delete(call, object).await?;
        let left = if self.kind.traits.confirm_delete { self.objects.read(call, &object.id).await? } else { None };
        match left.map(|object| object.standing) {
            Some(Standing::Pending(message)) => Err(Failure::pending(message).after(Duration::from_secs(1))),
            Some(_) => {
                let message = format!(
                    "the backend accepted the delete of the {} {} but still has it; remove it there, or set reclaimPolicy: Orphan",
                    self.kind.traits.noun, object.id
                );
                Err(Failure::recoverable(reason::DELETE_IGNORED, message))
            }
            None => {
                listing::cached(&self.kind.id, &call.remote).inspect(|listing| listing.note(&object.id, None));
                Ok(())
            }
        }
    }

    /// The objects behind `call` that this install has marked as `owner`'s.
    pub(super) async fn marked_for(
        &self,
        call: &Call,
        owner: &Owner,
        place: &Binding,
    ) -> Result<Vec<Binding>, Failure> {
        let listed = self.objects.listing(call).await?.marked_for(owner);
        let ours = listed.iter().filter(|object| matches!(self.kind.marker.ownership(object), Ownership::Ours(_)));
        Ok(ours.map(|object| place.to_object(&object.id, object.identity.as_deref(), Hold::Watching)).collect())
    }

    /// Tries to pay a debt from the ledger. Returns what became of each object.
    pub async fn pay(&self, call: &Call, debt: &StoredDebt, permission: Permission) -> Result<Vec<Reclaimed>, Failure> {
        let (secrets, braked) = (call.remote.secrets(), permission == Permission::Withheld);
        let ground = match debt.unasked.filter(|_| permission != Permission::Confirmed) {
            None => Ground::Debt,
            Some(Unasked::ConnectionChanged) => Ground::ConnectionChanged,
            Some(Unasked::Stray) => Ground::Stray,
        };
        // Nobody asked for the delete, so the policy that counts is the one that the resource has now.
        let live = debt.unasked.and(self.cache.get(&debt.resource));
        let owed = if live.as_ref().is_some_and(|entry| entry.controls.orphan) { Owed::Keep } else { debt.owed };
        // The ledger's note of a suspension outlasts it by one reconcile.
        let suspended = live.is_some_and(|entry| entry.controls.keeps() || self.ledger.keeps(&entry.owner));
        let pay = async {
            let returning =
                debt.unasked == Some(Unasked::ConnectionChanged) && self.router.is_returning(debt, call.since).await?;
            let objects = if debt.remote.id.is_empty() {
                self.marked_for(call, &Owner::of(&self.kind.id, &debt.resource), &debt.binding()).await?
            } else {
                vec![debt.binding()]
            };
            let mut outcomes = Vec::new();
            for object in objects {
                let debt = StoredDebt {
                    meant: debt.meant.clone(),
                    ..StoredDebt::new(owed, &self.kind.id, &debt.resource, &object)
                };
                let candidate =
                    Candidate { suspended, returning, ..Candidate::new(ground, Evidence::Debt(&debt), braked) };
                let outcome = self.dispose(call, candidate, &secrets).await?;
                if outcome == Reclaimed::Deleted {
                    metrics::count(&metrics::engine().orphans_swept, self.kind.id.name());
                }
                outcomes.push(outcome);
                self.context.signals.fire(&self.kind.release_topic(&object.id));
            }
            Ok(outcomes)
        };
        http::unquoted(pay).await.map_err(|failure: Failure| failure.scrubbed(&secrets))
    }

    /// Deals with an orphan that the sweep found, if a live read shows the same owner.
    pub async fn sweep(
        &self,
        call: &Call,
        listed: &Observed,
        ownership: &Ownership,
        ground: Ground,
        braked: bool,
    ) -> Result<Reclaimed, Failure> {
        let candidate = Candidate::new(ground, Evidence::Survey(listed, ownership), braked);
        http::unquoted(self.dispose(call, candidate, &call.remote.secrets())).await
    }
}

/// How a live resource stands to the object `old`, which a resource of its name gave up.
fn relation(successor: &Entry, old: &Binding) -> Successor {
    match successor.held().filter(|now| now.id == old.id) {
        Some(now) if now.shares_place_with(old) => Successor::Wants,
        Some(_) => Successor::HoldsSameId,
        None if successor.record().is_none() => Successor::Wants,
        None => Successor::None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ownership::samples::{ELSEWHERE, held};

    #[test]
    fn a_resource_of_the_same_name_protects_an_old_object_that_may_still_be_its_own() {
        use Successor::{HoldsSameId, Wants};
        let cpu = || held("cpu");
        for (reason, record, expected) in [
            ("it was applied again, and may take the object over", None, Wants),
            ("it holds the object again", Some(cpu().with_hold(Hold::Adopted)), Wants),
            ("the old and the new address may be one server", Some(cpu().at(ELSEWHERE)), HoldsSameId),
            ("two connections may lead to one object", Some(cpu().through("other")), HoldsSameId),
            ("a move to another organisation is checked too", Some(cpu().of_org(Some("2"))), HoldsSameId),
            ("it has moved to another uid", Some(held("disk")), Successor::None),
            ("it has moved to another uid and server", Some(held("disk").at(ELSEWHERE)), Successor::None),
            ("naming an object is not enough", Some(cpu().with_hold(Hold::Watching)), Successor::None),
        ] {
            assert_eq!(relation(&Entry::sample("cpu", record), &cpu()), expected, "{reason}");
        }
    }

    #[test]
    fn a_notice_is_no_change_of_owner_but_a_new_policy_or_owner_is() {
        let identity = crate::runtime::identity::Identity::new(Some("east"), &[], "system", "bowline");
        let marker = crate::ownership::mark::Marker::new(&identity, "crd", crate::kind::adapter::Naming::Client);
        let ours = |name: &str, fate| {
            let owner = Owner::of(&crate::KindId::config_map(), &Key::new("shop", name));
            Ownership::Ours(marker.mark(&owner, fate, Some("id"), None))
        };
        let surveyed = ours("latency", Fate::Delete);
        for (now, unchanged) in [
            (ours("latency", Fate::Delete), true),
            (ours("latency", Fate::Moving), true),
            (ours("latency", Fate::Keep), false),
            (ours("errors", Fate::Delete), false),
            (Ownership::Unmarked, false),
            (Ownership::OtherCluster, false),
        ] {
            assert_eq!(is_unchanged(&surveyed, &now), unchanged, "{now:?}");
        }
        assert!(is_unchanged(&Ownership::Legacy, &Ownership::Legacy));
        assert!(!is_unchanged(&Ownership::Legacy, &surveyed));
    }
}
