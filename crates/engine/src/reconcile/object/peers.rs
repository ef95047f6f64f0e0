//! Who else holds or wants an object.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use super::cache::{Cache, Entry, Wanted};
use super::kind::ObjectKind;
use super::objects::Objects;
use super::render::Renderer;
use crate::kind::adapter::{Call, Naming, Observed};
use crate::kind::context::Context;
use crate::kind::controls::Mode;
use crate::kind::placeholders::Placeholders;
use crate::ownership::mark::{Owner, Ownership};
use crate::ownership::plan::deletion::Claimant;
use crate::ownership::record::{Binding, Server, differ};
use crate::remote::connection::{ConnectionRef, Remote};
use crate::{Failure, Key, reason};
use futures::future::BoxFuture;

/// How long another resource's connection gets to show that it can read an object.
const READ_PATIENCE: Duration = Duration::from_secs(5);

/// Whether the resource may yet ask for an object that it does not hold.
fn may_want(entry: &Entry) -> bool {
    !entry.is_deleting() && entry.controls.mode != Mode::ReadOnly && !(entry.is_ready() && entry.held().is_some())
}

/// Which of `entries` holds `object`, unless that is `me`.
///
/// A mark of ours settles it. Otherwise records do, and of several the oldest resource's.
fn holder<'a>(
    entries: impl Iterator<Item = &'a Entry>,
    remote: &Remote,
    object: &Observed,
    ownership: &Ownership,
    me: Option<&Key>,
) -> Option<Key> {
    let records = |entry: &Entry| entry.held().is_some_and(|record| record.id == object.id && record.is_behind(remote));
    let holders: Vec<_> = match ownership {
        // A holder with no record yet has been cut off between its create and its status.
        Ownership::Ours(mark) => entries
            .filter(|entry| entry.owner == mark.owner && entry.held().is_none_or(|record| record.id == object.id))
            .collect(),
        Ownership::Unmarked | Ownership::Legacy => entries.filter(|entry| records(entry)).collect(),
        Ownership::OtherInstall(_) | Ownership::OtherCluster | Ownership::Protected(_) => Vec::new(),
    };
    let first = holders.into_iter().min_by_key(|entry| (!records(entry), entry.created.clone(), entry.key.clone()));
    first.map(|entry| entry.key.clone()).filter(|key| Some(key) != me)
}

/// Answers questions about the resources of a kind as a whole.
pub(crate) struct Peers {
    pub(super) context: Arc<Context>,
    pub(super) kind: Arc<ObjectKind>,
    pub(super) cache: Arc<Cache>,
    pub(super) objects: Arc<Objects>,
    pub(super) renderer: Arc<Renderer>,
}

impl Peers {
    /// The live resource that holds `object`, other than `me`.
    pub fn holder(&self, remote: &Remote, object: &Observed, ownership: &Ownership, me: Option<&Key>) -> Option<Key> {
        holder(self.cache.entries.read().values().map(Arc::as_ref), remote, object, ownership, me)
    }

    /// A resource other than `me` that seems to hold the unmarked `object` at another address,
    /// and that address.
    pub(super) fn holder_elsewhere(&self, remote: &Remote, object: &Observed, me: &Key) -> Option<(Key, String)> {
        let elsewhere = |record: &Binding| !record.is_behind(remote) && record.may_mean(remote, object);
        let holders = self.cache.matching(|entry| entry.key != *me && entry.held().is_some_and(elsewhere));
        holders.iter().filter_map(|entry| Some((entry.key.clone(), entry.held()?.endpoint.clone()))).min()
    }

