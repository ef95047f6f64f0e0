//! Finds the object that a spec means, and decides whether the resource may have it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cache::Cache;
use super::cache::Entry;
use super::kind::ObjectKind;
use super::objects::Objects;
use super::peers::Peers;
use crate::kind::adapter::{ADOPT, Call, Desired, Id, Naming, Observed, Origin, Rename};
use crate::kind::context::Context;
use crate::ownership::mark::Ownership;
use crate::ownership::plan::{Claim, Consent, Situation};
use crate::ownership::record::{Binding, Hold};
use crate::resource::status;
use crate::runtime::locks::ObjectLock;
use crate::{Failure, Key, Resource, reason};

/// Where the server allows duplicates, a create rests on a list at most this old.
const RECENT: Duration = Duration::from_secs(2);
/// The most objects of one natural key that are read to tell them apart.
const MAX_MATCHES: usize = 25;

/// Where a resource's object is, or is to be.
pub(super) struct Target {
    /// The id; `None` if the server is yet to pick it.
    pub id: Option<String>,
    /// The object, read live under `lock`.
    pub object: Option<Observed>,
    /// The object that the resource recorded here was read and is gone.
    pub recorded_gone: bool,
    pub lock: ObjectLock,
}

/// What a search rests on.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub call: &'a Call,
    pub entry: &'a Entry,
    pub desired: &'a Desired,
    /// How long ago a create was sent whose outcome is unknown.
    pub attempt: Option<Duration>,
    /// When the reconcile fell due.
    pub due: Instant,
}

/// Finds objects, and judges claims to them.
pub(crate) struct Locator {
    pub(super) context: Arc<Context>,
    pub(super) kind: Arc<ObjectKind>,
    pub(super) cache: Arc<Cache>,
    pub(super) objects: Arc<Objects>,
    pub(super) peers: Arc<Peers>,
}

impl Locator {
    /// How long ago the create that `resource` records was sent.
    pub(super) fn attempt(&self, resource: &Resource) -> Option<Duration> {
        let sent = resource
            .annotation(self.kind.traits.create_attempt_annotation)
            .filter(|_| self.kind.traits.naming != Naming::Client)?;
        // A time that is unreadable or far ahead counts as long ago, so that it cannot block for good.
        let plausible = |time: &jiff::Timestamp| time.duration_since(jiff::Timestamp::now()).as_secs() < 60;
        Some(sent.parse().ok().filter(plausible).map_or(Duration::MAX, status::age))
    }

    pub(super) async fn locate(&self, search: Search<'_>) -> Result<Target, Failure> {
        if self.kind.traits.naming != Naming::Client {
            return self.locate_by_natural_key(search).await;
        }
        let target = self.locate_by_id(search).await?;
        let recorded = search
            .entry
            .record()
            .is_some_and(|record| record.is_through(&search.call.remote) && Some(&record.id) == target.id.as_ref());
        Ok(Target { recorded_gone: recorded && target.object.is_none(), ..target })
    }

    /// The place for the first create of a new resource, if the listing shows nothing that could be
    /// its object. That spares a read: a derived id is no one else's by accident, and should the
    /// listing be out of date, the create is refused.
    pub(super) async fn first_create(
        &self,
        Search { call, entry, desired, .. }: Search<'_>,
    ) -> Result<Option<Target>, Failure> {
        let is_new = entry.record().is_none() && entry.state.ready.1 == reason::PENDING && !entry.is_forced();
        if !is_new
            || self.kind.traits.naming != Naming::Client
            || desired.id != Id::Any
            || self.context.settings.dry_run
        {
            return Ok(None);
        }
        let (listing, id) =
            (self.objects.listing(call).await?, self.context.identity.derive_id(self.kind.id.name(), &entry.key));
        let lock = self.objects.lock(call, &id).await;
        let is_free = listing.get(&id).is_none()
            && listing.marked_for(&entry.owner).is_empty()
            && listing.called(desired.identity.as_deref()).is_empty();
        Ok(is_free.then_some(Target { id: Some(id), object: None, recorded_gone: false, lock }))
    }

    async fn look(&self, call: &Call, id: &str) -> Result<Target, Failure> {
        let lock = self.objects.lock(call, id).await;
        Ok(Target { id: Some(id.to_owned()), object: self.objects.read(call, id).await?, recorded_gone: false, lock })
    }

    fn whose(&self, target: &Target) -> Option<Ownership> {
        target.object.as_ref().map(|object| self.kind.marker.ownership(object))
    }

