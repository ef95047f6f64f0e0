//! What the watches have seen, and what the passes have counted. It does no I/O.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use bowline_engine::connection::ConnectionRef;
use bowline_engine::kubernetes::{Listener, Store};
use bowline_engine::metrics::Counted;
use bowline_engine::{Failure, Key, Resource, Settings};
use parking_lot::{Mutex, MutexGuard};
use serde_json::{Value, json};

use super::COLLECTOR;
use super::collector::{Collector, Entry, FINALIZER, Pools, Stored};
use super::merge::OwnerKind;
use super::progress::{Progress, ProgressByRule};
use super::rule::{Content, Rule};
use crate::attributes::Text;

/// The signal that a pass has counted the progress of rules.
pub(super) const PROGRESSED: &str = "fleet-management/progress";
/// The signal for a complete first list of Collector resources.
pub(super) const COLLECTORS_SYNCED: &str = "fleet-management/collectors";

#[derive(Default)]
pub(super) struct World {
    state: Mutex<State>,
    pools: Mutex<Pools>,
    /// Signalled when a pass may have something new to do.
    pub changed: Listener,
}

#[derive(Default)]
struct State {
    synced: BTreeSet<OwnerKind>,
    collectors: Store<Held>,
    /// How many of them each namespace has on each connection.
    users: BTreeMap<(String, Arc<ConnectionRef>), usize>,
    rules: HashMap<(OwnerKind, Text), Arc<Rule>>,
    progress: HashMap<ConnectionRef, ProgressByRule>,
    versions: u64,
    edits: u64,
}

struct Held {
    entry: Entry,
    _counted: Counted,
}

impl Held {
    fn new(entry: Entry) -> Self {
        let conditions: Value = serde_json::from_str(&entry.stored.conditions).unwrap_or_default();
        Self { _counted: Counted::new(COLLECTOR.name(), &json!({ "conditions": conditions })), entry }
    }
}

impl State {
    fn count(&mut self, collector: &Collector, change: isize) {
        let key = (collector.namespace().to_owned(), collector.connection.clone());
        let users = self.users.remove(&key).unwrap_or_default();
        if let users @ 1.. = users.saturating_add_signed(change) {
            self.users.insert(key, users);
        }
    }

    fn insert_rule(&mut self, mut rule: Rule) {
        self.versions += 1;
        rule.version = self.versions;
        self.rules.insert((rule.kind, rule.path.clone()), Arc::new(rule));
    }
}

/// Marks a kind as unknown again when its controller stops.
pub(super) struct Watching<'a>(&'a World, OwnerKind);

impl Drop for Watching<'_> {
    fn drop(&mut self) {
        let mut state = self.0.state.lock();
        state.synced.remove(&self.1);
        state.rules.retain(|(kind, _), _| *kind != self.1);
        if self.1 == OwnerKind::Collector {
            state.collectors = Store::default();
            state.users.clear();
            state.progress.clear();
        }
        self.0.changed.signal();
    }
}

/// The rules at one instant.
pub(super) struct Rules {
    /// Strongest first.
    pub all: Vec<Arc<Rule>>,
    /// The kinds of which `all` has every resource.
    pub synced: BTreeSet<OwnerKind>,
    /// As [`World::edits`].
    pub edits: u64,
}

