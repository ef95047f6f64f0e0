//! Who we are: the cluster id and the install id.

use crate::Key;
use crate::content::fingerprint::letters;

/// The two ids that say whose an object is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// The user's name for the cluster.
    pub cluster_id: String,
    /// Names that the cluster had before.
    pub previous_cluster_ids: Vec<String>,
    /// Tells this install from a rebuilt, restored or parallel one with the same cluster id.
    pub install_id: String,
}

impl Identity {
    /// The identity of the install in `namespace` of the cluster whose `kube-system` has this UID.
    pub fn new(cluster_id: Option<&str>, previous: &[String], system_uid: &str, namespace: &str) -> Self {
        let named = |id: &str| Some(id.trim().to_owned()).filter(|id| !id.is_empty());
        Self {
            cluster_id: cluster_id.and_then(named).unwrap_or_else(|| system_uid.to_owned()),
            previous_cluster_ids: previous.iter().filter_map(|id| named(id)).collect(),
            install_id: letters(&["install", system_uid, namespace], 16),
        }
    }

    /// The current cluster id, then the previous ones.
    pub fn cluster_ids(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.cluster_id).chain(&self.previous_cluster_ids).map(String::as_str)
    }

    /// Whether `id` is or was this cluster's.
    pub fn is_cluster(&self, id: &str) -> bool {
        self.cluster_ids().any(|ours| ours == id)
    }

    /// The id of a resource's object when its spec asks for none: 21 characters of `a-z0-9`,
    /// which every backend that lets us choose accepts.
    pub fn derive_id(&self, kind: &str, key: &Key) -> String {
        format!("bl{}", letters(&["id", &self.cluster_id, &key.namespace, kind, &key.name], 19))
    }
}