    async fn locate_by_id(&self, Search { call, entry, desired, .. }: Search<'_>) -> Result<Target, Failure> {
        if let Id::Pinned(id) = &desired.id {
            return self.look(call, id).await;
        }
        let derived = self.context.identity.derive_id(self.kind.id.name(), &entry.key);
        let record = entry.record().filter(|record| record.hold != Hold::Watching);
        // An object stays under its id for as long as the spec asks for the same thing.
        let staying =
            record.filter(|record| record.asked.as_deref() == desired.id.asked()).map(|record| record.id.as_str());
        let first = staying.or(desired.id.asked()).unwrap_or(&derived);

        if record.is_none()
            && let Some(target) = self.recover(call, entry, desired, first).await?
        {
            return Ok(target);
        }
        let target = self.look(call, first).await?;
        let gives_way = match self.whose(&target) {
            Some(Ownership::Ours(mark) | Ownership::OtherInstall(mark)) => {
                !mark.owner.is_beside(&entry.owner) && self.kind.adapter.shares_preferred_id(desired)
            }
            whose => whose == Some(Ownership::OtherCluster),
        };
        if first != derived && desired.id != Id::Any && gives_way {
            drop(target);
            return self.look(call, &derived).await;
        }
        Ok(target)
    }

    /// With no record: an object under an id other than `usual` that is marked as this
    /// resource's, or that the replaced operator made for it.
    async fn recover(
        &self,
        call: &Call,
        entry: &Entry,
        desired: &Desired,
        usual: &str,
    ) -> Result<Option<Target>, Failure> {
        let listing = self.objects.listing(call).await?;
        let is_mine = |ownership: Ownership| ownership.mark().is_some_and(|mark| mark.owner == entry.owner);
        let mut mine = listing.marked_for(&entry.owner);
        mine.retain(|object| is_mine(self.kind.marker.ownership(object)));
        if mine.iter().any(|object| object.id == usual) {
            return Ok(None);
        }
        for listed in mine {
            let target = self.look(call, &listed.id).await?;
            if self.whose(&target).is_some_and(is_mine) {
                return Ok(Some(target));
            }
        }
        let mut legacy = listing.called(desired.identity.as_deref());
        legacy.retain(|object| {
            matches!(object.origin, Origin::Legacy(_)) && self.kind.marker.ownership(object) == Ownership::Legacy
        });
        match legacy.as_slice() {
            all if all.is_empty() || all.iter().any(|object| object.id == usual) => Ok(None),
            [only] => {
                Ok(Some(self.look(call, &only.id).await?)
                    .filter(|target| self.whose(target) == Some(Ownership::Legacy)))
            }
            several => Err(self.ambiguous(several.iter().map(|object| object.id.as_str()))),
        }
    }

