//! The controller loop: watch a kind, and queue a reconcile for each resource that changes.

use std::collections::{BTreeMap, HashMap};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures::{FutureExt, StreamExt};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;
use kube::core::{ObjectMeta, Selector};

use super::revision::Revision;
use super::{Change, Cluster, Crd, Detail, Reconciler, Urgency, Workers};
use crate::{Key, KindId, Resource};

/// The wait before a controller that has ended is started again, and before a read is repeated.
const RETRY: Duration = Duration::from_secs(5);

/// A reconciler that a [`ControlLoop`] tells what its watch reports.
pub trait Observer: Reconciler {
    /// The resource exists in this state. If it has `changed`, a reconcile follows.
    fn applied(&self, _resource: Resource, _changed: bool) {}

    /// The resource is gone, or no longer has the labels watched. Its reconcile is cancelled.
    fn deleted(&self, _key: &Key) {}

    /// Every resource has been seen, and the first reconciles are about to start.
    fn synced(&self) {}
}

/// The loop of one kind.
///
/// Nothing is reconciled before every resource has been seen, since one that is missing would pass
/// for gone. From then on a resource is reconciled when its spec, labels or annotations change,
/// when it loses a finalizer, and when its deletion begins.
#[must_use]
pub struct ControlLoop {
    cluster: Cluster,
    kind: KindId,
    width: usize,
    detail: Detail,
    labels: Selector,
    own_annotation: &'static str,
    cancels_on_change: bool,
    ends_with_crd: bool,
}

impl ControlLoop {
    /// A loop over every resource of `kind`, with up to `width` reconciles at once in each lane.
    pub fn new(cluster: &Cluster, kind: &KindId, width: usize) -> Self {
        Self {
            cluster: cluster.clone(),
            kind: kind.clone(),
            width,
            detail: Detail::Full,
            labels: Selector::default(),
            own_annotation: "",
            cancels_on_change: false,
            ends_with_crd: false,
        }
    }

    /// Serves only the resources whose labels match.
    pub fn labelled(self, labels: Selector) -> Self {
        Self { labels, ..self }
    }

    /// Watches metadata only, for a reconciler that reads its resource live.
    pub fn metadata_only(self) -> Self {
        Self { detail: Detail::Metadata, ..self }
    }

    /// Names an annotation that the reconciler writes itself, so that it counts as no change.
    pub fn ignoring(self, own_annotation: &'static str) -> Self {
        Self { own_annotation, ..self }
    }

    /// Cancels a running reconcile when its resource changes, where by default it may finish.
    pub fn cancelling_on_change(self) -> Self {
        Self { cancels_on_change: true, ..self }
    }

    /// Ends the loop, reporting no deletion, if resources go because their CRD does. Deleting a CRD
    /// is no request to undo what its resources did.
    pub fn ending_with_crd(self) -> Self {
        Self { ends_with_crd: true, ..self }
    }

    /// Runs until dropped, which cancels the reconciles under way.
    pub async fn run<O: Observer>(self, observer: Arc<O>) {
        let mut changes = self.cluster.watch_labelled(&self.kind, self.detail, &self.labels);
        let mut workers = Workers::new(observer.clone(), self.width);
        let mut revisions = HashMap::new();
        let mut first_list = Some(FirstList::default());
        while let Some(change) = changes.next().await {
            if self.ends_with_crd && !matches!(change, Change::Applied(_)) && !self.is_installed().await {
                return;
            }
            match change {
                Change::Applied(resource) => {
                    let (key, revision) = (resource.key(), Revision::of(&resource.metadata, self.own_annotation));
                    let changed = revisions.get(&key).is_none_or(|earlier| revision.differs_from(earlier));
                    revisions.insert(key.clone(), revision);
                    if let Some(list) = &mut first_list {
                        list.add(&resource.metadata);
                    }
                    if changed && self.cancels_on_change {
                        workers.forget(&key);
                    }
                    observer.applied(*resource, changed);
                    if changed && first_list.is_none() {
                        workers.wake(&key, Urgency::Edit);
                    }
                }
                Change::Deleted(key) => {
                    workers.forget(&key);
                    revisions.remove(&key);
                    if let Some(list) = &mut first_list {
                        list.0.remove(&key);
                    }
                    observer.deleted(&key);
                }
                Change::Synced => {
                    tracing::info!(kind = self.kind.name(), resources = revisions.len(), "serving");
                    observer.synced();
                    for (key, urgency) in first_list.take().unwrap_or_default().in_order() {
                        workers.wake(&key, urgency);
                    }
                }
            }
        }
    }

    async fn is_installed(&self) -> bool {
        loop {
            match self.cluster.crd(&self.kind).await {
                Ok(crd) => return matches!(crd, Crd::Installed(_)),
                Err(failure) => tracing::warn!(%failure, "retrying"),
            }
            tokio::time::sleep(RETRY).await;
        }
    }
}

/// The resources that were there at the start, each with its creation time.
#[derive(Default)]
struct FirstList(BTreeMap<Key, (Option<Time>, Urgency)>);

impl FirstList {
    fn add(&mut self, metadata: &ObjectMeta) {
        // Someone is waiting for a deletion; the rest are most likely in sync.
        let urgency = if metadata.deletion_timestamp.is_some() { Urgency::Edit } else { Urgency::Routine };
        self.0.insert(Key::of(metadata), (metadata.creation_timestamp.clone(), urgency));
    }

    /// Oldest first, so that of two resources that want one thing, the older gets it.
    fn in_order(self) -> Vec<(Key, Urgency)> {
        let mut all = Vec::from_iter(self.0);
        all.sort_by_key(|(_, (created, _))| created.clone());
        all.into_iter().map(|(key, (_, urgency))| (key, urgency)).collect()
    }
}

/// Runs the controller that `start` gives, and starts it again whenever it ends or panics.
pub(crate) async fn supervise<F: Future<Output = ()>>(name: String, start: impl Fn() -> F) {
    loop {
        let panicked = AssertUnwindSafe(start()).catch_unwind().await.is_err();
        tracing::warn!(controller = name, panicked, "ended; starting it again");
        tokio::time::sleep(RETRY).await;
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_first_reconciles_start_with_the_oldest_and_only_deletions_are_urgent() {
        let mut list = FirstList::default();
        for (name, year, deleted) in [("c", 2021, false), ("a", 2022, true), ("b", 2021, false)] {
            let time = format!("{year}-01-01T00:00:00Z");
            let metadata =
                json!({"name": name, "creationTimestamp": time, "deletionTimestamp": deleted.then_some(&time)});
            list.add(&serde_json::from_value(metadata).unwrap());
        }
        let expected = [("b", Urgency::Routine), ("c", Urgency::Routine), ("a", Urgency::Edit)];
        assert_eq!(list.in_order(), expected.map(|(name, urgency)| (Key::new("", name), urgency)));
    }
}
