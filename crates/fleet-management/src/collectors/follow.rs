//! The controller of a kind that has few resources: discoveries, policies and syncs.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use bowline_engine::adapter::FORCE_SYNC;
use bowline_engine::kubernetes::{ControlLoop, Next, Observer, Reconciler, Store, Turn};
use bowline_engine::metrics::{self, Counts};
use bowline_engine::status::{self, Status};
use bowline_engine::{Backend, Context, Controller, Key, KindId, Resource, placeholders};
use parking_lot::Mutex;
use serde_json::Value;

use super::Hub;
use super::merge::OwnerKind;
use super::rule::Rule;

/// The wait after Kubernetes has failed a read or a write.
const AFTER_ERROR: Duration = Duration::from_secs(5);

/// What a reconcile works with.
pub(super) struct Tools {
    pub hub: Arc<Hub>,
    pub context: Arc<Context>,
    pub backend: Arc<Backend>,
}

/// What a reconcile has to say.
pub(super) struct Report {
    /// `None` while there is nothing to say yet.
    pub status: Option<Status>,
    /// Whether `lastSyncTime`, and `lastSuccessTime` too, move if anything else does.
    pub stamp: Option<Attempt>,
    pub next: Next,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Attempt {
    Succeeded,
    Failed,
}

/// What differs between the kinds.
#[async_trait]
pub(super) trait Handler: Send + Sync + 'static {
    fn kind(&self) -> &'static KindId;

    /// How many reconciles run at once in one lane.
    fn width(&self, hub: &Hub) -> usize;

    fn lane(&self, _resource: &Resource) -> String {
        String::new()
    }

    /// The kind of rule that the resources are, if they are rules.
    fn owner_kind(&self) -> Option<OwnerKind> {
        None
    }

    fn rule(&self, _hub: &Hub, _resource: &Resource) -> Option<Rule> {
        None
    }

    /// Drops what is kept for a resource that is gone.
    fn forget(&self, _hub: &Hub, _key: &Key) {}

    async fn reconcile(&self, tools: &Tools, resource: &Resource, turn: &Turn<'_>) -> Report;
}

pub(super) struct Follower {
    hub: Arc<Hub>,
    handler: Arc<dyn Handler>,
}

impl Follower {
    pub fn of(hub: &Arc<Hub>, handler: impl Handler) -> Arc<dyn Controller> {
        Arc::new(Self { hub: hub.clone(), handler: Arc::new(handler) })
    }
}

#[async_trait]
impl Controller for Follower {
    fn name(&self) -> &'static str {
        &self.handler.kind().api.plural
    }

    fn needs(&self) -> Vec<KindId> {
        vec![self.handler.kind().clone()]
    }

    async fn run(&self, context: Arc<Context>, backend: Arc<Backend>) {
        let (hub, handler) = (&self.hub, &self.handler);
        let watching = handler.owner_kind().map(|kind| hub.world.watching(kind));
        let reconciler = Arc::new(Reconciles {
            tools: Tools { hub: hub.clone(), context: context.clone(), backend },
            handler: handler.clone(),
            resources: Mutex::default(),
            counts: Counts::default(),
        });
        let control = ControlLoop::new(&context.cluster, handler.kind(), handler.width(hub));
        control.cancelling_on_change().ending_with_crd().run(reconciler.clone()).await;
        drop(watching);
        reconciler.resources.lock().iter().for_each(|(key, _)| handler.forget(hub, key));
        tokio::time::sleep(AFTER_ERROR).await;
    }
}

struct Reconciles {
    tools: Tools,
    handler: Arc<dyn Handler>,
    resources: Mutex<Store<Arc<Resource>>>,
    counts: Counts,
}

