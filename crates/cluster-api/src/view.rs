//! The few fields that the controller reads from each kind.
//!
//! A view holds no body and nothing that changes at rest, so two equal views mean that there is
//! nothing new to plan. Reading never fails: a field of the wrong type counts as unset.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::{DefaultHasher, Hash, Hasher},
};

pub use bowline_engine::Key;
use bowline_engine::kubernetes::View;
use kube::{ResourceExt, api::DynamicObject};
use serde_json::{Map, Value, json};

use crate::names;

pub type Labels = BTreeMap<String, String>;

/// What a Cluster API cluster says of its class.
#[derive(Clone, Debug, PartialEq)]
pub enum Topology {
    None,
    Class(Key),
    /// There is a topology and it names no class, as when a broken conversion has dropped the
    /// field. That is no proof that the class is gone.
    Unreadable,
}

/// A `cluster.x-k8s.io` Cluster, of either API version.
#[derive(Clone, Debug, PartialEq)]
pub struct CapiCluster {
    pub api_version: String,
    pub uid: String,
    pub labels: Labels,
    pub topology: Topology,
    pub api_server_up: bool,
    pub paused: bool,
    pub deleting: bool,
    /// The fingerprint of its [`template_values`].
    pub template: u64,
}

impl View<DynamicObject> for CapiCluster {
    fn read(object: &DynamicObject) -> Self {
        let data = &object.data;
        let either = |v1beta2, v1beta1| text(data, v1beta2).or_else(|| text(data, v1beta1));
        let topology = match either("/spec/topology/classRef/name", "/spec/topology/class") {
            Some(name) => {
                let namespace = either("/spec/topology/classRef/namespace", "/spec/topology/classNamespace");
                Topology::Class(Key::new(namespace.or(object.metadata.namespace.as_deref()).unwrap_or_default(), name))
            }
            None if at(data, "/spec/topology").is_null() => Topology::None,
            None => Topology::Unreadable,
        };
        let mut conditions = at(data, "/status/conditions").as_array().into_iter().flatten();
        Self {
            api_version: object.types.as_ref().map(|types| types.api_version.clone()).unwrap_or_default(),
            uid: object.uid().unwrap_or_default(),
            labels: object.labels().clone(),
            topology,
            api_server_up: at(data, "/status/initialization/controlPlaneInitialized") == true
                || conditions.any(|c| at(c, "/type") == "ControlPlaneInitialized" && at(c, "/status") == "True"),
            paused: at(data, "/spec/paused") == true || object.annotations().contains_key(names::PAUSED),
            deleting: object.metadata.deletion_timestamp.is_some(),
            template: fingerprint(&template_values(object)),
        }
    }
}

/// A Cluster API cluster as bundles see it: less the parts that change at rest.
pub fn template_values(object: &DynamicObject) -> Value {
    let mut object = object.clone();
    object.metadata.managed_fields = None;
    object.metadata.resource_version = None;
    if let Some(data) = object.data.as_object_mut() {
        data.remove("status");
    }
    json!(object)
}

/// A `management.cattle.io` Cluster: Rancher's link from Rancher Fleet to Cluster API.
#[derive(Clone, Debug, PartialEq)]
pub struct ManagementCluster {
    /// The Cluster API cluster that it was imported from.
    pub owner: Option<Key>,
    pub workspace: Option<String>,
    pub externally_managed: bool,
}

impl View<DynamicObject> for ManagementCluster {
    fn read(object: &DynamicObject) -> Self {
        let label = |key| object.labels().get(key);
        let owner = match (label(names::OWNER_NAMESPACE), label(names::OWNER_NAME), label(names::OWNED)) {
            (Some(namespace), Some(name), Some(_)) if names::is_namespace(namespace) && names::is_object_name(name) => {
                Some(Key::new(namespace, name))
            }
            _ => None,
        };
        Self {
            owner,
            workspace: text(&object.data, "/spec/fleetWorkspaceName").map(Into::into),
            externally_managed: object.annotations().get(names::EXTERNALLY_MANAGED).is_some_and(|on| on == "true"),
        }
    }
}

/// A `fleet.cattle.io` Cluster.
#[derive(Clone, Debug, PartialEq)]
pub struct FleetCluster {
    pub uid: String,
    pub deleting: bool,
    pub labels: Labels,
    pub mapping: Option<String>,
    pub owner_uids: Vec<String>,
    /// A fingerprint for each field of `spec`.
    pub spec: BTreeMap<String, u64>,
    /// The fingerprint of `spec.templateValues.Cluster`.
    pub template: u64,
    pub applied: Applied,
}