    /// A live resource, other than `except`, that holds `object` or could take it over `from`
    /// its last holder. The watch that reported a deletion has reported every earlier change, so the cache knows of a
    /// renamed resource's successor by the time that the old one is pruned.
    pub fn claimant<'a>(
        &'a self,
        call: &'a Call,
        object: &'a Observed,
        except: Option<&'a Key>,
        from: Option<&'a Owner>,
    ) -> BoxFuture<'a, Result<Option<(Key, Claimant)>, Failure>> {
        Box::pin(async move {
            let ownership = self.kind.marker.ownership(object);
            let legacy = ownership == Ownership::Legacy;
            let holds = |entry: &Entry| entry.held().is_some_and(|record| record.may_mean(&call.remote, object));
            let candidates = self.cache.matching(|entry| {
                Some(&entry.key) != except
                    && (may_want(entry) || (holds(entry) && (!entry.is_deleting() || entry.controls.keeps())))
            });
            if let Some(holder) = candidates.iter().find(|entry| holds(entry)) {
                return Ok(Some((holder.key.clone(), Claimant::Holds)));
            }
            let natural_key = object.identity.as_ref().filter(|_| legacy || self.kind.traits.naming != Naming::Client);
            // One that does nothing for now may be the holder under a new name, but not from elsewhere.
            let may_act = |entry: &&Arc<Entry>| {
                entry.controls.mode == Mode::Managed || from.is_none_or(|holder| holder.is_beside(&entry.owner))
            };
            for entry in candidates.iter().filter(may_act) {
                let wanted = self.wanted(entry).await?;
                // Only a name ties the replaced operator's object to its resource, so doubt protects it.
                let named = wanted.names.contains(&object.id)
                    || natural_key.is_some_and(|natural_key| wanted.names.contains(natural_key))
                    || (legacy && wanted.unsure);
                if named && self.can_read(call, entry, object).await?.unwrap_or(legacy) {
                    let adopts = ownership.mark().is_some() || self.kind.traits.adopt_by_identity;
                    return Ok(Some((
                        entry.key.clone(),
                        if adopts { Claimant::CouldTake } else { Claimant::NeedsHandOver },
                    )));
                }
            }
            Ok(None)
        })
    }

    /// Whether the connection of `entry` leads to `object`, which was read through `call`.
    /// `None` if its namespace has no such connection, or may not use it.
    async fn can_read(&self, call: &Call, entry: &Entry, object: &Observed) -> Result<Option<bool>, Failure> {
        let usable = self.context.connections.usable_in(&self.kind.backend, &entry.connection, &entry.key.namespace);
        let Some(remote) = usable.await? else { return Ok(None) };
        if Arc::ptr_eq(&remote, &call.remote) || remote.address() != call.remote.address() {
            return Ok(Some(remote.address() == call.remote.address()));
        }
        let theirs = Call { remote, ..call.clone() };
        let read = async {
            self.objects.identify(&theirs).await?;
            self.kind.adapter.read(&theirs, &object.id).await
        };
        Ok(Some(match tokio::time::timeout(READ_PATIENCE, read).await {
            Ok(Ok(seen)) => seen.is_some() && !differ(theirs.remote.organisation(), call.remote.organisation()),
            // The server has just answered us, so only its own passing faults say nothing of this connection.
            Ok(Err(failure)) => failure.reason == reason::BACKEND_ERROR || failure.retry_after.is_some(),
            Err(_) => true,
        }))
    }

    /// The oldest resource in another namespace that is older than `me`, describes `object` by
    /// its natural key, and could take it over.
    pub(super) async fn elder_describing(
        &self,
        call: &Call,
        object: &Observed,
        me: &Key,
    ) -> Result<Option<Key>, Failure> {
        let Some(natural_key) = &object.identity else { return Ok(None) };
        let age = |entry: &Entry| (entry.created.clone(), entry.key.clone());
        let mine = self.cache.get(me).map(|entry| age(&entry));
        let mut elders = self
            .cache
            .matching(|entry| entry.key.namespace != me.namespace && may_want(entry) && entry.held().is_none());
        elders.retain(|entry| mine.as_ref().is_none_or(|mine| age(entry) < *mine));
        elders.sort_by_key(|entry| age(entry));
        for entry in elders {
            if self.wanted(&entry).await?.names.contains(natural_key)
                && self.can_read(call, &entry, object).await? == Some(true)
            {
                return Ok(Some(entry.key.clone()));
            }
        }
        Ok(None)
    }

    /// The live resource that `ownership` names, by whichever install.
    pub fn named_by(&self, ownership: &Ownership) -> Option<Key> {
        let mark = ownership.mark()?;
        self.cache.matching(|entry| entry.owner == mark.owner).pop().map(|entry| entry.key.clone())
    }

    async fn wanted(&self, entry: &Entry) -> Result<Wanted, Failure> {
        if let Some(wanted) = entry.wanted.get() {
            return Ok(wanted.clone());
        }
        let Some(resource) = self.context.cluster.get(&self.kind.id, &entry.key).await? else {
            return Ok(Wanted::default());
        };
        let here = Placeholders::within(&resource, &self.context.identity);
        let mut names: Vec<_> = self.kind.adapter.claim(&here.resource(&resource)).into_iter().collect();
        let rendered = self.renderer.render(&resource, &self.context.references.tracked(None), None).await;
        let Ok(rendered) = rendered else { return Ok(Wanted { names, unsure: true }) };
        let derived = (self.kind.traits.naming == Naming::Client)
            .then(|| self.context.identity.derive_id(self.kind.id.name(), &entry.key));
        names.extend(rendered.desired.id.asked().map(str::to_owned).or(derived));
        names.extend(rendered.desired.identity);
        let wanted = Wanted { names, unsure: false };
        Ok(if rendered.self_contained { entry.wanted.get_or_init(|| wanted).clone() } else { wanted })
    }

    /// The ids that live resources hold on a server under `natural_key`. A listing may predate them.
    pub(super) fn recorded_ids(&self, remote: &Remote, natural_key: &str) -> Vec<String> {
        let holders = self.cache.matching(|entry| {
            entry
                .held()
                .is_some_and(|record| record.identity.as_deref() == Some(natural_key) && record.is_behind(remote))
        });
        holders.iter().filter_map(|entry| entry.held()).map(|record| record.id.clone()).collect()
    }

    /// The owners of all known resources.
    pub fn owners(&self) -> HashSet<Owner> {
        self.cache.matching(|_| true).iter().map(|entry| entry.owner.clone()).collect()
    }

    /// The ids that known resources hold on a server.
    pub fn held_ids(&self, remote: &Remote) -> HashSet<String> {
        self.cache
            .matching(|_| true)
            .iter()
            .filter_map(|entry| entry.held())
            .filter(|record| record.is_behind(remote))
            .map(|record| record.id.clone())
            .collect()
    }

    /// The ids that known resources hold on `server`, each with its connection.
    pub fn held_on(&self, server: &Server) -> Vec<(String, ConnectionRef)> {
        let holders = self.cache.matching(|entry| entry.held().is_some_and(|record| server.has(record)));
        holders
            .iter()
            .filter_map(|entry| entry.held())
            .map(|record| (record.id.clone(), record.connection.clone()))
            .collect()
    }

    /// A resource that would need `connection` for its deletion.
    pub fn user_of(&self, connection: &ConnectionRef) -> Option<Key> {
        let uses = |entry: &Entry| {
            entry.connection == *connection || entry.held().is_some_and(|record| record.connection == *connection)
        };
        self.cache.matching(|entry| entry.has_finalizer && uses(entry)).iter().map(|entry| entry.key.clone()).min()
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;

    use super::*;
    use crate::ownership::mark::{Fate, Marker};
    use crate::ownership::record::Hold;
    use crate::ownership::samples::{HERE, held, remote};
    use crate::runtime::identity::Identity;

    fn fresh(name: &str) -> Entry {
        Entry::sample(name, None)
    }

    fn holding(name: &str) -> Entry {
        Entry::sample(name, Some(held("cpu")))
    }

    fn recording(hold: Hold) -> Entry {
        Entry::sample("a", Some(held("cpu").with_hold(hold)))
    }

    #[test]
    fn only_a_resource_that_could_take_an_object_over_may_want_it() {
        let in_mode = |mode| {
            let mut entry = fresh("a");
            entry.controls.mode = mode;
            entry
        };
        let mut edited = holding("a").made_ready();
        edited.generation = Some(2);
        for (reason, entry, wants) in [
            ("a renamed resource is applied before the old one is deleted", fresh("a"), true),
            ("one in Conflict takes over when the holder goes", recording(Hold::Watching), true),
            ("a displaced one can be made to take its object back", recording(Hold::Displaced), true),
            ("an edit may name another object", edited, true),
            ("one that is not Ready may be failing to move", holding("a"), true),
            ("a suspended one counts in the holder's namespace", in_mode(Mode::Suspended), true),
            ("one that is Ready has the object that it names", holding("a").made_ready(), false),
            ("one that is deleted before it takes over saves nothing", fresh("a").being_deleted(), false),
            ("a read-only one never takes over", in_mode(Mode::ReadOnly), false),
        ] {
            assert_eq!(may_want(&entry), wants, "{reason}");
        }
    }

    #[test]
    fn the_mark_says_who_holds_an_object_and_without_one_the_records_do() {
        use Ownership::{Legacy, OtherCluster, OtherInstall, Ours, Protected, Unmarked};
        let (here, object) = (remote(HERE, Some("1")), Observed { id: "cpu".into(), ..Observed::default() });
        let marker = Marker::new(&Identity::new(Some("east"), &[], "system", "bowline"), "crd", Naming::Client);
        let mark = |name| marker.mark(&fresh(name).owner, Fate::Delete, Some("cpu"), None);
        let made_at = |name, second| {
            let mut entry = holding(name);
            entry.created = Some(Time(jiff::Timestamp::from_second(second).unwrap()));
            entry
        };
        let both = || vec![made_at("a", 2), made_at("b", 1)];
        let only = |record| vec![Entry::sample("a", Some(record))];
        for (reason, ownership, entries, expected) in [
            ("the mark beats an older resource's record", Ours(mark("a")), both(), Some("a")),
            ("the mark finds an object after a crash before the status", Ours(mark("a")), vec![fresh("a")], Some("a")),
            ("a resource holds until it is gone", Ours(mark("a")), vec![holding("a").being_deleted()], Some("a")),
            ("an object marked for a resource that is gone is free", Ours(mark("gone")), both(), None),
            ("a second object with a live resource's mark is not held", Ours(mark("a")), only(held("disk")), None),
            ("without a mark the record ties them", Unmarked, vec![fresh("a"), holding("b")], Some("b")),
            ("of two records the older resource's counts", Unmarked, both(), Some("b")),
            ("the replaced operator's object is taken over in place", Legacy, vec![holding("a")], Some("a")),
            ("any connection to the server will do", Unmarked, only(held("cpu").through("other")), Some("a")),
            ("a record of another id is of another object", Unmarked, only(held("disk")), None),
            ("another organisation is another server", Unmarked, only(held("cpu").of_org(Some("2"))), None),
            ("reporting on an object is not holding it", Unmarked, vec![recording(Hold::Watching)], None),
            ("a displaced resource has lost its object", Unmarked, vec![recording(Hold::Displaced)], None),
            ("another install has taken it over", OtherInstall(mark("a")), both(), None),
            ("another cluster's mark beats any record", OtherCluster, both(), None),
            ("nobody holds what a plugin generates", Protected("a plugin".into()), both(), None),
        ] {
            let found = holder(entries.iter(), &here, &object, &ownership, None);
            assert_eq!(found, expected.map(|name| Key::new("shop", name)), "{reason}");
        }
        let rival_of = |name| holder(both().iter(), &here, &object, &Unmarked, Some(&Key::new("shop", name)));
        assert_eq!(rival_of("a"), Some(Key::new("shop", "b")), "the younger resource is told who holds it");
        assert_eq!(rival_of("b"), None, "the holder has no rival in a younger resource");
    }
}