    async fn locate_by_natural_key(&self, search: Search<'_>) -> Result<Target, Failure> {
        let Search { call, entry, desired, .. } = search;
        let natural_key = desired
            .identity
            .as_deref()
            .ok_or_else(|| Failure::invalid(format!("the {} has no name; give it one", self.kind.traits.noun)))?;
        let lock = self.objects.lock(call, natural_key).await;
        let pin = desired.id.asked();
        // Under another host name, only the mark can show that the recorded id is the same object.
        let is_here = |record: &Binding| record.is_through(&call.remote);
        let record =
            entry.record().filter(|record| (is_here(record) || record.mark.is_some()) && record.hold != Hold::Watching);
        let record = record.filter(|record| pin.is_none_or(|pin| pin == record.id) || record.asked.as_deref() == pin);
        let is_mine = |object: &Observed| matches!(self.kind.marker.ownership(object), Ownership::Ours(mark) if mark.owner == entry.owner);
        let recorded = match record {
            Some(record) => {
                self.objects.read(call, &record.id).await?.filter(|object| is_here(record) || is_mine(object))
            }
            None => None,
        };
        let recorded_gone = record.is_some_and(is_here) && recorded.is_none();
        if let Some((record, object)) = record.zip(recorded) {
            // A name that was changed in the backend is drift, not a rename.
            let renamed = record.identity.as_deref().or(object.identity.as_deref()) != Some(natural_key)
                && object.identity.as_deref() != Some(natural_key);
            match self.kind.traits.rename {
                Rename::Refused if renamed => {
                    let was = object.identity.unwrap_or_default();
                    let message = format!(
                        "the {} is called {was:?}, which cannot be changed to {natural_key:?}; restore the name, or delete this resource and create another",
                        self.kind.traits.noun
                    );
                    return Err(Failure::terminal(reason::IMMUTABLE_FIELD_CHANGED, message));
                }
                Rename::Move if renamed => {}
                _ => return Ok(Target { id: Some(object.id.clone()), object: Some(object), recorded_gone, lock }),
            }
        }

        let mut found = self.with_natural_key(search, natural_key).await?;
        if let Some(pin) = pin {
            let others = found.iter().map(|object| object.id.as_str()).collect::<Vec<_>>().join(", ");
            found.retain(|object| object.id == pin);
            if found.is_empty() {
                let others = if others.is_empty() { "none".to_owned() } else { others };
                let message = format!(
                    "the pinned id {pin} is not that of a {} called {natural_key:?} (found: {others}); correct or remove the pin",
                    self.kind.traits.noun
                );
                return Err(Failure::terminal(reason::ID_MISMATCH, message));
            }
        }
        // Our own comes first, then one that we could take; another cluster's only explains a refusal.
        let rank = |object: &Observed| match self.kind.marker.ownership(object) {
            Ownership::Ours(mark) if mark.owner == entry.owner => 0,
            Ownership::OtherInstall(mark) if mark.owner == entry.owner => 1,
            Ownership::OtherCluster | Ownership::Protected(_) => 3,
            _ => 2,
        };
        let best = found.iter().map(rank).min();
        if best != Some(0)
            && pin.is_none()
            && let Some(object) = self.created_under_earlier_name(search).await?
        {
            return Ok(Target { id: Some(object.id.clone()), object: Some(object), recorded_gone, lock });
        }
        found.retain(|object| Some(rank(object)) == best);
        if found.len() > 1 && best == Some(2) {
            return Err(self.ambiguous(found.iter().map(|object| object.id.as_str())));
        }
        let object = found.into_iter().next();
        Ok(Target { id: object.as_ref().map(|object| object.id.clone()), object, recorded_gone, lock })
    }

    /// What a create with an unknown outcome made, if the spec has renamed it since. Its mark is
    /// still tied to its name, as the update that ties it to its id was never sent.
    async fn created_under_earlier_name(
        &self,
        Search { call, entry, attempt, .. }: Search<'_>,
    ) -> Result<Option<Observed>, Failure> {
        if attempt.is_none() || entry.generation == Some(1) || self.kind.traits.naming != Naming::ServerDuplicates {
            return Ok(None);
        }
        let is_it = |object: &Observed| {
            let tied_to_name = |fate| self.kind.marker.mark(&entry.owner, fate, None, object.identity.as_deref());
            matches!(self.kind.marker.ownership(object), Ownership::Ours(mark) if mark == tied_to_name(mark.fate))
        };
        let (listing, held) = (self.objects.listing(call).await?, self.peers.held_ids(&call.remote));
        let unheld = listing.matching(|object| !held.contains(&object.id) && (object.mark_unlisted || is_it(object)));
        // Ids grow with time. One that is missed here is found later, as a stray.
        for listed in unheld.iter().rev().take(MAX_MATCHES) {
            if let Some(object) = self.objects.read(call, &listed.id).await?.filter(is_it) {
                return Ok(Some(object));
            }
        }
        Ok(None)
    }

    /// Every object called `natural_key`, each read live.
    pub(super) async fn with_natural_key(
        &self,
        Search { call, entry, desired, attempt, due }: Search<'_>,
        natural_key: &str,
    ) -> Result<Vec<Observed>, Failure> {
        let since = match self.kind.traits.naming {
            _ if attempt.is_some() || entry.is_forced() => due,
            Naming::ServerDuplicates => due.checked_sub(RECENT).unwrap_or(due),
            Naming::ServerUnique | Naming::Client => call.since,
        };
        let listing = self.objects.listing(&Call { since: since.max(call.since), ..call.clone() }).await?;
        let mut ids: Vec<_> = listing.called(Some(natural_key)).iter().map(|object| object.id.clone()).collect();
        ids.extend(self.peers.recorded_ids(&call.remote, natural_key));
        ids.sort();
        ids.dedup();
        if let Some(pin) = desired.id.asked() {
            // The list may predate the pinned object, but the server may choke on a malformed id.
            if !ids.iter().any(|id| id == pin) && call.since < due {
                return Box::pin(self.with_natural_key(
                    Search { call: &Call { since: due, ..call.clone() }, entry, desired, attempt, due },
                    natural_key,
                ))
                .await;
            }
            ids.sort_by_key(|id| id != pin);
            ids.truncate(MAX_MATCHES);
        } else if ids.len() > MAX_MATCHES {
            return Err(self.ambiguous(ids.iter().map(String::as_str)));
        }
        let mut found = Vec::new();
        for id in ids {
            found.extend(
                self.objects.read(call, &id).await?.filter(|object| object.identity.as_deref() == Some(natural_key)),
            );
        }
        Ok(found)
    }

