//! A Collector resource, reduced to what a pass needs. There may be 30,000 of them.

use std::sync::Arc;
use std::time::Duration;

use bowline_engine::connection::{ConnectionKinds, ConnectionRef};
use bowline_engine::controls::{Controls, Mode};
use bowline_engine::{Failure, Resource, Settings, status};
use jiff::Timestamp;
use kube::core::ObjectMeta;
use serde::Deserialize;
use serde_json::{Value, json};

use super::merge::Owned;
use super::spec::{self, CollectorSpec};
use super::stack::{CollectorType, Facts, seconds};
use crate::attributes::{Attributes, Interner, Pool, Text};
use crate::discovery::COLLECTORS;

/// Removes the attributes that were set, never the collector.
pub(super) const FINALIZER: &str = "collector.fleetmanagement.grafana.com/finalizer";
/// The reason for a spec, or an attribute, that Fleet Management would refuse.
pub(super) const VALIDATION_ERROR: &str = "ValidationError";
/// The reason for a stack that cannot be read or written.
pub(super) const SYNC_FAILED: &str = "SyncFailed";

/// What the resource's author says.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Collector {
    /// `namespace/name`.
    pub path: Text,
    pub uid: Box<str>,
    pub generation: i64,
    pub created_at: Timestamp,
    pub deleted_at: Option<Timestamp>,
    pub id: Text,
    pub connection: Arc<ConnectionRef>,
    pub name: Option<Text>,
    pub enabled: Option<bool>,
    pub attributes: Attributes,
    pub interval: Duration,
    pub retry_interval: Duration,
    pub suspended: bool,
    pub orphan: bool,
    pub force_sync: Option<Text>,
    pub invalid: Option<Box<Failure>>,
    /// A child's labels and annotations, which all of one discovery's children share.
    pub marks: Attributes,
}

/// What we last wrote to the resource.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Stored {
    pub finalizer: bool,
    pub record: Arc<[Owned]>,
    /// `None` while the collector is not registered.
    pub facts: Option<Facts>,
    pub updated_at: Option<i64>,
    pub generation: i64,
    pub force_sync: Option<Text>,
    /// The reason and message of `Ready`, which determine all other conditions.
    pub verdict: (Text, Text),
    /// The conditions as JSON, kept for their transition times.
    pub conditions: Text,
}

/// Both halves of one resource.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Entry {
    pub collector: Arc<Collector>,
    pub stored: Arc<Stored>,
}

/// Everything that resources share storage through.
#[derive(Default)]
pub(super) struct Pools {
    pub values: Pool,
    pub records: Interner<[Owned]>,
    connections: Interner<ConnectionRef>,
}

impl Collector {
    pub fn read(resource: &Resource, settings: &Settings, pools: &mut Pools) -> Self {
        let spec: CollectorSpec = resource.spec_as().unwrap_or_default();
        let (metadata, pool) = (&resource.metadata, &mut pools.values);
        let controls = Controls::of(resource, settings);
        let labels = [COLLECTORS.name_label, COLLECTORS.namespace_label];
        let labels = labels.map(|key| Some((key, resource.label(key)?)));
        let annotations = [COLLECTORS.discovered_by, COLLECTORS.stale];
        let annotations = annotations.map(|key| Some((key, resource.annotation(key)?)));
        let connection = ConnectionKinds::bowline().named_by(resource);
        Self {
            path: resource.key().to_string().into(),
            uid: metadata.uid.as_deref().unwrap_or_default().into(),
            generation: metadata.generation.unwrap_or_default(),
            created_at: metadata.creation_timestamp.as_ref().map(|time| time.0).unwrap_or_default(),
            deleted_at: metadata.deletion_timestamp.as_ref().map(|time| time.0),
            id: pool.text(&spec.id),
            connection: pools.connections.share(connection),
            name: (!spec.name.is_empty()).then(|| pool.text(&spec.name)),
            enabled: spec.enabled,
            attributes: pool.attributes(spec.remote_attributes),
            interval: controls.interval,
            retry_interval: controls.retry_interval,
            suspended: controls.mode == Mode::Suspended,
            orphan: controls.orphan,
            force_sync: controls.force_sync.map(|token| pool.text(&token)),
            invalid: spec::refusal(&spec::check_collector(resource), VALIDATION_ERROR).map(Box::new),
            marks: pool.attributes(labels.into_iter().chain(annotations).flatten()),
        }
    }

    pub fn namespace(&self) -> &str {
        self.path.split('/').next().unwrap_or_default()
    }

    pub fn resource_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    pub fn is_child(&self) -> bool {
        self.marks.get(COLLECTORS.name_label).is_some()
    }

    /// Whether its own spec asks for anything.
    pub fn has_own_settings(&self) -> bool {
        self.name.is_some() || self.enabled.is_some() || !self.attributes.is_empty()
    }

    /// Whether it is a child that is still as its discovery made it.
    pub fn is_bare_child(&self) -> bool {
        self.is_child() && !self.has_own_settings()
    }

