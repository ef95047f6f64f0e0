//! What is kept in memory of each resource. Large specs are not; they are read when needed.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use kube::core::ObjectMeta;
use parking_lot::RwLock;
use serde_json::Value;

use super::kind::ObjectKind;
use super::packed::{Packed, Packer};
use crate::content::fingerprint::Fingerprint;
use crate::kind::context::Context;
use crate::kind::controls::{Controls, Mode};
use crate::kind::workload::WorkloadRef;
use crate::ownership::mark::Owner;
use crate::ownership::record::{Binding, Hold, Record};
use crate::remote::connection::ConnectionRef;
use crate::resource::status;
use crate::runtime::metrics::Counted;
use crate::{Key, Resource};

/// Specs up to this many bytes of JSON are kept.
const MAX_SPEC: usize = 4096;

/// A resource, as of one watch event and our own latest status.
#[derive(Clone)]
pub(super) struct Entry {
    pub key: Key,
    pub owner: Owner,
    pub uid: Option<String>,
    pub generation: Option<i64>,
    pub created: Option<Time>,
    /// Whether it has the kind's finalizer.
    pub has_finalizer: bool,
    pub controls: Controls,
    pub connection: ConnectionRef,
    pub workload: Option<Box<WorkloadRef>>,
    /// Of everything in the resource that calls for a reconcile when it changes.
    pub intent: Fingerprint,
    pub state: Arc<State>,
    /// What the spec asks for, once a departing holder has needed to know.
    pub wanted: OnceLock<Wanted>,
    /// What the spec was found to render to, if it depends on nothing else.
    pub rendered: OnceLock<Fingerprint>,
    deleting: bool,
    metadata: Packed,
    spec: Option<Packed>,
}

/// The object that a spec asks for.
#[derive(Clone, Debug, Default)]
pub(super) struct Wanted {
    /// Ids and natural keys.
    pub names: Vec<String>,
    /// The spec cannot be rendered, so `names` may be incomplete.
    pub unsure: bool,
}

/// A status, and what is read from it often.
pub(super) struct State {
    pub record: Option<Binding>,
    /// The generation at which the resource is `Ready`.
    pub ready_at: Option<i64>,
    /// The status and the reason of `Ready`.
    pub ready: (String, String),
    pub last_force_sync: Option<String>,
    /// Whether it has a `Stale` condition, true or not.
    pub assessed: bool,
    pub stored: Stored,
    whole: Packed,
    _counted: Counted,
}

/// Whether the API server has a status.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stored {
    /// Since this resource version. Older watch events do not replace it.
    At(u64),
    /// Not yet: writing it failed.
    No,
}

impl Entry {
    /// The resource without its spec.
    pub fn outline(&self) -> Resource {
        Resource { metadata: self.metadata.unpack().unwrap_or_default(), status: self.status(), ..Resource::default() }
    }

    pub fn status(&self) -> Value {
        self.state.whole.unpack().unwrap_or_default()
    }

    pub fn record(&self) -> Option<&Binding> {
        self.state.record.as_ref()
    }

    /// The record, if the resource holds the object.
    pub fn held(&self) -> Option<&Binding> {
        self.record().filter(|record| record.is_held())
    }

    pub fn is_deleting(&self) -> bool {
        self.deleting
    }

    /// Whether the current spec was found in sync.
    pub fn is_ready(&self) -> bool {
        self.state.ready_at.is_some() && self.state.ready_at == self.generation
    }

    /// For how long `Ready` has been false.
    pub fn failing_for(&self) -> Duration {
        let status = self.status();
        let ready = status::condition(&status, "Ready").filter(|ready| ready["status"] == "False");
        ready.and_then(|ready| ready["lastTransitionTime"].as_str()?.parse().ok()).map(status::age).unwrap_or_default()
    }

    /// Whether `force-sync` has a value that was not acted on yet.
    pub fn is_forced(&self) -> bool {
        self.controls.force_sync.is_some() && self.controls.force_sync != self.state.last_force_sync
    }
}

pub(super) fn version(metadata: &ObjectMeta) -> u64 {
    metadata.resource_version.as_deref().and_then(|text| text.parse().ok()).unwrap_or_default()
}

/// A writer that refuses to grow past [`MAX_SPEC`], so a large spec is never serialised whole.
struct Bounded(Vec<u8>);

impl std::io::Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        if self.0.len() + bytes.len() > MAX_SPEC {
            Err(std::io::ErrorKind::FileTooLarge.into())
        } else {
            self.0.write(bytes)
        }
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// The kind's resources, as far as they are kept.
pub(crate) struct Cache {
    pub(super) context: Arc<Context>,
    pub(super) kind: Arc<ObjectKind>,
    pub(super) entries: RwLock<HashMap<Key, Arc<Entry>>>,
    pub(super) packers: Packers,
}

#[derive(Default)]
pub(super) struct Packers {
    metadata: Packer,
    spec: Packer,
    status: Packer,
}

impl Cache {
    pub(super) fn get(&self, key: &Key) -> Option<Arc<Entry>> {
        self.entries.read().get(key).cloned()
    }

    pub(super) fn remove(&self, key: &Key) -> Option<Arc<Entry>> {
        self.entries.write().remove(key)
    }

    pub(super) fn matching(&self, wanted: impl Fn(&Entry) -> bool) -> Vec<Arc<Entry>> {
        self.entries.read().values().filter(|entry| wanted(entry)).cloned().collect()
    }

