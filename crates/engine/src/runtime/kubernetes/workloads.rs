//! Whether a workload exists.
//!
//! Only a live read answers. A watch of metadata, started when a kind is first asked about, says
//! when to ask again; if it is refused, the next drift check does.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use futures::StreamExt;
use parking_lot::Mutex;
use tokio_util::task::AbortOnDropHandle;

use super::{Change, Cluster, Detail, Listener, Signals};
use crate::{Failure, Key, KindId};

/// What the API server said of a workload.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Sighting {
    Present,
    /// It said that there is no such object.
    Gone,
    /// The operator lacks the right to ask.
    Refused,
    /// It did not say, for this reason.
    Failed(String),
}

/// The watches of workloads, one for each kind.
pub(crate) struct Workloads {
    cluster: Cluster,
    signals: Arc<Signals>,
    watches: Mutex<HashMap<KindId, AbortOnDropHandle<()>>>,
}

impl Workloads {
    pub fn new(cluster: Cluster, signals: Arc<Signals>) -> Self {
        Self { cluster, signals, watches: Mutex::default() }
    }

    /// Reads the workload's metadata. `listener` is signalled when the workload next comes or goes.
    pub async fn look(&self, kind: &KindId, key: &Key, listener: &Listener) -> Sighting {
        self.signals.subscribe(topic(kind, Some(key)), listener);
        self.signals.subscribe(topic(kind, None), listener);
        self.watches.lock().entry(kind.clone()).or_insert_with(|| self.watch(kind.clone()));
        match self.cluster.exists(kind, key).await {
            Ok(true) => Sighting::Present,
            Ok(false) => Sighting::Gone,
            Err(kube::Error::Api(status)) if status.code == 403 => Sighting::Refused,
            Err(error) => Sighting::Failed(Failure::kubernetes(format!("read {} {key}", kind.name()), &error).message),
        }
    }

    fn watch(&self, kind: KindId) -> AbortOnDropHandle<()> {
        let (mut changes, signals) = (self.cluster.watch_in(&kind, "", Detail::Metadata, None), self.signals.clone());
        AbortOnDropHandle::new(tokio::spawn(async move {
            let (mut present, mut synced) = (HashSet::new(), false);
            while let Some(change) = changes.next().await {
                match change {
                    Change::Applied(workload) => {
                        if present.insert(workload.key()) && synced {
                            signals.fire(&topic(&kind, Some(&workload.key())));
                        }
                    }
                    Change::Deleted(key) => {
                        present.remove(&key);
                        signals.fire(&topic(&kind, Some(&key)));
                    }
                    // Anything may have come or gone between a read and the watch's first list.
                    Change::Synced => {
                        synced = true;
                        signals.fire(&topic(&kind, None));
                    }
                }
            }
        }))
    }
}

fn topic(kind: &KindId, key: Option<&Key>) -> String {
    format!("workload {} {}", kind.name(), key.map(Key::to_string).unwrap_or_default())
}