    /// Enough of the resource to address it and to resolve its connection.
    pub fn stub(&self) -> Resource {
        let metadata = ObjectMeta {
            namespace: Some(self.namespace().to_owned()),
            name: Some(self.resource_name().to_owned()),
            uid: Some(self.uid.to_string()),
            ..ObjectMeta::default()
        };
        Resource { metadata, spec: json!({ "connectionRef": reference(&self.connection) }), ..Resource::default() }
    }

    /// The metadata by which a discovery knows its children.
    pub fn child_metadata(&self) -> ObjectMeta {
        let marks = self.marks.iter().map(|(key, value)| (&**key, &**value));
        let marks = marks.chain([(COLLECTORS.id, &*self.id)]);
        let (labels, annotations) = marks
            .map(|(key, value)| (key.to_owned(), value.to_owned()))
            .partition(|(key, _)| key == COLLECTORS.name_label || key == COLLECTORS.namespace_label);
        ObjectMeta { labels: Some(labels), annotations: Some(annotations), ..self.stub().metadata }
    }
}

/// A connection as `spec.connectionRef` names it; null for the default.
pub(super) fn reference(connection: &ConnectionRef) -> Value {
    match connection {
        ConnectionRef::Default => Value::Null,
        ConnectionRef::Namespaced(key) => json!({ "kind": "Connection", "name": key.name }),
        ConnectionRef::Cluster(name) => json!({ "kind": "ClusterConnection", "name": name }),
    }
}

/// A JSON map of strings as attributes.
pub(super) fn attributes_of(map: &Value, pool: &mut Pool) -> Attributes {
    let entries = map.as_object().into_iter().flatten();
    pool.attributes(entries.filter_map(|(key, value)| Some((key, value.as_str()?))))
}

impl Stored {
    /// Reads a status, be it ours or fleet-management-operator's.
    pub fn read(status: &Value, finalizer: bool, pools: &mut Pools) -> Self {
        let pool = &mut pools.values;
        let owners = status["attributeOwners"].as_array().into_iter().flatten();
        let mut record: Vec<_> = owners.flat_map(Owned::deserialize).collect();
        record.sort_by(|a, b| a.key.cmp(&b.key));
        record.dedup_by(|a, b| a.key == b.key);
        for owned in &mut record {
            for text in [&mut owned.key, &mut owned.owner_name, &mut owned.value] {
                *text = pool.text(text);
            }
        }
        let facts = (status["registered"] == true).then(|| Facts {
            name: pool.text(status["name"].as_str().unwrap_or_default()),
            enabled: status["enabled"].as_bool(),
            collector_type: CollectorType::deserialize(&status["collectorType"]).unwrap_or_default(),
            created_at: seconds(&status["createdAt"]),
            inactive_at: seconds(&status["markedInactiveAt"]),
            local: attributes_of(&status["localAttributes"], pool),
        });
        let ready = status::condition(status, "Ready").unwrap_or(&Value::Null);
        let mut text = |value: &Value| pool.text(value.as_str().unwrap_or_default());
        Self {
            finalizer,
            verdict: (text(&ready["reason"]), text(&ready["message"])),
            record: pools.records.share(record),
            facts,
            updated_at: seconds(&status["updatedAt"]),
            generation: status["observedGeneration"].as_i64().unwrap_or(-1),
            force_sync: status["lastForceSync"].as_str().map(|token| pool.text(token)),
            conditions: pool.text(&status["conditions"].to_string()),
        }
    }

    /// The status that [`Stored::read`] would read as this.
    pub fn to_status(&self) -> Value {
        let time = |seconds: Option<i64>| Timestamp::from_second(seconds?).ok();
        let effective = self.record.iter().map(|owned| (&*owned.key, &*owned.value));
        let facts = self.facts.as_ref();
        let mut status = json!({
            "observedGeneration": self.generation,
            "conditions": serde_json::from_str::<Value>(&self.conditions).ok(),
            "lastForceSync": self.force_sync,
            "registered": facts.is_some(),
            "name": facts.map(|facts| &facts.name),
            "enabled": facts.and_then(|facts| facts.enabled),
            "collectorType": facts.map(|facts| facts.collector_type),
            "createdAt": time(facts.and_then(|facts| facts.created_at)),
            "markedInactiveAt": time(facts.and_then(|facts| facts.inactive_at)),
            "updatedAt": time(self.updated_at),
            "lastPing": time(self.updated_at),
            "localAttributes": facts.map(|facts| &facts.local),
            "effectiveRemoteAttributes": Value::from_iter(effective),
            "attributeOwners": self.record,
        });
        let empty = [Value::Null, json!(""), json!({}), json!([])];
        if let Some(fields) = status.as_object_mut() {
            fields.retain(|_, value| !empty.contains(value));
        }
        status
    }
}

impl Entry {
    /// Whether the spec, or the `force-sync` token, is newer than the status.
    pub fn is_edited(&self) -> bool {
        let token = &self.collector.force_sync;
        self.stored.generation != self.collector.generation || (token.is_some() && *token != self.stored.force_sync)
    }
}
