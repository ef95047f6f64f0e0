//! Reads the Secrets, ConfigMaps and other objects that resources name, and notices changes.
//!
//! Changes come from watches of metadata, started when a kind is first named. Contents are read
//! on demand, so only named Secrets are ever held in memory.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use async_trait::async_trait;
use futures::StreamExt;
use parking_lot::Mutex;
use serde_json::json;
use tokio_util::task::AbortOnDropHandle;

use super::presence::Presence;
use super::workloads::Workloads;
use super::{Change, Cluster, Detail, Listener, Signals, slim};
use crate::runtime::inputs::{Selection, Source};
use crate::{Failure, Key, KindId, Resource};

/// How long contents are cached. It bounds staleness should a watch be refused.
const LIFE: Duration = Duration::from_secs(60);
/// Larger objects, such as dashboards in ConfigMaps, are read each time.
const MAX_CACHED: usize = 32 << 10;

type Object = Option<Arc<Resource>>;

#[derive(Default)]
struct Slot {
    /// The version last read or reported; `None` if the object was absent.
    version: Option<String>,
    cached: Option<(Instant, Object)>,
    /// Counts changes, to tell whether one came during a read.
    changes: u64,
    reading: Arc<tokio::sync::Mutex<()>>,
}

#[derive(Default)]
struct State {
    slots: HashMap<KindId, HashMap<Key, Slot>>,
    watches: HashMap<(KindId, String), AbortOnDropHandle<()>>,
    expired: Option<Instant>,
}

/// The named objects of one process.
pub struct References {
    pub(crate) workloads: Workloads,
    cluster: Cluster,
    signals: Arc<Signals>,
    operator_namespace: String,
    watching: AtomicBool,
    state: Mutex<State>,
    presence: Presence,
    this: Weak<Self>,
}

impl References {
    pub(crate) fn new(cluster: Cluster, signals: Arc<Signals>, operator_namespace: String) -> Arc<Self> {
        Arc::new_cyclic(|this| Self {
            workloads: Workloads::new(cluster.clone(), signals.clone()),
            cluster,
            signals,
            operator_namespace,
            watching: AtomicBool::new(false),
            state: Mutex::default(),
            presence: Presence::default(),
            this: this.clone(),
        })
    }

    /// Watches what is read from now on. One-off commands never call this.
    pub(crate) fn start_watching(&self) {
        self.watching.store(true, Ordering::Relaxed);
    }

    /// A [`Source`] that signals `listener` when anything read through it changes.
    pub fn tracked<'a>(&'a self, listener: Option<&'a Listener>) -> Tracked<'a> {
        Tracked { references: self, listener }
    }

    /// The object, as recent as the watch; `listener` is signalled when it next changes.
    pub async fn get(&self, kind: &KindId, key: &Key, listener: Option<&Listener>) -> Result<Object, Failure> {
        if let Some(listener) = listener {
            self.signals.subscribe(topic(kind, key), listener);
        }
        self.ensure_watch(kind, &key.namespace);
        let reading = self.with_slot(kind, key, |slot| slot.reading.clone());
        let _one_reader = reading.lock().await;
        let (cached, changes) = self.with_slot(kind, key, |slot| (slot.cached.clone(), slot.changes));
        if let Some((_, object)) = cached.filter(|(read, _)| read.elapsed() < LIFE) {
            return Ok(object);
        }
        let mut found = self.cluster.get(kind, key).await?;
        found.iter_mut().for_each(slim);
        let small = found.as_ref().is_none_or(|object| json!(object).to_string().len() <= MAX_CACHED);
        let found = found.map(Arc::new);
        self.with_slot(kind, key, |slot| {
            if slot.changes == changes {
                slot.version = found.as_ref().and_then(|object| object.metadata.resource_version.clone());
                slot.cached = small.then(|| (Instant::now(), found.clone()));
            }
        });
        Ok(found)
    }

    fn with_slot<T>(&self, kind: &KindId, key: &Key, use_slot: impl FnOnce(&mut Slot) -> T) -> T {
        let mut state = self.state.lock();
        if state.expired.is_none_or(|last| last.elapsed() > LIFE) {
            state.expired = Some(Instant::now());
            for slot in state.slots.values_mut().flat_map(HashMap::values_mut) {
                slot.cached.take_if(|(read, _)| read.elapsed() > LIFE);
            }
        }
        use_slot(state.slots.entry(kind.clone()).or_default().entry(key.clone()).or_default())
    }

    fn ensure_watch(&self, kind: &KindId, namespace: &str) {
        if !self.watching.load(Ordering::Relaxed) {
            return;
        }
        // An install that only reads its own Secrets needs no right on anyone else's.
        let alone = namespace == self.operator_namespace || !self.cluster.namespaces().is_empty();
        let scope = if alone { namespace } else { "" };
        self.state.lock().watches.entry((kind.clone(), scope.to_owned())).or_insert_with(|| {
            let mut changes = self.cluster.watch_in(kind, scope, Detail::Metadata, None);
            let (this, kind, scope) = (self.this.clone(), kind.clone(), scope.to_owned());
            AbortOnDropHandle::new(tokio::spawn(async move {
                let mut listed = Some(std::collections::HashSet::new());
                while let (Some(change), Some(this)) = (changes.next().await, this.upgrade()) {
                    match change {
                        Change::Applied(object) => {
                            listed.iter_mut().for_each(|listed| listed.extend([object.key()]));
                            this.changed(&kind, &object.key(), object.metadata.resource_version);
                        }
                        Change::Deleted(key) => this.changed(&kind, &key, None),
                        // An object may have gone between its first read and the watch's list.
                        Change::Synced => {
                            let listed = listed.take().unwrap_or_default();
                            let named: Vec<_> = this
                                .state
                                .lock()
                                .slots
                                .get(&kind)
                                .into_iter()
                                .flat_map(HashMap::keys)
                                .cloned()
                                .collect();
                            let missing = named
                                .iter()
                                .filter(|key| (scope.is_empty() || key.namespace == scope) && !listed.contains(key));
                            missing.for_each(|key| this.changed(&kind, key, None));
                        }
                    }
                }
            }))
        });
    }

    fn changed(&self, kind: &KindId, key: &Key, version: Option<String>) {
        let mut state = self.state.lock();
        let Some(slot) = state.slots.get_mut(kind).and_then(|slots| slots.get_mut(key)) else { return };
        if slot.version != version || (version.is_none() && slot.cached.is_none()) {
            (slot.version, slot.cached) = (version, None);
            slot.changes += 1;
            drop(state);
            self.signals.fire(&topic(kind, key));
        }
    }
}

fn topic(kind: &KindId, key: &Key) -> String {
    format!("{}/{key}", kind.full_name())
}

/// Reads through [`References`] on behalf of one listener.
#[derive(Clone, Copy)]
pub struct Tracked<'a> {
    references: &'a References,
    listener: Option<&'a Listener>,
}

#[async_trait]
impl Source for Tracked<'_> {
    async fn get(&self, kind: &KindId, key: &Key) -> Result<Object, Failure> {
        self.references.get(kind, key, self.listener).await
    }

    async fn any(&self, selection: &Selection, namespace: &str) -> bool {
        let References { cluster, signals, presence, watching, .. } = self.references;
        if watching.load(Ordering::Relaxed) {
            presence.any((cluster, signals), selection, namespace, self.listener).await
        } else {
            // A person may have no right to list the kind.
            cluster.has(selection, namespace).await.unwrap_or(false)
        }
    }
}