impl View<DynamicObject> for FleetCluster {
    fn read(object: &DynamicObject) -> Self {
        let spec = at(&object.data, "/spec").as_object().into_iter().flatten();
        Self {
            uid: object.uid().unwrap_or_default(),
            deleting: object.metadata.deletion_timestamp.is_some(),
            labels: object.labels().clone(),
            mapping: object.annotations().get(names::MAPPING).cloned(),
            owner_uids: object.owner_references().iter().map(|owner| owner.uid.clone()).collect(),
            spec: spec.map(|(field, value)| (field.clone(), fingerprint(value))).collect(),
            template: fingerprint(at(&object.data, "/spec/templateValues/Cluster")),
            applied: Applied::read(object),
        }
    }
}

impl FleetCluster {
    /// Whether Bowline registered it, or was handed it. The field manager still tells when another
    /// controller has wiped the labels.
    pub fn is_registered_by_us(&self) -> bool {
        self.labels.contains_key(names::MANAGED_BY) || self.applied.spec.contains("kubeConfigSecret")
    }

    /// The key of the management cluster that its label names.
    pub fn management_key(&self) -> Option<Key> {
        let name = self.labels.get(names::MANAGEMENT_CLUSTER)?;
        names::is_object_name(name).then(|| Key::new("", name))
    }

    /// The class that its labels state now, whoever wrote them.
    pub fn class(&self) -> Option<Key> {
        let pair = |namespace, name| Some(Key::new(self.labels.get(namespace)?, self.labels.get(name)?));
        pair(names::CLASS_NAMESPACE, names::CLASS_NAME)
            .or_else(|| pair(names::LEGACY_CLASS_NAMESPACE, names::LEGACY_CLASS_NAME))
    }
}

/// A BundleNamespaceMapping or a ClusterGroup: an object that several clusters share.
#[derive(Clone, Debug, PartialEq)]
pub struct Shared {
    pub uid: String,
    pub generation: i64,
    pub deleting: bool,
    pub labels: Labels,
    /// Its selectors, less empty `matchLabels` and `matchExpressions`, which mean nothing.
    pub selectors: Value,
    pub applied: Applied,
}

impl View<DynamicObject> for Shared {
    fn read(object: &DynamicObject) -> Self {
        let paths = [
            ("bundleSelector", "/bundleSelector"),
            ("namespaceSelector", "/namespaceSelector"),
            ("selector", "/spec/selector"),
        ];
        let selectors = paths.into_iter().filter_map(|(name, path)| {
            let mut selector: Map<_, _> = at(&object.data, path).as_object()?.clone();
            selector.retain(|_, terms| ![Value::Null, json!({}), json!([])].contains(terms));
            Some((name, Value::Object(selector)))
        });
        Self {
            uid: object.uid().unwrap_or_default(),
            generation: object.metadata.generation.unwrap_or_default(),
            deleting: object.metadata.deletion_timestamp.is_some(),
            labels: object.labels().clone(),
            selectors: selectors.collect(),
            applied: Applied::read(object),
        }
    }
}

impl Shared {
    pub fn is_ours(&self) -> bool {
        self.labels.contains_key(names::MANAGED_BY)
    }
}

/// A ClusterClass. Only its labels matter, which its groups bear.
#[derive(Clone, Debug, PartialEq)]
pub struct ClusterClass {
    pub labels: Labels,
}

impl View<DynamicObject> for ClusterClass {
    fn read(object: &DynamicObject) -> Self {
        Self { labels: object.labels().clone() }
    }
}

/// The fields that our last apply set and nobody has overwritten since. An apply that leaves one
/// of them out removes it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Applied {
    pub labels: BTreeSet<String>,
    pub annotations: BTreeSet<String>,
    pub spec: BTreeSet<String>,
    /// Whether they include `spec.templateValues.Cluster`.
    pub template: bool,
}

impl Applied {
    fn read(object: &DynamicObject) -> Self {
        let ours = object.managed_fields().iter().find(|entry| {
            entry.manager.as_deref() == Some(names::MANAGER) && entry.operation.as_deref() == Some("Apply")
        });
        let Some(fields) = ours.and_then(|entry| entry.fields_v1.as_ref()) else {
            return Self::default();
        };
        let under = |path| {
            let keys = at(&fields.0, path).as_object().into_iter().flat_map(Map::keys);
            keys.filter_map(|key| key.strip_prefix("f:")).map(Into::into).collect()
        };
        Self {
            labels: under("/f:metadata/f:labels"),
            annotations: under("/f:metadata/f:annotations"),
            spec: under("/f:spec"),
            template: !at(&fields.0, "/f:spec/f:templateValues/f:Cluster").is_null(),
        }
    }
}

/// Tells values apart within one process. It is never stored.
pub fn fingerprint(value: &Value) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The value at a JSON pointer, or null.
pub fn at<'a>(value: &'a Value, pointer: &str) -> &'a Value {
    value.pointer(pointer).unwrap_or(&Value::Null)
}

fn text<'a>(value: &'a Value, pointer: &str) -> Option<&'a str> {
    at(value, pointer).as_str().filter(|text| !text.is_empty())
}
