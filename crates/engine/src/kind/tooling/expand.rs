//! What `validate` and `diff` need to see the resources that the operator would derive.

use async_trait::async_trait;
use serde_json::Value;

use crate::resource::finding::Finding;
use crate::runtime::kubernetes::Cluster;
use crate::{Failure, Key, KindId, Resource};

/// Derives resources from files as a controller does from the cluster.
#[async_trait]
pub trait Expander: Send + Sync {
    /// Whether objects of this kind have a part in it.
    fn reads(&self, api_version: &str, kind: &str) -> bool;

    /// Whether it reads the `spec` of objects of this kind as a Prometheus rule file.
    fn reads_rules(&self, _kind: &str) -> bool {
        false
    }

    /// For `diff --base`: the changes that would matter if something were derived from their objects,
    /// each by its position and with the warning to give if nothing is. `changes` has every manifest
    /// of the base, and what takes its place.
    fn uncompared(&self, _changes: &[(&Value, Option<&Value>)]) -> Vec<(usize, String)> {
        Vec::new()
    }

    /// What the operator would make of `objects` once they are applied. Each has a namespace, even if
    /// its kind has none. With a `cluster`, what is there already counts too.
    ///
    /// For `diff --base`, `objects` end with what was derived before the change, and with what the
    /// change removes, which [is deleting](Resource::is_deleting).
    async fn expand(
        &self,
        objects: &[Resource],
        cluster_id: &str,
        cluster: Option<&Cluster>,
    ) -> Result<Vec<Expansion>, Failure>;
}

/// What follows from one object.
#[derive(Debug, Default)]
pub struct Expansion {
    /// The object's position.
    pub object: usize,
    /// The resources that are derived from it.
    pub children: Vec<Resource>,
    /// The resources that were derived from it, and would be deleted.
    pub pruned: Vec<(KindId, Key)>,
    /// What in it is wrong, or is not carried over.
    pub findings: Vec<Finding>,
}
