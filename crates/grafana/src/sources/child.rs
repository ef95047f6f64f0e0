//! What a derived resource says of where it came from, and what is kept of it in memory.

use std::sync::Arc;

use bowline_engine::fingerprint::{Fingerprint, letters};
use bowline_engine::{Key, Resource, status};
use kube::core::{Expression, ObjectMeta, Selector};
use serde_json::{Value, json};

use super::source::Controls;
use super::{ObjectId, Part};
use crate::json;

/// The label with the source's name.
const SOURCE: &str = "bowline.dev/source";
/// What precedes the name of a ClusterMonitoringSource. No name has an underscore.
const CLUSTER: &str = "cluster_";
/// The annotation `<object's name> <keys> <checksum>`.
const ORIGIN: &str = "bowline.dev/derived-from";

/// The labels of all children.
pub(super) fn selector() -> Selector {
    Expression::Exists(SOURCE.to_owned()).into()
}

/// One derived resource.
#[derive(Clone, Debug)]
pub(super) struct Child {
    pub object: Arc<ObjectId>,
    pub name: Box<str>,
    uid: Box<str>,
    version: Box<str>,
    /// The value of the label that names its source.
    source: Box<str>,
    /// By which its rule or its key is recognised in the object.
    keys: Box<str>,
    /// The UID of its owner.
    owner: Option<Box<str>>,
    /// Of all that a source sets.
    pub shape: Fingerprint,
    pub controls: Controls,
    pub deleting: bool,
    pub readiness: Readiness,
    /// Of a dashboard in Grafana: the uid in its JSON, and the one that it has.
    pub uids: Option<Box<(String, String)>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Readiness {
    Ready,
    /// Its spec has not been acted on yet.
    Pending,
    /// The start of its message.
    Failed(Box<str>),
}

impl Child {
    /// `None` for a resource that no source made. A person's copy of a child has another name, and
    /// so fails the checksum.
    pub fn read(part: Part, resource: &Resource) -> Option<Self> {
        let [object, keys, sum] = resource.annotation(ORIGIN)?.split(' ').collect::<Vec<_>>().try_into().ok()?;
        let (metadata, remote) = (&resource.metadata, &resource.status["remote"]);
        let uids = remote["asked"].as_str().zip(remote["id"].as_str()).filter(|_| part == Part::Dashboards);
        Some(Self {
            object: Arc::new(ObjectId { part, key: Key::new(resource.namespace(), object) }),
            name: resource.name().into(),
            uid: metadata.uid.as_deref().unwrap_or_default().into(),
            version: metadata.resource_version.as_deref().unwrap_or_default().into(),
            source: resource.label(SOURCE)?.into(),
            keys: keys.into(),
            owner: owner(resource).map(Box::from),
            shape: shape(resource),
            controls: Controls::of(resource),
            deleting: resource.is_deleting(),
            readiness: Readiness::of(resource),
            uids: uids.map(|(own, held)| Box::new((own.to_owned(), held.to_owned()))),
        })
        .filter(|_| sum == checksum(&resource.key(), object))
    }

    pub fn uid(&self) -> &str {
        &self.uid
    }

    pub fn key(&self) -> Key {
        Key::new(&self.object.key.namespace, &*self.name)
    }

    pub fn source(&self) -> Key {
        match self.source.strip_prefix(CLUSTER) {
            Some(name) => Key::new("", name),
            None => Key::new(&self.object.key.namespace, &*self.source),
        }
    }

    pub fn is_from(&self, source: &Key) -> bool {
        match source.namespace.as_str() {
            "" => self.source.strip_prefix(CLUSTER) == Some(&source.name),
            namespace => namespace == self.object.key.namespace && *self.source == source.name,
        }
    }

    pub fn is_owned_by(&self, object: &Resource) -> bool {
        self.owner.as_deref() == object.metadata.uid.as_deref()
    }

    pub fn keys(&self) -> Vec<&str> {
        self.keys.split('.').collect()
    }

    /// With its version, so that it is deleted only if it is still as it was judged.
    pub fn metadata(&self) -> ObjectMeta {
        let Key { namespace, name } = self.key();
        ObjectMeta {
            namespace: Some(namespace),
            name: Some(name),
            uid: Some(self.uid.to_string()),
            resource_version: Some(self.version.to_string()),
            ..ObjectMeta::default()
        }
    }
}

impl Readiness {
    fn of(resource: &Resource) -> Self {
        let ready = status::condition(&resource.status, "Ready");
        let message = ready.map_or("", |ready| json::text(&ready["message"]));
        match status::readiness(&resource.status) {
            _ if resource.status["observedGeneration"].as_i64() != resource.metadata.generation => Self::Pending,
            ("True", _) => Self::Ready,
            (_, bowline_engine::reason::PENDING) => Self::Pending,
            _ => Self::Failed(message[..message.floor_char_boundary(300)].into()),
        }
    }
}

fn checksum(child: &Key, object: &str) -> String {
    letters(&[&child.namespace, &child.name, object], 8)
}

/// The child of `object` with this name, keys and spec.
pub(super) fn manifest(
    source: &Key,
    part: Part,
    object: &Resource,
    name: &str,
    keys: &[String],
    spec: Value,
) -> Resource {
    let (kind, key) = (part.child_kind(), Key::new(object.namespace(), name));
    let label = if source.namespace.is_empty() { format!("{CLUSTER}{}", source.name) } else { source.name.clone() };
    let origin = format!("{} {} {}", object.name(), keys.join("."), checksum(&key, object.name()));
    let metadata = ObjectMeta {
        namespace: Some(key.namespace),
        name: Some(key.name),
        labels: Some([(SOURCE.to_owned(), label)].into()),
        annotations: Some([(ORIGIN.to_owned(), origin)].into()),
        ..ObjectMeta::default()
    };
    let child =
        Resource { api_version: kind.api.api_version, kind: kind.api.kind, metadata, spec, ..Resource::default() };
    child.owned_by(&part.object_kind(), object)
}

/// A fingerprint of all that a source sets.
pub(super) fn shape(child: &Resource) -> Fingerprint {
    Fingerprint::of(&child.spec).with(child.label(SOURCE)).with(child.annotation(ORIGIN)).with(owner(child))
}

fn owner(child: &Resource) -> Option<&str> {
    let mut owners = child.metadata.owner_references.iter().flatten();
    owners.find(|owner| owner.controller == Some(true)).map(|owner| owner.uid.as_str())
}

/// The JSON patch that gives a child the shape of `wanted`. Labels and annotations of others stay.
pub(super) fn operations(wanted: &Resource) -> Vec<Value> {
    let set = |path: String, value: Value| json!({"op": "add", "path": path, "value": value});
    vec![
        set("/spec".to_owned(), wanted.spec.clone()),
        set(format!("/metadata/labels/{}", SOURCE.replace('/', "~1")), json!(wanted.label(SOURCE))),
        set(format!("/metadata/annotations/{}", ORIGIN.replace('/', "~1")), json!(wanted.annotation(ORIGIN))),
        set("/metadata/ownerReferences".to_owned(), json!(wanted.metadata.owner_references)),
    ]
}
