//! Keeps the world up to date, and wakes the reconciles that a change concerns.
//!
//! A watch starts only when a source needs it, so a cluster without sources pays for none.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use bowline_engine::kubernetes::{Change, Detail, Listener, Urgency, Workers};
use bowline_engine::metrics::Counts;
use bowline_engine::{Backend, Context, Controller, Key, KindId, Resource};
use futures::stream::{BoxStream, SelectAll, StreamExt};
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio::time::{Instant, sleep_until};

use super::child::{self, Child};
use super::objects::Objects;
use super::source::Source;
use super::world::{Feed, Object, Server, World};
use super::{ObjectId, Part, status};
use crate::scope::Scope;

/// How many objects are reconciled at once, in all and in one namespace.
const AT_ONCE: usize = 8;
const AT_ONCE_PER_NAMESPACE: usize = 2;
/// Changes of objects and children are gathered this long before the sources sum them up.
const GATHER: Duration = Duration::from_millis(500);

pub(super) struct Sources {
    pub default_scope: Scope,
}

/// What the loop and its reconciles share.
pub(super) struct Hub {
    pub context: Arc<Context>,
    pub default_scope: Scope,
    pub world: Mutex<World>,
    pub room: Semaphore,
    /// Signalled when the status of some source may be out of date.
    pub stirred: Listener,
}

#[async_trait]
impl Controller for Sources {
    fn name(&self) -> &'static str {
        "monitoring-sources"
    }

    fn needs(&self) -> Vec<KindId> {
        super::needed_kinds()
    }

    async fn run(&self, context: Arc<Context>, _backend: Arc<Backend>) {
        let hub = Arc::new(Hub {
            context,
            default_scope: self.default_scope.clone(),
            world: Mutex::default(),
            room: Semaphore::new(AT_ONCE),
            stirred: Listener::default(),
        });
        let workers = |part| Workers::new(Arc::new(Objects { hub: hub.clone(), part }), AT_ONCE_PER_NAMESPACE);
        let state = Loop {
            objects: Part::ALL.map(workers),
            sources: Workers::new(Arc::new(status::Sources(hub.clone())), 1),
            feeds: SelectAll::new(),
            started: HashSet::new(),
            counts: Counts::default(),
            hub,
        };
        state.run().await;
    }
}

struct Loop {
    hub: Arc<Hub>,
    feeds: SelectAll<BoxStream<'static, (Feed, Change)>>,
    started: HashSet<Feed>,
    objects: [Workers; 2],
    sources: Workers,
    counts: Counts,
}

impl Loop {
    /// Ends when the PrometheusRule CRD is removed, to be started afresh without it.
    async fn run(mut self) {
        [true, false].into_iter().for_each(|namespaced| self.start(Feed::Sources { namespaced }));
        let (hub, mut due) = (self.hub.clone(), None);
        loop {
            tokio::select! {
                Some((feed, change)) = self.feeds.next() => {
                    if matches!((feed, &change), (Feed::Crds, Change::Deleted(_))) {
                        return;
                    }
                    self.absorb(&mut hub.world.lock(), feed, change);
                }
                () = hub.stirred.signalled(), if due.is_none() => due = Some(Instant::now() + GATHER),
                () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {
                    due = None;
                    self.sum_up(&mut hub.world.lock());
                }
            }
        }
    }

    fn start(&mut self, feed: Feed) {
        if !self.started.insert(feed) {
            return;
        }
        let cluster = &self.hub.context.cluster;
        let changes = match feed {
            Feed::Sources { namespaced } => cluster.watch(&super::kind(namespaced), Detail::Full),
            Feed::Namespaces => cluster.watch(&super::namespaces(), Detail::Metadata),
            Feed::Objects(part) => cluster.watch(&part.object_kind(), Detail::Metadata),
            Feed::Children(part) => cluster.watch_labelled(&part.child_kind(), Detail::Full, &child::selector()),
            Feed::Crds => cluster.watch_crd(&Part::Rules.object_kind()),
        };
        self.feeds.push(changes.map(move |change| (feed, change)).boxed());
    }

    /// Starts the watch of the objects of `part`, or first that of their CRD.
    fn need(&mut self, part: Part) {
        self.start(if part == Part::Rules { Feed::Crds } else { Feed::Objects(part) });
    }

    fn absorb(&mut self, world: &mut World, feed: Feed, change: Change) {
        let (key, resource) = match change {
            Change::Applied(resource) => (resource.key(), Some(*resource)),
            Change::Deleted(key) => (key, None),
            Change::Synced => {
                world.synced.insert(feed);
                world.lacks_crd =
                    world.synced.contains(&Feed::Crds) && !self.started.contains(&Feed::Objects(Part::Rules));
                self.update_links(world);
                return self.wake_all(world, |_| true);
            }
        };
        match feed {
            Feed::Sources { .. } => self.see_source(world, key, resource),
            Feed::Objects(part) => self.see_object(world, ObjectId { part, key }, resource),
            Feed::Children(part) => self.see_child(world, part, &key, resource),
            Feed::Namespaces => {
                let labels = resource.map(|namespace| namespace.metadata.labels.unwrap_or_default());
                if world.namespaces.get(&key.name) != labels.as_ref() {
                    world.namespaces.remove(&key.name);
                    world.namespaces.extend(labels.map(|labels| (key.name.clone(), labels)));
                    if world.synced.contains(&feed) {
                        self.wake_all(world, |id| id.key.namespace == key.name);
                    }
                }
            }
            Feed::Crds => {
                world.lacks_crd = false;
                self.start(Feed::Objects(Part::Rules));
            }
        }
    }

