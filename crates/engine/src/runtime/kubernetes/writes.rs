//! The writes that controllers make to resources that they own or report on.

use kube::Resource as _;
use kube::api::{DeleteParams, Patch, Preconditions};
use kube::core::ObjectMeta;
use serde_json::{Value, json};

use super::cluster::{Cluster, absent_if_missing, patch_params};
use crate::{Failure, Key, KindId, Resource};

impl Resource {
    /// Makes `owner` this resource's controller, so that Kubernetes deletes the two together. The
    /// owner must have been read from the cluster, and be cluster-scoped or in the same namespace.
    #[must_use]
    pub fn owned_by(mut self, kind: &KindId, owner: &Resource) -> Self {
        let references = self.metadata.owner_references.get_or_insert_default();
        references.retain(|other| other.controller != Some(true));
        references.extend(owner.controller_owner_ref(&kind.api));
        self
    }
}

impl Cluster {
    /// As [`Cluster::put_status`], but a dry run skips it. `None` means that nothing was written.
    pub async fn report(
        &self,
        kind: &KindId,
        resource: &Resource,
        status: &Value,
    ) -> Result<Option<Resource>, Failure> {
        if self.is_dry_run() { Ok(None) } else { self.put_status(kind, resource, status).await }
    }

    /// Applies a merge patch to the object that has the name and the UID in `target`, if it exists.
    pub async fn patch(&self, kind: &KindId, target: &ObjectMeta, mut patch: Value) -> Result<(), Failure> {
        self.gate().check()?;
        let key = Key::of(target);
        patch["metadata"]["uid"] = json!(target.uid);
        let patched = self.api(kind, &key.namespace).patch(&key.name, &patch_params(), &Patch::Merge(patch)).await;
        absent_if_missing(patched)
            .map(drop)
            .map_err(|error| Failure::kubernetes(format!("update {} {key}", kind.name()), &error))
    }

    /// The same with the operations of a JSON patch.
    pub async fn patch_with(&self, kind: &KindId, target: &ObjectMeta, operations: &[Value]) -> Result<(), Failure> {
        self.gate().check()?;
        let patched = self.send_operations(kind, target, "", operations).await;
        patched
            .map(drop)
            .map_err(|error| Failure::kubernetes(format!("update {} {}", kind.name(), Key::of(target)), &error))
    }

    /// Deletes the object that has the name and the UID in `target`, if it exists. If `target` has
    /// a resource version, the delete fails once the object has changed.
    pub async fn delete(&self, kind: &KindId, target: &ObjectMeta) -> Result<(), Failure> {
        self.gate().check()?;
        let key = Key::of(target);
        let same = Preconditions { uid: target.uid.clone(), resource_version: target.resource_version.clone() };
        let params = DeleteParams::default().preconditions(same);
        absent_if_missing(self.api(kind, &key.namespace).delete(&key.name, &params).await)
            .map(drop)
            .map_err(|error| Failure::kubernetes(format!("delete {} {key}", kind.name()), &error))
    }
}
