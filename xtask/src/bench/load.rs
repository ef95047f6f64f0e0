//! Puts objects in a cluster, and follows them without adding much load.

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use anyhow::Context;
use bowline_testbed::cluster::{self, Kube};
use futures::{StreamExt, TryStreamExt, stream};
use kube::{
    Api, ResourceExt,
    api::{ApiResource, GroupVersionKind, ListParams, NotUsed, Object},
    runtime::{
        WatchStreamExt,
        watcher::{self, Event},
    },
};
use serde_json::{Value, json};
use tokio::{sync::watch, task::JoinHandle};

use super::PATIENCE;

/// Calls to the API server in flight, when loading and when measuring the floor.
pub const THREADS: usize = 8;
/// How long an operator may finish no object.
const STALLED: Duration = Duration::from_secs(90);

/// An object whose spec is skipped, not built.
type Specless = Object<Option<NotUsed>, Value>;

/// Creates the objects. One that names no namespace goes to `kube`'s.
pub async fn create_all(kube: &Kube, manifests: impl Iterator<Item = Value>) -> anyhow::Result<()> {
    let create = async |manifest: Value| {
        let text = |pointer| manifest.pointer(pointer).and_then(Value::as_str);
        let (api_version, kind) = text("/apiVersion").zip(text("/kind")).context("a manifest without a kind")?;
        let path = kube.collection(api_version, kind, text("/metadata/namespace").unwrap_or(kube.namespace())).await?;
        kube.call("POST", &path, Some(&manifest)).await?;
        Ok(())
    };
    stream::iter(manifests).map(Ok).try_for_each_concurrent(THREADS, &create).await
}

/// A handle on each of the objects, which are in `kube`'s namespace.
pub fn handles(kube: &Kube, manifests: impl Iterator<Item = Value>) -> Vec<cluster::Object> {
    let handle = |manifest: Value| {
        let text = |pointer| manifest.pointer(pointer).and_then(Value::as_str).unwrap_or_default();
        kube.object(text("/apiVersion"), text("/kind"), text("/metadata/name"))
    };
    manifests.map(handle).collect()
}

/// Deletes the objects, which are all that `api` has, and gives the time until none is left.
pub async fn delete_all(api: Api<Specless>, objects: &[cluster::Object]) -> anyhow::Result<Duration> {
    let started = Instant::now();
    let delete = async |object: &cluster::Object| object.call("DELETE", "", None).await.map(drop);
    stream::iter(objects).map(Ok).try_for_each_concurrent(THREADS, &delete).await?;
    while !api.list_metadata(&ListParams::default().limit(1)).await?.items.is_empty() {
        anyhow::ensure!(started.elapsed() < PATIENCE, "objects are left after {PATIENCE:?}");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    Ok(started.elapsed())
}

/// The API of a kind in `kube`'s namespace.
pub async fn api(kube: &Kube, api_version: &str, kind: &str) -> anyhow::Result<Api<Specless>> {
    let path = kube.collection(api_version, kind, "").await?;
    let (group, version) = api_version.split_once('/').context("a custom resource has a group")?;
    let plural = path.rsplit('/').next().unwrap_or_default();
    let resource = ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(group, version, kind), plural);
    Ok(Api::namespaced_with(kube.client().await, kube.namespace(), &resource))
}

/// A watch that waits for a number of objects to be done.
pub struct Finish {
    task: JoinHandle<Instant>,
    /// How many are done.
    progress: watch::Receiver<usize>,
}

impl Finish {
    /// Returns once the objects are listed, so that the list is no part of what is then measured.
    /// `is_done` sees the labels, the generation and the status.
    pub async fn watch(api: Api<Specless>, count: usize, is_done: impl Fn(&Value) -> bool + Send + 'static) -> Self {
        let mut events = watcher::watcher(api, watcher::Config::default()).default_backoff().boxed();
        while !matches!(events.next().await, Some(Ok(Event::InitDone))) {}
        let (report, progress) = watch::channel(0);
        let task = tokio::spawn(async move {
            let mut done = BTreeSet::new();
            while done.len() < count {
                if let Some(Ok(Event::Apply(object) | Event::InitApply(object))) = events.next().await {
                    let metadata = json!({"labels": object.labels(), "generation": object.metadata.generation});
                    if is_done(&json!({"metadata": metadata, "status": object.status})) {
                        done.insert(object.name_any());
                    } else {
                        done.remove(&object.name_any());
                    }
                    report.send_replace(done.len());
                }
            }
            Instant::now()
        });
        Self { task, progress }
    }

    /// When the last one was done. Fails if the process `pid` ends or gets no further.
    pub async fn reached(mut self, pid: u32) -> anyhow::Result<Instant> {
        let (mut best, mut since) = (0, Instant::now());
        loop {
            if let Ok(finished) = tokio::time::timeout(Duration::from_secs(1), &mut self.task).await {
                return Ok(finished?);
            }
            super::usage::Usage::of(pid)?;
            let done = *self.progress.borrow();
            if done > best {
                (best, since) = (done, Instant::now());
            }
            anyhow::ensure!(
                since.elapsed() < STALLED,
                "{best} objects are done, and no more have been for {STALLED:?}"
            );
        }
    }
}

impl Drop for Finish {
    fn drop(&mut self) {
        self.task.abort();
    }
}
