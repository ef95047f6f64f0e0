//! Watches that report deletions even when they happened during an outage.

use std::borrow::Cow;
use std::collections::HashSet;

use futures::stream::{self, BoxStream, StreamExt};
use kube::api::Api;
use kube::core::{ApiResource, DynamicResourceScope, ObjectMeta, Selector};
use kube::runtime::watcher::{self, Event};
use serde::Deserialize;

use super::cluster::{Cluster, PAGE, crd_kind};
use crate::{Key, KindId, Resource};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// What a watch reports.
#[derive(Debug)]
pub enum Change {
    /// The object exists in this state, which may have been reported before. It lacks
    /// `managedFields` and kubectl's last-applied annotation, which repeats the body.
    Applied(Box<Resource>),
    /// The object is gone.
    Deleted(Key),
    /// Every object that existed at the start has been reported. Sent once.
    Synced,
}

/// How much of each object a watch transfers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// All of it.
    Full,
    /// Its metadata.
    Metadata,
}

impl Cluster {
    /// Watches `kind` in the namespaces served. It retries for ever and never ends.
    pub fn watch(&self, kind: &KindId, detail: Detail) -> BoxStream<'static, Change> {
        self.watch_labelled(kind, detail, &Selector::default())
    }

    /// As [`Cluster::watch`], for the objects whose labels match. One that stops matching is
    /// reported as deleted.
    pub fn watch_labelled(&self, kind: &KindId, detail: Detail, labels: &Selector) -> BoxStream<'static, Change> {
        let label_selector = (!labels.selects_all()).then(|| labels.to_string());
        let config = watcher::Config { label_selector, ..watcher::Config::default() };
        let scopes = self.scopes(kind);
        let mut unsynced = scopes.len();
        stream::select_all(scopes.iter().map(|namespace| self.watch_with(kind, namespace, detail, config.clone())))
            .filter(move |change| {
                let synced = matches!(change, Change::Synced);
                unsynced -= usize::from(synced);
                std::future::ready(!synced || unsynced == 0)
            })
            .boxed()
    }

    /// Watches the metadata of all CRDs.
    pub fn watch_crds(&self) -> BoxStream<'static, Change> {
        self.watch(&crd_kind(), Detail::Metadata)
    }

    /// Watches the metadata of the CRD of `kind`.
    pub fn watch_crd(&self, kind: &KindId) -> BoxStream<'static, Change> {
        self.watch_in(&crd_kind(), "", Detail::Metadata, Some(&kind.full_name()))
    }

    /// Watches `kind` in one namespace (empty: all), or just the object called `name`.
    pub fn watch_in(
        &self,
        kind: &KindId,
        namespace: &str,
        detail: Detail,
        name: Option<&str>,
    ) -> BoxStream<'static, Change> {
        let field_selector = name.map(|name| format!("metadata.name={name}"));
        self.watch_with(kind, namespace, detail, watcher::Config { field_selector, ..watcher::Config::default() })
    }

    fn watch_with(
        &self,
        kind: &KindId,
        namespace: &str,
        detail: Detail,
        config: watcher::Config,
    ) -> BoxStream<'static, Change> {
        let config = config.page_size(PAGE);
        let events = match detail {
            Detail::Full => self.inform(self.api(kind, namespace), config),
            Detail::Metadata => {
                let client = self.client.clone();
                let api: Api<Partial> = if namespace.is_empty() {
                    Api::all_with(client, &kind.api)
                } else {
                    Api::namespaced_with(client, namespace, &kind.api)
                };
                self.inform(api, config).map(widen).boxed()
            }
        };
        let mut tracker = Tracker::default();
        events.flat_map(move |event| stream::iter(tracker.changes(event))).boxed()
    }
}

/// An object's metadata. Unlike kube's `PartialObjectMeta`, it can be read at any depth.
#[derive(Clone, Debug, Deserialize)]
struct Partial {
    #[serde(deserialize_with = "crate::content::document::metadata")]
    metadata: ObjectMeta,
}

impl kube::Resource for Partial {
    type DynamicType = ApiResource;
    type Scope = DynamicResourceScope;

    fn metadata_api() -> bool {
        true
    }

    fn kind(api: &ApiResource) -> Cow<'_, str> {
        Resource::kind(api)
    }

    fn group(api: &ApiResource) -> Cow<'_, str> {
        Resource::group(api)
    }

    fn version(api: &ApiResource) -> Cow<'_, str> {
        Resource::version(api)
    }

    fn plural(api: &ApiResource) -> Cow<'_, str> {
        Resource::plural(api)
    }

    fn meta(&self) -> &ObjectMeta {
        &self.metadata
    }

    fn meta_mut(&mut self) -> &mut ObjectMeta {
        &mut self.metadata
    }
}

fn widen(event: Event<Partial>) -> Event<Resource> {
    let whole = |partial: Partial| Resource { metadata: partial.metadata, ..Resource::default() };
    match event {
        Event::Apply(partial) => Event::Apply(whole(partial)),
        Event::InitApply(partial) => Event::InitApply(whole(partial)),
        Event::Delete(partial) => Event::Delete(whole(partial)),
        Event::Init => Event::Init,
        Event::InitDone => Event::InitDone,
    }
}

/// Remembers which objects exist, to tell which ones a relist no longer has.
#[derive(Default)]
struct Tracker {
    present: HashSet<Key>,
    unconfirmed: HashSet<Key>,
    synced: bool,
}

impl Tracker {
    fn changes(&mut self, event: Event<Resource>) -> Vec<Change> {
        match event {
            Event::Init => {
                self.unconfirmed.extend(self.present.drain());
                Vec::new()
            }
            Event::Apply(mut resource) | Event::InitApply(mut resource) => {
                let key = resource.key();
                self.unconfirmed.remove(&key);
                self.present.insert(key);
                slim(&mut resource);
                vec![Change::Applied(Box::new(resource))]
            }
            Event::Delete(resource) => {
                self.present.remove(&resource.key());
                vec![Change::Deleted(resource.key())]
            }
            Event::InitDone => {
                let first = !std::mem::replace(&mut self.synced, true);
                std::mem::take(&mut self.unconfirmed)
                    .into_iter()
                    .map(Change::Deleted)
                    .chain(first.then_some(Change::Synced))
                    .collect()
            }
        }
    }
}

/// Drops the metadata that only takes up memory.
pub(crate) fn slim(resource: &mut Resource) {
    resource.metadata.managed_fields = None;
    if let Some(annotations) = &mut resource.metadata.annotations {
        annotations.remove(LAST_APPLIED);
    }
    resource.metadata.annotations.take_if(|annotations| annotations.is_empty());
}
