//! Which namespaces have a resource of some sort, for specs whose meaning depends on that.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use futures::stream::{self, StreamExt};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::Instant;
use tokio_util::task::AbortOnDropHandle;

use super::cluster::PAGE;
use super::{Change, Cluster, Detail, Listener, Signals, list_paged};
use crate::runtime::inputs::Selection;
use crate::{Failure, Key};

/// How long after its start a watch is waited for. One that is refused must not hold up those who ask.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
struct Found {
    keys: BTreeSet<Key>,
    /// The first list has arrived, or there is no CRD.
    complete: bool,
}

impl Found {
    fn has(&self, namespace: &str) -> bool {
        self.keys.range(Key::new(namespace, "")..).next().is_some_and(|key| key.namespace == namespace)
    }
}

struct Watched {
    found: watch::Receiver<Found>,
    deadline: Instant,
    _task: AbortOnDropHandle<()>,
}

/// One watch for each [`Selection`], started when it is first asked about.
#[derive(Default)]
pub(super) struct Presence(Mutex<HashMap<&'static str, Watched>>);

impl Presence {
    /// Whether `namespace` has a selected resource. `listener` is signalled when it gets its first.
    pub(super) async fn any(
        &self,
        (cluster, signals): (&Cluster, &Arc<Signals>),
        selection: &Selection,
        namespace: &str,
        listener: Option<&Listener>,
    ) -> bool {
        listener.inspect(|listener| signals.subscribe(topic(selection, namespace), listener));
        let start = || {
            let (sender, found) = watch::channel(Found::default());
            let task = tokio::spawn(follow(cluster.clone(), signals.clone(), selection.clone(), sender));
            Watched { found, deadline: Instant::now() + PATIENCE, _task: AbortOnDropHandle::new(task) }
        };
        let (mut found, deadline) = {
            let mut all = self.0.lock();
            let watched = all.entry(selection.name).or_insert_with(start);
            (watched.found.clone(), watched.deadline)
        };
        drop(tokio::time::timeout_at(deadline, found.wait_for(|found| found.complete)).await);
        found.borrow().has(namespace)
    }
}

impl Cluster {
    /// Whether a live list of `namespace` shows a selected resource.
    pub async fn has(&self, selection: &Selection, namespace: &str) -> Result<bool, Failure> {
        let mut found = false;
        let mut visit = |resource| found |= (selection.selects)(&resource);
        match list_paged(&self.api(&selection.kind, namespace), PAGE, &mut visit).await {
            // The kind has no CRD.
            Err(kube::Error::Api(status)) if status.code == 404 => Ok(false),
            Err(error) => {
                Err(Failure::kubernetes(format!("list {} in {namespace}", selection.kind.api.plural), &error))
            }
            Ok(_) => Ok(found),
        }
    }
}

fn topic(selection: &Selection, namespace: &str) -> String {
    format!("{} in {namespace}", selection.name)
}

/// Keeps `found` up to date. The kind is watched only while it has a CRD.
async fn follow(cluster: Cluster, signals: Arc<Signals>, selection: Selection, found: watch::Sender<Found>) {
    let (mut crd, mut resources, mut installed) =
        (cluster.watch_crd(&selection.kind), stream::pending().boxed(), false);
    loop {
        tokio::select! {
            Some(change) = crd.next() => match change {
                Change::Applied(_) if !installed => (resources, installed) = (cluster.watch(&selection.kind, Detail::Full), true),
                Change::Applied(_) => {}
                Change::Deleted(_) => {
                    (resources, installed) = (stream::pending().boxed(), false);
                    found.send_modify(|found| found.keys.clear());
                }
                Change::Synced => found.send_modify(|found| found.complete |= !installed),
            },
            Some(change) = resources.next() => match change {
                Change::Applied(resource) if (selection.selects)(&resource) => {
                    let is_first = !found.borrow().has(resource.namespace());
                    found.send_modify(|found| found.keys.extend([resource.key()]));
                    if is_first {
                        signals.fire(&topic(&selection, resource.namespace()));
                    }
                }
                Change::Applied(resource) => found.send_modify(|found| drop(found.keys.take(&resource.key()))),
                Change::Deleted(key) => found.send_modify(|found| drop(found.keys.take(&key))),
                Change::Synced => found.send_modify(|found| found.complete = true),
            },
            else => return,
        }
    }
}