impl World {
    pub fn pools(&self) -> MutexGuard<'_, Pools> {
        self.pools.lock()
    }

    pub fn watching(&self, kind: OwnerKind) -> Watching<'_> {
        Watching(self, kind)
    }

    /// Every resource of the kind that is being watched has been seen.
    pub fn synced(&self, kind: OwnerKind) {
        self.state.lock().synced.insert(kind);
        self.changed.signal();
    }

    /// Takes in a Collector from the watch. The echo of our own write changes nothing.
    pub fn see_collector(&self, resource: &Resource, settings: &Settings) {
        let mut entry = {
            let (pools, finalizer) = (&mut self.pools(), resource.has_finalizer(FINALIZER));
            Entry {
                collector: Arc::new(Collector::read(resource, settings, pools)),
                stored: Arc::new(Stored::read(&resource.status, finalizer, pools)),
            }
        };
        let mut state = self.state.lock();
        if let Some(old) = state.collectors.get(&resource.key()).map(|old| old.entry.clone()) {
            // The watch can lag behind our writes, and must not bring back an older record.
            if old.collector.uid == entry.collector.uid && state.collectors.is_ahead_of(&resource.metadata) {
                entry.stored = old.stored.clone();
            }
            if old == entry {
                return;
            }
            state.count(&old.collector, -1);
        }
        state.count(&entry.collector, 1);
        state.collectors.insert(&resource.metadata, Held::new(entry));
        self.changed.signal();
    }

    /// Notes a write of ours, to which the API server answered with `reply`.
    pub fn wrote(&self, written: &Entry, reply: &Resource) {
        let mut state = self.state.lock();
        let known = state.collectors.get(&reply.key());
        if let Some(held) = known.filter(|held| held.entry.collector.uid == written.collector.uid) {
            let entry = Entry { stored: written.stored.clone(), ..held.entry.clone() };
            state.collectors.insert(&reply.metadata, Held::new(entry));
        }
    }

    pub fn forget_collector(&self, key: &Key) {
        let mut state = self.state.lock();
        if let Some(old) = state.collectors.remove(key) {
            state.count(&old.entry.collector, -1);
            self.changed.signal();
        }
    }

    /// The Collectors that `wanted` picks, in order, or `None` before all have been seen.
    pub fn collectors(&self, wanted: impl Fn(&Collector) -> bool) -> Option<Vec<Entry>> {
        let state = self.state.lock();
        let entries = state.collectors.iter().map(|(_, held)| &held.entry);
        let entries = entries.filter(|entry| wanted(&entry.collector)).cloned();
        state.synced.contains(&OwnerKind::Collector).then(|| entries.collect())
    }

    /// The connections that Collectors use. What was counted on others is dropped.
    pub fn connections(&self) -> BTreeSet<ConnectionRef> {
        let mut state = self.state.lock();
        let used: BTreeSet<_> = state.users.keys().map(|(_, c)| (**c).clone()).collect();
        state.progress.retain(|connection, _| used.contains(connection));
        used
    }

    /// Takes in a new or edited rule.
    pub fn see_rule(&self, rule: Rule) {
        let mut state = self.state.lock();
        state.edits += 1;
        state.insert_rule(rule);
        self.changed.signal();
    }

    pub fn forget_rule(&self, kind: OwnerKind, key: &Key) {
        let mut state = self.state.lock();
        state.edits += 1;
        state.rules.remove(&(kind, key.to_string().into()));
        self.changed.signal();
    }

    /// Gives a rule what was fetched for it, unless it has been edited meanwhile.
    pub fn supply(&self, rule: &Rule, content: Content) {
        let mut state = self.state.lock();
        let current = state.rules.get(&(rule.kind, rule.path.clone()));
        if current.is_some_and(|current| current.version == rule.version) {
            state.insert_rule(Rule { content, ..rule.clone() });
            self.changed.signal();
        }
    }

    pub fn rule(&self, kind: OwnerKind, key: &Key) -> Option<Arc<Rule>> {
        let state = self.state.lock();
        state.rules.get(&(kind, key.to_string().into())).cloned()
    }

    pub fn rules(&self) -> Rules {
        let state = self.state.lock();
        let complete = |rule: &&Arc<Rule>| state.synced.contains(&rule.kind);
        let mut all: Vec<_> = state.rules.values().filter(complete).cloned().collect();
        all.sort_by_cached_key(|rule| rule.rank());
        Rules { all, synced: state.synced.clone(), edits: state.edits }
    }

    /// Counts changes to rules' specs, so that a long rollout can tell that it is out of date.
    pub fn edits(&self) -> u64 {
        self.state.lock().edits
    }

    pub fn set_progress(&self, connection: &ConnectionRef, progress: ProgressByRule) {
        self.state.lock().progress.insert(connection.clone(), progress);
    }

    /// A rule's progress over all connections of its namespace, once each of them has counted it.
    pub fn progress(&self, rule: &Rule) -> Option<Result<Progress, Failure>> {
        let state = self.state.lock();
        state.synced.get(&OwnerKind::Collector)?;
        let mut sum = Progress::default();
        for (_, connection) in state.users.keys().filter(|(ns, _)| ns == rule.namespace()) {
            match state.progress.get(&**connection)?.get(&rule.version)? {
                Ok(progress) => sum.add(progress),
                Err(failure) => return Some(Err(failure.clone())),
            }
        }
        Some(Ok(sum))
    }
}
