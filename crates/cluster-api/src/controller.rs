//! Discovers the kinds, watches them, and runs the worker for as long as they stay the same.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use async_trait::async_trait;
use bowline_engine::{Backend, Context, Controller, KindId, kubernetes::Cluster};
use futures::{StreamExt, stream};
use kube::runtime::watcher::{self, Event};
use parking_lot::Mutex;
use tokio::{sync::Notify, time::sleep};

use crate::{
    apis::{Apis, CALL_TIMEOUT, Error, PAGE, within},
    flags::Settings,
    report,
    worker::Worker,
    world::{Kind, World},
    writer::Writer,
};

/// How often to look for missing CRDs, and for a change of version while running.
const IDLE_DISCOVERY: Duration = Duration::from_secs(5);
const REDISCOVERY: Duration = Duration::from_secs(30);

pub struct ClusterApi(pub Settings);

#[async_trait]
impl Controller for ClusterApi {
    fn name(&self) -> &'static str {
        "cluster-api"
    }

    /// None: which kinds and versions will do is decided by discovery, below.
    fn needs(&self) -> Vec<KindId> {
        Vec::new()
    }

    async fn run(&self, context: Arc<Context>, _: Arc<Backend>) {
        let settings = Settings { namespaces: context.settings.namespaces(), ..self.0.clone() };
        let discover = || within(CALL_TIMEOUT, Apis::discover(&context.client, &settings));
        let mut last_complaint = String::new();
        loop {
            report::idle();
            let apis = match discover().await {
                Ok(apis) => apis,
                Err(error) => {
                    if std::mem::replace(&mut last_complaint, error.to_string()) != last_complaint {
                        tracing::warn!(%error, "Cluster API to Rancher Fleet is idle, and starts by itself when it can");
                    }
                    sleep(IDLE_DISCOVERY).await;
                    continue;
                }
            };
            last_complaint.clear();
            let version = apis.served.get(&Kind::CapiCluster).map(|resource| resource.version.as_str());
            tracing::info!(version, standalone = settings.standalone, "tying Cluster API clusters to Rancher Fleet");
            let kinds_changed = async {
                loop {
                    sleep(REDISCOVERY).await;
                    match discover().await {
                        Ok(now) if now.served != apis.served => break,
                        Err(Error::NotServed(_)) => break,
                        _ => {}
                    }
                }
            };
            let (cache, changed) = (Mutex::new(apis.empty_world()), Notify::new());
            let writer = Writer { apis: &apis, settings: &settings, gate: context.cluster.gate(), cache: &cache };
            tokio::select! {
                () = kinds_changed => {}
                () = watch(&context.cluster, &apis, &cache, &changed) => {}
                () = Worker::new(&context, &writer).run(&changed) => {}
            }
        }
    }
}

/// Keeps `cache` current. `changed` first fires when every kind has been listed.
async fn watch(cluster: &Cluster, apis: &Apis, cache: &Mutex<World>, changed: &Notify) {
    let mut unsynced: BTreeSet<Kind> = apis.served.keys().copied().collect();
    let mut events = stream::select_all(apis.served.keys().filter_map(|&kind| {
        let events = cluster.inform(apis.api(kind, "").ok()?, watcher::Config::default().page_size(PAGE));
        Some(events.map(move |event| (kind, event)).boxed())
    }));
    while let Some((kind, event)) = events.next().await {
        let event = match &event {
            Event::Init => Event::Init,
            Event::InitApply(object) => Event::InitApply(object),
            Event::Apply(object) => Event::Apply(object),
            Event::Delete(object) => Event::Delete(object),
            Event::InitDone => {
                unsynced.remove(&kind);
                Event::InitDone
            }
        };
        if cache.lock().absorb(kind, event) && unsynced.is_empty() {
            changed.notify_one();
        }
    }
}
