//! How a resource reaches its backend: connection objects and default connections.

mod default;
mod remote;
pub(crate) mod spec;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use default::{DefaultAuth, DefaultConnection, Variable};
pub use remote::Remote;
pub(crate) use remote::{Access, Credential, user_in};

use crate::{Key, KindId, Resource};

/// A pair of connection kinds, and how resources name one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConnectionKinds {
    /// The namespaced kind, which a reference means by default.
    pub namespaced: KindId,
    /// The cluster-scoped kind.
    pub cluster: KindId,
    /// The spec field that names one.
    pub field: &'static str,
    /// Whether a resource must name one.
    pub required: bool,
    /// Whether the kinds serve several backends. They then have `type` and basic auth.
    pub typed: bool,
    /// The header that carries the credential unless the spec names another.
    pub header: &'static str,
    /// The scheme before the credential when the spec names neither header nor scheme.
    pub scheme: Option<&'static str>,
}

impl ConnectionKinds {
    /// `Connection` and `ClusterConnection` in `bowline.dev`, named by `connectionRef`.
    pub fn bowline() -> Self {
        Self {
            namespaced: KindId::new("bowline.dev", "v1alpha1", "Connection", "connections", true),
            cluster: KindId::new("bowline.dev", "v1alpha1", "ClusterConnection", "clusterconnections", false),
            field: "connectionRef",
            required: false,
            typed: true,
            header: "Authorization",
            scheme: Some("Bearer"),
        }
    }

    /// The connection that `resource` names.
    pub fn named_by(&self, resource: &Resource) -> ConnectionRef {
        let reference = &resource.spec[self.field];
        match reference["name"].as_str() {
            None => ConnectionRef::Default,
            Some(name) if reference["kind"] == self.cluster.name() => ConnectionRef::Cluster(name.to_owned()),
            Some(name) => ConnectionRef::Namespaced(Key::new(resource.namespace(), name)),
        }
    }

    /// Has `spec` name the connection. The default one needs no name.
    pub fn name_in(&self, spec: &mut serde_json::Value, reference: &ConnectionRef) {
        if let Some(((kind, key), fields)) = self.object(reference).zip(spec.as_object_mut()) {
            let kind = (!kind.namespaced).then(|| ("kind", kind.name()));
            fields.insert(self.field.to_owned(), kind.into_iter().chain([("name", key.name.as_str())]).collect());
        }
    }

    /// The object behind a reference; the default connection has none.
    pub fn object(&self, reference: &ConnectionRef) -> Option<(&KindId, Key)> {
        match reference {
            ConnectionRef::Default => None,
            ConnectionRef::Namespaced(key) => Some((&self.namespaced, key.clone())),
            ConnectionRef::Cluster(name) => Some((&self.cluster, Key::new("", name))),
        }
    }
}

/// One of a backend's connections. Stored as `default`, `<namespace>/<name>` or `/<name>`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", from = "String")]
pub enum ConnectionRef {
    /// The one from the environment or the backend's Secret flag.
    #[default]
    Default,
    /// A namespaced connection.
    Namespaced(Key),
    /// A cluster-scoped connection.
    Cluster(String),
}

impl ConnectionRef {
    /// The reference to the connection object with this key.
    pub fn to(key: Key) -> Self {
        if key.namespace.is_empty() { Self::Cluster(key.name) } else { Self::Namespaced(key) }
    }

    /// The connection that a person calls `name`: one in `namespace`, or with `cluster/` before it a
    /// cluster-scoped one.
    pub fn named(name: &str, namespace: &str) -> Self {
        Self::to(name.strip_prefix("cluster/").map_or_else(|| Key::new(namespace, name), |name| Key::new("", name)))
    }
}

impl fmt::Display for ConnectionRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Default => f.write_str("default"),
            Self::Namespaced(key) => key.fmt(f),
            Self::Cluster(name) => write!(f, "/{name}"),
        }
    }
}

impl From<ConnectionRef> for String {
    fn from(reference: ConnectionRef) -> Self {
        reference.to_string()
    }
}

impl From<String> for ConnectionRef {
    fn from(text: String) -> Self {
        text.split_once('/').map_or(Self::Default, |(namespace, name)| Self::to(Key::new(namespace, name)))
    }
}