impl Observer for Reconciles {
    fn applied(&self, mut resource: Resource, _: bool) {
        let (hub, key) = (&self.tools.hub, resource.key());
        placeholders::fill_in(&mut resource, &self.tools.context.identity);
        // Held until the rule is in place, so that no reconcile sees one without the other.
        let mut resources = self.resources.lock();
        let same = resources.get(&key).filter(|known| known.metadata.uid == resource.metadata.uid);
        // A new rule discards what was fetched for the old one, which a mere label is not worth.
        let edited = same.is_none_or(|known| edition(known) != edition(&resource));
        // The watch can lag behind our writes, and must not bring back an older status.
        if let Some(known) = same.filter(|_| resources.is_ahead_of(&resource.metadata)) {
            resource.status = known.status.clone();
        }
        self.counts.set(self.handler.kind().name(), &key, &resource.status);
        let resource = Arc::new(resource);
        resources.insert(&resource.metadata, resource.clone());
        if edited && let Some(rule) = self.handler.rule(hub, &resource) {
            hub.world.see_rule(rule);
        }
    }

    fn deleted(&self, key: &Key) {
        let hub = &self.tools.hub;
        self.resources.lock().remove(key);
        self.counts.remove(key);
        self.handler.forget(hub, key);
        self.handler.owner_kind().into_iter().for_each(|kind| hub.world.forget_rule(kind, key));
    }

    fn synced(&self) {
        self.handler.owner_kind().into_iter().for_each(|kind| self.tools.hub.world.synced(kind));
    }
}

#[async_trait]
impl Reconciler for Reconciles {
    fn lane(&self, key: &Key) -> String {
        let resources = self.resources.lock();
        resources.get(key).map(|resource| self.handler.lane(resource)).unwrap_or_default()
    }

    async fn reconcile(&self, turn: Turn<'_>) -> Next {
        let (started, kind) = (Instant::now(), self.handler.kind());
        let Some(resource) = self.resources.lock().get(turn.key).cloned() else {
            return Next::OnChange;
        };
        let report = self.handler.reconcile(&self.tools, &resource, &turn).await;
        let Some(mut status) = report.status else {
            return report.next;
        };
        if let Some(token) = resource.annotation(FORCE_SYNC) {
            status.set("lastForceSync", token);
        }
        let mut status = status.into_value();
        let [ready, reason, message] = readiness(&status);
        metrics::reconciled(kind.name(), &reason, started.elapsed());
        tracing::debug!(kind = kind.name(), resource = %turn.key, reason, "{message}");
        let Tools { hub, context, .. } = &self.tools;
        if status == resource.status {
            return report.next;
        }

        if let Some(attempt) = report.stamp {
            status["lastSyncTime"] = status::now().into();
            if attempt == Attempt::Succeeded {
                status["lastSuccessTime"] = status["lastSyncTime"].clone();
            }
        }
        let stored = match context.cluster.report(kind, &resource, &status).await {
            Ok(Some(stored)) => stored,
            Ok(None) => return report.next,
            Err(failure) => {
                tracing::warn!(%failure, "cannot write a status");
                return Next::after(AFTER_ERROR);
            }
        };
        hub.shared.metrics.synced(kind.name(), &reason);
        if readiness(&resource.status)[1] != reason {
            tracing::info!(kind = kind.name(), resource = %turn.key, reason, "{message}");
            match ready.as_str() {
                "True" => context.events.normal(kind, &resource, "Synced", &message),
                "False" => context.events.warning(kind, &resource, &reason, &message),
                _ => {}
            }
        }
        let mut resources = self.resources.lock();
        if let Some(known) = resources.get(turn.key).filter(|known| known.metadata.uid == stored.metadata.uid) {
            let known = Resource { status, ..Resource::clone(known) };
            resources.insert(&stored.metadata, Arc::new(known));
        }
        report.next
    }
}

/// What a rule is made from: the spec, and the last request to fetch again.
fn edition(resource: &Resource) -> (Option<i64>, Option<&str>) {
    (resource.metadata.generation, resource.annotation(FORCE_SYNC))
}

/// The status, reason and message of `Ready`.
fn readiness(status: &Value) -> [String; 3] {
    let ready = status::condition(status, "Ready").unwrap_or(&Value::Null);
    ["status", "reason", "message"].map(|field| ready[field].as_str().unwrap_or_default().to_owned())
}

impl Report {
    /// Nothing to say yet.
    pub fn silent(next: Next) -> Self {
        Self { status: None, stamp: None, next }
    }
}

/// The status of `resource`, ready to be edited.
pub(super) fn status_of(resource: &Resource) -> Status {
    Status::new(&resource.status, resource.metadata.generation)
}