    fn see_source(&mut self, world: &mut World, key: Key, resource: Option<Resource>) {
        let old = world.sources.remove(&key);
        let revision = resource.as_ref().map(Source::revision);
        let changed = old.as_ref().map(|old| Source::revision(&old.resource)) != revision;
        if let Some(source) = resource.map(Source::read) {
            self.counts.set(super::kind_of(&key).name(), &key, &source.resource.status);
            // Kubernetes removes this finalizer at once, since no resource names a source as its owner.
            if source.resource.is_deleting() && source.resource.has_finalizer("orphan") {
                world.orphaning.insert(source.resource.metadata.uid.clone());
            }
            Part::ALL.into_iter().for_each(|part| self.start(Feed::Children(part)));
            if let Ok(settings) = &source.settings {
                Part::ALL
                    .into_iter()
                    .filter(|part| settings.selector(*part).is_some())
                    .for_each(|part| self.need(part));
                if !settings.namespaces.selects_all() {
                    self.start(Feed::Namespaces);
                }
            }
            // A new status alone is no reason to run, or two installs would answer each other for ever.
            if changed
                || old.is_some_and(|old| old.resource.metadata.annotations != source.resource.metadata.annotations)
            {
                self.sources.wake(&key, Urgency::Edit);
            }
            world.sources.insert(key.clone(), Arc::new(source));
        } else {
            self.counts.remove(&key);
            self.sources.forget(&key);
            world.links.remove(&key);
            world.orphaning.remove(&old.and_then(|old| old.resource.metadata.uid.clone()));
        }
        if changed {
            self.wake_all(world, |id| key.namespace.is_empty() || id.key.namespace == key.namespace);
        }
    }

    fn see_object(&mut self, world: &mut World, id: ObjectId, resource: Option<Resource>) {
        let old = world.objects.remove(&id);
        let was_served = old.as_ref().is_some_and(|old| old.report.is_some());
        if let Some(resource) = resource {
            world
                .objects
                .insert(id.clone(), Object { report: old.and_then(|old| old.report), ..Object::read(&resource) });
        }
        // Most ConfigMaps are nothing to any source, and some change all the time.
        if self.wake(world, &id, Urgency::Edit) || was_served || world.children(&id).next().is_some() {
            self.hub.stirred.signal();
        }
    }

    fn see_child(&mut self, world: &mut World, part: Part, key: &Key, resource: Option<Resource>) {
        let new = resource.and_then(|resource| Child::read(part, &resource));
        let old = world.set_child(part, key, new.clone());
        let state = |child: &Child| (child.shape, child.deleting, child.object.clone());
        let is_as_wanted = |child: &Child| {
            let report = world.objects.get(&child.object).and_then(|object| object.report.as_ref());
            !child.deleting && report.is_some_and(|report| report.wanted.get(&child.name) == Some(&child.shape))
        };
        if old.as_ref().map(state) != new.as_ref().map(state) && !new.as_ref().is_some_and(is_as_wanted) {
            for child in old.iter().chain(&new) {
                self.wake(world, &child.object, Urgency::Edit);
            }
        }
        // Its source may no longer read this part, and must still know whether the object is there.
        self.need(part);
        self.hub.stirred.signal();
    }

    /// Has the object reconciled if a source serves it, and says whether one does or may.
    fn wake(&mut self, world: &mut World, id: &ObjectId, urgency: Urgency) -> bool {
        let workers = &mut self.objects[id.part as usize];
        match world.server(id) {
            Server::Source(_) => workers.wake(&id.key, urgency),
            Server::Unknown => {}
            Server::Nobody | Server::Absent => {
                workers.forget(&id.key);
                world.objects.get_mut(id).into_iter().for_each(|object| object.report = None);
                return false;
            }
        }
        true
    }

    fn wake_all(&mut self, world: &mut World, concerns: impl Fn(&ObjectId) -> bool) {
        let concerned: Vec<_> =
            world.objects.keys().filter(|id| world.is_complete() && concerns(id)).cloned().collect();
        for id in &concerned {
            self.wake(world, id, Urgency::Routine);
        }
        self.hub.stirred.signal();
    }

    /// Says whether any source's links have changed.
    fn update_links(&mut self, world: &mut World) -> bool {
        let links = world.sources.keys().map(|key| (key.clone(), Arc::new(world.find_links(key))));
        let links = links.filter(|(_, links)| !links.is_empty()).collect();
        std::mem::replace(&mut world.links, links) != world.links
    }

    fn sum_up(&mut self, world: &mut World) {
        if self.update_links(world) {
            self.wake_all(world, |id| id.part == Part::Dashboards);
        }
        world.sources.keys().for_each(|key| self.sources.wake(key, Urgency::Edit));
    }
}