    pub(super) fn ambiguous<'a>(&self, ids: impl Iterator<Item = &'a str>) -> Failure {
        let ids = ids.take(MAX_MATCHES).collect::<Vec<_>>().join(", ");
        Failure::terminal(
            reason::AMBIGUOUS,
            format!(
                "more than one {} matches ({ids}); pin the id of the one that is meant, or delete the others",
                self.kind.traits.noun
            ),
        )
    }

    /// Whether the resource may write to `object`.
    pub(super) fn claim(&self, Search { call, entry, desired, attempt, .. }: Search<'_>, object: &Observed) -> Claim {
        let ownership = self.kind.marker.ownership(object);
        let record = self.record_for(call, entry, object);
        let certain = matches!(&ownership, Ownership::Ours(mark) if mark.owner == entry.owner) && record.is_some();
        let mut rival =
            if certain { None } else { self.peers.holder(&call.remote, object, &ownership, Some(&entry.key)) };
        let is_new = rival.is_none() && record.is_none() && !entry.controls.adopt;
        if let Some((holder, address)) =
            self.peers.holder_elsewhere(&call.remote, object, &entry.key).filter(|_| is_new)
        {
            return Claim::Refused(format!(
                "{} {:?} ({}) is held by the resource {holder} at {address}, which seems to be the same server; delete one of the two, or annotate this resource {ADOPT}: \"true\" if they are different servers",
                self.kind.traits.noun, object.title, object.id
            ));
        }
        // With no mark to vouch for the object afterwards, it must change hands before its holder goes.
        let departing = |rival: &mut Key| {
            ownership.mark().is_none()
                && self.cache.get(rival).is_some_and(|holder| holder.is_deleting() && !holder.controls.keeps())
        };
        let handed_over = rival.take_if(departing).is_some();
        let attempted = attempt.is_some()
            && (self.kind.traits.adopt_by_identity || self.kind.adapter.differences(desired, object).is_empty());
        let situation = Situation {
            traits: &self.kind.traits,
            install: self.kind.marker.install(),
            namespaces: self.context.cluster.namespaces(),
            owner: &entry.owner,
            record: record.map(|binding| &binding.record),
            object,
            ownership: &ownership,
            rival: rival.as_ref(),
        };
        situation.claim(Consent { adopt: entry.controls.adopt || handed_over, forced: entry.is_forced(), attempted })
    }

    /// Fails unless the resource may adopt `object`, if that is the replaced operator's. Such an
    /// object names no namespace, so it goes to the oldest resource that describes it.
    pub(super) async fn check_legacy(&self, search: Search<'_>, object: &Observed) -> Result<(), Failure> {
        let Search { call, entry, desired, .. } = search;
        if self.kind.marker.ownership(object) != Ownership::Legacy {
            return Ok(());
        }
        let what = format!("{} {:?} ({})", self.kind.traits.noun, object.title, object.id);
        if let Some(elder) = self.peers.elder_describing(call, object, &entry.key).await? {
            return Err(Failure::conflict(format!(
                "{what} was made by the replaced operator for the resource {elder}; give this one another id or name"
            )));
        }
        if entry.controls.adopt || (object.identity.is_some() && object.identity == desired.identity) {
            return Ok(());
        }
        Err(Failure::conflict(format!(
            "{what} was made by the replaced operator for a resource with another title or folder; annotate this resource {ADOPT}: \"true\" to take it over, or choose another id"
        )))
    }

    /// The resource's record, if it is about `object`. Through another connection, an id alone
    /// proves nothing: the object must also bear a mark of this cluster.
    pub(super) fn record_for<'a>(&self, call: &Call, entry: &'a Entry, object: &Observed) -> Option<&'a Binding> {
        let marked = || self.kind.marker.ownership(object).mark().is_some();
        entry.record().filter(|record| record.id == object.id && (record.is_through(&call.remote) || marked()))
    }
}