    pub(super) fn entry(&self, mut resource: Resource) -> Entry {
        crate::runtime::kubernetes::slim(&mut resource);
        let mut controls = Controls::of(&resource, &self.context.settings);
        self.kind.adapter.controls(&resource, &mut controls);
        let connection =
            self.kind.backend.connections.as_ref().map(|kinds| kinds.named_by(&resource)).unwrap_or_default();
        let mut spec = Bounded(Vec::new());
        let spec = serde_json::to_writer(&mut spec, &resource.spec).ok().map(|()| self.packers.spec.pack_json(&spec.0));
        let state =
            Arc::new(self.state(&resource.status, &connection, controls.mode, Stored::At(version(&resource.metadata))));
        let key = resource.key();
        Entry {
            owner: Owner::of(&self.kind.id, &key),
            key,
            intent: self.intent(&resource.metadata),
            uid: resource.metadata.uid.clone(),
            generation: resource.metadata.generation,
            created: resource.metadata.creation_timestamp.clone(),
            has_finalizer: resource.has_finalizer(self.kind.traits.finalizer),
            deleting: resource.is_deleting(),
            metadata: self.packers.metadata.pack(&resource.metadata),
            controls,
            connection,
            workload: WorkloadRef::of(&resource).map(Box::new),
            state,
            wanted: OnceLock::new(),
            rendered: OnceLock::new(),
            spec,
        }
    }

    pub(super) fn intent(&self, metadata: &ObjectMeta) -> Fingerprint {
        crate::runtime::kubernetes::intent(metadata, self.kind.traits.create_attempt_annotation)
    }

    fn state(&self, status: &Value, connection: &ConnectionRef, mode: Mode, stored: Stored) -> State {
        let inherited = || {
            let id =
                self.kind.adapter.inherited(status).filter(|id| !id.is_empty() && status.get("remote").is_none())?;
            let hold = if mode == Mode::ReadOnly { Hold::Watching } else { Hold::Adopted };
            let record = Record { id, connection: connection.clone(), hold, ..Record::default() };
            Some(Binding { record, ..Binding::default() })
        };
        let (ready, reason) = status::readiness(status);
        State {
            record: Binding::of(status).or_else(inherited),
            ready_at: status["observedGeneration"].as_i64().filter(|_| ready == "True"),
            ready: (ready.to_owned(), reason.to_owned()),
            _counted: Counted::new(self.kind.id.name(), status),
            last_force_sync: status["lastForceSync"].as_str().map(str::to_owned),
            assessed: status::condition(status, status::STALE).is_some(),
            stored,
            whole: self.packers.status.pack(status),
        }
    }

    /// Takes in a watch event.
    pub(super) fn remember(&self, resource: Resource) {
        let version = version(&resource.metadata);
        let mut new = self.entry(resource);
        let mut cache = self.entries.write();
        let old = cache.get(&new.key).filter(|old| old.uid == new.uid);
        let ours_is_newer = |old: &&Arc<Entry>| match old.state.stored {
            // At the same version ours is the fuller one, should an older CRD have pruned a field.
            Stored::At(ours) => ours >= version,
            Stored::No => true,
        };
        if let Some(old) = old.filter(ours_is_newer) {
            new.state = old.state.clone();
        }
        cache.insert(new.key.clone(), Arc::new(new));
    }

    /// Takes in a status that we are writing, ahead of the watch.
    pub(super) fn remember_status(&self, of: &Entry, status: &Value, stored: Stored) {
        let state = Arc::new(self.state(status, &of.connection, of.controls.mode, stored));
        if let Some(entry) = self.entries.write().get_mut(&of.key).filter(|entry| entry.uid == of.uid) {
            Arc::make_mut(entry).state = state;
        }
    }

    /// The whole resource with our latest status, if its spec is small enough to be kept.
    pub(super) fn recall(&self, entry: &Entry) -> Option<Resource> {
        let (api, spec) = (&self.kind.id.api, entry.spec.as_ref()?.unpack()?);
        Some(Resource { api_version: api.api_version.clone(), kind: api.kind.clone(), spec, ..entry.outline() })
    }

    /// `live` with our latest status, unless it asks for something other than `entry` does.
    pub(super) fn as_of(&self, entry: &Entry, mut live: Resource) -> Option<Resource> {
        crate::runtime::kubernetes::slim(&mut live);
        (self.intent(&live.metadata) == entry.intent).then(|| Resource { status: entry.status(), ..live })
    }
}

#[cfg(test)]
impl Entry {
    /// A managed resource in the namespace `shop`, at its first generation and not yet `Ready`.
    pub fn sample(name: &str, record: Option<Binding>) -> Self {
        let (key, nothing) = (Key::new("shop", name), Packer::default().pack(&Value::Null));
        let period = Duration::from_secs(60);
        let state = State {
            record,
            ready_at: None,
            ready: Default::default(),
            last_force_sync: None,
            assessed: false,
            stored: Stored::No,
            whole: nothing.clone(),
            _counted: Counted::new("Sample", &Value::Null),
        };
        Self {
            owner: Owner::of(&crate::KindId::config_map(), &key),
            key,
            uid: None,
            generation: Some(1),
            created: None,
            has_finalizer: true,
            controls: Controls {
                interval: period,
                retry_interval: period,
                timeout: period,
                mode: Mode::Managed,
                orphan: false,
                adopt: false,
                force_sync: None,
            },
            connection: ConnectionRef::Default,
            workload: None,
            intent: crate::runtime::kubernetes::intent(&ObjectMeta::default(), ""),
            state: Arc::new(state),
            wanted: OnceLock::new(),
            rendered: OnceLock::new(),
            deleting: false,
            metadata: nothing,
            spec: None,
        }
    }

    pub fn made_ready(mut self) -> Self {
        Arc::get_mut(&mut self.state).unwrap().ready_at = self.generation;
        self
    }

    pub fn being_deleted(self) -> Self {
        Self { deleting: true, ..self }
    }
}
