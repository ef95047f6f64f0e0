//! Kubernetes objects as the engine sees them: typed metadata, untyped spec and status.

pub(crate) mod finding;
mod name;
pub mod status;

use std::borrow::Cow;
use std::fmt;

use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1::CustomResourceDefinition;
use kube::core::{ApiResource, DynamicResourceScope, GroupVersionKind, ObjectMeta};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::name::slug;
use crate::Failure;

/// Names a kind and says where its objects live.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KindId {
    /// Group, version, kind and plural.
    pub api: ApiResource,
    /// Whether objects live in namespaces.
    pub namespaced: bool,
}

impl KindId {
    /// A kind from its parts.
    pub fn new(group: &str, version: &str, kind: &str, plural: &str, namespaced: bool) -> Self {
        let api = ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(group, version, kind), plural);
        Self { api, namespaced }
    }

    /// The kind that `crd` defines, at its first version.
    pub fn of(crd: &CustomResourceDefinition) -> Self {
        let spec = &crd.spec;
        let version = spec.versions.first().map_or("", |version| &version.name);
        Self::new(&spec.group, version, &spec.names.kind, &spec.names.plural, spec.scope == "Namespaced")
    }

    /// The core kind Secret.
    pub fn secret() -> Self {
        Self::new("", "v1", "Secret", "secrets", true)
    }

    /// The core kind ConfigMap.
    pub fn config_map() -> Self {
        Self::new("", "v1", "ConfigMap", "configmaps", true)
    }

    /// The PascalCase kind.
    pub fn name(&self) -> &str {
        &self.api.kind
    }

    /// `<plural>.<group>`: the CRD's name, and the kind's name in stored formats.
    pub fn full_name(&self) -> String {
        format!("{}.{}", self.api.plural, self.api.group)
    }
}

/// An object's namespace (empty if cluster-scoped) and name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key {
    /// The namespace, or empty.
    pub namespace: String,
    /// The name.
    pub name: String,
}

impl Key {
    /// A key from its parts.
    pub fn new(namespace: impl Into<String>, name: impl Into<String>) -> Self {
        Self { namespace: namespace.into(), name: name.into() }
    }

    /// The key of the object with this metadata.
    pub fn of(metadata: &ObjectMeta) -> Self {
        Self::new(metadata.namespace.clone().unwrap_or_default(), metadata.name.clone().unwrap_or_default())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.namespace.is_empty() { f.write_str(&self.name) } else { write!(f, "{}/{}", self.namespace, self.name) }
    }
}

/// Any object with a spec and a status. Reading one never fails on the shape of either, so a
/// bad object cannot break a list or a watch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Resource {
    /// `group/version`.
    pub api_version: String,
    /// The PascalCase kind.
    pub kind: String,
    /// Standard metadata.
    #[serde(deserialize_with = "crate::content::document::metadata")]
    pub metadata: ObjectMeta,
    /// The spec, or null.
    #[serde(skip_serializing_if = "Value::is_null", deserialize_with = "crate::content::document::pruned")]
    pub spec: Value,
    /// The status, or null.
    #[serde(skip_serializing_if = "Value::is_null", deserialize_with = "crate::content::document::pruned")]
    pub status: Value,
    /// The `data` of a Secret or a ConfigMap, or null.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub data: Value,
    /// The `binaryData` of a ConfigMap, or null.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub binary_data: Value,
}

impl Resource {
    /// The name.
    pub fn name(&self) -> &str {
        self.metadata.name.as_deref().unwrap_or_default()
    }

    /// The namespace, or empty.
    pub fn namespace(&self) -> &str {
        self.metadata.namespace.as_deref().unwrap_or_default()
    }

    /// Namespace and name.
    pub fn key(&self) -> Key {
        Key::of(&self.metadata)
    }

    /// One annotation.
    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.metadata.annotations.as_ref()?.get(key).map(String::as_str)
    }

    /// One label.
    pub fn label(&self, key: &str) -> Option<&str> {
        self.metadata.labels.as_ref()?.get(key).map(String::as_str)
    }

    /// Whether the object bears this finalizer.
    pub fn has_finalizer(&self, finalizer: &str) -> bool {
        self.metadata.finalizers.iter().flatten().any(|held| held == finalizer)
    }

    /// The object's finalizers, with `finalizer` added or removed.
    pub(crate) fn finalizers_with<'a>(&'a self, finalizer: &'a str, present: bool) -> Vec<&'a str> {
        let others = self.metadata.finalizers.iter().flatten().map(String::as_str).filter(|held| *held != finalizer);
        others.chain(present.then_some(finalizer)).collect()
    }

    /// Whether the object is being deleted.
    pub fn is_deleting(&self) -> bool {
        self.metadata.deletion_timestamp.is_some()
    }

    /// How long the object has been waiting to be deleted.
    pub fn deleting_for(&self) -> std::time::Duration {
        self.metadata.deletion_timestamp.as_ref().map(|since| crate::resource::status::age(since.0)).unwrap_or_default()
    }

    /// The spec as a typed value; a mismatch is an `InvalidSpec` failure.
    pub fn spec_as<'a, T: Deserialize<'a>>(&'a self) -> Result<T, Failure> {
        T::deserialize(&self.spec).map_err(|error| Failure::invalid(format!("spec cannot be read: {error}")))
    }
}

impl kube::Resource for Resource {
    type DynamicType = ApiResource;
    type Scope = DynamicResourceScope;

    fn kind(api: &ApiResource) -> Cow<'_, str> {
        Cow::Borrowed(&api.kind)
    }

    fn group(api: &ApiResource) -> Cow<'_, str> {
        Cow::Borrowed(&api.group)
    }

    fn version(api: &ApiResource) -> Cow<'_, str> {
        Cow::Borrowed(&api.version)
    }

    fn plural(api: &ApiResource) -> Cow<'_, str> {
        Cow::Borrowed(&api.plural)
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}
